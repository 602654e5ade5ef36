"""Who gets in, on a server of the test's own."""

import asyncio
import stat
import threading
from concurrent.futures import Future

import aiohttp
import pytest

from ros_tdbkt.errors import InputError
from ros_tdbkt.web.access import MAX_MESSAGE_BYTES, MAX_SOCKETS, stored_tokens
from ros_tdbkt.web.bench import Bench
from ros_tdbkt.web.server import Server, listening_socket

TOKENS = {"console": "open-sesame", "tablet": "learner"}
OPERATORS_ORDERS = [
    {"do": "arm", "service": "enable"},
    {"do": "command", "command": "hand_over", "text": "D1"},
    {"do": "command", "command": "end"},
    {"do": "calibrate", "corners": "0,0 1,0 1,1 0,1"},
]


class Recorder(Bench):
    def __init__(self):
        self.calls = []

    def call(self, *arguments):
        self.calls.append(arguments)
        (answer := Future()).set_result((True, ""))
        return answer

    finish = show = command = operate_arm = calibrate = call


@pytest.fixture
def served():
    """Runs a coroutine with a client, and returns its result and all that reached the bench."""
    server = Server(bench := Recorder(), listening_socket("127.0.0.1", 0), TOKENS)

    async def with_client(visit):
        async with aiohttp.ClientSession(f"http://127.0.0.1:{server.port}") as client:
            return await asyncio.wait_for(visit(client), 30)

    yield lambda visit: (asyncio.run(with_client(visit)), bench.calls)
    server.close()


async def answer_to(socket, order):
    await (socket.send_str if isinstance(order, str) else socket.send_json)(order)
    return await anext(message.json()["answer"] async for message in socket if "answer" in message.json())


@pytest.mark.parametrize("path", ["/console", "/console/socket", "/console/pair.svg", "//console", "/"])
@pytest.mark.parametrize(
    ("token", "origin"),
    [
        (None, None),
        ("", None),
        ("learner", None),
        ("öpen", None),
        ("open-sesame", "http://example.org"),
        ("open-sesame", "null"),
    ],
)
def test_the_console_refuses_no_token_the_tablets_and_a_foreign_origin(path, token, origin, served):
    async def visit(client):
        url = client._base_url.with_path(path).with_query({} if token is None else {"token": token})
        headers = {"Origin": origin} if origin else {}
        statuses = [(await client.request(method, url, headers=headers)).status for method in ("GET", "POST")]
        with pytest.raises(aiohttp.WSServerHandshakeError) as refusal:
            await client.ws_connect(url, headers=headers)
        return [*statuses, refusal.value.status]

    assert served(visit) == ([403] * 3, [])


def test_the_arm_is_stopped_while_a_long_log_is_replayed(served, monkeypatch, tmp_path):
    begun, stopped = threading.Event(), threading.Event()

    def slow_story(_):
        begun.set()
        stopped.wait(60)

    monkeypatch.setattr(Recorder, "log", tmp_path)
    monkeypatch.setattr("ros_tdbkt.web.server.Story", slow_story)

    async def visit(client):
        async with client.ws_connect("/console/socket?token=open-sesame") as socket:
            await asyncio.to_thread(begun.wait, 30)
            answer = await answer_to(socket, {"do": "arm", "service": "stop"})
            stopped.set()
            return answer["done"]

    done, calls = served(visit)
    assert (done, calls[0]) == (True, ("stop",))


@pytest.mark.parametrize("role", ["tablet", "console"])
def test_only_the_console_reaches_the_operators_actions(role, served):
    async def visit(client):
        async with client.ws_connect(f"/{role}/socket?token={TOKENS[role]}") as socket:
            return [(await answer_to(socket, order))["done"] for order in OPERATORS_ORDERS]

    done, calls = served(visit)
    assert (done, ("enable",) in calls, bool(calls)) == ([role == "console"] * 4, *[role == "console"] * 2)


def test_nonsense_is_refused_and_the_page_goes_on(served):
    orders = [
        "",
        "[" * 9000,
        '{"do": "finish", "x": 1}',
        {"do": "build", "parts": []},
        {"do": "choose"},
        {"do": "finish"},
    ]

    async def visit(client):
        async with client.ws_connect("/tablet/socket?token=learner") as socket:
            return [(await answer_to(socket, order))["done"] for order in orders]

    assert served(visit) == ([False] * 5 + [True], [()])


@pytest.mark.parametrize(
    ("message", "count"), [(" " * (MAX_MESSAGE_BYTES + 1), 1), ('{"do": "finish"}', 500)]
)
def test_too_much_or_too_fast_closes_the_socket(message, count, served):
    async def visit(client):
        async with client.ws_connect("/tablet/socket?token=learner") as socket:
            for _ in range(count):
                await socket.send_str(message)
            async for _ in socket:
                pass
            return socket.close_code

    code, calls = served(visit)
    assert (code in (1008, 1009), len(calls) < 100) == (True, True)


def test_tablets_cannot_crowd_out_the_operator(served):
    async def visit(client):
        tablets = [await client.ws_connect("/tablet/socket?token=learner") for _ in range(MAX_SOCKETS)]
        with pytest.raises(aiohttp.WSServerHandshakeError, match="429"):
            await client.ws_connect("/tablet/socket?token=learner")
        async with client.ws_connect("/console/socket?token=open-sesame") as console:
            return (await answer_to(console, {"do": "arm", "service": "stop"}))["done"], len(tablets)

    assert served(visit)[0] == (True, MAX_SOCKETS)


def test_tokens_last_and_are_private_and_a_taken_port_is_avoided(tmp_path):
    tokens = stored_tokens(tmp_path / "tokens")
    assert (tokens == stored_tokens(tmp_path / "tokens"), len(set(tokens.values()))) == (True, 2)
    assert stat.S_IMODE((tmp_path / "tokens").stat().st_mode) == 0o700
    with listening_socket("127.0.0.1", 0) as first, listening_socket(*first.getsockname()) as second:
        assert first.getsockname()[1] != second.getsockname()[1]
    with pytest.raises(InputError, match="IPv4"):
        listening_socket("", 0)
