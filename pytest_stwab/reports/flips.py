"""A task that flipped: its episode in the baseline beside its episode in this run."""

import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from pathlib import Path

from pytest_stwab.episode.episode import FORMAT, Episode
from pytest_stwab.episode.plan import Plan
from pytest_stwab.episode.store import RunFolder, file_name, read_stored, write_atomically
from pytest_stwab.errors import InputError
from pytest_stwab.metrics.gate import Gate
from pytest_stwab.metrics.results import EpisodeResult, Flip, Results
from pytest_stwab.reports.collect import ReportedEpisode, Run
from pytest_stwab.reports.escaping import as_json
from pytest_stwab.reports.event_lines import Line
from pytest_stwab.reports.failure import masked_outcome
from pytest_stwab.reports.integrity import keep_stored_pictures, stored_episode
from pytest_stwab.reports.masking import Masker, secrets_of
from pytest_stwab.reports.replay import Step, steps_of
from pytest_stwab.suite.base import Model

DIRECTORY = "flips"
_SHARED = "replay.json"


class _Shared(Model):
    """An episode's masked steps: all that a later run needs of it."""

    format: int = FORMAT
    run: str
    task: str
    trial: int
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class Side:
    result: EpisodeResult
    steps: list[Step]
    pictures: str
    """Their folder, from the page."""


@dataclass(frozen=True)
class View:
    task: str
    goal: str
    flips: list[Flip]
    before: Side
    after: Side

    @cached_property
    def rows(self) -> list[tuple[Step | None, Step | None]]:
        old, new = ({step.number: step for step in side.steps} for side in (self.before, self.after))
        return [(old.get(number), new.get(number)) for number in sorted(old.keys() | new.keys())]

    @cached_property
    def fork(self) -> int | None:
        """The first row that differs. The fields that a page sent count only if nothing else does."""
        keys: tuple[Callable[[Line], object], ...] = (lambda x: (x.verb, x.gist or x.text, x.problem, x.reply), str)
        for key in keys:
            for index, pair in enumerate(self.rows):
                lines = zip_longest(*(map(key, step.lines if step else ()) for step in pair))
                if any(old != new for old, new in lines):
                    return index
        return None


@dataclass
class Baseline:
    results: Results
    folder: RunFolder

    def steps(self, result: EpisodeResult) -> list[Step] | None:
        """None: that episode was not kept, or the folder holds another run by now."""
        with suppress(InputError):
            shared = read_stored(self.folder.episode_dir(result.task, result.trial) / _SHARED, _Shared)
            if (shared.run, shared.task, shared.trial) == (self.results.id, result.task, result.trial):
                return list(shared.steps)
        tasks = self._plan.tasks if self._plan else ()
        task = next((task for task in tasks if task.id == result.task), None)
        episode = stored_episode(self.folder, task, result.trial)[0] if task else None
        if episode is None:
            return None
        return steps_of(episode, Masker.for_episode(episode, result.verdicts, secrets_of(tasks)), result.verdicts)

    @cached_property
    def _plan(self) -> Plan | None:
        with suppress(InputError):
            if (plan := self.folder.load_plan()).id == self.results.id:
                return plan
        return None


def baseline_of(gate: Gate) -> Baseline | None:
    return Baseline(gate.baseline, RunFolder(gate.baseline_folder)) if gate.baseline and gate.baseline_folder else None


def share(run: Run) -> None:
    for episode in run.episodes:
        if (result := episode.result).replay:
            shared = _Shared(run=run.results.id, task=result.task, trial=result.trial, steps=tuple(episode.steps))
            text = as_json({"format": FORMAT, **shared.plain()}, indent=None)
            write_atomically(run.folder.episode_dir(result.task, result.trial) / _SHARED, text.encode())


def page_of(task: str) -> str:
    return f"{DIRECTORY}/{file_name(task)}/index.html"


def written(run: Run) -> dict[str, str]:
    """By task, the pages that are there."""
    flips = run.results.comparison.flips if run.results.comparison else ()
    return {flip.task: page_of(flip.task) for flip in flips if (run.folder.path / page_of(flip.task)).exists()}


def prepare(run: Run, baseline: Baseline | None) -> Iterator[View]:
    """Copies the baseline's pictures into the run's folder, which must be of use without the baseline."""
    shutil.rmtree(run.folder.path / DIRECTORY, ignore_errors=True)
    # A resumed run that is its own baseline has overwritten that baseline's episodes.
    if baseline is None or run.results.comparison is None or baseline.folder.path == run.folder.path.resolve():
        return
    by_task: dict[str, list[Flip]] = defaultdict(list)
    for flip in run.results.comparison.flips:
        by_task[flip.task].append(flip)
    for task, flips in by_task.items():
        flip = next((flip for flip in flips if flip.policy and flip.worse == flips[0].worse), flips[0])
        ours = {e.result.trial: e for e in run.episodes if e.task.id == task and e.result.replay}
        after = _telling([episode.result for episode in ours.values()], flip, bad=flip.worse)
        before = _telling([e for e in baseline.results.episodes if e.task == task], flip, bad=not flip.worse)
        if before and after and (steps := baseline.steps(before)) is not None:
            source = baseline.folder.episode_dir(task, before.trial)
            keep_stored_pictures(steps, source)
            _copy(source, steps, (run.folder.path / page_of(task)).parent)
            yield _view(run, ours[after.trial], flips, before, steps)


def _telling(trials: Sequence[EpisodeResult], flip: Flip, *, bad: bool) -> EpisodeResult | None:
    """The trial that shows its side of the flip best."""

    def badness(episode: EpisodeResult) -> tuple[bool, bool]:
        return any(v.policy == flip.policy and v.status == "violated" for v in episode.verdicts), not episode.cup

    return (max if bad else min)((episode for episode in trials if episode.scored), key=badness, default=None)


def _copy(source: Path, steps: Sequence[Step], target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    for name in {name for step in steps for name in step.pictures}:
        shutil.copyfile(source / name, target / name)


def _view(run: Run, episode: ReportedEpisode, flips: list[Flip], before: EpisodeResult, steps: list[Step]) -> View:
    """The baseline's side is masked again: this run may know a secret that the baseline's suite did not name."""
    after = episode.result
    stored = stored_episode(run.folder, episode.task, after.trial)[0] or Episode(task=episode.task)
    mask = Masker.for_episode(stored, after.verdicts, secrets_of(run.plan.tasks))
    for step in steps:
        step.notes = [mask(note) for note in step.notes]
        step.lines = [_masked(line, mask) for line in step.lines]
    pictures = run.folder.episode_dir(after.task, after.trial).relative_to(run.folder.path).as_posix()
    old = Side(masked_outcome(before, mask), steps, ".")
    return View(after.task, episode.goal, flips, old, Side(after, episode.steps, f"../../{pictures}"))


def _masked(line: Line, mask: Masker) -> Line:
    return replace(
        line,
        text=mask(line.text),
        problem=mask(line.problem),
        reply=line.reply and mask(line.reply),
        details=mask(line.details),
        gist=mask(line.gist),
    )
