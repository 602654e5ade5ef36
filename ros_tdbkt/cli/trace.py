import csv
import io
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ros_tdbkt.cli.options import Plot


def run(
    observations: Annotated[
        Path, Argument(metavar="OBS.csv", help="Columns time, skill, shown and finished.")
    ],
    tracer: Annotated[str, Option(help="tdbkt, filter, t-bkt, i-bkt or e-bkt.")] = "tdbkt",
    prior: Annotated[float, Option(help="The chance of mastery before the task.")] = 0.5,
    guess: Annotated[float, Option(help="The chance of success without mastery.")] = 0.3,
    slip: Annotated[float, Option(help="The chance of failure with mastery.")] = 0.1,
    attempt_time: Annotated[float, Option(help="Seconds by which a skill has been attempted.")] = 60,
    window: Annotated[int, Option(help="Steps that TD-BKT averages.")] = 10,
    sensor_error: Annotated[float, Option(help="The filter's chance that an observation is wrong.")] = 0.1,
    plot: Plot = None,
) -> None:
    """Trace one task's observations, and print a belief for each row."""
    from ros_tdbkt.tables import as_text
    from ros_tdbkt.tracing import Parameters
    from ros_tdbkt.tracing.table import trace_file

    rows = list(
        trace_file(
            observations, tracer.lower(), Parameters(prior, guess, slip, attempt_time, window, sensor_error)
        )
    )
    if plot:
        from ros_tdbkt.plots import plot_trace, save

        save(plot_trace(rows), plot)
    table = csv.writer(text := io.StringIO(), lineterminator="\n")
    table.writerow(["time", "skill", "belief"])
    table.writerows((f"{row.time:.15g}", as_text(row.skill), f"{row.belief:.6f}") for row in rows)
    print(text.getvalue(), end="")  # At once, since the output may be unbuffered.
