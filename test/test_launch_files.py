import pytest

from ros_tdbkt.errors import InputError
from ros_tdbkt.files import SHARE
from ros_tdbkt.launching.description import read_launch

SIM = SHARE / "launch" / "sim.launch.xml"


def by_name(file, **arguments):
    return {node.executable: node for node in read_launch(file, arguments)}


def test_the_simulation_runs_its_nodes_on_loopback():
    nodes = by_name(SIM, namespace="left", participant="007", speed="10")
    assert set(nodes) == {
        "board_detector",
        "skill_estimator",
        "task_selector",
        "tutor",
        "robot",
        "simulated_user",
        "stand_in",
        "web",
        "session_end",
    }
    assert nodes.pop("session_end").ends_launch
    assert all("__ns:=/left" in node.arguments and node.respawn_delay_sec for node in nodes.values())
    assert all(node.env["ROS_AUTOMATIC_DISCOVERY_RANGE"] == "LOCALHOST" for node in nodes.values())
    assert 'participant:="007"' in nodes["tutor"].arguments
    assert "speed:=10.0" in nodes["simulated_user"].arguments
    assert "board_detector" not in by_name(SIM, detect="False")


def test_the_lab_has_no_arm_unless_its_address_is_given():
    lab = SHARE / "launch" / "lab.launch.xml"
    assert 'arm:=""' in by_name(lab)["robot"].arguments
    assert 'arm:="127.0.0.2"' in by_name(lab, robot_ip="127.0.0.2")["robot"].arguments


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"sped": "2"}, "no argument 'sped'"),
        ({"seed": "x"}, "seed must be a whole number"),
        ({"namespace": "a b"}, "namespace"),
    ],
)
def test_a_bad_argument_is_named(arguments, cause):
    with pytest.raises(InputError, match=cause):
        read_launch(SIM, arguments)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('<executable cmd="ls"/>', "<executable> is not supported"),
        ('<node pkg="a" exec="b" launch-prefix="gdb"/>', "launch-prefix of <node> is not supported"),
        ('<node pkg="a"/>', "needs the attribute exec"),
        ('<node pkg="a" exec="$(eval 1)"/>', "cannot substitute"),
        ('<group><arg name="a" default="1"/></group><node pkg="a" exec="$(var a)"/>', "cannot substitute"),
        ('<arg name="a" description="the thing"/>', r"give a:=VALUE \(the thing\)"),
        ('<include file="$(dirname)/own.launch.xml"/>', "nested more than"),
        ("<node", "line 1"),
    ],
)
def test_anything_outside_the_subset_is_refused(body, cause, tmp_path):
    (path := tmp_path / "own.launch.xml").write_text(f"<launch>{body}</launch>")
    with pytest.raises(InputError, match=cause):
        read_launch(path, {})
