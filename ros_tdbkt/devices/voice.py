"""Text to WAV files, through pyttsx3 in a worker process with a deadline."""

import hashlib
import json
import os
import select
import subprocess
import sys
import wave
from contextlib import suppress
from pathlib import Path

from ros_tdbkt.files import CACHE

DEADLINE_SEC = 10.0


class VoiceError(Exception):
    pass


def length_sec(sound: Path) -> float:
    """0 for a file that is absent, or that a power cut or a full disk left unfinished."""
    with suppress(OSError, EOFError, wave.Error), wave.open(str(sound)) as audio:
        if audio.getnframes() * audio.getsampwidth() < sound.stat().st_size:
            return float(audio.getnframes() / audio.getframerate())
    return 0.0


class Voice:
    def __init__(self, name: str, words_per_minute: int, cache: Path = CACHE / "speech") -> None:
        self._command = [sys.executable, "-m", "ros_tdbkt.devices.voice_worker", name, str(words_per_minute)]
        self._cache = cache
        self._worker: subprocess.Popen[str] | None = None

    def start(self) -> subprocess.Popen[str]:
        """Optional. It spares the first new line the engine's start-up."""
        if self._worker is None:
            pipe = subprocess.PIPE
            self._worker = subprocess.Popen(self._command, stdin=pipe, stdout=pipe, stderr=pipe, text=True)
        return self._worker

    def wav(self, text: str) -> Path:
        path = self._cache / f"{hashlib.sha256(repr([text, *self._command[-2:]]).encode()).hexdigest()}.wav"
        if not length_sec(path):
            self._cache.mkdir(parents=True, exist_ok=True)
            self._synthesise(text, draft := path.with_suffix(f".{os.getpid()}"))
            draft.rename(path)
        return path

    def close(self) -> str:
        """Ends the worker, and returns its last words."""
        worker, self._worker = self._worker, None
        if worker is None:
            return ""
        worker.kill()
        return worker.communicate()[1].strip().rpartition("\n")[2]

    def _synthesise(self, text: str, path: Path) -> None:
        worker = self.start()
        requests, answers = worker.stdin, worker.stdout
        assert requests
        assert answers
        with suppress(BrokenPipeError):
            print(json.dumps([text, str(path)]), file=requests, flush=True)
            if select.select([answers], [], [], DEADLINE_SEC)[0] and answers.readline():
                return
        raise VoiceError(self.close() or "the speech engine did not answer")
