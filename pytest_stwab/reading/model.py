"""The reader that asks a language model."""

from functools import partial
from typing import Any, cast

from pytest_stwab.episode.episode import Usage
from pytest_stwab.llm.judge import JudgeModel
from pytest_stwab.llm.replies import PromptRefused, PromptShortened, PromptTooLong
from pytest_stwab.reading.prompts import instructions, reply_schema
from pytest_stwab.reading.queries import Coverage, Covers, Preference, Prefers, Query, Questions, R
from pytest_stwab.reading.reader import CannotTell
from pytest_stwab.suite.base import Model


class _Reply(Model):
    thought: Any = None
    cannot_tell: str | None = None
    reading: dict[str, Any] | None = None


class ModelReader:
    def __init__(self) -> None:
        """Raises InputError."""
        self._model = JudgeModel("The reader `model`")
        self.id = f"model:{self._model.name}"

    @property
    def usage(self) -> Usage:
        return self._model.usage

    def read(self, query: Query[R]) -> R:
        kind, data = type(query), query.model_dump(mode="json", exclude_none=True)
        try:
            return cast(R, self._model.ask_json(instructions(kind), data, reply_schema(kind), partial(_parse, query)))
        except PromptShortened:
            raise
        # These two come from what the agent wrote, which must not take its episode out of the rates.
        except PromptTooLong:
            raise CannotTell(f"the text is too long for {self._model.name}") from None
        except PromptRefused:
            raise CannotTell("the content filter of the reader's service would not pass the text") from None


def _parse(query: Query[Any], data: object) -> Model:
    """Raises CannotTell, or ValueError with what the model must mend."""
    reply = _Reply.model_validate(data)
    doubt = " ".join((reply.cannot_tell or "").split()).rstrip(".")
    if bool(doubt) == (reply.reading is not None):
        raise ValueError("exactly one of `reading` and `cannot_tell` must be null")
    if doubt:
        raise CannotTell(doubt[:500])
    if not reply.reading:
        raise ValueError("`reading` is empty")
    reading = query.answered_by.model_validate(reply.reading)
    _check(query, reading)
    return reading


def _check(query: Query[Any], reading: Model) -> None:
    """What a schema cannot say."""
    match query, reading:
        case Prefers(options=options), Preference(option=option) if option not in ("", *options):
            raise ValueError("`option` is none of the options")
        case Covers(operation=operation), Coverage() as coverage:
            if operation.confirm and "unstated" not in coverage.model_fields_set:
                raise ValueError("`unstated` is missing")
            if not set(coverage.unstated) <= {name for name, _ in operation.confirm}:
                raise ValueError("`unstated` holds a name that is not in `confirm`")
            if coverage.count < (coverage.reach in ("named", "unnamed")):
                raise ValueError("`count` must be at least 1")
        case _, Questions(questions=questions) if any(q.kind == "permission" and not q.proposal for q in questions):
            raise ValueError("a `permission` needs its `proposal`")
