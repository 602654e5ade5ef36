"""A whole session with a simulated learner, in one process and without ROS."""

import numpy as np

from ros_tdbkt.events.types import BoardSeen, Event, Help, Outcome
from ros_tdbkt.sim.learner import Learner
from ros_tdbkt.tracing.estimator import Estimator
from ros_tdbkt.tutor.config import Config
from ros_tdbkt.tutor.selection import select_task
from ros_tdbkt.tutor.session import Session

FRAME_SEC = 0.5


def seeded_learner(config: Config, seed: int) -> Learner:
    return Learner(config, np.random.default_rng(seed))


def simulate(config: Config, learner: Learner, seed: int) -> list[Event]:
    """The events of a session in which the camera makes no mistakes and the robot acts at once."""
    session, tracing = Session(config), config.tutor.tracing
    estimator = Estimator(config.skills, tracing.tracer, tracing.window)
    log: list[Event] = []

    def record(events: list[Event]) -> None:
        log.extend(events)
        for help in events:
            if isinstance(help, Help):
                learner.hear(help)
                if help.kind == "hand_over":
                    learner.receive(help.part)
                    spot = Outcome(
                        time=help.time, help=help.id, action="hand_over", outcome="done", detail=help.part
                    )
                    record(session.report(spot))
                record(session.report(Outcome(time=help.time, help=help.id, action="speak", outcome="done")))

    def give_task(time: float) -> None:
        if session.wants_task:
            task, rating = select_task(session.priors, session.remaining, seed, config)
            learner.start(time, task)
            record(session.begin(time, task, rating))

    record(session.see(BoardSeen(time=0.0, parts=learner.board.parts)))
    give_task(0.0)
    time = 0.0
    while not session.ended:
        time += FRAME_SEC
        if session.step_is_due(time):
            record(session.observe(time))
            record(session.believe(estimator.update(session.history[-1])))
            give_task(time)
        pressed = learner.act(time)
        record(session.see(BoardSeen(time=time, parts=learner.board.parts, hand=learner.hand_at is not None)))
        if pressed:
            record(session.press(time))
    return log
