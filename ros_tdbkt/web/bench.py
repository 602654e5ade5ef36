"""The running bench, as the pages know it."""

from abc import ABC, abstractmethod
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from ros_tdbkt.circuit.board import Board

Answer = tuple[bool, str]  # Whether it was done, and any remark.


class Bench(ABC):
    """Another thread keeps the attributes up to date, by replacing them."""

    play = False
    log: Path | None = None
    run_of_tutor = ""  # A tutor that starts again may write a log that had not begun afresh.
    tutor_answers = False
    captions: tuple[dict[str, str], ...] = ()
    health: dict[str, str] = {}  # noqa: RUF012
    arm: dict[str, Any] | None = None
    picture = b""
    handed_over = ""
    watched = False  # A console is open. The server sets this one.

    @abstractmethod
    def finish(self) -> None: ...

    @abstractmethod
    def show(self, board: Board) -> None:
        """The virtual board."""

    @abstractmethod
    def command(self, command: str, text: str = "") -> Future[Answer]: ...

    @abstractmethod
    def operate_arm(self, service: str) -> Future[Answer]: ...

    @abstractmethod
    def calibrate(self, corners: str) -> Future[Answer]: ...
