import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ros_tdbkt.cli.options import AsJson
from ros_tdbkt.errors import InputError


def run(
    directory: Annotated[Path | None, Argument(metavar="[DIR]", help="The sessions.")] = None,
    scores: Annotated[
        Path | None, Option(metavar="CSV", help="Instead: participant,pre,post and perhaps condition.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="FILE.html", help="The report.")] = None,
    figures: Annotated[
        Path | None, Option(metavar="DIR", help="Also save each figure as SVG and PDF.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Report on a study: learning, effects by condition, beliefs, help and faults."""
    from ros_tdbkt.cli.output import print_json
    from ros_tdbkt.files import write_file
    from ros_tdbkt.study.ledger import read_ledger
    from ros_tdbkt.study.report import Report, p_value
    from ros_tdbkt.study.results import read_results
    from ros_tdbkt.study.statistics import read_scores

    if out and out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{out}: the report's name must end in .html")
    if directory and not scores:
        results, ledger = read_results(directory), read_ledger(directory)
        report = Report.of(results, ledger.edits if ledger else [])
    elif scores and not directory:
        report = Report(*read_scores(scores))
    else:
        raise InputError("give either a directory of sessions, or --scores")
    if out:
        write_file(out, report.html().encode())
        print(f"Wrote {out}", file=sys.stderr)
    if figures:
        from ros_tdbkt.study.figures import rendered

        for name, figure in report.figures.items():
            for kind in ("svg", "pdf"):
                write_file(figures / f"{name}.{kind}", rendered(figure, kind))
        print(f"Wrote {len(report.figures)} figures in {figures}", file=sys.stderr)
    summary = report.summary()
    if as_json:
        print_json(summary)
        return
    if summary["n"]:
        print("{n} participants: pre-test {pre_mean:.2f}, post-test {post_mean:.2f}".format(**summary))
    if summary["paired_t"] is not None:
        print(f"Paired t({summary['n'] - 1}) = {summary['paired_t']:.2f}, p {p_value(summary['p'])}")
    if report.left_out:
        print(f"Without a whole pre-test and post-test: {', '.join(report.left_out)}")
    for doubt in report.doubtful:
        print(f"Check {doubt}")
