from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ros_tdbkt.cli import logs
from ros_tdbkt.cli.options import AsJson, ConfigDirectory, Plot, Seed


def run(
    sources: Annotated[list[Path], Argument(metavar="LOG...", help="Tables or sessions.")],
    plot: Plot = None,
    information: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the mutual information between answers.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write a configuration with the prerequisites as `needs`.")
    ] = None,
    config: ConfigDirectory = None,
    published: Annotated[
        bool, Option("--published", help="Score by alpha alone, as the paper does, not at the usual gap.")
    ] = False,
    columns: logs.Columns = None,
    kc_model: logs.KcModel = "",
    day_first: logs.DayFirst = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Find which skills need which, with HawkesKT."""
    from ros_tdbkt.cli.output import print_json, print_table, progress
    from ros_tdbkt.models import relations
    from ros_tdbkt.models.hawkes import Hawkes
    from ros_tdbkt.tutor.config import load_config
    from ros_tdbkt.tutor.fitted import added_needs, require_empty, write_changed

    loaded = load_config(config)
    if out:
        require_empty(out)
    log = logs.read(sources, columns, kc_model, day_first)
    gap = 1.0 if published else relations.usual_gap(log)
    edges, doubts = relations.prerequisite_graph(log, gap, seed, progress)
    changes, verdicts = added_needs(((edge.skill, edge.needs) for edge in edges), loaded)
    if plot or information:
        from ros_tdbkt.models.pictures import plot_information, plot_prerequisites
        from ros_tdbkt.plots import save

        if plot:
            save(plot_prerequisites(edges), plot)
        if information:
            unit = "seconds" if log.timed else "answers"
            save(plot_information(relations.information(log), unit), information)
    if out:
        write_changed(config, out, changes)
    model = Hawkes.fit(log, seed, progress) if as_json else None  # Only the scores need all the learners.
    remarks = logs.remark([*log.remarks, *doubts, *(model.remarks if model else ())])
    found = [
        edge._asdict() | ({"curriculum": verdict} if out else {})
        for edge, verdict in zip(edges, verdicts, strict=True)
    ]
    if model:
        scores = relations.prerequisite_scores(model, gap).tolist()
        print_json({"edges": found, "skills": model.skills, "scores": scores, "remarks": remarks})
    elif found:
        rows = (
            [f"{cell:.3g}" if isinstance(cell, float) else cell for cell in edge.values()] for edge in found
        )
        print_table("Likely prerequisites, surest first", list(found[0]), rows)
    else:
        print(
            f"No prerequisite stands out; each needs {relations.FEWEST_LEARNERS} learners who met both skills"
        )
    if out and not as_json:
        print(f"Wrote {out}, with new needs for {len(changes)} skills; use it as --config")
