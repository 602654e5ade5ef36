import os
import subprocess
import sys
from pathlib import Path

import pytest

from ros_tdbkt.sim.session import seeded_learner, simulate
from ros_tdbkt.tutor.config import SHIPPED, load_config

# Every ROS run stays on loopback.
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ["FASTDDS_DEFAULT_PROFILES_FILE"] = str(SHIPPED / "fastdds.xml")


@pytest.fixture(scope="session")
def config():
    return load_config()


@pytest.fixture(scope="session")
def short(config):
    return config.changed("flow", tasks=3)


@pytest.fixture(scope="session")
def events(short):
    return list(simulate(short, seeded_learner(short, 4), 4))


@pytest.fixture(scope="session")
def reference_data():
    if "TDBKT_REFERENCE_DATA" not in os.environ:
        pytest.skip("set TDBKT_REFERENCE_DATA to the directory of real photos and logs")
    return Path(os.environ["TDBKT_REFERENCE_DATA"])


@pytest.fixture
def tdbkt(tmp_path):
    def run(*arguments, status=0):
        command = [sys.executable, "-m", "ros_tdbkt", *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, timeout=300)
        assert result.returncode == status, result.stderr
        assert "Traceback" not in result.stderr
        return result

    return run
