"""A whole session with a simulated learner, in one process and without ROS."""

from collections.abc import Callable, Iterator

import numpy as np

from ros_tdbkt.events.tracing import Beliefs, Observations
from ros_tdbkt.events.types import Asked, BoardSeen, Choice, Event, Help, Outcome
from ros_tdbkt.sim.learner import Learner
from ros_tdbkt.tracing.estimator import Estimator
from ros_tdbkt.tutor.config import Config
from ros_tdbkt.tutor.exam import Exam
from ros_tdbkt.tutor.selection import select_task
from ros_tdbkt.tutor.visit import Visit

FRAME_SEC = 0.5


def seeded_learner(config: Config, seed: int) -> Learner:
    return Learner(config, np.random.default_rng(seed))


def simulate(
    config: Config,
    learner: Learner,
    seed: int,
    estimate: Callable[[Observations], Beliefs] | None = None,
    session: Visit | None = None,
) -> Iterator[Event]:
    """The events as they happen, with a camera that makes no mistakes and a robot that acts at once."""
    session = session or Visit(config, keep_plays=False)
    estimate = estimate or Estimator(config.skills, config.tutor.tracing).update

    exam: Exam | None = None

    def acted_on(events: list[Event]) -> Iterator[Event]:
        yield from events
        for help in (event for event in events if isinstance(event, Help)):
            learner.hear(help)
            yield from session.report(Outcome(time=help.time, help=help.id, action="speak", outcome="done"))
            if help.kind == "hand_over":
                learner.receive(help.part)
                given = Outcome(
                    time=help.time, help=help.id, action="hand_over", outcome="done", detail=help.part
                )
                yield from session.report(given)

    def next_task(time: float) -> list[Event]:
        task, rating = select_task(session.priors, session.remaining, seed, config)
        learner.start(time, task)
        return session.begin(time, task, rating)

    def moved_on(time: float) -> Iterator[Event]:
        nonlocal exam
        if exam is not (exam := session.exam) and exam:
            learner.clear(time)
        for event in session.tick(time):
            yield event
            if isinstance(event, Asked):
                learner.face(time, config.questions[event.id], event.test)
        if session.wants_task:
            yield from acted_on(next_task(time))

    time, view = 0.0, (learner.board, False)
    yield from session.see(BoardSeen(time=time, parts=learner.board.parts))
    yield from moved_on(time)
    while not session.ended:
        time += FRAME_SEC
        if session.step_is_due(time):
            yield from acted_on(session.observe(time))
            assert session.awaited
            yield from acted_on(session.believe(estimate(session.awaited)))
        yield from moved_on(time)
        pressed = learner.act(time)
        if view != (view := (learner.board, learner.hand_at is not None)):
            yield from acted_on(session.see(BoardSeen(time=time, parts=view[0].parts, hand=view[1])))
        if pressed:
            yield from session.press(time)
        if learner.choice and session.exam and session.exam.asked and not session.ended:
            yield from session.choose(Choice(time=time, id=session.exam.asked.id, option=learner.choice))
            learner.choice = 0
