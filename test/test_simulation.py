from collections import Counter

import numpy as np

from ros_tdbkt.circuit.board import Board, checked
from ros_tdbkt.events.tracing import Beliefs
from ros_tdbkt.events.types import BoardSeen, End, Help, TaskEnded, TaskGiven
from ros_tdbkt.sim.learner import Learner
from ros_tdbkt.sim.session import seeded_learner, simulate


def test_a_novice_gets_through_every_task_with_legal_boards_and_learns(config):
    config = config.changed("flow", tasks=30)
    learner = Learner(config, np.random.default_rng(0), mastered=set())
    log = list(simulate(config, learner, 0))
    assert {event.id for event in log if isinstance(event, TaskGiven)} == set(config.tasks)
    assert sum(event.solved for event in log if isinstance(event, TaskEnded)) >= 27
    assert len(learner.mastered) >= 12
    for parts in {event.parts for event in log if isinstance(event, BoardSeen)}:
        assert checked(parts) == Board(parts)
        assert all(count <= config.kit[part].count for part, count in Counter(p.part for p in parts).items())


def test_experts_get_less_help_and_higher_beliefs_than_novices(short):
    def outcome(mastered):
        logs = [
            list(simulate(short, Learner(short, np.random.default_rng(seed), mastered), seed))
            for seed in range(8)
        ]
        lessons = [e for log in logs for e in log if isinstance(e, Help) and e.skill and e.kind != "praise"]
        early = [next(e for e in log if isinstance(e, Beliefs) and e.time >= 45) for log in logs]
        return len(lessons), np.mean([list(beliefs.beliefs.values()) for beliefs in early])

    expert, novice = outcome(set(short.skills)), outcome(set())
    assert expert[0] < novice[0] / 2
    assert expert[1] > novice[1] + 0.03


def test_a_seed_gives_one_session(short, events):
    assert list(simulate(short, seeded_learner(short, 4), 4)) == events
    assert list(simulate(short, seeded_learner(short, 5), 5)) != events
    assert all(event.reason for event in events if isinstance(event, Help | TaskGiven | TaskEnded | End))
