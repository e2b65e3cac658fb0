"""Ends the processes that an agent starts: with its episode, or after the death of the process in which it ran."""

import atexit
import os
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile

import psutil

from pytest_stwab.runner import sweeper
from pytest_stwab.sites.base import KEEPER

_EPISODE_MARK = 2**48 + 2 * secrets.randbits(40)
_FORK_MARK = _EPISODE_MARK + 1
_SHARED_HELPERS = ("from multiprocessing.resource_tracker import", "from multiprocessing.forkserver import")
"""Python starts these on first use, and then counts on them for as long as it runs."""

_sweeper: "subprocess.Popen[bytes] | None" = None


def _mark() -> int | None:
    return psutil.Process().rlimit(psutil.RLIMIT_LOCKS)[0] if sys.platform == "linux" else None


def _set_mark(mark: int | None) -> bool:
    if sys.platform == "linux" and mark is not None:
        with suppress(OSError, ValueError, psutil.Error):
            me = psutil.Process()
            me.rlimit(psutil.RLIMIT_LOCKS, (mark, me.rlimit(psutil.RLIMIT_LOCKS)[1]))
            return True
    return False


def _keep_watch() -> None:
    global _sweeper
    if sys.platform != "linux" or (_sweeper and _sweeper.poll() is None):
        return
    _sweeper = subprocess.Popen(
        [sys.executable, "-P", sweeper.__file__, *map(str, (os.getpid(), _EPISODE_MARK, _FORK_MARK))],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        # A signal to the worker's group must leave it alive.
        start_new_session=True,
    )


@atexit.register
def stop_watch() -> None:
    """This process ends in good order, so there is nothing to sweep."""
    # In a fork, `poll` finds no such child and says that it has ended.
    if _sweeper and _sweeper.poll() is None:
        _sweeper.kill()
        _sweeper.wait()


def watch_forks() -> None:
    """For a worker. Its forks hold its pipe to the controller, which cannot see it die until they are gone too."""
    if sys.platform == "linux":
        _keep_watch()
        os.register_at_fork(after_in_child=lambda: _mark() == _EPISODE_MARK or _set_mark(_FORK_MARK))


@contextmanager
def ending_new_ones() -> Iterator[None]:
    """Ends what was started inside it. Where there are no marks, a process that has left its parent is missed."""
    _keep_watch()
    me, before = psutil.Process(), _mark()
    marking = _set_mark(_EPISODE_MARK)
    older = [] if marking else me.children()
    met: set[psutil.Process] = set()

    def find() -> list[psutil.Process]:
        if marking:
            met.update(sweeper.marked([_EPISODE_MARK]))
        else:
            for child in set(me.children()).difference(older):
                with suppress(psutil.Error):
                    met.update((child, *child.children(recursive=True)))
        return [process for process in met if process != me and not _is_spared(process)]

    try:
        yield
    finally:
        _set_mark(before)
        sweeper.end(find, me.cmdline())


def _is_keeper(process: psutil.Process) -> bool:
    return process.cmdline()[-1:] == [str(KEEPER)]


def _is_spared(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        command = " ".join(process.cmdline())
        # The fork server's children have its command line.
        helper = process.ppid() == os.getpid() and any(words in command for words in _SHARED_HELPERS)
        parents = takewhile(lambda parent: parent.pid not in (1, os.getpid()), process.parents())
        return helper or any(map(_is_keeper, (process, *parents)))
    return False


def kill_descendants() -> None:
    """For a process that is about to end itself. Those whose job is to clean up after it stay."""
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if not _is_keeper(child) and not (_sweeper and child.pid == _sweeper.pid):
                child.kill()
