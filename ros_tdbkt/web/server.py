"""Serves the pages from a thread. Each has one WebSocket, for news and for orders."""

import asyncio
import io
import ipaddress
import socket
import threading
from collections import Counter
from contextlib import suppress
from pathlib import Path

import msgspec
import segno
from aiohttp import WSCloseCode, WSMsgType, web

from ros_tdbkt.errors import InputError
from ros_tdbkt.web.access import MAX_MESSAGE_BYTES, MAX_SOCKETS, Allowance, guard
from ros_tdbkt.web.bench import Bench
from ros_tdbkt.web.orders import DECODERS, carry_out
from ros_tdbkt.web.story import Story, View

_HERE = Path(__file__).parent
_REFRESH_SEC, _PULSE_SEC = 0.1, 2.0


def listening_socket(host: str, port: int) -> socket.socket:
    """On a free port if that one is taken, as by a second bench."""
    try:
        address = str(ipaddress.IPv4Address(host))
        with suppress(OSError):
            return socket.create_server((address, port))
        return socket.create_server((address, 0))
    except (ValueError, OverflowError, OSError):
        raise InputError(
            f"web_host {host!r}, web_port {port}: give one of this machine's IPv4 addresses, and a port"
        ) from None


class Server:
    def __init__(self, bench: Bench, listener: socket.socket, tokens: dict[str, str]) -> None:
        self._bench, self._tokens = bench, tokens
        host, self.port = listener.getsockname()
        self._host = socket.gethostname() if ipaddress.IPv4Address(host).is_unspecified else host
        self._story: Story | None = None
        self._run_of_tutor = self.trouble = ""
        self._open: Counter[str] = Counter()
        self._closing, self._following = False, asyncio.Lock()
        self._thread = threading.Thread(target=asyncio.run, args=[self._serve(listener)], daemon=True)
        self._thread.start()

    def address(self, role: str) -> str:
        return f"http://{self._host}:{self.port}/{role}?token={self._tokens[role]}"

    def close(self) -> None:
        self._closing = True
        self._thread.join()

    async def _serve(self, listener: socket.socket) -> None:
        app = web.Application(middlewares=[guard(self._tokens)], client_max_size=MAX_MESSAGE_BYTES)
        app.router.add_static("/static", _HERE / "static")
        app.router.add_get("/console/pair.svg", self._pairing_code)
        app.router.add_get("/{role:console|tablet}", self._page)
        app.router.add_get("/{role:console|tablet}/socket", self._socket)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=_REFRESH_SEC)
        await runner.setup()
        await web.SockSite(runner, listener).start()
        while not self._closing:
            self._bench.watched = bool(self._open["console"])
            if self._story or self._open.total():
                await self._follow()
            await asyncio.sleep(_REFRESH_SEC)
        await runner.cleanup()

    async def _follow(self) -> None:
        async with self._following:
            try:
                if self._story and self._run_of_tutor == self._bench.run_of_tutor:
                    self._story.catch_up()
                elif log := self._bench.log:
                    # A long log takes seconds to replay, and an order to stop the arm must not wait for it.
                    run = self._bench.run_of_tutor
                    self._story, self._run_of_tutor = await asyncio.to_thread(Story, log), run
                self.trouble = ""
            except InputError as error:
                self._story, self.trouble = None, str(error)

    async def _page(self, request: web.Request) -> web.FileResponse:
        return web.FileResponse(_HERE / f"{request.match_info['role']}.html")

    async def _pairing_code(self, _: web.Request) -> web.Response:
        segno.make(self.address("tablet")).save(picture := io.BytesIO(), "svg", scale=5, light="white")
        return web.Response(body=picture.getvalue(), content_type="image/svg+xml")

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        role = request.match_info["role"]
        if self._open[role] >= MAX_SOCKETS:
            raise web.HTTPTooManyRequests()
        page = web.WebSocketResponse(max_msg_size=MAX_MESSAGE_BYTES, heartbeat=5 * _PULSE_SEC, compress=False)
        self._open[role] += 1
        try:
            await page.prepare(request)
            telling = asyncio.create_task(self._tell(page, role))
            try:
                await self._listen(page, role)
            finally:
                telling.cancel()
        finally:
            self._open[role] -= 1
        return page

    async def _listen(self, page: web.WebSocketResponse, role: str) -> None:
        allowance, under_way = Allowance(), set[asyncio.Task[None]]()
        async for message in page:
            if message.type != WSMsgType.TEXT or not allowance.spend(asyncio.get_running_loop().time()):
                await page.close(code=WSCloseCode.POLICY_VIOLATION)
                return
            # Side by side, so that a stop never queues behind an enabling.
            under_way.add(task := asyncio.create_task(self._obey(page, role, message.data)))
            task.add_done_callback(under_way.discard)

    async def _obey(self, page: web.WebSocketResponse, role: str, text: str) -> None:
        try:
            order = DECODERS[role].decode(text)
            answer = await carry_out(order, self._bench, self._story)
            answer["to"] = order.__struct_config__.tag
        except (msgspec.DecodeError, RecursionError, InputError) as error:
            answer = {"done": False, "remark": f"refused: {error}"}
        with suppress(ConnectionError):
            await page.send_json({"answer": answer})

    async def _tell(self, page: web.WebSocketResponse, role: str) -> None:
        loop, story, told, fed, picture, told_at = asyncio.get_running_loop(), None, b"", 0, b"", 0.0
        await self._follow()
        with suppress(ConnectionError):
            while True:
                if self._story and story is not self._story:
                    story, fed = self._story, 0
                    await page.send_json({"kit": story.kit})
                view = msgspec.json.encode({"view": self._view(role)})
                # Repeated now and then, so that a page can tell a quiet link from a dead one.
                if view != told or loop.time() > told_at + _PULSE_SEC:
                    told, told_at = view, loop.time()
                    await page.send_str(view.decode())
                if role == "console" and story and fed < story.told:
                    news, fed = story.feed(fed), story.told
                    await page.send_json({"feed": news})
                if role == "console" and picture is not self._bench.picture:
                    await page.send_bytes(picture := self._bench.picture)
                await asyncio.sleep(_REFRESH_SEC)

    def _view(self, role: str) -> View:
        bench, story = self._bench, self._story
        if role == "console":
            session = story.operator_view() if story else {}
            return session | {"health": bench.health, "arm": bench.arm, "tablet": self.address("tablet")}
        view = story.learner_view() if story else {"mode": "waiting"}
        if not bench.tutor_answers and view["mode"] in ("task", "question"):
            view = {"mode": "paused"}
        if bench.play and story:
            view |= {"board": story.visit.reading.parts, "handed_over": bench.handed_over}
        return view | {"captions": bench.captions}
