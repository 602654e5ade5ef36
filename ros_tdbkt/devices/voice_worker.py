"""The process that runs pyttsx3, which can hang, and so is kept apart.

Arguments: voice, words per minute. For each line `[text, path]` it writes a WAV file and answers.
"""

import json
import os
import signal
import sys
import threading


def main(voice: str, words_per_minute: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # It ends when its input does.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # pyttsx3 prints.
    try:
        import pyttsx3

        engine = pyttsx3.init()
    except (OSError, RuntimeError, ValueError):  # The last if the old espeak lacks its default voice.
        sys.exit("pyttsx3 cannot start; install espeak-ng")
    try:
        # The engine's own setter only queues the change, and swallows its errors.
        engine.proxy._driver.setProperty("voice", voice)
    except ValueError:
        sys.exit(f"there is no voice {voice!r}; see `espeak-ng --voices`")
    engine.setProperty("rate", int(words_per_minute))
    written = threading.Event()
    engine.connect("finished-utterance", lambda **_: written.set())
    for line in sys.stdin:
        written.clear()
        text, path = json.loads(line)
        engine.save_to_file(text or " ", path)  # It asserts that there is text.
        engine.runAndWait()  # Can return before the file is written.
        written.wait()
        answers.write("\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
