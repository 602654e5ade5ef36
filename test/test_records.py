"""A participant's hour cannot be repeated."""

import gzip
import json
import resource
import signal
from datetime import UTC, datetime
from pathlib import Path

import msgspec
import numpy as np
import pytest

from ros_tdbkt.errors import InputError
from ros_tdbkt.events.log import read_log
from ros_tdbkt.events.tracing import Beliefs
from ros_tdbkt.events.types import Fault, Help, Override, TaskGiven
from ros_tdbkt.study.participants import receive
from ros_tdbkt.tutor.config import Config
from ros_tdbkt.tutor.scribe import Scribe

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
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (log.path.stat().st_size + 150, limits[1]))
    try:
        scribe.commit([*events[:5], warning])
        scribe.commit()
        held = list(acted), bool(scribe.trouble), read_log(log.path)[1]
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert held == ([warning], True, [])
    scribe.commit()
    assert (acted, scribe.trouble, read_log(log.path)[1]) == (
        [warning, *events[:5]],
        "",
        [*events[:5], warning],
    )
    log.close()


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
