"""The tablet page and the operator's console. It follows the tutor's log, so it runs on the tutor's machine.

Publishes `tablet/finish`, and with `play` the virtual `board`. Subscribes to `session`, `captions`,
`handed_over`, `arm/state`, `board/overlay` and `/diagnostics`. Calls `command`, `calibrate` and `arm/*`.
"""

import threading
import time
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs.msg import CompressedImage
from std_msgs.msg import Empty, Header, String
from std_srvs.srv import Trigger

from ros_tdbkt import msg
from ros_tdbkt.circuit.board import Board
from ros_tdbkt.files import CACHE
from ros_tdbkt.launching.memory import recall, remember
from ros_tdbkt.nodes import convert
from ros_tdbkt.nodes.base import LATCHED, NEWEST_FRAME, QUEUED, RECENT, BenchNode, show
from ros_tdbkt.nodes.witness import own_reports
from ros_tdbkt.srv import Command
from ros_tdbkt.web.access import stored_tokens
from ros_tdbkt.web.bench import Answer, Bench
from ros_tdbkt.web.server import Server, listening_socket

REFRESH_SEC, SILENT_SEC = 0.2, 3.0
CAPTIONS_KEPT = 3


class Web(BenchNode, Bench):
    def set_up(self) -> None:
        host = self.parameter("host", "127.0.0.1", "The address to listen on.")
        port = self.parameter("port", 8730, "The port to listen on; if it is taken or 0, a free one.")
        self.play = self.parameter("play", False, "Offer a virtual board, and publish it.")
        self._state, self._state_at = msg.SessionState(), 0.0
        self._reports: dict[str, tuple[float, str]] = {}
        self._overlay: Any = None
        self._finish = self.create_publisher(Empty, "tablet/finish", QUEUED)
        self._board = convert.board_from_json(recall("board"))
        self._publishing = threading.Lock()  # Or the timer could follow a page's new board with the old one.
        self._boards = self.create_publisher(msg.Board, "board", QUEUED) if self.play else None
        self._callers = {name: self.create_client(Command, name) for name in ("command", "calibrate")} | {
            name: self.create_client(Trigger, f"arm/{name}") for name in ("enable", "stop", "restock")
        }
        self.create_subscription(msg.SessionState, "session", self._on_state, LATCHED)
        self.create_subscription(msg.Utterance, "captions", self._on_caption, RECENT)
        self.create_subscription(msg.ArmState, "arm/state", self._on_arm, LATCHED)
        self.create_subscription(
            String, "handed_over", lambda part: setattr(self, "handed_over", part.data), QUEUED
        )
        self.create_subscription(DiagnosticArray, "/diagnostics", self._on_reports, QUEUED)
        self.every(REFRESH_SEC, self._refresh)
        self._server = Server(
            self, listening_socket(host, int(recall("port") or port)), stored_tokens(CACHE / "tokens")
        )
        remember("port", str(self._server.port))
        learner = "Play here" if self.play else "Tablet"
        show([f"Console: {self._server.address('console')}", f"{learner}: {self._server.address('tablet')}"])

    def trouble(self) -> str:
        return self._server.trouble

    def close(self) -> None:
        self._server.close()
        super().close()

    def finish(self) -> None:
        self._finish.publish(Empty())

    def show(self, board: Board) -> None:
        if board != self._board:
            self._board = board
            remember("board", convert.board_to_json(board))
            self._publish_board()

    def command(self, command: str, text: str = "") -> Future[Answer]:
        return self._call("command", Command.Request(command=command, text=text), "the tutor is not running")

    def operate_arm(self, service: str) -> Future[Answer]:
        return self._call(service, Trigger.Request(), "no arm is connected")

    def calibrate(self, corners: str) -> Future[Answer]:
        return self._call("calibrate", Command.Request(text=corners), "the detector is not running")

    def _call(self, name: str, request: Any, absent: str) -> Future[Answer]:
        answer: Future[Answer] = Future()
        if self._callers[name].service_is_ready():
            self._callers[name].call_async(request).add_done_callback(
                lambda done: answer.set_result(convert.answer_from_ros(done.result()))
            )
        else:
            answer.set_result((False, absent))
        return answer

    def _publish_board(self) -> None:
        if self._boards:
            with self._publishing:
                header = Header(stamp=self.get_clock().now().to_msg())
                board = convert.board_to_ros(self._board, False, header)
                board.spot_clear = True
                self._boards.publish(board)

    def _refresh(self) -> None:
        now = time.monotonic()
        self._publish_board()
        self.tutor_answers = now - self._state_at < SILENT_SEC
        self.health = {
            name: trouble if now - at < SILENT_SEC else "does not answer"
            for name, (at, trouble) in self._reports.items()
        }
        # The detector draws only while someone subscribes.
        if self.watched and self._overlay is None:
            self._overlay = self.create_subscription(
                CompressedImage,
                "board/overlay",
                lambda image: setattr(self, "picture", image.data.tobytes()),
                NEWEST_FRAME,
            )
        elif not self.watched and self._overlay is not None:
            self.destroy_subscription(self._overlay)
            self._overlay, self.picture = None, b""

    def _on_state(self, state: msg.SessionState) -> None:
        if (state.test, state.question) != (self._state.test, self._state.question):
            self.captions = ()
        self._state, self._state_at = state, time.monotonic()
        self.log, self.run_of_tutor = Path(state.log), state.session

    def _on_caption(self, said: msg.Utterance) -> None:
        if said.kind == "prompt":  # The page shows that already.
            self.captions, self.handed_over = (
                tuple(c for c in self.captions[-1:] if c["kind"] == "result"),
                "",
            )
        elif not self._state.question or said.kind in ("warning", "operator"):
            self.captions = (*self.captions, {"kind": said.kind, "text": said.text})[-CAPTIONS_KEPT:]

    def _on_arm(self, state: msg.ArmState) -> None:
        self.arm = {"enabled": state.enabled, "trouble": state.trouble, "stock": list(state.stock)}

    def _on_reports(self, reports: DiagnosticArray) -> None:
        for name, _, trouble in own_reports(self, reports):
            self._reports[name] = time.monotonic(), trouble
