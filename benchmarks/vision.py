"""Times the detector on 1080p frames against decoding them from JPEG, on one thread, and then through ROS.

Run it with `tdbkt exec python benchmarks/vision.py`.
"""

import os
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import psutil

from ros_tdbkt.circuit.board import Board
from ros_tdbkt.circuit.layout import build, plan
from ros_tdbkt.tutor.config import SHIPPED, load_config
from ros_tdbkt.vision.camera import CORNERS, VirtualCamera
from ros_tdbkt.vision.detector import Detector
from ros_tdbkt.vision.grid import as_corners, format_corners
from ros_tdbkt.vision.images import Array, reuse_frame_memory
from ros_tdbkt.vision.watcher import Watcher

GRID = as_corners(np.array(CORNERS) * 1.5 + (240, 0))
RATE, SECONDS = 30, 15


def frames() -> list[Array]:
    """Each task's solution, every other one with a hand over it, with a sensor's noise."""
    config, rng = load_config(), np.random.default_rng(0)
    camera, made = VirtualCamera(rng), []
    for number, task in enumerate(config.tasks.values()):
        frame = camera.capture(
            Board(tuple(build(plan(task.goal).values(), config.kit))), "E5" if number % 2 else None
        )
        frame = cv2.copyMakeBorder(cv2.resize(frame, (1440, 1080)), 0, 0, 240, 240, cv2.BORDER_REPLICATE)
        made.append((frame + rng.normal(0, 2, frame.shape)).clip(0, 255).astype(np.uint8))
    return made


def cost_ms(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return 1000 * (time.process_time() - began)


def one_thread(images: list[Array]) -> None:
    detector, watcher, costs = Detector(GRID), Watcher(GRID), []
    for number, image in enumerate(images * 3):
        jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 90])[1]
        works = (
            partial(cv2.imdecode, jpeg, cv2.IMREAD_COLOR),
            partial(detector.read, image),
            partial(watcher.watch, image, number),
            partial(watcher.watch, image, number + 0.1),
        )
        costs.append([cost_ms(work) for work in works])
    medians, slowest = np.quantile(costs, [0.5, 0.95], axis=0)
    names = ("JPEG decoding", "a full read", "a changed frame, checked for a bump", "an unchanged frame")
    for name, median, slow in zip(names, medians, slowest, strict=True):
        print(f"{name:38} {median:5.1f} ms, {median / medians[0]:.2f} of decoding; 95%: {slow:.1f} ms")


def through_ros(images: list[Array]) -> None:
    """The worst case: every frame differs from the last."""
    os.environ |= {
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
        "FASTDDS_DEFAULT_PROFILES_FILE": str(SHIPPED / "fastdds.xml"),
    }
    import rclpy
    from sensor_msgs.msg import Image

    from ros_tdbkt import msg
    from ros_tdbkt.nodes.base import NEWEST_FRAME, QUEUED
    from ros_tdbkt.nodes.convert import stamp_from_ros, stamp_to_ros
    from ros_tdbkt.nodes.images import image_to_ros

    namespace = f"/benchmark_{os.getpid()}"
    program = Path(os.environ["AMENT_PREFIX_PATH"].split(os.pathsep)[0], "lib", "ros_tdbkt", "board_detector")
    detector = subprocess.Popen(
        [program, "--ros-args", "-r", f"__ns:={namespace}", "-p", f"corners:='{format_corners(GRID)}'"]
    )
    rclpy.init()
    node, delays = rclpy.create_node("benchmark", namespace=namespace), []
    node.create_subscription(
        msg.Board,
        "board",
        lambda board: delays.append(time.time_ns() - stamp_from_ros(board.header.stamp)),
        QUEUED,
    )
    camera, messages = (
        node.create_publisher(Image, "camera/image_raw", NEWEST_FRAME),
        [image_to_ros(i, stamp_to_ros(0)) for i in images],
    )

    def send(count: int) -> None:
        began = time.monotonic()
        for number in range(count):
            messages[number % len(messages)].header.stamp = stamp_to_ros(time.time_ns())
            camera.publish(messages[number % len(messages)])
            while (left_sec := began + (number + 1) / RATE - time.monotonic()) > 0:
                rclpy.spin_once(node, timeout_sec=left_sec)

    try:
        while not delays and detector.poll() is None:
            send(RATE)
        delays.clear()
        send(RATE * SECONDS)
        median, slow = np.quantile(delays, [0.5, 0.95]) / 1e6
        print(f"ROS: {len(delays)} of {RATE * SECONDS} frames; delay {median:.0f} ms, 95%: {slow:.0f} ms")
        print(f"the node holds {psutil.Process(detector.pid).memory_info().rss / 1e6:.0f} MB")
    finally:
        detector.terminate()
        detector.wait()
        node.destroy_node()
        rclpy.shutdown()


if __name__ == "__main__":
    reuse_frame_memory()  # Or page faults would double the cost of decoding, and flatter the ratios.
    one_thread(images := frames())
    through_ros(images)
