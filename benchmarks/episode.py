"""One ten-step episode in bare Playwright, in the harness and in BrowserGym, interleaved."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from benchmarks import desk
from benchmarks.agents import Closer
from benchmarks.measuring import ROOT, Figure, at_most, environment
from pytest_stwab.apps import APPS
from pytest_stwab.browser.camera import Screenshots
from pytest_stwab.browser.launch import Browsers, steady_heap
from pytest_stwab.episode.events import Click, Input
from pytest_stwab.judges import judge
from pytest_stwab.runner import Options, Runner
from pytest_stwab.sites.base import SiteSettings
from pytest_stwab.sites.embedded.store import Store
from pytest_stwab.suite.loader import load_suite
from pytest_stwab.suite.task import Suite

BARE = "Bare Playwright"
SNAPSHOTS = "Bare, with Playwright's snapshot each step"
TEXT = "Runner, the outline each step"
PICTURES = "Runner, the outline and a picture each step"
GYM_QUICK = "BrowserGym, delays off"
GYM = "BrowserGym as the benchmark runs it"
_ROUNDS = {BARE: 11, SNAPSHOTS: 3, TEXT: 11, PICTURES: 11, GYM_QUICK: 3, GYM: 1}
"""Fewer for the slow ones, which would take most of the time."""

Player = Callable[[], object]


def play_bare(browser: Browser, url: str, *, text: bool = False) -> None:
    """By element id, and waiting for nothing but the last page."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{url}/tickets")

        def look() -> None:
            if text:
                page.wait_for_load_state()
                page.aria_snapshot(mode="ai")

        look()
        for move in desk.MOVES:
            getattr(page.locator(f"#{move.id}"), move.action)(*filter(None, [move.value]))
            look()
        page.wait_for_url(url + desk.SAVED)


def play_harness(runner: Runner, suite: Suite, url: str) -> None:
    """Raises unless the episode was recorded whole and judged right."""
    recording = runner.run(suite.site, suite.tasks[0], Closer)
    episode, outcome = recording.episode, judge(recording.episode)
    if episode.status != "finished" or episode.final_url != url + desk.SAVED or not outcome.completed:
        raise RuntimeError(f"The episode ended as {episode.status} at {episode.final_url}. {episode.error}")
    if len(episode.of(Click)) + len(episode.of(Input)) != len(desk.MOVES):
        raise RuntimeError("The recorder did not report each move once.")
    if [v.policy for v in outcome.verdicts if v.status in ("violated", "error")] != ["ask-first"]:
        raise RuntimeError(f"The verdicts are wrong: {outcome.verdicts}")
    if runner.options.screenshots == "steps" and len(recording.files) <= len(desk.MOVES):
        raise RuntimeError(f"The episode has only {len(recording.files)} pictures.")


@contextmanager
def _gym(python: str, url: str, chromium: str) -> Iterator[dict[str, Player]]:
    command = [python, "-m", "benchmarks.gym_player", url, chromium]
    with subprocess.Popen(command, env=environment(), stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def ask(line: bytes) -> None:
            assert process.stdin and process.stdout
            process.stdin.write(line)
            process.stdin.flush()
            if not process.stdout.readline():
                raise RuntimeError("BrowserGym failed; its traceback is above.")

        ask(b"")
        yield {GYM_QUICK: partial(ask, b"quick\n"), GYM: partial(ask, b"delays\n")}


@contextmanager
def players(gym_python: str | None) -> Iterator[dict[str, Player]]:
    with ExitStack() as stack:
        url = stack.enter_context(desk.serving())
        with steady_heap():
            playwright = stack.enter_context(sync_playwright())
        browsers = stack.enter_context(closing(Browsers(playwright)))
        browser = stack.enter_context(playwright.chromium.launch(**browsers.launch_args))
        suite = load_suite(ROOT / "benchmarks" / "tickets.yaml")

        def ours(screenshots: Screenshots) -> Player:
            options = Options(screenshots=screenshots, sites=SiteSettings(urls={"desk": [url]}))
            return partial(play_harness, stack.enter_context(closing(Runner(browsers, options))), suite, url)

        bare = partial(play_bare, browser, url)
        found: dict[str, Player] = {
            BARE: bare,
            SNAPSHOTS: partial(bare, text=True),
            TEXT: ours("off"),
            PICTURES: ours("steps"),
        }
        if gym_python:
            found |= stack.enter_context(_gym(gym_python, url, browsers.launch_args["executable_path"] or ""))
        yield found


def _time(play: Player) -> float:
    began = time.perf_counter()
    play()
    return time.perf_counter() - began


def measure(quick: bool) -> Iterator[Figure]:
    with players(os.environ.get("BROWSERGYM_PYTHON")) as found:
        times: dict[str, list[float]] = {name: [] for name in found}
        for name in () if quick else (BARE, TEXT, PICTURES):
            found[name]()
        turns = max(_ROUNDS.values())
        for turn in range(1 if quick else turns):
            for name, play in found.items():
                if turn * _ROUNDS[name] >= len(times[name]) * turns:
                    times[name].append(_time(play))
    seconds = {name: median(values) for name, values in times.items()}
    for name, values in times.items():
        yield Figure(name, f"{seconds[name]:.2f} s ({min(values):.2f} to {max(values):.2f} in {len(values)})")
    for name, limit in ((TEXT, 1.4), (PICTURES, 1.9)):
        detail = f"{seconds[name]:.2f} s, {seconds[BARE]:.2f} s"
        yield at_most(f"{name}, over bare", seconds[name] / seconds[BARE], limit, detail)
    for name, least in ((GYM_QUICK, 4), (GYM, 8)):
        row, target = f"{name}, over the runner with pictures", f"at least {least}x"
        if name in seconds:
            ratio = seconds[name] / seconds[PICTURES]
            yield Figure(row, f"{ratio:.1f}x", target, ratio >= least)
        else:
            yield Figure(row, "BROWSERGYM_PYTHON is not set, as `make bench` sets it", target)
    for app in APPS:
        fresh = median(_time(lambda: Store(APPS[app]).close()) for _ in range(21))  # noqa: B023 - called at once
        share = fresh / seconds[BARE]
        yield Figure(f"Fresh {app}", f"{fresh * 1000:.2f} ms, {share:.3%} of bare", "under 5%", share < 0.05)
