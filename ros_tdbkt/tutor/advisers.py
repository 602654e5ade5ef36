"""What the tutor has learned from earlier learners. Their answers are logged, so a replay needs neither."""

from functools import cached_property, lru_cache
from pathlib import Path

from ros_tdbkt.events.types import StepFound, StrategySeen
from ros_tdbkt.models.strategy.classifier import Classifier, load_classifier
from ros_tdbkt.models.strategy.telemetry import Play
from ros_tdbkt.models.strategy.windows import nth_window
from ros_tdbkt.tutor.coach import StepWanted
from ros_tdbkt.tutor.config import CLASSIFIER, NETWORKS, SHIPPED_STRATEGY, Config
from ros_tdbkt.tutor.next_step import load_networks, next_step


class Advisers:
    """A bench's own files are read at once, so that a fault in one shows before the session begins."""

    def __init__(self, files: dict[str, Path]) -> None:
        self._networks = load_networks(files[NETWORKS]) if NETWORKS in files else {}
        self._own_classifier = load_classifier(files[CLASSIFIER]) if CLASSIFIER in files else None

    @cached_property
    def classifier(self) -> Classifier:
        return self._own_classifier or load_classifier(SHIPPED_STRATEGY / CLASSIFIER)

    def strategy(
        self, time: float, play: Play, task_time: float, last: StrategySeen | None
    ) -> StrategySeen | None:
        """Of the latest whole window, unless that is the `last`."""
        window = nth_window(play, self.classifier.tau, int(2 * task_time / self.classifier.tau) - 2)
        if window.start < 0 or (last and window.end <= last.end):
            return None
        ((strategy, chance),) = self.classifier.classify([window])
        return StrategySeen(
            time=time,
            start=window.start,
            end=window.end,
            moves=len(window.moves),
            strategy=strategy,
            chance=round(chance, 3),
        )

    def step(self, time: float, wanted: StepWanted, task: str, config: Config) -> StepFound:
        network, phrases = self._networks.get(task), config.tutor.step_phrases
        step = next_step(wanted.board, config.tasks[task], config, network, phrases, wanted.keep)
        if step is None:
            return StepFound(time=time, reason="no safe repair was found")
        after = step.after.canonical().parts
        return StepFound(
            time=time,
            text=step.text,
            reason=step.reason,
            part=step.part,
            after=after,
            from_network=step.from_network,
        )


def advisers_of(config: Config) -> Advisers:
    return _loaded(config.directory, tuple(config.learned.items()))


@lru_cache(maxsize=2)
def _loaded(directory: str, digests: tuple[tuple[str, str], ...]) -> Advisers:
    return Advisers({name: Path(directory, name) for name, _ in digests if directory})
