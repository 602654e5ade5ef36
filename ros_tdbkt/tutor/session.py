"""A tutoring session as a state machine with no clock, no devices and no chance of its own.

Each input returns the events to record: the input itself, then what the tutor decided. So feeding a log's
inputs to a new session rebuilds the old one. What the advisers answer counts as an input.
"""

import math
from collections import deque

from msgspec.structs import replace

from ros_tdbkt.circuit.board import Board
from ros_tdbkt.errors import InputError
from ros_tdbkt.events.tracing import Beliefs, Observations
from ros_tdbkt.events.types import (
    BoardSeen,
    End,
    Event,
    Finish,
    Outcome,
    Resumed,
    StepFound,
    StrategySeen,
    TaskEnded,
    TaskGiven,
)
from ros_tdbkt.models.strategy.telemetry import Play
from ros_tdbkt.tutor.advisers import advisers_of
from ros_tdbkt.tutor.attempt import Attempt
from ros_tdbkt.tutor.coach import Coach, Remark, StepWanted
from ros_tdbkt.tutor.config import Config
from ros_tdbkt.tutor.evidence import Evidence
from ros_tdbkt.tutor.judge import Verdict, judge
from ros_tdbkt.tutor.remarks import FOR_A_STEP, Remarks
from ros_tdbkt.tutor.safety import Safety
from ros_tdbkt.tutor.selection import why_chosen
from ros_tdbkt.tutor.telemetry import Recorder


class Session:
    def __init__(self, config: Config, keep_plays: bool = True) -> None:
        self.config, self._flow, self._pacing = config, config.tutor.flow, config.tutor.pacing
        self.priors = {name: skill.prior for name, skill in config.skills.items()}
        self.remaining = list(config.tasks)
        self.task_count = min(self._flow.tasks, len(config.tasks))
        self.given: TaskGiven | None = None
        self.steps = 0
        # Each task's telemetry. Only training needs more than the latest.
        self.plays = deque[Play](maxlen=None if keep_plays else 1)
        self.advisers = advisers_of(config)
        self.awaited: Observations | None = None  # Sent to the estimator, and not yet answered.
        self.ended = False
        self.view = BoardSeen(time=0.0, parts=(), stale=True)
        self._attempt: Attempt | None = None
        self._verdict: Verdict | None = None
        self._wanted: StepWanted | None = None
        self._remarks = Remarks(config)
        self._safety = Safety(config)
        self._pressed_at = -math.inf
        self._unseen: tuple[float, bool] | None = None  # When to say so, and whether a part is unknown.
        self._active = False
        self._next_step_at = 0.0
        self._tutoring_left_sec = self._flow.tutoring_limit_sec or math.inf

    @property
    def paused(self) -> bool:
        return False

    @property
    def _limit_sec(self) -> float:
        return min(self._flow.task_limit_sec, self._tutoring_left_sec)

    @property
    def wants_task(self) -> bool:
        return self._attempt is None and self.awaited is None and not self.ended

    def step_is_due(self, time: float) -> bool:
        return self._attempt is not None and self.awaited is None and time >= self._next_step_at - 1e-6

    def begin(self, time: float, task_id: str, rating: float) -> list[Event]:
        reason = why_chosen(rating, len(self.remaining), self.config)
        self.remaining.remove(task_id)
        self._next_step_at = time + self.config.tutor.tracing.step_sec
        number = self.given.task + 1 if self.given else 1
        self.given = TaskGiven(time=time, task=number, id=task_id, rating=rating, reason=reason)
        task = self.config.tasks[task_id]
        self.plays.append(Play("", task_id, task.skills))
        self._attempt = Attempt(
            task, Evidence(task.skills), Coach(task, self.config), Recorder(self.plays[-1])
        )
        self._safety.forget_battery()
        self._judge()
        if verdict := self._clear_verdict():
            self._attempt.evidence.start_from(verdict)
            self._attempt.coach.watch(0.0, verdict)
        text = f"{self.config.phrase('welcome')} {task.prompt}" if number == 1 else task.prompt
        prompt = self._remarks.say(time, Remark("prompt", text, "a new task"))
        if number > 1:
            self._attempt.unheard_until = time - self._remarks.quiet_sec(time)
        return [self.given, *prompt]

    def see(self, seen: BoardSeen) -> list[Event]:
        """Takes any frame's reading, and records only a change."""
        seen = replace(seen, parts=seen.board.canonical().parts)
        if self.ended or replace(seen, time=self.view.time) == self.view:
            return []
        moved = seen.parts != self.view.parts
        if moved and self._attempt and not self.paused:
            self._attempt.recorder.see(self._task_time(seen.time), self.view.parts, seen.parts)
        self.view, self._active = seen, self._active or moved
        if moved and self._attempt:
            self._attempt.unheard_until = 0
        if moved or self._verdict is None:
            self._judge()
        overtaken = self._remarks.overtaken(seen.time, self._verdict, seen.clear) if self._verdict else []
        return [seen, *overtaken, *self._warn(seen.time)]

    def press(self, time: float) -> list[Event]:
        if self.ended:
            return []
        attempt = self._attempt
        if attempt is None:
            return [Finish(time=time, accepted=False, reason="no task has been given")]
        if (
            attempt.pressed_at is not None
            or attempt.judging
            or time < max(self._pressed_at + self._flow.double_press_sec, attempt.unheard_until)
        ):
            return [Finish(time=time, accepted=False, reason="a repeat of the last press")]
        attempt.pressed_at = self._pressed_at = time
        attempt.recorder.note(self._task_time(time), "finish")
        return [Finish(time=time, accepted=True, reason="judged at the next clear view")]

    def observe(self, time: float) -> list[Event]:
        """One tracer step. Time in a task is counted in steps, and stands still while the camera does."""
        attempt, seen = self._attempt, None
        if attempt and self._flow.strategy != "ignore":
            task_time = attempt.steps * self.config.tutor.tracing.step_sec
            seen = self.advisers.strategy(time, attempt.recorder.play, task_time, attempt.strategy)
        return [*(self._notice(seen) if seen else []), *self._observe(time)]

    def _notice(self, seen: StrategySeen) -> list[Event]:
        assert self._attempt
        self._attempt.strategy = seen
        return [seen]

    def _observe(self, time: float) -> list[Event]:
        attempt = self._attempt
        assert attempt is not None
        assert self.given is not None
        verdict = attempt.observed = self._clear_verdict()
        step_sec = self.config.tutor.tracing.step_sec
        task_time = attempt.steps * step_sec
        attempt.steps += not self.view.stale
        self._next_step_at = (math.floor(time / step_sec + 1e-6) + 1) * step_sec
        if attempt.pressed_at is None and task_time >= self._limit_sec:
            attempt.pressed_at = time
        if attempt.pressed_at is not None and (
            verdict or time >= attempt.pressed_at + self._flow.clear_view_wait_sec
        ):
            attempt.pressed_at, attempt.judging, self._pressed_at = None, True, time
        if verdict:
            attempt.coach.watch(task_time, verdict)
            attempt.at_hand.update(part.part for part in verdict.board.parts)
        shown, finished = attempt.evidence.observe(verdict, attempt.judging)
        self.awaited = Observations(
            time=time,
            task=self.given.task,
            step=self.steps,
            task_time=task_time,
            shown=shown,
            finished=finished,
            helped=tuple(attempt.helped),
            active=self._active or self.view.hand,
            guessing=self._guessing(attempt) is not None,
        )
        attempt.recorder.step(self.awaited)
        self.steps += 1
        attempt.helped, self._active = [], False
        return [self.awaited, *self._warn(time)]

    def believe(self, beliefs: Beliefs) -> list[Event]:
        """Takes the estimator's answer to the last step, and decides on it."""
        events = self._believe(beliefs)
        if self._wanted and self.given:
            events += self._take_step(
                self.advisers.step(beliefs.time, self._wanted, self.given.id, self.config)
            )
        return events

    def _believe(self, beliefs: Beliefs) -> list[Event]:
        attempt, observations, self._wanted = self._attempt, self.awaited, None
        if self.ended or observations is None or beliefs.step != observations.step:
            return []
        self.awaited, self.priors = None, beliefs.priors
        if attempt is None:  # The operator has ended the task.
            return [beliefs]
        if attempt.judging:
            attempt.judging = False
            return [beliefs, *self._conclude(attempt, observations.task_time, beliefs)]
        if self.paused:
            return [beliefs]
        if attempt.observed is None:
            return [beliefs, *self._ask_for_view(beliefs.time)]
        self._unseen = None
        # A board that moved while the estimator worked is advised on at the next step.
        if attempt.observed is not self._verdict:
            return [beliefs]
        remark = None
        if attempt.requested:
            attempt.requested, remark = False, attempt.coach.answer_request(beliefs)
        elif self._flow.help == "full":
            quiet_sec = self._remarks.quiet_sec(beliefs.time)
            remark = attempt.coach.advise(observations.task_time, quiet_sec, beliefs, self._guessing(attempt))
        if isinstance(remark, StepWanted):
            self._wanted, remark = remark, None
        return [beliefs, *self._give(beliefs.time, remark)] if remark else [beliefs]

    def _take_step(self, found: StepFound) -> list[Event]:
        """The learner gets no credit for what a step brings, and no blame for what it undoes."""
        attempt, wanted, self._wanted = self._attempt, self._wanted, None
        if attempt is None or wanted is None:
            return []
        before, after = (
            judge(board, self.config, attempt.task).shown
            for board in (wanted.board, Board(found.after) if found.text else wanted.board)
        )
        changed = [skill for skill in attempt.task.skills if (skill in before) != (skill in after)]
        for skill in changed:
            (attempt.evidence.supply if skill in after else attempt.evidence.excuse)(skill)
        remark = attempt.coach.tell_step(wanted, found, changed, next((s for s in changed if s in after), ""))
        events: list[Event] = [found]
        if self._flow.hand_over and found.part in set(self.config.parts_to_hand_over) - attempt.at_hand:
            text = self.config.phrase("here_is", found.part)
            events += self._give(found.time, Remark("hand_over", text, FOR_A_STEP, part=found.part))
        return events + self._give(found.time, remark) if remark else events

    def report(self, outcome: Outcome) -> list[Event]:
        return [] if self.ended else [outcome, *self._remarks.settle(outcome)]

    def resume(self, time: float) -> list[Event]:
        self._remarks.forget()
        self._safety.forget_warnings()
        return [Resumed(time=time), *self._repeat_prompt(time, "the tutor was restarted")]

    def stop(self, time: float, reason: str) -> list[Event]:
        """Closes the log of a session that is not complete, and so can be resumed."""
        return [End(time=time, complete=False, reason=reason)]

    def _task_time(self, time: float) -> float:
        """Between steps too."""
        assert self._attempt
        return self._attempt.steps * self.config.tutor.tracing.step_sec - max(self._next_step_at - time, 0)

    def _guessing(self, attempt: Attempt) -> StrategySeen | None:
        """The latest window, if it is trial and error that the tutor responds to."""
        seen, least = attempt.strategy, self._pacing.guessing_above
        guessing = seen and seen.strategy == "trial_and_error" and seen.chance >= least
        return seen if guessing and self._flow.strategy == "respond" else None

    def _judge(self) -> None:
        try:
            self._verdict = self._safety.judge(self.view.board, self._attempt.task if self._attempt else None)
        except InputError:
            self._verdict = None  # More parts than any kit holds: the board was misread.

    def _clear_verdict(self) -> Verdict | None:
        return self._verdict if self.view.clear else None

    def _warn(self, time: float) -> list[Event]:
        if self._verdict is None or self.view.stale:
            return []
        view = self.view if self.config.unknown_hides_mending else replace(self.view, unknown=())
        warning = self._safety.warning(time, self._verdict, view.clear)
        return self._remarks.say(time, warning) if warning else []

    def _ask_for_view(self, time: float) -> list[Event]:
        # An unknown part is no passing hand, so it is mentioned as soon as a wrong part would be.
        unknown = bool(self.view.unknown)
        if self._unseen is None or self._unseen[1] != unknown:
            self._unseen = (
                time + (self._pacing.wrong_part_sec if unknown else self._pacing.unseen_sec),
                unknown,
            )
        if time < self._unseen[0]:
            return []
        self._unseen = math.inf, unknown  # Once is enough, until the board has been seen again.
        reason = f"unknown parts at {' '.join(self.view.unknown)}" if unknown else "no clear view for a while"
        return self._remarks.say(time, Remark("reminder", self._why_unseen(), reason))

    def _why_unseen(self) -> str:
        return self.config.phrase("unknown_part" if self.view.unknown else "cannot_see")

    def _conclude(self, attempt: Attempt, task_time: float, beliefs: Beliefs) -> list[Event]:
        time = beliefs.time
        if attempt.observed and attempt.observed.solved:
            result, reason = "solved", "the circuit does what was asked"
        elif task_time >= self._limit_sec:
            result, reason = "out_of_time", f"the limit of {self._limit_sec:g} s was reached"
        elif attempt.coach.may_skip:
            result, reason = "skipped", "the learner took the offer to move on"
        else:
            return self._remarks.say(
                time, attempt.coach.answer_press(attempt.observed, beliefs, self._why_unseen())
            )
        return self._end_task(time, result, reason)

    def _end_task(self, time: float, result: str, reason: str, last: bool = False) -> list[Event]:
        assert self._attempt
        assert self.given
        self._tutoring_left_sec -= self._attempt.steps * self.config.tutor.tracing.step_sec
        self._attempt, last = None, last or self.given.task == self.task_count or self._tutoring_left_sec <= 0
        text = " ".join(map(self.config.phrase, [result, "goodbye"] if last else [result]))
        return [
            *self._remarks.say(time, Remark("result", text, reason)),
            TaskEnded(time=time, task=self.given.task, solved=result == "solved", reason=reason),
            *(self._after_last_task(time) if last else []),
        ]

    def _after_last_task(self, time: float) -> list[Event]:
        return self._end(time, "the last task is over")

    def _end(self, time: float, reason: str) -> list[Event]:
        self.ended = True
        return [End(time=time, complete=True, reason=reason)]

    def _give(self, time: float, remark: Remark) -> list[Event]:
        if self._attempt and remark.kind == "hand_over":
            self._attempt.at_hand.add(remark.part)
        if self._attempt and remark.skill and remark.kind != "praise":
            self._attempt.helped.append(remark.skill)
            if remark.part:
                self._attempt.evidence.supply(remark.skill)
        return self._remarks.say(time, remark)

    def _repeat_prompt(self, time: float, reason: str) -> list[Event]:
        return (
            self._remarks.say(time, Remark("prompt", self._attempt.task.prompt, reason))
            if self._attempt
            else []
        )
