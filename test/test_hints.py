"""The Hint Factory on networks small enough to work out by hand, and on random ones."""

import json
import subprocess
import sys

import msgspec
import numpy as np
import pytest

from ros_tdbkt.errors import InputError
from ros_tdbkt.models.hints import coverage
from ros_tdbkt.models.hints.building import build_network
from ros_tdbkt.models.hints.network import Network
from ros_tdbkt.models.hints.picture import MOST_STATES, draw_network
from ros_tdbkt.models.hints.policies import POLICIES, hint
from ros_tdbkt.models.hints.store import load_networks, save_networks
from ros_tdbkt.models.hints.traces import Trace, Visit, read_traces, state_of

HEADER = "user_id,problem_id,order,state,outcome\n"
OUTCOMES = {"*": "goal", "!": "error"}


def traces(*paths):
    """Paths such as `- a ax! ab*`: a letter is a token, `*` marks a goal and `!` an error."""
    return [
        Trace(
            str(n), [Visit(state_of(word.strip("-*!")), OUTCOMES.get(word[-1], "")) for word in path.split()]
        )
        for n, path in enumerate(paths)
    ]


def network(*paths):
    return build_network(traces(*paths))


def values(net):
    return {node.state: net.values.get(place, 0) for place, node in enumerate(net.nodes)}


def random_paths(seed, learners=12):
    rng = np.random.default_rng(seed)
    for _ in range(learners):
        tokens, words = set(), ["-"]
        for _ in range(rng.integers(1, 14)):
            tokens ^= set(rng.choice(list("abcdx"), rng.integers(1, 3)))
            mark = "*" if tokens >= set("abcd") else "!" if tokens >= set("ax") else ""
            words.append("-" + "".join(sorted(tokens)) + mark)
        yield " ".join(words)


BOXES = ("- abc*", "- abc*", "- a ax! ab abc*", "- y")


def test_values_match_equation_2_worked_by_hand():
    # From the start: 1/2 x 100 beats 1/4 x 97, less one step.
    assert values(network(*BOXES)) == {"": 49, "a": 97, "a x": 98, "a b": 99, "a b c": 100, "y": 0}


def test_classic_jumps_to_the_goal_and_nearest_does_not():
    # P V is 50 for the goal and 24.25 for `a`; over distance, 16.7 and 24.25.
    assert hint(network(*BOXES), "", "classic") == ("a b c", "simple solution")
    assert hint(network(*BOXES), "", "skip-errors") == ("a b c", "simple solution")
    assert hint(network(*BOXES), "") == ("a", "subgoal")


def test_classic_points_at_an_error_and_the_others_walk_past_it():
    net = network("- a ax! axy! ab abc*")
    assert hint(net, "a", "classic") == ("a x", "error")
    assert hint(net, "a", "skip-errors") == hint(net, "a", "nearest") == ("a b", "subgoal")


def test_nearest_measures_the_step_to_where_an_error_leads():
    # `a x` is 1 away, but leads to a state 4 away: 1/2 x 100 / 4 against 1/2 x 99 / 2.
    assert hint(network("a ax! abcde*", "a abc abcde*"), "a").next == "a b c"


def test_classic_weighs_value_by_frequency():
    assert hint(network("- ab*", "- a ab*", "- a ab*"), "", "classic").next == "a"


@pytest.mark.parametrize("policy", POLICIES)
def test_a_rare_way_to_the_goal_beats_a_common_dead_end(policy):
    net = network(*["- x"] * 200, *["- a ax"] * 200, "- a ab abc*")
    assert [hint(net, state, policy).next for state in ("", "a")] == ["a", "a b"]


@pytest.mark.parametrize("policy", POLICIES)
def test_a_way_too_long_for_its_value_to_show_is_still_followed(policy):
    there = [Visit(f"s{n}") for n in range(3000)]
    net = build_network([Trace("back", there[::-1]), Trace("on", [*there, Visit("end", "goal")])])
    assert [hint(net, f"s{n}", policy).next for n in (0, 1, 1500)] == ["s1", "s2", "s1501"]


def test_nearest_leaves_a_circle_of_small_steps():
    # From `a`, `a b` scores 1/2 x 48 / 1 against the goal's 1/2 x 100 / 4, but leads only back.
    net = network("- a ab", "- ab a acdef*")
    assert [hint(net, state).next for state in ("a b", "a")] == ["a", "a c d e f"]


def test_states_and_transitions_have_the_papers_classes():
    net = network("- a az a ax! ab abc*", "- d ab abc*", "- y")
    assert {node.state: node.kind for node in net.nodes} == {
        "": "start",
        **dict.fromkeys(["a", "a b", "d"], "intermediate"),
        **dict.fromkeys(["a z", "y"], "mistake"),
        "a x": "error",
        "a b c": "goal",
    }
    classes = {state: hint(net, state).transition for state in ("", "a b", "d", "a x", "a z")}
    assert list(classes.values()) == ["subgoal", "subgoal", "rethinking", "correction", "correction"]


def test_without_an_empty_state_the_start_is_where_most_began():
    net = network("s g*", "s a g*", "a g*")
    assert [node.state for node in net.nodes if node.kind == "start"] == ["s"]


def test_two_unfinished_halves_make_a_way():
    assert hint(network("- a ab", "- b ab abc*"), "a") == ("a b", "subgoal")


@pytest.mark.parametrize("state", ["a b c", "y", "never seen"])
def test_goals_dead_ends_and_unseen_states_have_no_hint(state):
    assert hint(network(*BOXES), state) is None


def test_an_unseen_state_can_borrow_from_a_similar_one():
    assert hint(network(*BOXES), "a b q r", within=1) is None
    assert hint(network(*BOXES), "a b q r", within=2) == ("a b c", "correction")


def test_repeats_are_not_steps_and_a_goal_ends_an_attempt():
    assert values(network("- - a a a ab* ab* b ab*")) == {"": 98, "a": 99, "a b": 100, "b": 99}


def test_the_commoner_outcome_wins_and_a_tie_is_not_a_goal():
    net = network("- a*", "- a*", "- a!", "- a", "- b*", "- b!")
    assert [node.kind for node in net.nodes] == ["start", "goal", "error"]


def test_ties_go_to_the_smaller_step_then_the_first_state():
    assert hint(network("- ab*", "- d*", "- c*"), "", "classic").next == "c"


@pytest.mark.parametrize("seed", range(40))
def test_random_networks(seed):
    paths = list(random_paths(seed))
    net = network(*paths)
    assert net == network(*reversed(paths))

    swept = [100.0 * (node.kind == "goal") for node in net.nodes]
    for _ in net.nodes:
        for place, node in enumerate(net.nodes):
            if node.successors:
                best = max(chance * swept[successor] for successor, chance in net.chances(place))
                swept[place] = best - min(1, best / 2)
    assert list(values(net).values()) == pytest.approx(swept)

    for policy in POLICIES:
        for place in net.values:
            path = [net.nodes[place].state]
            while found := hint(net, path[-1], policy):
                assert found.next not in path
                assert policy == "classic" or found.transition != "error"
                path.append(found.next)
            assert net.nodes[net.index[path[-1]]].kind == "goal"


def test_coverage_leaves_the_learner_out():
    result = coverage.leave_one_out([traces("a ab abc*", "a a abc*", "x abc*", "y", "y")])
    assert (result.wrong_states, result.matched) == (7, 5 / 7)
    # The first learner is sent 2 tokens to the goal; the second, twice, 1 token to `a b`.
    assert msgspec.structs.astuple(result.policies["nearest"]) == pytest.approx((3 / 7, 1, 4 / 3, 1 / 3, 0))


def test_coverage_refuses_too_much_work():
    with pytest.raises(InputError, match="limit"):
        coverage.leave_one_out([traces(*["- a*"] * 4000)])


def test_rows_and_tokens_may_come_in_any_order(tmp_path):
    (path := tmp_path / "t.csv").write_text(f"{HEADER}u,p,10,b  a b,GOAL\nu,q,1,z,\nu,p,2,a,\nu,p,1,,\n")
    assert read_traces(path)["p"] == [Trace("u", [Visit(""), Visit("a"), Visit("a b", "goal")])]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("u,p,1,a,won", "line 2: outcome must be goal, error or empty"),
        ("u,p,first,a,", "line 2: order must be a number"),
        (",p,1,a,", "line 2: user_id is empty"),
        ("", "there are no rows"),
    ],
)
def test_bad_traces_are_refused(tmp_path, rows, message):
    (path := tmp_path / "t.csv").write_text(HEADER + rows)
    with pytest.raises(InputError, match=f"t.csv: {message}"):
        read_traces(path)


def test_networks_survive_a_file_and_a_log(tmp_path):
    save_networks({"p": (net := network(*BOXES))}, tmp_path / "hints.json")
    assert load_networks(tmp_path / "hints.json") == {"p": net}
    assert hint(msgspec.convert(json.loads(json.dumps(msgspec.to_builtins(net))), Network), "") == hint(
        net, ""
    )


@pytest.mark.parametrize(
    ("version", "nodes", "message"),
    [
        (2, [], "reads format 1, not 2"),
        (1, [["a", "start", 1, [[5, 1]]]], r"networks.p: nodes\[0\]: a successor"),
        (1, [["a", "start", 1, [[0, 0]]]], r"networks.p.nodes\[0\]"),
        (1, [["a", "goal", 1, [[0, 1]]]], "a goal has no successors"),
        (1, [["a", "start", 1, []], ["a", "goal", 1, []]], "listed once"),
        (1, [], "networks.p.nodes"),
    ],
)
def test_bad_saved_networks_are_refused(tmp_path, version, nodes, message):
    (path := tmp_path / "hints.json").write_text(
        json.dumps({"format": version, "networks": {"p": {"nodes": nodes}}})
    )
    with pytest.raises(InputError, match=message):
        load_networks(path)


def test_the_picture_of_a_large_network_keeps_the_start_and_a_goal():
    net = network(*random_paths(0, learners=200))
    labels = {text.get_text() for text in draw_network(net, "nearest", "p").axes[0].texts}
    assert len(labels) == MOST_STATES < len(net.nodes)
    assert any("(empty)" in label for label in labels)
    assert any("V 100" in label for label in labels)


def test_the_live_tutor_imports_nothing_heavy_for_hints():
    heavy = "{'pandas', 'numba', 'matplotlib', 'networkx'}"
    code = f"import sys, ros_tdbkt.tutor.next_step; sys.exit(sorted({heavy} & set(sys.modules)) or 0)"
    subprocess.run([sys.executable, "-c", code], check=True)
