"""The real speech engine, with a stand-in for the sound card."""

import queue
import signal
import wave

import numpy as np
import psutil
import pytest

from ros_tdbkt.devices import voice as voice_module
from ros_tdbkt.devices.speech import Line, Speaker
from ros_tdbkt.devices.voice import Voice, VoiceError


@pytest.fixture
def voice(tmp_path):
    voice = Voice("en", 160, tmp_path)
    yield voice
    voice.close()


def samples(path):
    with wave.open(str(path)) as audio:
        return np.frombuffer(audio.readframes(audio.getnframes()), np.int16) / 2**15, audio.getframerate()


def test_speech_is_real_audio_as_long_as_its_words(voice):
    for words in [1, 40, 4, 20, 8] * 6:
        sound, rate = samples(voice.wav("circuit " * words + str(len(list(voice._cache.iterdir())))))
        assert np.abs(sound).max() > 0.1
        assert 0.25 * words < len(sound) / rate < 0.6 * words + 1.5


def test_a_hung_engine_is_replaced(voice, monkeypatch):
    voice.wav("one")
    (worker,) = [
        child for child in psutil.Process().children() if "voice_worker" in " ".join(child.cmdline())
    ]
    worker.send_signal(signal.SIGSTOP)
    with monkeypatch.context() as patch:
        patch.setattr(voice_module, "DEADLINE_SEC", 0.2)
        with pytest.raises(VoiceError, match="did not answer"):
            voice.wav("two")
    assert not worker.is_running()
    assert len(samples(voice.wav("two"))[0]) > 1000


@pytest.mark.parametrize("kept_bytes", [0, 20, 5000])
def test_a_cached_sound_that_a_power_cut_spoiled_is_made_again(kept_bytes, voice):
    path = voice.wav("Take the battery out.")
    length = len(samples(path)[0])
    path.write_bytes(path.read_bytes()[:kept_bytes])
    assert len(samples(voice.wav("Take the battery out."))[0]) == pytest.approx(length, rel=0.1)


def test_an_unknown_voice_is_named(tmp_path):
    with pytest.raises(VoiceError, match="no voice 'klingonese'"):
        Voice("klingonese", 160, tmp_path).wav("hello")


class Listener:
    def __init__(self):
        self.heard = queue.Queue()

    def line(self, text, urgent=False):
        return Line(
            text,
            urgent,
            lambda: self.heard.put(f"{text} starts"),
            lambda why: self.heard.put(f"{text} ends{why}"),
        )

    def next(self, count):
        return [self.heard.get(timeout=30) for _ in range(count)]


def test_a_warning_cuts_in_and_a_cancelled_line_is_dropped(voice, tmp_path):
    # This player finishes the warning at once, and plays anything else until the gate opens.
    script = f'[ "$0" = {voice.wav("stop")} ] || until [ -e {tmp_path}/gate ]; do sleep 0.01; done'
    speaker, listener = Speaker(voice, [["sh", "-c", script]]), Listener()
    hint = listener.line("hint")
    for line in (listener.line("prompt"), hint, listener.line("praise")):
        speaker.say(line)
    assert listener.next(1) == ["prompt starts"]
    speaker.say(listener.line("stop", urgent=True))
    assert listener.next(3) == ["stop starts", "stop ends", "prompt starts"]
    speaker.cancel(hint)
    (tmp_path / "gate").touch()
    assert listener.next(3) == ["prompt ends", "praise starts", "praise ends"]
    speaker.close()


def test_with_no_sound_device_lines_still_start_and_end(voice):
    speaker, listener = Speaker(voice, [["false"]]), Listener()
    speaker.say(listener.line("hello"))
    assert listener.next(2) == ["hello starts", f"hello ends{speaker.trouble}"]
    assert "no sound device answers" in speaker.trouble
    speaker.close()


def test_five_hundred_lines_with_random_cancels_all_end_and_are_real_audio(voice, tmp_path):
    (played := tmp_path / "played").mkdir()
    speaker, rng = Speaker(voice, [["sh", "-c", f'cp "$0" {played}']]), np.random.default_rng(0)
    listener, kept = Listener(), []
    for batch in range(100):
        lines = [listener.line(f"batch {batch}, line {n}", rng.random() < 0.1) for n in range(5)]
        for line in lines:
            speaker.say(line)
        listener.next(rng.integers(4))  # So that cancels fall before, during and after lines.
        cancelled = [line for line in lines if rng.random() < 0.3]
        for line in cancelled:
            speaker.cancel(line)
        kept += [line.text for line in lines if line not in cancelled]
        speaker.say(listener.line("next"))
        while (heard := listener.next(1)[0]) != "next ends":
            assert heard.endswith(("starts", "ends"))
    speaker.close()
    assert 300 < len(kept) < 400
    for text in kept:
        sound, rate = samples(played / voice.wav(text).name)
        assert np.abs(sound).max() > 0.1
        assert 1 < len(sound) / rate < 4
