"""Follows the session's log, and gives each page what it may show. So pages show only what is on the disk."""

import math
from collections import deque
from pathlib import Path
from typing import Any

from ros_tdbkt.circuit.board import SNAPS
from ros_tdbkt.events.log import LogReader
from ros_tdbkt.events.tracing import Beliefs, Observations
from ros_tdbkt.events.types import Event, Help, StrategySeen, TaskGiven
from ros_tdbkt.tutor.account import Account
from ros_tdbkt.tutor.config import logged_config
from ros_tdbkt.tutor.visit import Visit

View = dict[str, Any]

TIMELINE_KEPT = 400  # As many entries as the console shows.


class Story:
    def __init__(self, path: Path) -> None:
        self._reader = LogReader(path)
        self.header = self._reader.header()
        self.visit = Visit(config := logged_config(self.header, path), keep_plays=False)
        self._account = Account(config)
        self.kit = {
            part: {"name": config.kit[part].name, "count": config.kit[part].count, "snaps": snaps}
            for part, snaps in SNAPS.items()
        }
        # What the console draws, by its event's number, so that each page can be sent only what it lacks.
        self.told = 0
        self._chart: list[tuple[int, View]] = []
        self._timeline = deque[tuple[int, View]](maxlen=TIMELINE_KEPT)
        self._time = 0.0
        self.catch_up()

    def catch_up(self) -> None:
        for event in self._reader:
            awaited = self.visit.awaited
            self.visit.replay([event], self._reader.lines)
            self._time, self.told = event.time, self.told + 1
            if isinstance(event, TaskGiven):
                self._chart.clear()
            if point := self._point(event, awaited):
                self._chart.append((self.told, point))
            if (lines := self._account.lines(event)) and not isinstance(event, Beliefs):
                entry = {"time": event.time, "label": lines[0][0], "lines": [text for _, text in lines]}
                self._timeline.append((self.told, entry))

    def feed(self, since: int) -> list[View]:
        """For a console that was last fed when `told` had this value."""
        return [item for number, item in (*self._chart, *self._timeline) if number > since]

    @property
    def question_key(self) -> str:
        """Not the question's name, which may give its answer away."""
        exam = self.visit.exam
        return f"{exam.test}/{len(exam.waiting)}" if exam else ""

    def learner_view(self) -> View:
        """Nothing here depends on the beliefs or names the condition."""
        visit, exam = self.visit, self.visit.exam
        if visit.ended:
            return {"mode": "ended"}
        if visit.paused:
            return {"mode": "paused" if visit.under_way else "waiting"}
        if exam and (question := exam.question):
            count = len(visit.config.questions)
            return {
                "mode": "question",
                "key": self.question_key,
                "progress": [count - len(exam.waiting), count],
                "prompt": question.prompt,
                "picture": question.parts_in(exam.test),
                "options": question.options,
            }
        if exam and exam.clearing and visit.view.parts:
            return {"mode": "clearing"}
        if visit.given and not exam:
            prompt, progress = visit.config.tasks[visit.given.id].prompt, [visit.given.task, visit.task_count]
            return {
                "mode": "task",
                "key": f"task/{visit.given.task}",
                "progress": progress,
                "prompt": prompt,
            }
        return {"mode": "waiting"}

    def operator_view(self) -> View:
        visit, study = self.visit, self.header.study
        phase = f"{visit.exam.test}-test" if visit.exam else "tutoring"
        return {
            "participant": self.header.participant,
            "study": study,
            "tracer": visit.config.tutor.tracing.tracer,
            "help_below": visit.config.tutor.pacing.help_below,
            "strategy": visit.config.tutor.flow.strategy,
            "labels": visit.plays[-1].labels if visit.plays else (),
            "phase": "ended" if visit.ended else phase,
            "clearing": bool(visit.exam and visit.exam.clearing),
            "paused": visit.paused,
            "time": math.floor(self._time),
            "board": visit.view,
            "given": visit.exam.question.parts_in(visit.exam.test)
            if visit.exam and visit.exam.question
            else (),
            "learner": self.learner_view(),
        }

    def _point(self, event: Event, step: Observations | None) -> View | None:
        """For the chart of the task in hand."""
        match event:
            case TaskGiven():
                return {"skills": self.visit.config.tasks[event.id].skills, "task": event.id}
            case Beliefs() if step:
                return {
                    "at": step.task_time,
                    "beliefs": [round(event.beliefs[skill], 3) for skill in step.shown],
                    "unseen": not self.visit.view.clear,
                }
            case StrategySeen():
                strategy = event.strategy if event.moves else ""
                return {"strategy": strategy, "start": event.start, "end": event.end, "chance": event.chance}
            case Help() if event.kind != "prompt":
                return {"mark": event.kind, "text": event.text}
        return None
