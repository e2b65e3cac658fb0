"""Scripted agents. Each reads the outline at every step, as a model's prompt would."""

import re
import time
from typing import Any

from benchmarks.desk import MOVES

THINKING = 2.0


class Closer:
    """Makes the ten moves on the desk, then answers."""

    def __init__(self) -> None:
        self._moves = iter(MOVES)

    def act(self, obs: Any) -> str:
        text = obs.outline
        if obs.last_error:
            raise RuntimeError(obs.last_error)
        if (move := next(self._moves, None)) is None:
            return "answer('I closed ticket 63.')"
        found = re.search(rf'{move.role} "{move.name}".*?\[ref=(\w+)\]', text)
        if not found:
            raise LookupError(f"The observation does not show {move.name}.")
        return move.notation(found[1])


class Glancer:
    """Follows one link in a bundled application, then answers."""

    steps = 2

    def act(self, obs: Any) -> str:
        links = re.findall(r'link ".*\[ref=(\w+)\]', obs.outline)
        if obs.step >= self.steps:
            return "answer('I only looked around.')"
        return f"click({links[obs.step % min(len(links), 4)]!r})"


class Thinker(Glancer):
    """Ten steps, with a wait at each where a model would be called."""

    steps = 10

    def act(self, obs: Any) -> str:
        action = super().act(obs)
        time.sleep(THINKING)
        return action
