"""Writes fitted parameters as a configuration directory."""

import shutil
from pathlib import Path
from typing import Any

import yaml

from ros_tdbkt.errors import InputError
from ros_tdbkt.files import read_yaml
from ros_tdbkt.tracing.fitting import Fit
from ros_tdbkt.tutor.config import SHIPPED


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
    try:
        out.mkdir(parents=True, exist_ok=True)
        for name in own.keys() - {"skills", "tutor"}:
            shutil.copyfile(own[name], out / f"{name}.yaml")
        _write(skills, out / "skills.yaml")
        _write(tutor, out / "tutor.yaml")
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None


def _rounded(value: float) -> float:
    return float(f"{value:.6g}")


def _write(document: dict[str, Any], path: Path) -> None:
    text = yaml.safe_dump({"format": 1, **document}, sort_keys=False, allow_unicode=True, width=110)
    path.write_text(f"# Fitted to recorded sessions by `tdbkt fit`.\n{text}", encoding="utf-8")
