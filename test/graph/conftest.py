import signal
import subprocess
import uuid
from contextlib import suppress

import pytest
import rclpy
from rclpy.executors import SingleThreadedExecutor
from runs import Run


@pytest.fixture
def start(tmp_path):
    runs = []
    yield lambda *arguments, **where: runs.append(Run(tmp_path, *arguments, **where)) or runs[-1]
    for run in runs:
        run.process.send_signal(signal.SIGINT)
        with suppress(subprocess.TimeoutExpired):
            run.process.wait(20)
        for process in run.processes():
            process.kill()


@pytest.fixture
def namespace():
    return f"test_{uuid.uuid4().hex[:8]}"


@pytest.fixture
def probe(namespace):
    context = rclpy.Context()
    context.init()
    node = rclpy.create_node("probe", namespace=namespace, context=context)
    executor = SingleThreadedExecutor(context=context)
    executor.add_node(node)
    node.spin = lambda: executor.spin_once(0.05)
    yield node
    node.destroy_node()
    context.shutdown()
