"""The whole configuration: a lab's own files over the shipped ones."""

import hashlib
from functools import cache
from pathlib import Path
from string import Template
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from ros_tdbkt.circuit.kit import Kit
from ros_tdbkt.devices.bench import Bench
from ros_tdbkt.errors import InputError
from ros_tdbkt.events.types import Header
from ros_tdbkt.files import SHARE, convert, read_yaml, write_file, write_yaml
from ros_tdbkt.tutor.curriculum import Skill, Task, read_skills, read_tasks
from ros_tdbkt.tutor.questions import Question
from ros_tdbkt.tutor.settings import Settings

SHIPPED = SHARE / "config"
SIMULATED_BENCH = SHIPPED / "simulated"
EXAMPLE_STUDY = SHIPPED / "example_study"
SHIPPED_STRATEGY = SHIPPED / "strategy"
NETWORKS, CLASSIFIER, MEMORY = LEARNED = "hints.json", "strategy.json", "hawkes.json"
NAMES = ("kit", "skills", "tasks", "tutor", "bench", "tests", "study")
EXPECTED = ", ".join(f"{name}.yaml" for name in NAMES)


class Config(Struct, frozen=True):
    kit: Kit
    skills: dict[str, Skill]
    tasks: dict[str, Task]
    tutor: Settings
    bench: Bench
    questions: dict[str, Question] = {}
    learned: dict[str, str] = {}  # The SHA-256 of each of the bench's own learned files,
    directory: str = ""  # and where they are, which a log leaves out.
    unknown_hides_mending: bool = False  # So that a log of format 1 or 2 replays as it was written.

    @property
    def parts_to_hand_over(self) -> list[str]:
        return sorted({skill.part for skill in self.skills.values() if skill.part})

    def phrase(self, key: str, part: str = "") -> str:
        slots = {"name": self.kit[part].name, "look": self.kit[part].look} if part else {}
        return Template(getattr(self.tutor.phrases, key)).substitute(slots)

    def changed(self, section: str, **values: object) -> "Config":
        """A copy with some keys of one section of tutor.yaml changed, and checked."""
        settings = to_builtins(self.tutor)
        settings[section] |= values
        return replace(self, tutor=convert(settings, Settings, "settings"))


def own_files(directory: Path) -> dict[str, Path]:
    """A lab's files, by name. A YAML file that would go unread is an error."""
    own: dict[str, Path] = {}
    for path in sorted(directory.iterdir()):
        if path.suffix.lower() in (".yaml", ".yml") and not path.name.startswith("."):
            if (name := path.stem.lower()) not in NAMES:
                raise InputError(f"{path}: the tutor reads only {EXPECTED}; rename or move this file")
            if own.setdefault(name, path) != path:
                raise InputError(f"{path}: {own[name].name} is there too; keep one")
    return own


def config_files(directory: Path | None = None) -> dict[str, Path]:
    """The file in force under each name."""
    shipped = {name: SHIPPED / f"{name}.yaml" for name in NAMES if name != "study"}
    if directory is None:
        return shipped
    if not directory.is_dir():
        raise InputError(f"{directory}: not a directory; give the directory that holds your YAML files")
    if not ((own := own_files(directory)) or any((directory / name).exists() for name in LEARNED)):
        raise InputError(f"{directory}: holds none of {EXPECTED}")
    return shipped | own


def load_config(directory: Path | None = None) -> Config:
    """A lab's skills and tasks replace the shipped lists; its other files change single keys."""
    files = config_files(directory)
    skills = read_skills(files["skills"])
    kit, tasks = _over_shipped(files, "kit", Kit), read_tasks(files["tasks"], skills)
    config = Config(kit, skills, tasks, load_settings(files), load_bench(files))
    if directory and (
        learned := {name: _digest(directory / name) for name in LEARNED if (directory / name).exists()}
    ):
        return replace(config, learned=learned, directory=str(directory.absolute()))
    return config


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def load_settings(files: dict[str, Path]) -> Settings:
    return _over_shipped(files, "tutor", Settings)


def load_bench(files: dict[str, Path]) -> Bench:
    return _over_shipped(files, "bench", Bench)


def update_bench(directory: Path, **sections: dict[str, Any]) -> Path:
    """Changes keys in a lab's bench.yaml. The old file is kept beside it, since its comments are lost."""
    path = (own_files(directory) if directory.is_dir() else {}).get("bench", directory / "bench.yaml")
    document = read_yaml(path) if path.exists() else {}
    for name, keys in sections.items():
        document[name] = (document.get(name) or {}) | keys
    if path.exists():
        write_file(path.with_name(f"{path.name}.old"), path.read_bytes())
    write_yaml(
        path,
        document,
        "Written by `tdbkt calibrate` and `tdbkt teach`; docs/bench.md and docs/arm.md explain it.",
    )
    return path


def logged_config(header: Header, path: Path) -> Config:
    config = stored_config(header.config, path, "config")
    if predates_next_steps(header):
        return replace(without_next_steps(config), unknown_hides_mending=True)
    return config


def stored_config(stored: dict[str, Any], path: Path, key: str) -> Config:
    """Keys that were added since take their shipped values. Of those only `next_step` changes anything."""
    completed = {name: _merged(name, stored.get(name) or {}) for name in ("tutor", "bench")}
    return convert(stored | completed | {"directory": ""}, Config, path, key)


def predates_next_steps(header: Header) -> bool:
    return header.format < 3


def without_next_steps(config: Config) -> Config:
    return config.changed("flow", next_step=False)


def _over_shipped[T](files: dict[str, Path], name: str, kind: type[T]) -> T:
    return convert(
        _merged(name, read_yaml(files[name]) if files[name].parent != SHIPPED else {}), kind, files[name]
    )


def _merged(name: str, own: dict[str, Any]) -> dict[str, Any]:
    merged = dict(_shipped(name))
    for key, section in own.items():
        if isinstance(section, dict):
            # A key with nothing after it keeps its shipped value.
            merged[key] = merged.get(key, {}) | {
                k: value for k, value in section.items() if value is not None
            }
        elif section is not None:
            merged[key] = section
    return merged


@cache
def _shipped(name: str) -> dict[str, Any]:
    return read_yaml(SHIPPED / f"{name}.yaml")
