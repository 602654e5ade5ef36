"""Says one thing at a time. Urgent speech goes first and cuts in."""

import shutil
import subprocess
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ros_tdbkt.devices.voice import Voice, VoiceError, length_sec

PLAYERS = ("paplay", "aplay", "pw-play")
SPARE_SEC = 5.0  # Beyond the length of the sound, before a player counts as hung.


@dataclass(eq=False)
class Line:
    """The callbacks come from the speaker's thread. `on_end` is told what kept the line from being heard."""

    text: str
    urgent: bool
    on_start: Callable[[], None]
    on_end: Callable[[str], None]


def installed_players() -> list[list[str]]:
    return [[player] for player in PLAYERS if shutil.which(player)]


class Speaker:
    def __init__(self, voice: Voice, players: Sequence[Sequence[str]] | None) -> None:
        """`players` are commands to try in turn. With None, the sound is made but not played."""
        self._voice, self._players = voice, players
        self._changed = threading.Condition()
        self._queue: list[Line] = []  # The first is being said.
        self._player: subprocess.Popen[bytes] | None = None
        self._interrupted = self._closed = False
        self.trouble = ""
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def say(self, line: Line) -> None:
        with self._changed:
            self._queue.append(line)
            if line.urgent and not self._queue[0].urgent:
                self._hush()
            self._queue.sort(key=lambda queued: not queued.urgent)
            self._changed.notify()

    def cancel(self, line: Line) -> None:
        """The line is dropped or broken off, and gets no `on_end`."""
        with self._changed:
            if line in self._queue:
                if line is self._queue[0]:
                    self._hush()
                self._queue.remove(line)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._queue.clear()
            self._hush()
            self._changed.notify()
        self._thread.join()
        self._voice.close()

    def _hush(self) -> None:
        self._interrupted = True
        if self._player:
            self._player.kill()

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._queue or self._closed)
                if self._closed:
                    return
                line = self._queue[0]
            line.on_start()
            try:
                trouble = self._play(self._voice.wav(line.text), line)
            except (VoiceError, OSError) as error:
                trouble = str(error)
            with self._changed:
                # A line that was cut in on stays queued, and is said again from its start.
                if trouble is not None and line in self._queue:
                    self.trouble = trouble
                    self._queue.remove(line)
                    line.on_end(trouble)

    def _play(self, sound: Path, line: Line) -> str | None:
        """What went wrong, if anything, or None if the line was interrupted."""
        if self._players is None:
            return ""
        deadline_sec = length_sec(sound) + SPARE_SEC
        for command in self._players:
            with self._changed:
                if self._queue[:1] != [line]:
                    return None
                self._interrupted = False
                self._player = player = subprocess.Popen([*command, sound], stderr=subprocess.DEVNULL)
            try:
                if player.wait(deadline_sec) == 0:
                    return ""
            except subprocess.TimeoutExpired:
                player.kill()
                player.wait()
            if self._interrupted:
                return None
        return (
            "no sound device answers; plug one in, and choose it in the sound settings"
            if self._players
            else f"no sound player; install {' or '.join(PLAYERS)}"
        )
