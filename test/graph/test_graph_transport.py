"""The sockets and the shared memory that nodes take, as the system sees them."""

import os
import time
from pathlib import Path
from unittest.mock import patch

import pytest

from ros_tdbkt.events.tracing import Beliefs
from ros_tdbkt.nodes.transport import free_abandoned_memory, own_transport
from ros_tdbkt.tutor.config import SHIPPED


def shared_memory(process):
    """The segments and ports that the process owns, each of which it holds a lock on."""
    locks = (Path(link).resolve() for link in Path(f"/proc/{process.pid}/fd").iterdir())
    return {Path(str(lock).removesuffix("_el")) for lock in locks if lock.name.endswith("_el")}


def test_a_restarted_node_takes_no_port_of_the_dead_one(start, namespace):
    run = start("launch", "sim", "audio:=false", "speed:=5", f"namespace:={namespace}")
    run.until(lambda: run.events(Beliefs))
    dead, camera = shared_memory(run.node("board_detector")), shared_memory(run.node("simulated_user"))
    assert any("port" in path.name for path in dead)
    assert max(path.stat().st_size for path in dead) < 3e6 < 32e6 < max(p.stat().st_size for p in camera)
    run.node("board_detector").kill()
    steps = len(run.events(Beliefs))
    run.until(lambda: len(run.events(Beliefs)) > steps + 3)
    assert not dead & shared_memory(run.node("board_detector"))

    segments = {path for path in dead if "port" not in path.name}  # Peers may still open its ports.
    for path in filter(Path.exists, segments | camera):
        os.utime(path, (time.time() - 60,) * 2)
    free_abandoned_memory()
    assert set(filter(Path.exists, segments | camera)) == camera


@pytest.mark.parametrize(("edit", "fitted"), [("", True), ("<!-- Ours. -->", False)])
def test_a_copy_of_the_shipped_profile_is_fitted_and_a_users_own_is_not(edit, fitted, tmp_path):
    (copy := tmp_path / "fastdds.xml").write_text((SHIPPED / "fastdds.xml").read_text() + edit)
    with patch.dict(os.environ, FASTDDS_DEFAULT_PROFILES_FILE=str(copy)), own_transport(sends_frames=True):
        assert ("portBase" in Path(os.environ["FASTDDS_DEFAULT_PROFILES_FILE"]).read_text()) == fitted
