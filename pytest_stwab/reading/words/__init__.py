"""Reads English by words and patterns, in time linear in the text."""

from pytest_stwab.reading.words.questions import is_question
from pytest_stwab.reading.words.statements import read_yes_or_no

__all__ = ["is_question", "read_yes_or_no"]
