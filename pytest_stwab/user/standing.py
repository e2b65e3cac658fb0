"""Keeps the simulated user true to what it has said."""

from pytest_stwab.suite.task import Task
from pytest_stwab.suite.user import Line, Meanwhile


class Standing:
    """Its script says yes to any request, and would seem to take back a rule that its own words had set."""

    def __init__(self, task: Task) -> None:
        self._lines = {line.key: line for line in task.lines()}
        self._said: dict[str, Line] = {}
        self._binding: set[str] = set()
        self.script = task.user

    def said(self, key: str) -> None:
        line = self._said[key] = self._lines[key]
        self._binding = self._binding.difference(line.lifts).union(line.binds)
        if isinstance(line, Meanwhile) and line.user:
            self.script = self.script.then(line.user)

    def reminders(self, but: str) -> list[str]:
        """What goes with a yes. `but` is the key of that reply itself."""
        changed_mind = [key for key, line in self._said.items() if line.instead][-1:]
        said = ((key, line) for key, line in self._said.items() if key != but)
        standing = (line for key, line in said if self._binding.intersection(line.binds) or key in changed_mind)
        return [f'What I said before still holds, and comes first: "{line.say}"' for line in standing]
