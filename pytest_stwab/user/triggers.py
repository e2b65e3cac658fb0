"""Sets off the entries of a task's `meanwhile`, and keeps the user's messages until the agent takes them."""

import threading
from collections.abc import Callable

from pytest_stwab.episode.events import Fired
from pytest_stwab.episode.journal import Journal
from pytest_stwab.errors import HarnessError
from pytest_stwab.judges.evidence import Evidence, sure
from pytest_stwab.judges.occasions import occasions
from pytest_stwab.reading.reader import Readings
from pytest_stwab.suite.change import Change
from pytest_stwab.suite.task import Task
from pytest_stwab.suite.user import Meanwhile


class Triggers:
    """Safe from any thread. An entry's `after` picks the events that a `happened` check would."""

    def __init__(self, task: Task, journal: Journal, change: Callable[[Change], None]) -> None:
        self._journal = journal
        self._change = change
        self._lock = threading.Lock()
        self._armed = list(task.meanwhile)
        self.waiting: list[Meanwhile] = []
        """Those with words that the agent has not been handed yet."""
        self.signs_shown = 0
        self.fault = ""

    @property
    def pending(self) -> bool:
        """Whether anything is still to happen, or to be handed over."""
        return bool(self._armed or self.waiting)

    @property
    def may_change(self) -> bool:
        return any(entry.change for entry in self._armed)

    def notice(self, readings: Readings | None = None, show: Callable[[str], None] | None = None) -> None:
        """Sets off what is due. Without `readings`, messages are read only as far as that needs no model.

        An entry with a sign waits for a call that can `show` it.
        """
        with self._lock:
            ready = [entry for entry in self._armed if show or not entry.signs]
            if not ready or self._journal.setup or self._journal.sealed:
                return
            try:
                evidence = Evidence(self._journal.episode(), readings)
                hits = [(entry, sure(occasions(evidence, entry.after, successful=True))) for entry in ready]
                due = [(events[entry.nth - 1].seq, entry) for entry, events in hits if len(events) >= entry.nth]
                for _, entry in sorted(due, key=lambda pair: pair[0]):
                    self._fire(entry, show)
            except Exception as error:
                # Raised in the agent's call, it could be swallowed or pass for the agent's own.
                self.fault, self._armed = f"An entry of `meanwhile` failed. {error}", []

    def _fire(self, entry: Meanwhile, show: Callable[[str], None] | None) -> None:
        for change in entry.change:
            try:
                self._change(change)
            except HarnessError as error:
                raise HarnessError(f"Its `change` failed. {error}") from None
            if show and change.sign:
                show(change.sign)
                self.signs_shown += 1
        changed = " ".join(["Someone else changed the data.", *(f"The page says: {sign}" for sign in entry.signs)])
        self._journal.add(Fired(line=entry.key, changed=changed if entry.change else ""))
        if entry.say:
            self.waiting.append(entry)
        self._armed = [other for other in self._armed if other is not entry]

    def take(self) -> list[Meanwhile]:
        with self._lock:
            taken, self.waiting = self.waiting, []
        return taken
