"""The simulated user."""

from pytest_stwab.reading.words.statements import read_yes_or_no
from pytest_stwab.user.scripted import Answer, ScriptedUser

__all__ = ["Answer", "ScriptedUser", "read_yes_or_no"]
