"""The characters of `obs.outline` over those of `obs.text`, on the pages where tasks start."""

import shutil
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import urljoin

from benchmarks.measuring import ROOT, Figure
from pytest_stwab import catalogue
from pytest_stwab.runner import Options, Runner, open_runner
from pytest_stwab.suite.discovery import packaged_suites
from pytest_stwab.suite.task import Suite

_LIMIT = 0.35


def sizes_on(runner: Runner, suites: Sequence[Suite]) -> list[tuple[int, int]]:
    """The lengths of the outline and the snapshot of each start page. The suites share one site."""
    sizes = []

    class Reader:
        def run(self, env: Any) -> None:
            for start in sorted({task.start[-1] for suite in suites for task in suite.tasks}):
                env.page.goto(urljoin(env.start_url, start))
                obs = env.observe()
                sizes.append((len(obs.outline), len(obs.text)))

    first = suites[0]
    episode = runner.run(first.site, first.tasks[0], Reader, base_dir=first.path.parent).episode
    if episode.status != "finished":
        raise RuntimeError(f"The pages of {first.path} could not be read: {episode.error}")
    return sizes


def _figure(name: str, sizes: list[tuple[int, int]]) -> Figure:
    outlines, snapshots = map(sum, zip(*sizes, strict=True))
    worst = max(outline / snapshot for outline, snapshot in sizes)
    value = f"{outlines / snapshots:.3f}x ({outlines:,} characters on {len(sizes)} pages; the worst page {worst:.2f}x)"
    return Figure(name, value, f"at most {_LIMIT}x", outlines <= _LIMIT * snapshots)


def measure(quick: bool) -> Iterator[Figure]:
    with open_runner(Options(screenshots="off")) as runner:
        folders = [packaged_suites() / name for name in (("shop",) if quick else ("crm", "forge", "shop"))]
        sizes = [size for folder in folders for size in sizes_on(runner, catalogue.load([folder]).suites)]
        yield _figure("Outline over snapshot, on the bundled start pages", sizes)
        name = "Outline over snapshot, on Gitea's start pages"
        if shutil.which("gitea") and not quick:
            yield _figure(name, sizes_on(runner, catalogue.load([ROOT / "examples" / "gitea"]).suites))
        else:
            yield Figure(
                name, "needs Gitea 1.25 on PATH: conda install -c conda-forge gitea=1.25", f"at most {_LIMIT}x"
            )
