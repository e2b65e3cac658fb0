"""The errors that the package raises on purpose."""

from collections.abc import Iterable
from dataclasses import dataclass


class InfrastructureError(Exception):
    """Raised by an agent when a service that it depends on is down. The episode is a `harness_error`."""


class HarnessError(Exception):
    """The site, the browser or the harness failed. Never the agent's failure."""


class Undecidable(Exception):
    """The evidence does not say. Never a pass."""


class InputError(Exception):
    """A suite, option or stored run is wrong. Shown to the user as it is, without a traceback."""


@dataclass(frozen=True)
class Problem:
    """One mistake in a file: the place, the cause and the way out."""

    file: str
    line: int | None
    cause: str
    fix: str = ""
    warning: bool = False

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        return f"{place}: {'warning: ' if self.warning else ''}{self.cause} {self.fix}".rstrip()


class FileProblems(InputError):
    """All the mistakes that were found in one or more files."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__("\n".join(map(str, self.problems)))
