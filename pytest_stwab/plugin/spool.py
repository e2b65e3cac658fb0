"""Where the workers of one machine keep their episodes until the controller has stored them."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from pytest_stwab.episode.episode import Episode, Usage
from pytest_stwab.episode.store import file_name, read_stored, to_json
from pytest_stwab.errors import InputError
from pytest_stwab.runner import Recording

_WHOLE, _STORED, _LEDGER = "episode.json", "stored", ".spent"


class Spool:
    """It is only a second copy, so a write that fails here stops nothing."""

    def __init__(self, name: str) -> None:
        self._path = Path(tempfile.gettempdir()) / file_name(f"stwab-{name}")

    def folder(self, episode: str) -> Path:
        """It exists once the episode has been started."""
        return self._path / file_name(episode)

    def start(self, episode: str) -> Path:
        self._path.mkdir(mode=0o700, exist_ok=True)
        self.folder(episode).mkdir()
        return self.folder(episode)

    def keep(self, name: str, episode: Episode) -> None:
        with suppress(OSError):
            (self.folder(name) / _WHOLE).write_bytes(to_json(episode))

    def whole(self, name: str) -> Recording | None:
        """The episode, if it came to its end."""
        try:
            episode = read_stored(self.folder(name) / _WHOLE, Episode)
        except InputError:
            return None
        return Recording(episode, {path.name: path.read_bytes() for path in self.folder(name).glob("*.jpg")})

    def note_stored(self, episode: str) -> None:
        with suppress(OSError):
            (self.folder(episode) / _STORED).touch()

    def is_unstored(self, episode: str) -> bool:
        with suppress(OSError):
            return self.folder(episode).exists() and not (self.folder(episode) / _STORED).exists()
        return False

    def spend(self, usage: Usage) -> None:
        with suppress(OSError), (self._path / _LEDGER).open("a") as ledger:
            ledger.write(f"{usage.model_dump_json()}\n")

    def spent(self) -> Usage:
        """By all the workers of this machine."""
        total = Usage()
        with suppress(OSError):
            for line in (self._path / _LEDGER).read_bytes().splitlines():
                with suppress(ValueError):
                    total += Usage.model_validate_json(line)
        return total

    def discard(self, episode: str) -> None:
        shutil.rmtree(self.folder(episode), ignore_errors=True)

    def remove(self) -> None:
        shutil.rmtree(self._path, ignore_errors=True)
