"""Talks to Gazebo, in Gazebo's own Python, and so imports nothing from this package.

`send TOPIC...` carries out lines of JSON from its input. `receive TOPIC...` writes each image as a line of
JSON and then its bytes. They are two processes because requests time out in one that also subscribes.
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

_SET_POSES = "/world/bench/set_pose_vector/blocking"
_WAIT_SEC = 60
_JOINING_SEC = 1  # A subscriber is announced before it can receive, and nothing tells when it can.


def send(*topics: str) -> None:
    node = Node()
    publishers = {topic: node.advertise(topic, Boolean if "trigger" in topic else Double) for topic in topics}
    deadline = time.monotonic() + _WAIT_SEC
    while not all(each.has_connections() for each in publishers.values()) and time.monotonic() < deadline:
        time.sleep(0.05)
    time.sleep(_JOINING_SEC)
    for request in map(json.loads, sys.stdin):
        for topic, angle in request["joints"].items():
            publishers[topic].publish(Double(data=angle))
        poses = Pose_V(pose=request["poses"])
        if poses.pose:
            # A request that times out raises nothing, and the next picture would show the old board.
            answered, moved = node.request(_SET_POSES, poses, Pose_V, Boolean, 1000 * _WAIT_SEC)
            if not (answered and moved.data):
                sys.exit("Gazebo did not move the models")
        if request["trigger"]:
            publishers[request["trigger"]].publish(Boolean(data=True))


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
    {"send": send, "receive": receive}[sys.argv[1]](*sys.argv[2:])
