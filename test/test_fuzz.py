"""Each reader of ours gives a result or one InputError, whatever it is handed. A server may also hang up."""

import asyncio
import copy
import json
import random
import socket
import struct
import time
from concurrent.futures import Future
from contextlib import closing, suppress
from datetime import UTC, datetime
from xml.etree import ElementTree

import aiohttp
import msgspec
import numpy as np
import pytest
from arm_bench import CELL, recording_stand_in
from boards import MOTOR_OR, MUSIC, board

from ros_tdbkt.circuit.board import Board, checked
from ros_tdbkt.errors import InputError
from ros_tdbkt.events import log
from ros_tdbkt.events.types import Override
from ros_tdbkt.files import SHARE, read_json, read_yaml
from ros_tdbkt.launching.description import read_launch
from ros_tdbkt.sim.stand_in.controller import CYCLE_SEC, Controller
from ros_tdbkt.sim.stand_in.rtde import Exchange, ProtocolError, packet
from ros_tdbkt.study.answers import read_answers
from ros_tdbkt.study.participants import receive
from ros_tdbkt.study.replay import replay
from ros_tdbkt.study.report import Report
from ros_tdbkt.study.results import read_results
from ros_tdbkt.study.statistics import by_condition, read_scores
from ros_tdbkt.tracing.likelihood import Likelihood
from ros_tdbkt.tutor.judge import judge
from ros_tdbkt.tutor.recordings import read_observations
from ros_tdbkt.web.bench import Bench
from ros_tdbkt.web.server import Server, listening_socket
from ros_tdbkt.web.story import Story

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

NOW = datetime(2027, 1, 2, 9, 30, tzinfo=UTC)
ODD_NUMBERS = [0, -1, 1, 2, 0.5, 1e-320, 1e9, 1e18, -1e308, 1e308, 2**63, 10**400]
ODD_TEXTS = ["", " ", "led", "A1", "H11", "W2", "S1", "é\0", "\ud800", "9" * 5000, "0001-01-01"]
ODD_VALUES = [*ODD_NUMBERS, *ODD_TEXTS, None, True, False, [], {}, [[]], ["led"], {"led": None}, {"x": 1}]


@pytest.fixture
def rng():
    return random.Random(0)


def mutated(value, rng):
    """A copy with one value somewhere in it replaced, dropped or repeated."""
    if not (isinstance(value, dict | list) and value) or rng.random() < 0.1:
        alike = {int: ODD_NUMBERS, float: ODD_NUMBERS, str: ODD_TEXTS}.get(type(value), ODD_VALUES)
        return rng.choice(rng.choice([alike, alike, ODD_VALUES]))
    value, luck = copy.copy(value), rng.random()
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if luck < 0.15:
        del value[key]
    elif luck < 0.25 and isinstance(value, list):
        value.insert(rng.randrange(len(value)), value[key])
    elif luck < 0.25:
        value[rng.choice(ODD_TEXTS)] = value[key]
    else:
        value[key] = mutated(value[key], rng)
    return value


def garbled(data, rng):
    at = rng.randrange(len(data))
    junk = rng.choice([b"", rng.randbytes(3), data[at : at + 40], b"[" * 3000, b"\xef\xbb\xbf", b"\0"])
    return data[:at] + junk + data[at + rng.choice([0, 1, 9, len(data)]) :]


def nested(depth):
    return "[" * depth + "]" * depth


def refused_quickly(cause, read, *arguments):
    began = time.process_time()
    with pytest.raises(InputError, match=cause):
        read(*arguments)
    assert time.process_time() - began < 2


def test_boards(config, rng, tmp_path):
    path, judged = tmp_path / "board.json", 0
    for _ in range(400):
        document = json.loads(msgspec.json.encode(board(rng.choice([MOTOR_OR, MUSIC]))))
        data = json.dumps(mutated(document, rng)).encode()
        path.write_bytes(garbled(data, rng) if rng.random() < 0.3 else data)
        with suppress(InputError):
            judge(checked(read_json(path, Board).parts), config, rng.choice(list(config.tasks.values())))
            judged += 1
    assert judged > 30


@pytest.mark.parametrize(
    ("text", "cause"), [("\n", "is empty"), ('{"parts":\n[],\n}', "line 3: .*trailing comma")]
)
def test_malformed_json_is_refused_by_line(text, cause, tmp_path):
    (path := tmp_path / "board.json").write_text(text)
    refused_quickly(cause, read_json, path, Board)


def test_a_condition_is_one_however_it_is_typed(tmp_path):
    names = ["Caf\xe9", "cafe\u0301", "CAF\xc9.", "\uff43af\xe9"]
    rows = "".join(f"p{n},1,2,{name}\n" for n, name in enumerate(names))
    (path := tmp_path / "scores.csv").write_bytes(f"participant,pre,post,condition\n{rows}".encode())
    assert list(by_condition(read_scores(path)[0])) == names[:1]


def test_yaml(rng, tmp_path):
    path, sample = tmp_path / "own.yaml", (SHARE / "config" / "example_study" / "study.yaml").read_bytes()
    values = ["!!int ''", "!!bool x", "!!timestamp x", "!!set [a]", "!!map a", "2027-13-45", "{[a]: b}", "="]
    for data in [*(f"a: {value}".encode() for value in values), *(garbled(sample, rng) for _ in range(200))]:
        path.write_bytes(data)
        with suppress(InputError):
            read_yaml(path)


def test_yaml_aliases_work_but_cannot_multiply_or_loop(tmp_path):
    (path := tmp_path / "own.yaml").write_text("a: &a {x: 1}\nb: {<<: *a, y: 2}")
    assert read_yaml(path)["b"] == {"x": 1, "y": 2}
    path.write_text(
        "0: &a0 {x: 1}\n" + "".join(f"{n + 1}: &a{n + 1} [*a{n}{f', *a{n}' * 9}]\n" for n in range(9))
    )
    refused_quickly("more than 200,000 values", read_yaml, path)
    path.write_text("0: &a0 [1]\n" + "".join(f"{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(30)))
    refused_quickly("nested more than", read_yaml, path)
    path.write_text("a: &a [*a]")
    refused_quickly("line 1: .* inside", read_yaml, path)


@pytest.fixture
def recorded(short, events, tmp_path):
    """A log that stops some steps after the first press of Finish."""
    pressed = next(index for index, event in enumerate(events) if getattr(event, "finished", None))
    with closing(receive(tmp_path, "kim", 1, short, None, 4, NOW).log) as writer:
        writer.write([*events[: pressed + 12], Override(time=events[pressed + 11].time, command="pause")])
    return writer.path


def test_logs_and_all_that_reads_them(recorded, short, rng, tmp_path):
    def report():
        drawn = Report.of(read_results(tmp_path), [])
        drawn.figures = {}  # They take most of a second.
        return drawn.html()

    def fit():
        likelihood = Likelihood(
            [read_observations(recorded, short)], short.skills, short.tutor.tracing.filter
        )
        return likelihood.log(np.full((1, len(short.skills)), 0.5), 0.2, 0.1, 60.0, 0.1)

    uses = [
        lambda: replay(recorded).largest_difference,
        lambda: Story(recorded).operator_view(),
        report,
        fit,
        lambda: read_answers([recorded]),
        lambda: receive(tmp_path, "kim", 2, short, None, 4, NOW).log.close(),
        lambda: receive(tmp_path, "kim", 1, short, None, 4, NOW).log.close(),
    ]
    whole = [json.loads(line) for line in recorded.read_text().splitlines()]
    kinds = [line.get("type", "header") for line in whole]
    for use in uses:
        use()
    clean = recorded.read_text()
    for depth in (900, 9999, 30_000):  # How deep the decoder goes depends on the version of Python.
        recorded.write_text(clean.replace('"tracing":{', f'"z":{nested(depth)},"tracing":{{', 1))
        for use in uses:
            with suppress(InputError):
                use()
    for _ in range(40):
        lines, kind = list(whole), rng.choice([*sorted(set(kinds)), "header", "beliefs", "observations"])
        at = rng.choice([index for index, each in enumerate(kinds) if each == kind])
        lines[at : at + 1] = rng.choice([[], [lines[at]] * 2, *[[mutated(lines[at], rng)]] * 10])
        data = "".join(f"{json.dumps(line)}\n" for line in lines).encode()
        recorded.write_bytes(garbled(data, rng) if rng.random() < 0.1 else data)
        with suppress(InputError):
            log.read_log(recorded)
            for use in uses:
                with suppress(InputError):
                    use()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"started":"', '"started":"noon ', "line 1: started"),
        ('"tutor":{', '"tutor":7,"x":{', "line 1: .*tutor"),
        ('"tracing":{', '"x":{"y":1},"z":' + nested(200_000) + ',"tracing":{', "line 1: .*deep"),
        ('"needs":["', '"needs":["x', "line 1: .*not defined"),
        ('"pegs":["', '"pegs":["Z', r"parts\[0\]: .* is not a peg"),
        ('"beliefs":{"led":', '"beliefs":{"lid":', "line .*: .*every skill"),
        ('"priors":{"led":0.5', '"priors":{"led":1.5', "between 0 and 1"),
        ('"finished":[]', '"finished":["lid"]', "finished"),
        ('"task_time":0.0', '"task_time":-1', "task_time"),
        ('"time":0.0', '"time":1e300', "line 2: time"),
    ],
    ids=lambda text: text[:20],
)
def test_a_log_that_makes_no_sense_is_refused_by_line(old, new, cause, recorded):
    recorded.write_text(recorded.read_text().replace(old, new, 1))
    refused_quickly(cause, log.read_log, recorded)


@pytest.mark.parametrize(
    ("size", "cause"), [(2 * log.MAX_LINE_BYTES, "longer"), (2 * log.MAX_LOG_BYTES, "larger")]
)
def test_a_vast_log_is_not_read(size, cause, recorded):
    with recorded.open("r+b") as file:
        file.truncate(size)
    refused_quickly(cause, log.read_log, recorded)


def test_launch_files(rng, tmp_path):
    texts = ["", "$(var x)", "$(var seed)", "$(dirname)", "$(", "a=b", "1x", "nan", "-1", "1e999", "9" * 5000]
    shipped, read = sorted((SHARE / "launch").glob("*.xml")), 0
    for file in shipped:
        (tmp_path / file.name).write_bytes(file.read_bytes())
    for _ in range(400):
        root = ElementTree.parse(file := rng.choice(shipped)).getroot()
        element, other = rng.choices(list(root.iter())[1:], k=2)
        if rng.random() < 0.2:
            element.append(copy.deepcopy(other))
        else:
            element.set(rng.choice([*element.attrib, *other.attrib, "if"]), rng.choice(texts))
        data = ElementTree.tostring(root)
        (path := tmp_path / "own.xml").write_bytes(garbled(data, rng) if rng.random() < 0.2 else data)
        with suppress(InputError):
            for node in read_launch(path, {}):
                assert 0 <= (node.respawn_delay_sec or 0) < np.inf, file
                assert all(name.isidentifier() for name in node.env), file
            read += 1
    assert read > 30


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('<node pkg="a" exec="b" name="my node"/>', "name 'my node'"),
        ('<node pkg="a" exec="b"><remap from="" to="c"/></node>', "from ''"),
        ('<node pkg="a" exec="b"><param name="a b" value="1" type="int"/></node>', "name 'a b'"),
        ('<node pkg="a" exec="b"><param name="a" value="nan" type="float"/></node>', "must be a number"),
        ('<node pkg="a" exec="b" respawn="true" respawn_delay="-1"/>', "respawn_delay"),
        ('<set_env name="a=b" value=""/>', "name 'a=b'"),
        ('<node pkg="a" exec="b"/>' * 101, "more than 100 nodes"),
        ("<group>" * 50_000 + "</group>" * 50_000, "nested more than"),
        (
            '<arg name="0" default="ha"/>'
            + "".join(f'<arg name="{n + 1}" default="{f"$(var {n})" * 10}"/>' for n in range(12)),
            "longer than",
        ),
    ],
    ids=lambda text: text[:20],
)
def test_a_launch_file_that_could_not_run_is_refused(body, cause, tmp_path):
    (path := tmp_path / "own.xml").write_text(f"<launch>{body}</launch>")
    refused_quickly(cause, read_launch, path, {})


@pytest.mark.parametrize("padding", [0, 900_000])
def test_includes_cannot_multiply(padding, tmp_path):
    (tmp_path / "9.xml").write_text(f"<launch>{' ' * padding}</launch>")
    for n in range(9):
        includes = f'<include file="$(dirname)/{n + 1}.xml"/>' * 10
        (tmp_path / f"{n}.xml").write_text(f"<launch>{includes}</launch>")
    refused_quickly("more than", read_launch, tmp_path / "0.xml", {})


REGISTERS = [
    "input_int_register_0",
    "input_int_register_1",
    *(f"input_double_register_{n}" for n in range(8)),
]
NAMES = [*REGISTERS, "timestamp", "actual_q", "actual_TCP_force", "external_force_torque", "robot_mode", "x"]


def test_rtde_packets(rng):
    for _ in range(300):
        controller = Controller(CELL.home)
        exchange = Exchange(lambda values, to=controller: to.write(values, 0), registers_in_use=False)
        with suppress(ProtocolError):
            for kind in rng.choices("VvOOIISSPU", k=8):
                names = ",".join(rng.choices(NAMES[: -rng.randint(1, 2)], k=rng.choice([0, 1, 3, 3, 3000])))
                payload = {"O": bytes(8) + names.encode(), "I": names.encode()}.get(kind, b"\1" + bytes(8))
                exchange.answer(kind, garbled(payload + b",", rng) if rng.random() < 0.2 else payload)
                if exchange.streaming:
                    exchange.data(controller.outputs())


def test_rtde_commands(rng):
    odd = [np.nan, np.inf, -np.inf, 0.0, -1.0, 5e-324, 1e-9, 1e308, 7.0]
    controller = Controller(CELL.home)
    for now in range(1500):
        if controller.outputs()["runtime_state"] != 2 or controller.stop:
            controller.release(now)
            controller.load_script(now - 1)
        numbers = [rng.uniform(0.5, 3) for _ in range(8)]
        numbers[rng.choice([0, 0, 3, 6, 7])] = rng.choice([*odd, *[1.0] * 5])
        command = rng.choice([1, 1, 1, 18, 33, 34, 35, 99]) * (now % 2)
        controller.write(dict(zip(REGISTERS, [command, 1, *numbers], strict=True)), now)
        controller.step(now, 10)
        assert np.abs(controller.speeds).max() < 3.2
        assert np.isfinite(controller.joints).all()


def test_the_stand_in_outlives_its_clients(rng, caplog):
    setup = packet("V", b"\0\2") + packet("O", struct.pack(">d", 125) + b"timestamp") + packet("S", b"")
    samples = {30004: setup, 30003: b"def a():\n", 29999: b"stop\n", 63352: b"SET POS 9 GTO\nGET POS\n"}
    with closing(recording_stand_in()) as stand_in:
        for port, sample in [*samples.items()] * 30:
            with socket.create_connection((stand_in.address, port), 5) as link, suppress(ConnectionError):
                link.sendall(garbled(sample, rng) * rng.choice([1, 1, 30]))
                time.sleep(CYCLE_SEC / 2)
        with socket.create_connection((stand_in.address, 30004), 5) as link:
            link.sendall(setup)
            assert len(link.makefile("rb").read(100)) == 100
    assert not caplog.records


class WillingBench(Bench):
    play = True

    def call(self, *_):
        (answer := Future()).set_result((True, ""))
        return answer

    finish = show = command = operate_arm = calibrate = call


def test_web_messages(recorded, rng, caplog):
    parts = json.loads(msgspec.json.encode(board(MOTOR_OR).parts))
    orders = {
        "tablet": [
            {"do": "build", "parts": parts, "closed": ["S1"], "dark": True},
            {"do": "choose", "question": "pre/1", "option": 1},
            {"do": "request"},
        ],
        "console": [
            {"do": "command", "command": "say", "text": "Hello"},
            {"do": "arm", "service": "stop"},
            {"do": "calibrate", "corners": "0,0 1,0 1,1 0,1"},
        ],
    }

    async def visit(role):
        address = f"http://127.0.0.1:{server.port}/{role}/socket?token={role}"
        async with aiohttp.ClientSession() as client, client.ws_connect(address) as page:
            texts = (each.json() async for each in page if each.type == aiohttp.WSMsgType.TEXT)
            for _ in range(50):
                data = json.dumps(mutated(rng.choice(orders[role]), rng)).encode()
                await page.send_str((garbled(data, rng) if rng.random() < 0.2 else data).decode("latin-1"))
                while "answer" not in await anext(texts):
                    pass

    (bench := WillingBench()).log = recorded
    with closing(Server(bench, listening_socket("127.0.0.1", 0), {role: role for role in orders})) as server:
        for role in [*orders] * 5:
            asyncio.run(asyncio.wait_for(visit(role), 10))
    assert not caplog.records
