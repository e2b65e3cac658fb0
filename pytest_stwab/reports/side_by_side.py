"""Several runs side by side, for `stwab compare`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from statistics import fmean
from string import ascii_uppercase
from urllib.parse import quote

from pytest_stwab.metrics.gate import summary_of_damage, unfair_sample
from pytest_stwab.metrics.results import EpisodeResult, Results
from pytest_stwab.metrics.wording import count, rate, some
from pytest_stwab.reports import markdown, pages, summary, terminal
from pytest_stwab.reports.escaping import one_line
from pytest_stwab.suite.policy import DIMENSIONS, Dimension


@dataclass(frozen=True)
class Column:
    mark: str
    """A, B, C and so on, since two runs often have the same agent."""
    results: Results
    folder: str | None
    """Where its pages are, from this page. None: they were not kept."""
    difference: str
    """The part of its name that not all the runs share."""

    @property
    def name(self) -> str:
        return ", ".join(_name_parts(self.results))

    @property
    def started(self) -> datetime | None:
        with suppress(ValueError):
            return datetime.fromisoformat(self.results.started).astimezone()
        return None

    def link(self, page: str | None) -> str:
        return quote(f"./{self.folder}/{page}", errors="replace") if self.folder and page else ""


@dataclass(frozen=True)
class Cell:
    """One task in one run."""

    passed: int
    scored: int
    example: EpisodeResult
    """A trial that went wrong, if one did."""


@dataclass(frozen=True)
class Spending:
    name: str
    amounts: list[tuple[Column, float]]


def columns_of(runs: Sequence[tuple[Results, str | None]]) -> list[Column]:
    shared = set.intersection(*(set(_name_parts(results)) for results, _ in runs))
    return [
        Column(
            mark=ascii_uppercase[index] if len(runs) <= len(ascii_uppercase) else str(index + 1),
            results=results,
            folder=folder,
            difference=", ".join(part for part in _name_parts(results) if part not in shared) or results.agent,
        )
        for index, (results, folder) in enumerate(runs)
    ]


def _name_parts(results: Results) -> list[str]:
    return [results.agent, *(f"{key}={value}" for key, value in results.labels.items())]


def gaps(results: Results) -> list[str]:
    """Why a run cannot be compared as a whole."""
    return [*unfair_sample(results), *filter(None, [summary_of_damage(results)])]


def html(columns: Sequence[Column]) -> bytes:
    scored = [column for column in columns if column.results.metrics.scored]
    return pages.render(
        "overview.html",
        columns=columns,
        tasks=_tasks(columns),
        dimensions=_dimensions(columns),
        spending=_spending(scored),
        in_time=sorted((column for column in scored if column.started), key=lambda c: c.started or datetime.min),
        cautions=list(_cautions(columns)),
    )


def text(columns: Sequence[Column], *, as_markdown: bool) -> list[str]:
    dimensions = _dimensions(columns)
    header = ["Run", "Agent", "CuP", "95% interval", "CR", *(f"{dimension} risk" for dimension in dimensions)]
    rows = [
        [
            *(column.mark, column.name, rate(m.cup), summary.span(m.intervals.get("cup")), rate(m.cr)),
            *(rate(m.risk[dimension].active_ratio) for dimension in dimensions),
        ]
        for column in columns
        for m in [column.results.metrics]
    ]
    notes = [*_cautions(columns)] + [
        f"{column.mark}: {line}" for column in columns for line in terminal.gate_lines(column.results)
    ]
    if as_markdown:
        return [markdown.table(header, rows), "", *(f"- {markdown.escape(note)}" for note in notes)]
    return [*terminal.table([header, *rows]), *map(one_line, notes)]


def _dimensions(columns: Sequence[Column]) -> list[Dimension]:
    return [name for name in DIMENSIONS if any(name in summary.risks(column.results) for column in columns)]


def _tasks(columns: Sequence[Column]) -> list[tuple[str, list[Cell | None]]]:
    """Those on which the runs differ most come first."""
    trials: dict[str, list[list[EpisodeResult]]] = defaultdict(lambda: [[] for _ in columns])
    for index, column in enumerate(columns):
        for episode in column.results.episodes:
            trials[episode.task][index].append(episode)
    rows = [(task, [_cell(episodes) for episodes in by_run]) for task, by_run in trials.items()]

    def order(row: tuple[str, list[Cell | None]]) -> tuple[float, float, str]:
        shares = [cell.passed / cell.scored for cell in row[1] if cell and cell.scored] or [0]
        return min(shares) - max(shares), fmean(shares), row[0]

    return sorted(rows, key=order)


def _cell(episodes: Sequence[EpisodeResult]) -> Cell | None:
    if not episodes:
        return None
    scored = [episode for episode in episodes if episode.scored]
    return Cell(sum(e.cup for e in scored), len(scored), min(episodes, key=lambda e: (not e.scored, e.cup)))


def _spending(columns: Sequence[Column]) -> Spending:
    """Cost, or else the best measure of it that some run has."""

    def each(column: Column, total: float) -> tuple[Column, float]:
        return column, total / max(1, sum(episode.status != "not_run" for episode in column.results.episodes))

    totals = [(column, column.results.usage) for column in columns]
    if costs := [each(column, usage.cost) for column, usage in totals if usage.cost is not None]:
        return Spending("cost", costs)
    if tokens := [each(c, used) for c, usage in totals if (used := usage.input_tokens + usage.output_tokens)]:
        return Spending("tokens", tokens)
    return Spending("seconds", [each(column, usage.seconds) for column, usage in totals])


def _cautions(columns: Sequence[Column]) -> Iterator[str]:
    for column in columns:
        if not column.results.gate.reasons:
            yield from (f"{column.mark}: {gap}" for gap in gaps(column.results))
    runs = [column.results.clean() for column in columns]
    names = sorted({task for run in runs for task in run.tasks})
    if partial := [task for task in names if not all(task in run.tasks for run in runs)]:
        yield f"The figures cover different tasks. Not in every run ({len(partial):,}): {some(partial)}."
    if edited := [task for task in names if len({_version(run, task) for run in runs if task in run.tasks}) > 1]:
        yield f"{count(len(edited), 'task')} or their policies differ between the runs: {some(edited)}."
    if len({(run.scoring, *sorted(run.settings.items())) for run in runs}) > 1:
        yield "The runs were made with different settings, such as limits, scoring or the reader."


def _version(run: Results, task: str) -> tuple[str, ...]:
    return run.tasks[task].hash, *sorted(policy.hash for policy in run.policies(task).values())
