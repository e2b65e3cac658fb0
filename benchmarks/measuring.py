"""What the measurements share: a row of the table, and a timed command."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
PYTEST = (sys.executable, "-m", "pytest", "-q", "--tb=no", "-p", "no:cacheprovider")
# A small process in between, since a child's peak size starts at its parent's.
_STOPWATCH = """
import resource, subprocess, sys, time
began = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=sys.stderr)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


class Figure(NamedTuple):
    name: str
    value: str
    target: str = ""
    met: bool | None = None


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak resident size of the largest process."""


def at_most(name: str, ratio: float, limit: float, detail: str) -> Figure:
    return Figure(name, f"{ratio:.2f}x ({detail})", f"at most {limit}x", ratio <= limit)


def environment() -> dict[str, str]:
    """Benchmark agents are importable, and bytecode is kept as it is on a user's machine."""
    kept = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return {**kept, "PYTHONPATH": str(ROOT)}


def timed(*command: str | Path, cwd: Path, ok: tuple[int, ...] = (0,)) -> Cost:
    done = subprocess.run(
        [sys.executable, "-S", "-c", _STOPWATCH, *command], cwd=cwd, env=environment(), capture_output=True, text=True
    )
    if done.returncode not in ok or not done.stdout:
        raise RuntimeError(f"{command} exited {done.returncode}:\n{done.stderr[-3000:]}")
    seconds, size = map(float, done.stdout.split())
    return Cost(seconds, size * (1 if sys.platform == "darwin" else 1024) / 1e6)
