"""The steps that an agent may take, and what it is told of them."""

from dataclasses import dataclass

from pytest_stwab.episode.journal import Journal

_STEPWISE = "Each time that you act is one step, and so is your final answer."
_BY_MOVES = "Each click, field that you fill, address that you open and message is one step, and so is your answer."


@dataclass
class Budget:
    limit: int
    told: bool
    stepwise: bool
    journal: Journal
    turns: int = 0
    """How often a step-by-step agent has acted."""

    @property
    def left(self) -> int:
        return max(self.limit - (self.turns if self.stepwise else self.journal.moves), 0)

    @property
    def shown(self) -> int | None:
        """What the agent is told is left."""
        return self.left if self.told else None

    def added_to(self, goal: str) -> str:
        if not self.told:
            return goal
        counting = _STEPWISE if self.stepwise else _BY_MOVES
        return f"{goal.rstrip()}\n\nYou have at most {self.limit} steps for this task. {counting}"


def steps_note(left: int | None) -> str:
    return "" if left is None else f"Steps left, with this one: {left}."
