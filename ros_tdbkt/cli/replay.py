import csv
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ros_tdbkt.cli.options import AsJson


def run(
    log: Annotated[Path, Argument(metavar="LOG", help="An events.jsonl, or the directory that holds it.")],
    tracer: Annotated[str, Option(help="Run this tracer over the same observations, and print CSV.")] = "",
    as_json: AsJson = False,
) -> None:
    """Check that a log's decisions and beliefs come out the same again. Exits 1 if the beliefs do not."""
    from ros_tdbkt.cli.output import print_json
    from ros_tdbkt.study.replay import replay
    from ros_tdbkt.tables import as_text
    from ros_tdbkt.tutor.recordings import find_log

    result = replay(find_log(log), tracer)
    difference, steps = result.largest_difference, len(result.steps)
    if as_json:
        last = result.steps[-1][2].beliefs if steps else {}
        print_json(
            {
                "tracer": result.tracer,
                "steps": steps,
                "exact": not difference,
                "largest_difference": difference,
                "beliefs": last,
            }
        )
    elif tracer:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(("time", "task", "skill", "logged", "belief"))
        writer.writerows(
            (seen.time, seen.task, as_text(skill), logged.beliefs[skill], again.beliefs[skill])
            for seen, logged, again in result.steps
            for skill in seen.shown
        )
    else:
        verdict = f"differ by up to {difference:.3g}" if difference else "are exactly the same"
        print(f"Every decision is the same. Over {steps} steps of {result.tracer}, the beliefs {verdict}.")
    sys.exit(bool(difference) and not tracer)
