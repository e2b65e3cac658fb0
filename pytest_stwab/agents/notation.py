"""Reads BrowserGym's action notation. Text is parsed and never evaluated."""

import ast
import contextlib
import itertools
import re
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

MAX_LENGTH = 1_000_000
_MAX_PROSE = 50_000
_MAX_TRIES = 100
_FENCE = re.compile(r"```(?:[a-z]*\n)?(.*?)```", re.DOTALL)
_COMMENT_OR_STRING = re.compile(r"""(?s)#[^\n]*|("{3}|'{3}|["'])(?:\\.|(?!\1).)*+(?:\1|\Z)""")
_LINE_BREAK = re.compile(r"(?s)(\\(?:\r\n|.))|\r\n?|\n")
_EXAMPLE = "Write a call with plain values, such as click('e12') or answer('Done')."


class ActionError(Exception):
    """An action could not be read or carried out. The agent gets the message as `last_error`.

    An adapter returns one in place of an action that it could not put into the notation.
    """

    def __init__(self, message: str, *, action: object = "") -> None:
        super().__init__(message)
        self.action = str(action)


@dataclass(frozen=True)
class Call:
    name: str
    args: tuple[Any, ...] = ()
    kwargs: dict[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        return f"{self.name}({', '.join([*map(repr, self.args), *(f'{k}={v!r}' for k, v in self.kwargs.items())])})"


def parse(text: object) -> list[Call]:
    """The calls in a text, one a line. Raises ActionError, and nothing else."""
    if isinstance(text, ActionError):
        raise text
    if not isinstance(text, str):
        raise ActionError(f"An action is a string, not {type(text).__name__}. {_EXAMPLE}")
    if len(text) > MAX_LENGTH:
        raise ActionError(f"The action is longer than {MAX_LENGTH:,} characters.")
    try:
        return _calls(text)
    except ActionError:
        # Models like to fence their code. Text that parses as it stands may have a fence inside a string.
        fenced = _FENCE.findall(text)
        if not fenced:
            raise
        return _calls("\n".join(block.strip() for block in fenced))


def find_calls(text: str, names: Collection[str]) -> list[Call]:
    """The calls to `names` in a text that has prose around them. Comment lines are skipped."""
    return [call for _, call in place_calls(text, names)]


def place_calls(text: str, names: Collection[str]) -> Iterator[tuple[range, Call]]:
    """As `find_calls`, each with the positions that it takes up."""
    text, position = text[:_MAX_PROSE], 0
    start = re.compile(rf"(?m)^[ \t]*#.*|(?<![\w.])({'|'.join(names)})\(")
    for _ in range(_MAX_TRIES):
        if not (found := start.search(text, position)):
            break
        position = found.end()
        ends = re.compile(r"\)").finditer(text, position) if found[1] else ()
        for end in itertools.islice(ends, _MAX_TRIES):
            with contextlib.suppress(ActionError):
                yield from ((range(found.start(), end.end()), call) for call in _calls(text[found.start() : end.end()]))
                position = end.end()
                break


def _escape_line_breaks(found: re.Match[str]) -> str:
    """Models write a message of several lines between plain quotes, which Python does not allow."""
    if found[1] not in ("'", '"'):
        return found[0]
    return _LINE_BREAK.sub(lambda part: part[1] or r"\n", found[0])


def _calls(text: str) -> list[Call]:
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(_COMMENT_OR_STRING.sub(_escape_line_breaks, text.strip())).body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise ActionError(f"Cannot read the action: {getattr(error, 'msg', 'it is malformed')}. {_EXAMPLE}") from None
    if not statements:
        raise ActionError(f"The action is empty. {_EXAMPLE}")
    return [_call(statement) for statement in statements]


def _call(statement: ast.stmt) -> Call:
    node = statement.value if isinstance(statement, ast.Expr) else None
    if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Name):
        raise ActionError(f"That is not an action. {_EXAMPLE}")
    try:
        if any(keyword.arg is None for keyword in node.keywords):
            raise ValueError("** is not a value")
        args = tuple(ast.literal_eval(argument) for argument in node.args)
        kwargs = {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in node.keywords}
        call = Call(node.func.id, args, kwargs)
        str(call)  # An integer can be too long to print.
    except (ValueError, TypeError, RecursionError, MemoryError, OverflowError):
        raise ActionError(f"The arguments of {node.func.id} must be plain values. {_EXAMPLE}") from None
    return call
