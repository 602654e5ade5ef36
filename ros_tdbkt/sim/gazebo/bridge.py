"""Talks to Gazebo, in Gazebo's own Python, and so imports nothing from this package.

`send` carries out lines of JSON from its input. `receive TOPIC...` writes each image as a line of JSON and
then its bytes. They are two processes because requests time out in one that also subscribes.
"""

import json
import sys
import threading
import time
from functools import partial
from typing import Any

from gz.msgs.boolean_pb2 import Boolean
from gz.msgs.double_pb2 import Double
from gz.msgs.image_pb2 import Image
from gz.msgs.pose_v_pb2 import Pose_V
from gz.transport import Node

_WAIT_SEC = 60


def send() -> None:
    node, publishers = Node(), dict[str, Any]()

    def publish(topic: str, message: Any) -> None:
        if topic not in publishers:
            publishers[topic] = node.advertise(topic, type(message))
        deadline = time.monotonic() + _WAIT_SEC
        while not publishers[topic].has_connections() and time.monotonic() < deadline:
            time.sleep(0.05)
        publishers[topic].publish(message)

    for request in map(json.loads, sys.stdin):
        for topic, angle in request["joints"].items():
            publish(topic, Double(data=angle))
        poses = Pose_V(pose=request["poses"])
        if poses.pose:
            node.request("/world/bench/set_pose_vector/blocking", poses, Pose_V, Boolean, 1000 * _WAIT_SEC)
        if request["trigger"]:
            publish(request["trigger"], Boolean(data=True))


def receive(*topics: str) -> None:
    node, turn = Node(), threading.Lock()

    def forward(topic: str, image: Any) -> None:
        with turn:
            header = json.dumps([topic, image.width, image.height, len(image.data)])
            sys.stdout.buffer.write(f"{header}\n".encode() + image.data)
            sys.stdout.buffer.flush()

    for topic in topics:
        node.subscribe(Image, topic, partial(forward, topic))
    sys.stdin.read()


if __name__ == "__main__":
    if sys.argv[1] == "send":
        send()
    else:
        receive(*sys.argv[2:])
