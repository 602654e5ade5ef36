"""The help policy: what to say during a task, and when to keep quiet."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ros_tdbkt.circuit.board import BATTERIES, WIRES, Board, Part
from ros_tdbkt.events.tracing import Beliefs
from ros_tdbkt.events.types import HelpKind, Rung, StepFound, StrategySeen
from ros_tdbkt.tutor.config import Config
from ros_tdbkt.tutor.curriculum import Task
from ros_tdbkt.tutor.judge import Verdict

MOST_POINTS = 2  # That a beginner can take in from one answer.


class Remark(NamedTuple):
    kind: HelpKind
    text: str
    reason: str
    skill: str = ""
    part: str = ""
    after: tuple[Part, ...] = ()


class StepWanted(NamedTuple):
    """The coach cannot go on without the next step for this board."""

    board: Board
    why: str
    keep: frozenset[Part]  # What the steps that led straight here placed.
    otherwise: Remark | None = None


class Coach:
    """Follows one task. Times are seconds into it. Nothing is said twice, except in answer to a press."""

    def __init__(self, task: Task, config: Config) -> None:
        self._task, self._config, self._pacing = task, config, config.tutor.pacing
        self._verdict: Verdict | None = None
        self._rungs_given: Counter[str] = Counter()
        self._said: set[Remark] = set()
        self._leftover: frozenset[str] = frozenset()
        self._ever_shown: set[str] = set()
        self._fresh: list[str] = []
        self._shown_at: dict[str, float] = {}
        self._wrong_from: dict[str, float] = {}
        self._changed_at = 0.0
        self._failed_presses = 0
        self._predict_from = 0.0
        self._stepped_from: set[Board] = set()
        self._step_leads_to: Board | None = None
        self._last_wanted: StepWanted | None = None
        self.may_skip = False

    def watch(self, time: float, verdict: Verdict) -> None:
        """Takes in a clear view of the board."""
        first = self._verdict is None
        if self._verdict is None or verdict.board != self._verdict.board:
            self._changed_at = time
        self._verdict = verdict
        # A skill from the last task is progress once it has been taken apart and built again.
        self._leftover = verdict.shown if first else self._leftover & verdict.shown
        self._shown_at |= dict.fromkeys(verdict.shown, time)
        self._fresh = []
        if not verdict.hazards:
            self._fresh = [
                skill for skill in verdict.achieved if skill not in self._leftover | self._ever_shown
            ]
        self._ever_shown.update(self._fresh)
        if self._fresh or verdict.solved:
            self.may_skip = False
        useful = {*WIRES, *BATTERIES, *self._task.goal.parts, *self._task.optional}
        due = time + (self._pacing.tidy_sec if first else self._pacing.wrong_part_sec)
        wrong = [part.part for part in verdict.board.parts if part.part not in useful]
        self._wrong_from = {part: self._wrong_from.get(part, due) for part in wrong}

    def advise(
        self, time: float, quiet_sec: float, beliefs: Beliefs, guessing: StrategySeen | None = None
    ) -> Remark | StepWanted | None:
        """What to say about the view just watched, after `quiet_sec` of silence."""
        verdict, pacing = self._verdict, self._pacing
        assert verdict
        if praise := self._praise(quiet_sec, beliefs.priors):
            return praise
        # Every hint assumes a board that is safe to touch and to reason about.
        if quiet_sec < pacing.remark_gap_sec or "short_circuit" in verdict.dangers:
            return None
        if verdict.battery_off and (remark := self._while_battery_is_off(verdict)) and self._is_new(remark):
            return remark
        if not verdict.solved and (wrong_part := self._wrong_part(time)):
            return wrong_part
        if guessing and not verdict.solved and time >= self._predict_from:
            self._predict_from = time + pacing.predict_gap_sec
            reason = f"trial and error, with chance {guessing.chance:.2f}"
            return Remark("predict", self._config.phrase("predict"), reason)
        following = verdict.real_board == self._step_leads_to and not self._teachable(verdict)
        if following and (wanted := self._first_step_for(verdict, "the last step was taken")):
            return wanted
        building = time - self._changed_at < pacing.still_sec and quiet_sec < pacing.building_sec
        if quiet_sec < pacing.help_gap_sec or building:
            return None
        if teachable := self._teachable(verdict):
            due = {
                name: why for name in teachable if (why := self._why_due(name, time, beliefs.beliefs[name]))
            }
            return self._teach(due, beliefs.beliefs) if due else None
        return self._last_word(verdict) if time - self._changed_at >= pacing.help_gap_sec else None

    def answer_request(self, beliefs: Beliefs) -> Remark | StepWanted:
        verdict, phrase = self._verdict, self._config.phrase
        assert verdict
        if self._config.tutor.flow.help == "none":
            return Remark("feedback", phrase("no_help"), "asked for help, which is switched off")
        if "short_circuit" in verdict.dangers:
            return Remark("feedback", phrase("short_circuit"), "asked for help, with a short circuit")
        if verdict.battery_off and (remark := self._while_battery_is_off(verdict)):
            return self._step_if_heard(remark, verdict) if verdict.hazards else remark
        if teachable := self._teachable(verdict):
            return self._teach(dict.fromkeys(teachable, "and help was asked for"), beliefs.beliefs)
        if verdict.solved:
            return Remark("reminder", phrase("press_finish"), "asked for help, with the task solved")
        cause, text = self._diagnosis(verdict)
        return self._step_if_heard(Remark("feedback", text, f"asked for help, with {cause}"), verdict)

    def tell_step(
        self, wanted: StepWanted, found: StepFound, changed: Iterable[str], skill: str
    ) -> Remark | None:
        """No lower rung is left for the skills that the step has `changed`, even one that it undoes."""
        self._stepped_from.add(wanted.board)
        if not found.text:
            return wanted.otherwise
        self._step_leads_to, self._last_wanted = Board(found.after), wanted
        for name in changed:
            self._rungs_given[name] = len(self._ladder(name))
        return Remark(
            "next_step", found.text, f"{wanted.why}; {found.reason}", skill, found.part, found.after
        )

    def answer_press(self, verdict: Verdict | None, beliefs: Beliefs, unseen: str) -> Remark:
        """What to say when Finish is pressed on a task that is not solved, or is `unseen`."""
        phrase = self._config.phrase
        self._failed_presses += 1
        self.may_skip = self._failed_presses >= self._config.tutor.flow.presses_before_skip
        offer = [phrase("offer_skip")] if self.may_skip else []
        if verdict is None:
            return Remark("feedback", " ".join([unseen, *offer]), "Finish, with no clear view")
        if self._config.tutor.flow.help == "none":
            return Remark("feedback", " ".join([phrase("not_yet"), *offer]), "Finish, with help switched off")
        weakest = sorted(verdict.lacking, key=beliefs.priors.__getitem__)
        points: dict[str, str] = {hazard: phrase(hazard) for hazard in verdict.dangers[:1]}
        if verdict.battery_off and (remark := self._while_battery_is_off(verdict)):
            points = {remark.reason: remark.text}
        if not points:
            points = {
                f"{name} not shown": self._config.skills[name].missing for name in weakest[:MOST_POINTS]
            }
        points = points or dict([self._diagnosis(verdict)])
        text = " ".join([phrase("not_yet"), *points.values(), *offer])
        return Remark("feedback", text, f"Finish, with {' and '.join(points)}")

    def _praise(self, quiet_sec: float, priors: Mapping[str, float]) -> Remark | None:
        earned = [(skill, "after help") for skill in self._fresh if self._rungs_given[skill]]
        if not earned and quiet_sec >= self._pacing.remark_gap_sec:
            earned = [
                (skill, "unaided") for skill in self._fresh if priors[skill] < self._pacing.praise_below
            ]
        if not earned:
            return None
        skill, how = max(earned, key=lambda pair: self._config.skills[pair[0]].difficulty)
        return Remark("praise", self._config.skills[skill].praise, f"{skill} shown {how}", skill)

    def _while_battery_is_off(self, verdict: Verdict) -> Remark | None:
        phrase = self._config.phrase
        if not verdict.hazards:
            return Remark("reminder", phrase("battery_back"), "the hazard has been mended", part="B1")
        if "short_circuit" in verdict.hazards:
            return Remark(
                "feedback", phrase("find_short"), "the battery is off, and the short is still there"
            )
        if not verdict.lacking:
            return Remark(
                "feedback", phrase("protect_led"), "the battery is off, and the LED is still unprotected"
            )
        return None

    def _wrong_part(self, time: float) -> Remark | None:
        for part, due in self._wrong_from.items():
            text = self._config.phrase("wrong_part", part)
            remark = Remark("wrong_part", text, f"the task has no use for {part}", part=part)
            if time >= due and self._is_new(remark):
                return remark
        return None

    def _ladder(self, skill: str) -> tuple[Rung, ...]:
        words: tuple[Rung, ...] = ("question", "hint", "explanation")
        if not self._config.skills[skill].part:
            return words
        return (*words, "hand_over" if self._config.tutor.flow.hand_over else "name_part")

    def _teachable(self, verdict: Verdict) -> list[str]:
        return [skill for skill in verdict.lacking if self._rungs_given[skill] < len(self._ladder(skill))]

    def _teach(self, due: Mapping[str, str], beliefs: Mapping[str, float]) -> Remark:
        """`due` says why each skill could be helped with now."""
        name = min(due, key=beliefs.__getitem__)
        skill, rung = self._config.skills[name], self._ladder(name)[self._rungs_given[name]]
        self._rungs_given[name] += 1
        reason = f"{name} is the weakest skill not yet shown: belief {beliefs[name]:.3f}, {due[name]}"
        if rung in ("hand_over", "name_part"):
            return Remark(rung, self._config.phrase(rung, skill.part), reason, name, skill.part)
        return Remark(rung, getattr(skill, rung), reason, name)

    def _why_due(self, skill: str, time: float, belief: float) -> str | None:
        expected_sec = self._config.skills[skill].attempt_time
        if time - self._shown_at.get(skill, -math.inf) < self._pacing.rework_sec:
            return None
        if belief < self._pacing.help_below:
            return f"below {self._pacing.help_below:g}"
        if time > self._pacing.patience * expected_sec:
            return f"{time:.0f} s in against {expected_sec:g} s expected"
        return None

    def _first_step_for(self, verdict: Verdict, why: str) -> StepWanted | None:
        """Unasked, each board gets one. So a learner who does not take it is offered a way out."""
        if (
            self._config.tutor.flow.next_step
            and not verdict.solved
            and verdict.real_board not in self._stepped_from
        ):
            return self._want_step(verdict.real_board, why)
        return None

    def _want_step(self, board: Board, why: str, otherwise: Remark | None = None) -> StepWanted:
        last, keep = self._last_wanted, frozenset[Part]()
        if last and board in (last.board, self._step_leads_to):
            keep = last.keep | (set(board.parts) - set(last.board.parts))
        return StepWanted(board, why, keep, otherwise)

    def _step_if_heard(self, remark: Remark, verdict: Verdict) -> Remark | StepWanted:
        """An answer to a request, unless it is a repeat, or says less than the help before it."""
        if not self._config.tutor.flow.next_step:
            return remark
        if self._step_leads_to or verdict.lacking or any(said.text == remark.text for said in self._said):
            return self._want_step(verdict.real_board, "help was asked for, and no other is left", remark)
        self._said.add(remark)
        return remark

    def _last_word(self, verdict: Verdict) -> Remark | StepWanted | None:
        phrase = self._config.phrase
        if verdict.solved:
            reminder = Remark("reminder", phrase("press_finish"), "solved, but Finish has not been pressed")
            return reminder if self._is_new(reminder) else None
        if not verdict.lacking and not verdict.hazards:
            cause, text = self._diagnosis(verdict)
            if self._is_new(feedback := Remark("feedback", text, f"no skill is to blame, but {cause}")):
                return feedback
        if wanted := self._first_step_for(verdict, "no other help is left"):
            return wanted
        if self._is_new(offer := Remark("offer_skip", phrase("offer_skip"), "no help is left to give")):
            self.may_skip = True
            return offer
        return None

    def _diagnosis(self, verdict: Verdict) -> tuple[str, str]:
        if verdict.missing_parts:
            return f"{verdict.missing_parts[0]} absent", self._config.phrase(
                "missing_part", verdict.missing_parts[0]
            )
        fault = verdict.fault or "never_works"
        return f"the fault {fault}", self._config.phrase(fault, self._task.goal.output)

    def _is_new(self, remark: Remark) -> bool:
        new = remark not in self._said
        self._said.add(remark)
        return new
