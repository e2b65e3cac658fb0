"""From `--stwab-reader` to a reader."""

import inspect
import pkgutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from pydantic import ValidationError

from pytest_stwab.episode.episode import Usage
from pytest_stwab.errors import InputError
from pytest_stwab.reading.model import ModelReader
from pytest_stwab.reading.queries import Query, R
from pytest_stwab.reading.reader import WORDS, Reader
from pytest_stwab.reading.words.reader import WordReader


def load_reader(spec: str) -> Reader:
    """Raises InputError."""
    if spec == WORDS:
        return WordReader()
    if spec == "model":
        return ModelReader()
    module, _, name = spec.rpartition(":")
    if not module or not name:
        raise InputError(f"There is no reader {spec!r}. Give words, model, or module:name for one of your own.")
    if str(Path.cwd()) not in sys.path:
        sys.path.insert(0, str(Path.cwd()))
    try:
        found = pkgutil.resolve_name(f"{module.removesuffix('.py').replace('/', '.')}:{name}")
        if inspect.isclass(found) or (callable(found) and not hasattr(found, "read")):
            found = found()
    except (Exception, SystemExit) as error:
        raise InputError(
            f"Cannot load the reader {spec}: {type(error).__name__}: {error}. Name a class, a function without "
            "arguments or an instance, in a module that can be imported from the working directory."
        ) from error
    if not callable(getattr(found, "read", None)) or inspect.iscoroutinefunction(found.read):
        raise InputError(f"{spec} cannot be used as a reader. A reader has a method read(query), which is not async.")
    return _OwnReader(spec, found)


def reader_setting(spec: str) -> str:
    """What a plan says of the reader. It names the model, so that no run mixes two. Raises InputError."""
    return ModelReader().id if spec == "model" else spec


class _OwnReader:
    def __init__(self, spec: str, reader: Any) -> None:
        self._reader = reader
        # A subclass of the word reader inherits its id, and must not pass for it.
        own = getattr(reader, "id", WORDS)
        self.id = spec if own == WORDS else f"{spec}:{own}"

    @property
    def usage(self) -> Usage:
        with suppress(ValidationError):
            return Usage.model_validate(getattr(self._reader, "usage", {}), from_attributes=True)
        return Usage()

    def read(self, query: Query[R]) -> R:
        return cast(R, self._reader.read(query))
