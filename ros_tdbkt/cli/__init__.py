"""The `tdbkt` command. Each command imports what it needs when it runs, so that start-up stays quick."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

import typer

from ros_tdbkt.errors import InputError

COMMANDS = (
    "demo",
    "launch",
    "finish",
    "arm",
    "calibrate",
    "enroll",
    "teach",
    "doctor",
    "study",
    "report",
    "export",
    "replay",
    "detect",
    "check",
    "trace",
    "fit",
    "evaluate",
    "prerequisites",
    "hints",
    "strategy",
    "experiment",
    "validate",
    "train",
    "exec",
)


def build_app(names: Sequence[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        help="A robot tutor that estimates a learner's skills while they build circuits.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(lambda: None)  # Or a lone command would lose its name.
    for name in names:
        module = import_module(f"ros_tdbkt.cli.{name}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command(name, context_settings=getattr(module, "CONTEXT", None))(module.run)
    return app


def main() -> None:
    # The arrays are small, and starting BLAS's threads takes longer than most commands do.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage, and an exit frees everything anyway.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        build_app([name for name in sys.argv[1:2] if name in COMMANDS] or COMMANDS)(prog_name="tdbkt")
    except InputError as error:
        print(f"tdbkt: {error}", file=sys.stderr)
        sys.exit(2)
