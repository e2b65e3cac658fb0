"""Keeps the garbage collector from the modules and suites loaded at the start, where it would find next to nothing."""

import gc
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def uncollected(until: ExitStack) -> Iterator[None]:
    """Pauses the collector, and then hides all that exists from it until the stack is closed."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        until.callback(gc.unfreeze)
        if enabled:
            gc.enable()
