from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ros_tdbkt.cli.options import AsJson, ConfigDirectory


def run(
    sessions: Annotated[list[Path], Argument(help="Event logs, or directories that hold them.")],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write a configuration with the fitted values.")
    ] = None,
    config: ConfigDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Fit each skill's prior, guess, slip and attempt time, and the sensor error, to recorded sessions."""
    from ros_tdbkt.cli.output import print_json, print_table, progress
    from ros_tdbkt.tracing.fitting import NAMES, fit
    from ros_tdbkt.tutor.config import config_files, load_config
    from ros_tdbkt.tutor.fitted import require_empty, write_fitted
    from ros_tdbkt.tutor.recordings import find_logs, read_observations

    loaded = load_config(config)
    if out:
        require_empty(out)
    observed = [read_observations(log, loaded) for log in find_logs(sessions)]
    result = fit(observed, loaded.skills, loaded.tutor.tracing, progress)
    if out:
        write_fitted(result, config_files(config), out)
    if as_json:
        print_json(
            {
                "sessions": len(observed),
                "skills": result.skills,
                "sensor_error": result.sensor_error,
                "attempts": result.attempts,
            }
        )
        return
    rows = (
        [skill, str(result.attempts[skill]), *map(str, found.values())]
        for skill, found in result.skills.items()
    )
    print_table(
        f"Fitted to {len(observed)} sessions, with 90% intervals", ["skill", "attempts", *NAMES], rows
    )
    print(f"Sensor error: {result.sensor_error}")
    if out:
        print(f"Wrote {out}; use it with --config {out} or config:={out}")
