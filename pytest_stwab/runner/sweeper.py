"""Finds and ends marked processes. As a script, `sweeper.py PID MARK...`, it does so once that process is dead.

A mark is a value of Linux's limit on file locks, which the kernel has not enforced since 2.4. Unlike a parent, a
process group or a variable, it stays with a fork, a daemon and a program that is given an empty environment.

It imports nothing of the package, so that it starts fast.
"""

import sys
import time
from collections.abc import Callable, Collection
from contextlib import suppress

import psutil

GRACE = 3.0
"""Seconds between SIGTERM and SIGKILL."""


def marked(marks: Collection[int]) -> list[psutil.Process]:
    found = []
    if sys.platform == "linux":
        import resource

        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if resource.prlimit(pid, psutil.RLIMIT_LOCKS)[0] in marks:
                    found.append(psutil.Process(pid))
    return found


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def end(find: Callable[[], list[psutil.Process]], starter: list[str]) -> None:
    """Looks again until none is left, since a process may start others as it ends. `starter` is a command line."""
    began = time.monotonic()
    met: set[psutil.Process] = set()
    while (alive := list(filter(is_alive, find()))) and (waited := time.monotonic() - began) < 2 * GRACE:
        for process in alive:
            with suppress(psutil.Error):
                # A fork has pytest's own answer to SIGTERM, which is to write the reports.
                if waited > GRACE or process.cmdline() == starter:
                    process.kill()
                elif process not in met:
                    process.terminate()
        met.update(alive)
        time.sleep(0.02)
    psutil.wait_procs(met, timeout=0)


def main(pid: int, *marks: int) -> None:
    starter: list[str] = []
    with suppress(psutil.Error):
        watched = psutil.Process(pid)
        starter = watched.cmdline()
        # Not a pipe, because a fork would hold it open.
        while is_alive(watched):
            time.sleep(0.5)
    end(lambda: marked(marks), starter)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
