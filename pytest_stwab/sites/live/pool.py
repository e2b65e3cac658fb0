"""Leases on instances. They are file locks, so all workers share them and one dies with its process."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from pytest_stwab.episode.store import file_name
from pytest_stwab.errors import HarnessError
from pytest_stwab.sites.live.addresses import instance_key

_TURN = 0.05
"""Seconds to wait for one lock before trying the next. No system call waits for any of several."""


def unwritten_mark(url: str, lock_dir: Path) -> Path:
    """A file by which an instance's last holder tells the next that nothing was written. One that dies leaves none."""
    return lock_dir / f"{file_name(instance_key(url))}.unwritten"


@contextmanager
def first_free(urls: Sequence[str], lock_dir: Path) -> Iterator[str]:
    """Waits until one of the addresses is free, and holds it."""
    locks = [(url, FileLock(lock_dir / f"{file_name(instance_key(url))}.lock")) for url in urls]
    for turn, (url, lock) in enumerate(itertools.cycle(locks)):
        try:
            lock_dir.mkdir(parents=True, exist_ok=True)
            lock.acquire(timeout=0 if turn < len(locks) else _TURN, poll_interval=_TURN)
        except Timeout:
            continue
        except OSError as error:
            raise HarnessError(f"Cannot take a lease in {lock_dir}: {error.strerror}. Make it writable.") from None
        try:
            yield url
        finally:
            lock.release()
        return
