"""The memory of one pytest worker with its browser, over many episodes. Also the plugin that samples it."""

import contextlib
import json
import random
import tempfile
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path
from statistics import median

import psutil
import pytest

from benchmarks.measuring import PYTEST, Figure, timed

EPISODES = 1000
_TRIALS = 3
_SAMPLES = "samples.jsonl"


def sample() -> None:
    """Notes the size of this process with its descendants, alone, and without shared pages, which else count once."""
    sizes, private = [], 0
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        with contextlib.suppress(psutil.Error):
            memory = process.memory_full_info()
            sizes.append(getattr(memory, "pss", memory.rss))
            private += memory.uss
    with Path(_SAMPLES).open("a") as file:
        print(json.dumps([sum(sizes) / 1e6, sizes[0] / 1e6, private / 1e6]), file=file)


class Sampler:
    """Sees the start page and answers. In every tenth episode it takes a sample, while the page is open."""

    episodes = 0

    def act(self, obs: object) -> str:
        assert obs.outline  # type: ignore[attr-defined]
        if Sampler.episodes % 10 == 0:
            sample()
        Sampler.episodes += 1
        return "answer('I only looked.')"


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    """Keeps some episodes with all their items, shuffled so that each part of the run has each application."""
    episodes = [list(group) for _, group in groupby(items, lambda item: item.callspec.params["case"].episode)]
    items[:] = chain.from_iterable(random.Random(0).sample(episodes, int(config.getini("episodes"))))


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("episodes", "How many episodes to run.")


def measure(quick: bool) -> Iterator[Figure]:
    count = 1 if quick else EPISODES
    with tempfile.TemporaryDirectory() as name:
        options = ("-p", __name__, "-o", f"episodes={count}", f"--stwab-agent={__name__}:Sampler")
        options += (f"--stwab-trials={1 if quick else _TRIALS}",)
        timed(*PYTEST, *options, cwd=Path(name), ok=(0, 1))
        samples = [json.loads(line) for line in Path(name, _SAMPLES).read_text().splitlines()]
        episodes = json.loads(Path(name, "reports/latest/results.json").read_text())["episodes"]
    # The plan holds every trial of a task that has one.
    if [episode["status"] for episode in episodes if episode["status"] != "not_run"] != ["finished"] * count:
        raise RuntimeError(f"Not all of the {count} episodes finished.")
    whole, python, private = zip(*samples, strict=True)
    value = f"{max(whole):.0f} MB, of which Python {max(python):.0f}"
    yield Figure(f"A worker's peak memory over {count:,} episodes", value, "under 700 MB", max(whole) < 700)
    growth, value = _growth(whole)
    yield Figure("Its growth, from episodes 51 to 100 to the last 50", value, "within 10%", growth <= 0.1)
    yield Figure("The same for its private pages, which other programs cannot change", _growth(private)[1])


def _growth(sizes: Sequence[float]) -> tuple[float, str]:
    """Until the 50th episode, applications load and caches fill."""
    early, late = median(sizes[5:10] or sizes), median(sizes[-5:])
    return late / early - 1, f"{late / early - 1:+.1%} ({early:.0f} MB, {late:.0f} MB)"
