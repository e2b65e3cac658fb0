"""What a run may spend on models."""

from collections.abc import Iterator
from dataclasses import dataclass

from pytest_stwab.episode.episode import Episode, Usage


def spent_on(episode: Episode) -> Usage:
    """By the agent, the reader and the simulated user, in this attempt alone."""
    return episode.usage + episode.reader_usage


@dataclass(frozen=True)
class Budget:
    cost: float | None = None
    tokens: int | None = None

    def __bool__(self) -> bool:
        return self.cost is not None or self.tokens is not None

    def used_up(self, spent: Usage) -> str:
        """Why no further episode may start, or nothing."""
        tokens = spent.input_tokens + spent.output_tokens
        # Rounded, or 0.1 eight times would stay below 0.8.
        if self.cost is not None and round(spent.cost or 0, 9) >= self.cost:
            return f"it spent {spent.cost:g}, and --stwab-max-cost is {self.cost:g}"
        if self.tokens is not None and tokens >= self.tokens:
            return f"it spent {tokens:,} tokens, and --stwab-max-tokens is {self.tokens:,}"
        return ""

    def warnings(self, spent: Usage) -> Iterator[str]:
        if self.cost is not None and spent.cost is None:
            yield "No episode reported a cost, so --stwab-max-cost limited nothing. Try --stwab-max-tokens."
        if self.tokens is not None and not spent.input_tokens + spent.output_tokens:
            yield "No episode reported tokens, so --stwab-max-tokens limited nothing."
