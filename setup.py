"""Packages the top-level ROS directories with the code, so that a wheel can launch and build its messages."""

from setuptools import find_packages, setup

SHARED = ["action", "config", "launch", "msg", "srv"]

setup(
    packages=[*find_packages(include=["ros_tdbkt*"]), *(f"ros_tdbkt.share.{name}" for name in SHARED)],
    package_dir={f"ros_tdbkt.share.{name}": name for name in SHARED},
    package_data={"": ["*.action", "*.msg", "*.onnx", "*.srv", "*.xml", "*.yaml", "py.typed"]},
)
