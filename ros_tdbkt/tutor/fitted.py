"""Writes fitted parameters as a configuration directory."""

import shutil
from pathlib import Path

from ros_tdbkt.errors import InputError
from ros_tdbkt.files import read_yaml, write_file, write_yaml
from ros_tdbkt.tracing.fitting import Fit
from ros_tdbkt.tutor.config import SHIPPED
from ros_tdbkt.vision.enrolment.store import folder_of


def require_empty(out: Path) -> None:
    if out.exists() and not (out.is_dir() and not any(out.iterdir())):
        raise InputError(f"{out}: already exists; name a new directory")


def write_fitted(fit: Fit, files: dict[str, Path], out: Path) -> None:
    """A copy of the configuration in `files`, with the fitted values in place."""
    own = {name: path for name, path in files.items() if path.parent != SHIPPED}
    skills, tutor = read_yaml(files["skills"]), read_yaml(own["tutor"]) if "tutor" in own else {}
    for name, estimates in fit.skills.items():
        fitted = {key: _rounded(estimate.value) for key, estimate in estimates.items()}
        skills["skills"][name] = skills["skills"][name] | (fitted if fit.attempts[name] else {})
    # The attempt times are on the filter's clock, which TD-BKT does not share.
    error = _rounded(fit.sensor_error.value)
    tutor["tracing"] = (tutor.get("tracing") or {}) | {"tracer": "filter", "sensor_error": error}
    for name, document in (("skills", skills), ("tutor", tutor)):
        write_yaml(out / f"{name}.yaml", document, "Fitted to recorded sessions by `tdbkt fit`.")
    for name in own.keys() - {"skills", "tutor"}:
        write_file(out / f"{name}.yaml", own[name].read_bytes())
    if "bench" in own and (enrolment := folder_of(own["bench"].parent)).is_dir():
        shutil.copytree(enrolment, folder_of(out))


def _rounded(value: float) -> float:
    return float(f"{value:.6g}")
