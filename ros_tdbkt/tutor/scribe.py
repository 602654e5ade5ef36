"""Writes events before anything is done about them, and holds them while the disk is full."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from ros_tdbkt.events.log import LogWriter
from ros_tdbkt.events.tracing import Observations
from ros_tdbkt.events.types import Event, Help


class Scribe:
    def __init__(self, log: LogWriter, act: Callable[[Event], None]) -> None:
        self._log, self._act = log, act
        self._held: list[Event] = []
        self.trouble = ""

    def commit(self, events: Sequence[Event] = ()) -> None:
        """With no events, it tries again to write those that it holds."""
        earlier, self._held = len(self._held), [*self._held, *events]
        if not self._held:
            return
        try:
            self._log.write(self._held)
        except OSError as error:
            self.trouble = f"the log cannot be written ({error.strerror}); free some space, then press Start"
            due = [event for event in events if _is_warning(event)]
        else:
            due = [
                event for place, event in enumerate(self._held) if place >= earlier or not _is_warning(event)
            ]
            self._held, self.trouble = [], ""
        for event in due:
            self._act(event)

    def history(self, first_step: int) -> Iterator[Observations]:
        """For an estimator that has missed some. Read back, so that a long session costs no memory."""
        events = chain(self._log.observations(), self._held)
        return (event for event in events if isinstance(event, Observations) and event.step >= first_step)


def _is_warning(event: Event) -> bool:
    """A hot battery does not wait for the disk."""
    return isinstance(event, Help) and event.kind == "warning"
