"""The paper's domain knowledge rules: patterns of action that are direct evidence of a skill."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from pathlib import Path

from ros_tdbkt.files import Positive, Section, Text, read_entries
from ros_tdbkt.models.strategy.telemetry import TIME, Action, Play

Names = Text | tuple[Text, ...]


class Rule(Section, frozen=True, kw_only=True):
    action: Names
    object: Names = ()  # With none, any.
    after: Names = ()  # One of these actions came shortly before.
    unless: Names = ()  # None of these was done to the same object shortly afterwards.
    within_sec: Positive = 15

    def firings(self, play: Play) -> list[float]:
        return [action.time for place, action in enumerate(play.actions) if self._fires(play.actions, place)]

    def _fires(self, actions: list[Action], place: int) -> bool:
        time, name, thing = actions[place]
        if not _among(name, self.action) or (self.object and not _among(thing, self.object)):
            return False
        earlier = actions[bisect_left(actions, time - self.within_sec, key=TIME) : place]
        later = actions[place + 1 : bisect_right(actions, time + self.within_sec, key=TIME)]
        prepared = not self.after or any(_among(each.name, self.after) for each in earlier)
        return prepared and not any(each.object == thing and _among(each.name, self.unless) for each in later)


Rules = Mapping[str, tuple[Rule, ...]]  # By skill.


def read_rules(path: Path) -> Rules:
    listed = read_entries(path, "rules", Rule | tuple[Rule, ...])  # type: ignore[arg-type]
    return {skill: (rules,) if isinstance(rules, Rule) else rules for skill, rules in listed.items()}


def silent_skills(rules: Rules, plays: Sequence[Play]) -> list[str]:
    """Often a sign of a misspelling."""
    return [
        skill for skill in rules if not any(rule.firings(play) for rule in rules[skill] for play in plays)
    ]


def _among(name: str, names: Names) -> bool:
    return name.lower() in map(str.lower, (names,) if isinstance(names, str) else names)
