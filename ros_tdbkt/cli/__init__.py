"""The `tdbkt` command. Each command imports what it needs when it runs, so that start-up stays quick."""

import sys
from importlib import import_module

import typer

from ros_tdbkt.errors import InputError

COMMANDS = ("demo", "launch", "finish", "detect", "check", "trace", "validate", "train", "exec")


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="A robot tutor that estimates a learner's skills while they build circuits.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name in COMMANDS:
        module = import_module(f"ros_tdbkt.cli.{name}")
        app.command(name, context_settings=getattr(module, "CONTEXT", None))(module.run)
    return app


def main() -> None:
    try:
        build_app()(prog_name="tdbkt")
    except InputError as error:
        print(f"tdbkt: {error}", file=sys.stderr)
        sys.exit(2)
