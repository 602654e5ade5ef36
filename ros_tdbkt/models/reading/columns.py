"""Which of a table's columns holds what."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ros_tdbkt.errors import InputError

# Earlier spellings win.
SPELLINGS = {
    "user_id": ("user_id", "anon student id", "student_id", "user id", "student id", "user", "student"),
    "skill_name": ("skill_name", "skill_id", "skill name", "skill id", "skill"),
    "correct": ("correct", "first attempt", "correct first attempt", "outcome"),
    "problem_id": ("problem_id", "item_id", "problem name", "problem id", "item id", "problem", "item"),
    "order_id": ("order_id", "order id"),
    "timestamp": ("timestamp", "first transaction time", "time", "start_time"),
}
REQUIRED = ("user_id", "skill_name", "correct")
_TRANSACTIONS = {"view": ["problem view"], "attempt": ["attempt at step"]}
_FORGET_SE = {"skill_name": "sequence_id", "problem_id": "qid", "timestamp": "log_id"}
_KC = re.compile(r"kc ?\((.*)\)(\.\d+)?|kc", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    """What a table does not say for itself. In `columns`, an empty name leaves that column unused."""

    columns: Mapping[str, str] = field(default_factory=dict)
    kc_model: str = ""
    day_first: bool | None = None

    def __post_init__(self) -> None:
        if unknown := self.columns.keys() - SPELLINGS.keys():
            raise InputError(f"--column: {min(unknown)!r} is not one of {', '.join(SPELLINGS)}")
        if unnamed := [role for role in REQUIRED if not self.columns.get(role, role).strip()]:
            raise InputError(f"--column: {unnamed[0]} cannot be left unused")

    def spellings(self, role: str) -> Sequence[str]:
        return [self.columns[role].strip().lower()] if role in self.columns else SPELLINGS[role]


def find_columns(header: Sequence[str], layout: Layout, remarks: list[str]) -> dict[str, int]:
    """The place of each role. DataShop adds `step`, `view`, `attempt`, and `skill_name 2` and so on.

    A column that is named only `time` gets that role, since it may not be a timestamp.
    """
    names = [name.strip().lower() for name in header]
    wanted = {role: [name for name in layout.spellings(role) if name] for role in SPELLINGS}
    if set(_FORGET_SE.values()) <= set(names):
        wanted |= {
            role: [*wanted[role], name] for role, name in _FORGET_SE.items() if role not in layout.columns
        }
    if "anon student id" in names:
        wanted |= {"step": ["step name"]} | (_TRANSACTIONS if "outcome" in names else {})
    places = {}
    for role, spellings in wanted.items():
        if name := next((name for name in spellings if name in names), None):
            if names.count(name) > 1:
                raise ValueError(f"two columns are named {name!r}")
            places["time" if name == "time" and role not in layout.columns else role] = names.index(name)
    if layout.kc_model or not ("skill_name" in places or "skill_name" in layout.columns):
        for number, place in enumerate(_kc_columns(header, layout.kc_model, remarks), 1):
            places["skill_name" if number == 1 else f"skill_name {number}"] = place
    for role in (*REQUIRED, *layout.columns):
        if wanted[role] and role not in places:
            raise ValueError(
                f"no column named {wanted[role][0]}; say which holds it with --column {role}=NAME"
            )
    return places


def _kc_columns(header: Sequence[str], chosen: str, remarks: list[str]) -> list[int]:
    models: dict[str, list[int]] = {}
    for place, name in enumerate(header):
        if found := _KC.fullmatch(name.strip()):
            models.setdefault((found[1] or "default").lower(), []).append(place)
    if chosen:
        if chosen.lower() not in models:
            raise ValueError(f"no KC model is named {chosen!r}; it has {', '.join(models) or 'none'}")
        return models[chosen.lower()]
    if not models:
        return []
    # DataShop makes the last two itself, and neither is a model of skills.
    rank = {"default": -2, "original": -1, "unique-step": 1, "single-kc": 2}
    places = models[min(models, key=lambda model: rank.get(model, 0))]
    if len(models) > 1:
        remarks.append(
            f"used {header[places[0]].strip()}, of {len(models)} KC models; --kc-model picks another"
        )
    return places
