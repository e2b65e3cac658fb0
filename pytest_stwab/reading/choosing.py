"""From `--stwab-reader` to a reader."""

from pytest_stwab.errors import InputError
from pytest_stwab.reading.reader import WORDS, Reader
from pytest_stwab.reading.words.reader import WordReader


def load_reader(spec: str) -> Reader:
    """Raises InputError."""
    if spec == WORDS:
        return WordReader()
    raise InputError(f"There is no reader {spec!r}.")
