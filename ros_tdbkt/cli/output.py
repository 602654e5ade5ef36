"""Tables, progress bars and JSON, as the commands print them."""

import sys
from collections.abc import Iterable, Sequence

import msgspec
from rich import box
from rich.console import Console
from rich.progress import track
from rich.table import Column, Table


def print_json(document: object) -> None:
    print(msgspec.json.encode(document).decode())


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    columns = [Column(name, justify="right" if place else "left") for place, name in enumerate(header)]
    table = Table(*columns, box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*row)
    print(title)
    # Users' names are text, never markup; and a file or pipe has no width to wrap to.
    Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 200).print(
        table
    )


def progress[T](items: Iterable[T], total: int | None = None) -> Iterable[T]:
    return track(
        items, "", total, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    )
