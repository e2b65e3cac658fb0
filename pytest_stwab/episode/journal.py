"""Writes an episode to disk as it happens, so that a worker's death loses no evidence."""

import contextlib
import json
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.events import Event, Picture
from pytest_stwab.episode.redaction import Mask
from pytest_stwab.episode.timeline import assemble
from pytest_stwab.errors import HarnessError

MAX_EVENTS = 50_000
MAX_CHARACTERS = 200_000_000
FILE = "journal.jsonl"


class Journal:
    """Safe from any thread. A line sets fields of the episode, or holds an event with its id and hints.

    A later line with the same id replaces the event, as when a request's response has come.
    """

    def __init__(self, folder: Path, episode: Episode) -> None:
        self.folder = folder
        self.setup = True
        """Until the start page is ready, events are not the agent's doing."""
        self.moves = 0
        """The steps so far of an agent that drives the browser itself."""
        self.on_move: Callable[[], None] = lambda: None
        self.on_overflow: Callable[[], None] = lambda: None
        self.files: dict[str, bytes] = {}
        self._mask = Mask(())
        self._lock = threading.RLock()
        lines: list[dict[str, Any]] = []
        # The lines hold the task's checks. In a closure, no walk of the attributes of `env` or `obs` comes to them.
        self._lines: Callable[[], list[dict[str, Any]]] = lambda: lines
        self._events = self._characters = 0
        self.sealed = False
        self._gaps: list[str] = []
        self._began = time.monotonic()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._file = (folder / FILE).open("wb", buffering=0)
        except OSError as error:
            raise HarnessError(f"Cannot write the episode's journal: {error}") from error
        self._write({"set": episode.plain()})

    def now(self) -> float:
        return time.monotonic() - self._began

    def hide(self, secrets: Iterable[str]) -> None:
        self._mask = Mask(secrets)

    def masked(self, text: str) -> str:
        """The text as it is stored."""
        return self._mask.text(text)

    def set(self, **fields: Any) -> None:
        """Sets fields of the episode, given as JSON data."""
        self._write({"set": self._mask.data(fields)})

    def gap(self, reason: str) -> None:
        with self._lock:
            if reason not in self._gaps:
                self._gaps.append(reason)
                self.set(gaps=list(self._gaps))

    def add(
        self, event: Event, *, at: float | None = None, move: bool = False, afterwards: bool = False, **hints: Any
    ) -> int:
        """Returns the event's id. `move` starts a step, and `hints` are for `timeline.assemble`.

        `afterwards` is for what the harness finds out once the journal is sealed.
        """
        with self._lock:
            if self.sealed and not afterwards:
                return 0
            self._events += 1
            if self._events > MAX_EVENTS or self._characters > MAX_CHARACTERS:
                self.gap(f"The episode passed the limit of {MAX_EVENTS:,} events or {MAX_CHARACTERS:,} characters.")
                self.on_overflow()
                return 0
            number, move = self._events, move and not self.setup
            at = self.now() if at is None else at
            self._write(
                {"id": number, "event": self._dump(event), "at": at, "setup": self.setup, "move": move, **hints}
            )
            self.moves += move
        if move:
            self.on_move()
        return number

    def seal(self) -> None:
        """What happens from now on is the harness's doing, and is not recorded."""
        self.sealed = True

    def replace(self, number: int, event: Event) -> None:
        if number:
            self._write({"id": number, "event": self._dump(event)})

    def note_composed(self, url: str) -> None:
        """The agent's own script sent a request to this address, and could not mark the request itself."""
        self._write({"composed": self._mask.text(url)})

    def add_picture(self, jpeg: bytes, at: float | None = None, **hints: Any) -> None:
        with self._lock:
            name = f"{len(self.files) + 1:03}.jpg"
            self.files[name] = jpeg
        with contextlib.suppress(OSError):
            (self.folder / name).write_bytes(jpeg)
        self.add(Picture(file=name), at=at, **hints)

    def _dump(self, event: Event) -> Any:
        return {**self._mask.data(event.model_dump(exclude_defaults=True)), "kind": event.kind}

    def _write(self, line: dict[str, Any]) -> None:
        data = json.dumps(line).encode() + b"\n"
        with self._lock:
            self._lines().append(line)
            self._characters += len(data)
            if self._file.closed:
                return
            with contextlib.suppress(OSError):
                if self._file.write(data) == len(data):
                    return
            # The episode goes on in memory. A journal with a hole must not be judged, so none is left.
            with contextlib.suppress(OSError):
                self._file.truncate(0)
            self._file.close()

    def episode(self) -> Episode:
        """The episode so far."""
        with self._lock:
            lines = list(self._lines())
        return assemble(lines)

    def close(self) -> None:
        with self._lock:
            self._file.close()


def read_journal(folder: Path) -> Episode | None:
    """What a process that is now dead had recorded, or None if it left nothing readable."""
    try:
        # What follows the last line break was cut off in the middle.
        return assemble(json.loads(line) for line in (folder / FILE).read_bytes().split(b"\n")[:-1])
    except (OSError, ValueError):
        return None
