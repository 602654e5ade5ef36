"""A participant's hour cannot be repeated."""

import gc
import gzip
import json
import resource
import signal
import types
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

import msgspec
import numpy as np
import pytest

from ros_tdbkt.errors import InputError
from ros_tdbkt.events.log import read_log
from ros_tdbkt.events.tracing import Beliefs, Observations
from ros_tdbkt.events.types import Fault, Help, Override, TaskGiven
from ros_tdbkt.sim.session import seeded_learner, simulate
from ros_tdbkt.study.participants import receive
from ros_tdbkt.tracing.estimator import Estimator
from ros_tdbkt.tutor.account import Account
from ros_tdbkt.tutor.config import Config
from ros_tdbkt.tutor.scribe import Scribe
from ros_tdbkt.web import story

NOW = datetime(2027, 1, 2, 9, 30, tzinfo=UTC)


def opened(out, config, participant="", visit=1):
    record = receive(out, participant, visit, config, None, 4, NOW)
    record.log.close()
    return record


def written(out, config, events, participant=""):
    log = receive(out, participant, 1, config, None, 4, NOW).log
    log.write(events)
    log.close()
    return log.path


@contextmanager
def disk_full_at(size):
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def objects_held_by(*owners):
    found, waiting = set(), list(owners)
    while waiting:
        if id(each := waiting.pop()) not in found and not isinstance(each, type | types.FunctionType):
            found.add(id(each))
            waiting += gc.get_referents(each)
    return len(found)


def test_the_log_holds_the_events_and_the_whole_configuration(short, events, tmp_path):
    header, read = read_log(written(tmp_path, short, events))
    assert read == events
    assert (header.format, header.participant, header.seed) == (3, "p001", 4)
    assert msgspec.convert(header.config, Config) == short


def test_a_log_cut_at_any_byte_resumes_into_the_same_session(short, events, tmp_path):
    whole = (path := written(tmp_path, short, events[:-3], "kim")).read_bytes()
    for cut in np.random.default_rng(0).integers(whole.index(b'"type":"help"'), len(whole), 12):
        path.write_bytes(whole[:cut])
        record = opened(tmp_path, short, "kim")
        assert len(record.past) >= whole[:cut].count(b"\n") - 1
        assert read_log(path)[1] == record.past == events[: len(record.past)]
        assert record.visit.replay(events[len(record.past) :]) == []
        assert record.visit.ended


def test_a_log_of_format_1_resumes_replays_and_is_reported(config, tdbkt, tmp_path):
    (path := tmp_path / "old" / "p001" / "events.jsonl").parent.mkdir(parents=True)
    path.write_bytes(
        stored := gzip.decompress((Path(__file__).parent / "data" / "format-1.jsonl.gz").read_bytes())
    )
    record = opened(tmp_path / "old", config.changed("flow", tasks=2), "p001")
    assert (record.header.format, record.visit.given.task, path.read_bytes()) == (1, 2, stored)
    assert json.loads(tdbkt("replay", path, "--json").stdout)["exact"]
    tdbkt("report", "old", "--out", "report.html")
    assert "1 of 2" in (tmp_path / "report.html").read_text()


def test_a_log_is_never_overwritten_or_shared(short, events, tmp_path):
    path = written(tmp_path, short, events, "kim")
    before = path.read_bytes()
    for name, cause in (
        ("kim", "session has ended"),
        ("Kim", "there is a 'kim'"),
        ("../kim", "use up to 64"),
    ):
        with pytest.raises(InputError, match=cause):
            opened(tmp_path, short, name)
    assert path.read_bytes() == before
    written(tmp_path, short, events[:50])
    busy = receive(tmp_path, "", 1, short, None, 4, NOW)
    with pytest.raises(InputError, match="another tutor"):
        opened(tmp_path, short, "p002")
    assert opened(tmp_path, short).header.participant == "p003"
    busy.log.close()


def test_an_id_is_used_again_only_if_its_session_never_began(short, events, tmp_path):
    written(tmp_path, short, [events[0], Override(time=0, command="pause")])
    note = Override(time=0, command="note", text="late")
    written(tmp_path, short, [note, Override(time=1, command="say", text="Sound check")])
    assert read_log(written(tmp_path, short, events[:3]))[1] == [note, *events[:3]]
    (tmp_path / "p002").mkdir()
    (tmp_path / "p002" / "events.jsonl").write_text("damaged\n")
    assert opened(tmp_path, short).header.participant == "p003"


def test_a_session_resumes_as_it_began_and_notes_an_edit(short, events, tmp_path):
    steps = [index for index, event in enumerate(events) if isinstance(event, Beliefs)]
    path = written(tmp_path, short, events[: steps[5] + 1], "kim")
    record = opened(tmp_path, short.changed("tracing", tracer="filter"), "kim")
    assert (record.visit.config, record.visit.step_is_due(8)) == (short, True)
    assert isinstance(noted := read_log(path)[1][-1], Fault)
    assert 'tutor.tracing.tracer: "tdbkt" to "filter"' in noted.text


def test_nothing_is_noted_after_the_end(short, events, tmp_path):
    path = written(tmp_path, short, events[:-1], "kim")
    assert opened(tmp_path, short.changed("flow", tasks=9), "kim").visit.ended
    assert read_log(path)[1] == events


def test_a_returning_participant_starts_from_their_beliefs(short, events, tmp_path):
    written(tmp_path, short, events, "kim")
    saved = [event for event in events if isinstance(event, Beliefs)][-1].priors
    record = opened(tmp_path, short, "kim", visit=2)
    assert record.visit.priors == pytest.approx(saved, abs=1e-3)
    assert max(saved.values()) > 0.9
    assert record.log.path == tmp_path / "kim" / "visit-2" / "events.jsonl"
    for participant, visit in (("", 2), ("lee", 2), ("kim", 3), ("kim", 0)):
        with pytest.raises(InputError, match="the visit before it"):
            opened(tmp_path, short, participant, visit)


def test_deleting_a_participant_leaves_only_their_id_taken(short, events, tdbkt, tmp_path):
    first, second = (written(tmp_path, short, events) for _ in range(2))
    (first.parent / "images").mkdir()
    (first.parent / "images" / "1.jpg").touch()
    busy = receive(tmp_path, "p001", 2, short, None, 4, NOW)
    assert "another tutor" in tdbkt("study", "delete", ".", "p001", "--yes", status=2).stderr
    busy.log.close()
    assert "Deleted 3 files" in tdbkt("study", "delete", ".", "p001", "--yes").stdout
    assert ([path.name for path in first.parent.iterdir()], second.exists()) == (["deleted"], True)
    assert opened(tmp_path, short).header.participant == "p003"
    with pytest.raises(InputError, match="was deleted"):
        opened(tmp_path, short, "p001")
    for out, name in ((".", ".."), ("..", tmp_path.name)):
        tdbkt("study", "delete", out, name, "--yes", status=2)
    assert second.exists()


def test_a_full_disk_holds_events_back_but_not_a_warning(short, events, tmp_path):
    log, acted = receive(tmp_path, "", 1, short, None, 4, NOW).log, []
    scribe, warning = Scribe(log, acted.append), Help(time=1, id=9, kind="warning", text="Stop!", reason="")
    with disk_full_at(log.path.stat().st_size + 150):
        scribe.commit([*events[:5], warning])
        scribe.commit()
        held = list(acted), bool(scribe.trouble), read_log(log.path)[1]
    assert held == ([warning], True, [])
    scribe.commit()
    assert (acted, scribe.trouble, read_log(log.path)[1]) == (
        [warning, *events[:5]],
        "",
        [*events[:5], warning],
    )
    log.close()


def test_history_gives_the_same_beliefs_from_a_resumed_moved_log_on_a_full_disk(short, events, tmp_path):
    cuts = [index for index, event in enumerate(events) if isinstance(event, Observations)]
    path = written(tmp_path, short, events[: cuts[40]], "kim")
    with closing(receive(tmp_path, "kim", 1, short, None, 4, NOW).log) as log:
        scribe, estimator = Scribe(log, lambda _: None), Estimator(short.skills, short.tutor.tracing)
        assert len(list(scribe.history(0))) == 40
        scribe.commit(events[cuts[40] : cuts[-9]])
        with disk_full_at(path.stat().st_size + 2000):
            scribe.commit(events[cuts[-9] :])
        assert scribe.trouble
        path.parent.rename(tmp_path / "moved")
        beliefs = [estimator.update(seen) for seen in scribe.history(0)]
        assert beliefs == [event for event in events if isinstance(event, Beliefs)]
        assert list(scribe.history(30)) == [events[cut] for cut in cuts[30:]]
        scribe.commit()
    assert read_log(tmp_path / "moved" / path.name)[1] == events


def test_the_tutor_and_the_pages_hold_no_more_late_in_a_session_than_early(config, monkeypatch, tmp_path):
    monkeypatch.setattr(story, "TIMELINE_KEPT", 20)
    config = config.changed("flow", tasks=12)
    record, account, held = receive(tmp_path, "", 1, config, None, 4, NOW), Account(config), []
    scribe, pages = Scribe(record.log, account.lines), story.Story(record.log.path)
    unwritten = []
    for event in simulate(config, seeded_learner(config, 4), 4, session=record.visit):
        unwritten.append(event)
        if isinstance(event, TaskGiven):
            scribe.commit(unwritten)
            unwritten = []
            pages.catch_up()
            held.append(objects_held_by(record.visit, scribe, account, pages))
    record.log.close()
    # The board and the task differ by less than this. One task's telemetry is about 100 objects.
    assert held[-1] < held[2] + 200


def test_a_console_gets_the_latest_chart_and_timeline_whenever_it_opens(short, events, monkeypatch, tmp_path):
    monkeypatch.setattr(story, "TIMELINE_KEPT", 20)
    with closing(receive(tmp_path, "", 1, short, None, 4, NOW).log) as log:
        pages, fed = story.Story(log.path), []
        for first in range(0, len(events), 7):
            log.write(events[first : first + 7])
            since = pages.told
            pages.catch_up()
            fed += pages.feed(since)
    timeline, points = ([item for item in fed if ("lines" in item) == kind] for kind in (True, False))
    starts = [place for place, point in enumerate(points) if "skills" in point]
    assert (len(starts), [item["label"] for item in timeline].count("priors")) == (3, 3)
    assert story.Story(log.path).feed(0) == points[starts[-1] :] + timeline[-20:]
    steps = [event.task_time for event in events if isinstance(event, Observations) and event.task == 3]
    assert [point["at"] for point in points[starts[-1] :] if "at" in point] == steps


def test_replay_asks_for_one_session_of_a_study(short, events, tdbkt, tmp_path):
    written(tmp_path / "data", short, events[:9])
    assert "give one, such as data/p001\n" in tdbkt("replay", "data", status=2).stderr
    assert "exactly the same" in tdbkt("replay", "data/p001").stdout


def test_a_damaged_altered_or_newer_log_is_refused_by_line(short, events, tdbkt, tmp_path):
    path = written(tmp_path, short, events[:9])
    text, task = path.read_text(), next(event for event in events if isinstance(event, TaskGiven))
    for changed, cause in (
        (text + "{oops\n", "line 11"),
        (text.replace('"format":3', '"format":4'), "formats up to 3, not 4"),
        (text.replace(f'"id":"{task.id}"', '"id":"motor"'), "line 4: this tutor would not have"),
    ):
        path.write_text(changed)
        assert cause in tdbkt("replay", path, status=2).stderr
    path.write_text(text.replace('"beliefs":{"led":0.5', '"beliefs":{"led":0.51', 1))
    assert "differ by up to 0.01" in tdbkt("replay", path, status=1).stdout
