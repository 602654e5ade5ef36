"""A camera over the simulated bench, in a process of its own.

Publishing a frame can hold the GIL for long enough to silence a stand-in controller in the same process.
"""

from multiprocessing import get_context

import numpy as np
import rclpy
from arm_bench import BENCH
from boards import LED_REVERSED, board
from rclpy.duration import Duration
from sensor_msgs.msg import Image

from ros_tdbkt.nodes.base import NEWEST_FRAME
from ros_tdbkt.nodes.images import image_to_ros
from ros_tdbkt.vision.camera import VirtualCamera
from ros_tdbkt.vision.grid import parse_corners
from ros_tdbkt.vision.render.canvas import Canvas
from ros_tdbkt.vision.render.hands import Hand, hand_layer, lay_over, skin_tone


class SpotCamera:
    def __init__(self, namespace):
        spawn = get_context("spawn")
        self.hand_at_spot, self.lag_sec, self._closing = (spawn.RawValue("d") for _ in range(3))
        self._process = spawn.Process(
            target=film, args=(namespace, self.hand_at_spot, self.lag_sec, self._closing), daemon=True
        )
        self._process.start()

    def close(self):
        self._closing.value = True
        self._process.join()


def film(namespace, hand_at_spot, lag_sec, closing):
    rng, corners = np.random.default_rng(0), parse_corners(BENCH.view.corners)
    virtual = VirtualCamera(rng, corners, BENCH.view.pixels)
    clear = virtual.capture(board(LED_REVERSED))
    canvas, hand = Canvas(clear.copy(), 44, corners[0]), Hand(skin_tone(0.6), np.array([60, 60, 140]))
    lay_over(canvas, *hand_layer(canvas, hand, (16, 3), -1.4, rng), 1)
    rclpy.init(args=[])
    node = rclpy.create_node("spot_camera", namespace=namespace)
    colour = node.create_publisher(Image, "camera/image_raw", NEWEST_FRAME)
    depth = node.create_publisher(Image, "camera/depth", NEWEST_FRAME)

    def publish():
        depth.publish(image_to_ros(virtual.table_depth_mm, node.get_clock().now().to_msg()))
        taken = node.get_clock().now() - Duration(seconds=lag_sec.value)
        colour.publish(image_to_ros(canvas.image if hand_at_spot.value else clear, taken.to_msg()))

    node.create_timer(0.1, publish)
    while not closing.value:
        rclpy.spin_once(node)
    node.destroy_node()
    rclpy.shutdown()
