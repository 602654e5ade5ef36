"""The whole configuration: a lab's own files over the shipped ones."""

from pathlib import Path
from string import Template
from typing import Any, TypeVar

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from ros_tdbkt.circuit.kit import Kit
from ros_tdbkt.errors import InputError
from ros_tdbkt.files import SHARE, convert, read_yaml
from ros_tdbkt.tutor.curriculum import Skill, Task, read_skills, read_tasks
from ros_tdbkt.tutor.settings import Settings

T = TypeVar("T")

SHIPPED = SHARE / "config"
NAMES = ("kit", "skills", "tasks", "tutor")


class Config(Struct, frozen=True):
    kit: Kit
    skills: dict[str, Skill]
    tasks: dict[str, Task]
    tutor: Settings

    def phrase(self, key: str, part: str = "") -> str:
        slots = {"name": self.kit[part].name, "look": self.kit[part].look} if part else {}
        return Template(getattr(self.tutor.phrases, key)).substitute(slots)

    def changed(self, section: str, **values: object) -> "Config":
        """A copy with some keys of one section of tutor.yaml changed, and checked."""
        settings = to_builtins(self.tutor)
        settings[section] |= values
        return replace(self, tutor=convert(settings, Settings, "settings"))


def config_files(directory: Path | None = None) -> dict[str, Path]:
    """The file in force under each name. A YAML file that would go unread is an error."""
    own: dict[str, Path] = {}
    if directory is not None:
        if not directory.is_dir():
            raise InputError(f"{directory}: not a directory; give the directory that holds your YAML files")
        expected = ", ".join(f"{name}.yaml" for name in NAMES)
        for path in sorted(directory.iterdir()):
            if {".yaml", ".yml"} & set(map(str.lower, path.suffixes[-1:])) and not path.name.startswith("."):
                if (name := path.stem.lower()) not in NAMES:
                    raise InputError(f"{path}: the tutor reads only {expected}; rename or move this file")
                if own.setdefault(name, path) != path:
                    raise InputError(f"{path}: {own[name].name} is there too; keep one")
        if not own:
            raise InputError(f"{directory}: holds none of {expected}")
    return {name: own.get(name, SHIPPED / f"{name}.yaml") for name in NAMES}


def load_config(directory: Path | None = None) -> Config:
    """A lab's skills and tasks replace the shipped lists; its kit and settings change single keys."""
    files = config_files(directory)
    skills = read_skills(files["skills"])
    kit, tasks = _over_shipped(files, "kit", Kit), read_tasks(files["tasks"], skills)
    return Config(kit, skills, tasks, load_settings(files))


def load_settings(files: dict[str, Path]) -> Settings:
    return _over_shipped(files, "tutor", Settings)


def _over_shipped(files: dict[str, Path], name: str, kind: type[T]) -> T:
    merged: dict[str, Any] = read_yaml(SHIPPED / f"{name}.yaml")
    if files[name].parent != SHIPPED:
        for key, section in read_yaml(files[name]).items():
            if section is not None:
                merged[key] = merged.get(key, {}) | section if isinstance(section, dict) else section
    return convert(merged, kind, files[name])
