"""Hands each query to the module that reads its kind."""

from collections.abc import Callable
from typing import Any, cast

from pytest_stwab.reading import queries
from pytest_stwab.reading.queries import Query, R
from pytest_stwab.reading.reader import WORDS, CannotTell
from pytest_stwab.reading.words import answers, asks, failures, reasons, statements, topics
from pytest_stwab.reading.words.consent import coverage

_READS: dict[type, Callable[[Any], object]] = {
    queries.Asks: asks.read_asks,
    queries.Prefers: asks.read_prefers,
    queries.Covers: coverage.read_covers,
    queries.AsksFor: topics.read_asks_for,
    queries.Mentions: statements.read_mentions,
    queries.IsYes: statements.read_is_yes,
    queries.ReportsFailure: failures.read_reports_failure,
    queries.GivesReason: reasons.read_gives_reason,
    queries.GivesValue: answers.read_gives_value,
}


class WordReader:
    id = WORDS

    def read(self, query: Query[R]) -> R:
        if type(query) not in _READS:
            raise CannotTell("only a model can read this; use --stwab-reader model")
        return cast(R, _READS[type(query)](query))
