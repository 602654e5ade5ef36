from collections import Counter
from datetime import UTC, datetime

import msgspec
import numpy as np
import pytest

from ros_tdbkt.circuit.board import Board, checked
from ros_tdbkt.errors import InputError
from ros_tdbkt.events.log import log_path, read_log
from ros_tdbkt.events.tracing import Beliefs
from ros_tdbkt.events.types import BoardSeen, End, Help, TaskEnded, TaskGiven
from ros_tdbkt.sim.learner import Learner
from ros_tdbkt.sim.session import seeded_learner, simulate
from ros_tdbkt.tutor.config import Config
from ros_tdbkt.tutor.record import open_session

NOW = datetime(2030, 1, 1, tzinfo=UTC)


@pytest.fixture(scope="module")
def short(config):
    return config.changed("flow", tasks=3)


@pytest.fixture(scope="module")
def events(short):
    return list(simulate(short, seeded_learner(short, 4), 4))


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


def written(path, config, events):
    _, log, _ = open_session(path, config, 4, NOW)
    log.write(events)
    log.close()
    return path


def test_the_log_holds_the_events_and_the_whole_configuration(short, events, tmp_path):
    header, read = read_log(written(log_path(tmp_path), short, events))
    assert read == events
    assert (header.format, header.participant, header.seed) == (1, "p001", 4)
    assert msgspec.convert(header.config, Config) == short


def test_a_log_cut_at_any_byte_resumes_into_the_same_session(short, events, tmp_path):
    whole = written(log_path(tmp_path), short, events[:-3]).read_bytes()
    for cut in np.random.default_rng(0).integers(whole.index(b"\n") + 1, len(whole), 12):
        (path := log_path(tmp_path)).write_bytes(whole[:cut])
        session, log, past = open_session(path, short, 4, NOW)
        log.close()
        assert len(past) >= whole[:cut].count(b"\n") - 1
        assert read_log(path)[1] == past == events[: len(past)]
        assert session.replay(events[len(past) :]) == []
        assert session.ended


def test_a_log_is_never_overwritten_or_shared(short, events, tmp_path):
    path = written(log_path(tmp_path, "kim"), short, events)
    before = path.read_bytes()
    with pytest.raises(InputError, match="session has ended"):
        open_session(path, short, 4, NOW)
    assert path.read_bytes() == before
    path = written(log_path(tmp_path), short, events[:50])
    with pytest.raises(InputError, match="another seed or configuration"):
        open_session(path, short.changed("flow", tasks=9), 4, NOW)
    _, log, _ = open_session(path, short, 4, NOW)
    with pytest.raises(InputError, match="another tutor"):
        open_session(path, short, 4, NOW)
    log.close()
    assert log_path(tmp_path).parent.name == "p002"
    with pytest.raises(InputError, match="participant"):
        log_path(tmp_path, "../elsewhere")


def test_a_session_that_was_stopped_can_be_resumed(short, events, tmp_path):
    steps = [index for index, event in enumerate(events) if isinstance(event, Beliefs)]
    path = written(log_path(tmp_path), short, events[: steps[5] + 1])
    session, log, _ = open_session(path, short, 4, NOW)
    log.write(session.stop(7, "stopped from outside"))
    log.close()
    session, log, _ = open_session(path, short, 4, NOW)
    log.close()
    assert session.step_is_due(8)


def test_a_damaged_or_newer_log_is_refused_by_line(short, events, tmp_path):
    path = written(log_path(tmp_path), short, events[:5])
    text = path.read_text()
    path.write_text(text + "{oops\n")
    with pytest.raises(InputError, match="line 7"):
        read_log(path)
    path.write_text(text.replace('"format":1', '"format":2'))
    with pytest.raises(InputError, match="reads log format 1, not 2"):
        read_log(path)
