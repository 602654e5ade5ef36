"""Prints each speed figure beside its target, as Markdown. docs/performance.md has the method.

tdbkt exec python benchmarks/table.py [commands] [graph] [day]
tdbkt exec python benchmarks/table.py graph-day [--hours H] [--camera]
"""

import argparse
import os
import signal
from contextlib import chdir
from functools import partial
from tempfile import TemporaryDirectory
from unittest.mock import patch

from tables.commands import commands
from tables.day import HOURS, day, graph_day
from tables.lab import lab
from tables.rows import print_table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["commands", "graph", "day"])
    parser.add_argument("--hours", type=float, default=HOURS, help="Of graph-day.")
    parser.add_argument("--camera", action="store_true", help="Run graph-day through the detector.")
    options = parser.parse_args()
    tables = {
        "commands": ("Command|Input|From Python|Wall|CPU|Times numpy|Target|Met", commands),
        "graph": ("Figure|Measured|Target|Met", lab),
        "day": ("One session, without ROS|Hour 1|After 8 hours|Target|Met", day),
        "graph-day": (
            "Hours|Step, median ms|95%, ms|CPU, ms a step|PSS, MB|Summed RSS|Tutor's RSS|Web's RSS",
            partial(graph_day, options.hours, options.camera),
        ),
    }
    if unknown := set(options.parts) - set(tables):
        parser.error(f"no such part: {', '.join(unknown)}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the graph is stopped too.
    with TemporaryDirectory() as scratch, chdir(scratch):
        for header, rows in (tables[part] for part in options.parts):
            with patch.dict(os.environ):  # No part's settings reach the next.
                print_table(tuple(header.split("|")), rows())


if __name__ == "__main__":
    main()
