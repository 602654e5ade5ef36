"""Packs the ROS package's own files with the code, so that a wheel can launch and build its messages."""

from pathlib import Path

from setuptools import find_packages, setup
from setuptools.command.build_py import build_py

SHARED_FILES = ["CMakeLists.txt", "package.xml"]
SHARED_DIRECTORIES = ["action", "config", "launch", "msg", "srv"]


class BuildWithShare(build_py):
    def run(self) -> None:
        super().run()
        share = Path(self.build_lib, "ros_tdbkt", "share")
        for name in SHARED_DIRECTORIES:
            self.copy_tree(name, str(share / name))
        for name in SHARED_FILES:
            self.copy_file(name, str(share / name))


setup(
    packages=find_packages(include=["ros_tdbkt*"]),
    package_data={"": ["*.onnx", "*.html", "static/*", "py.typed"]},
    cmdclass={"build_py": BuildWithShare},
)
