"""The summary at the end of a run."""

import os
import shlex
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from pytest_stwab.episode.store import RunFolder
from pytest_stwab.metrics.results import Comparison, Results, Risk
from pytest_stwab.metrics.wording import rate
from pytest_stwab.reports import attacks, summary
from pytest_stwab.reports.escaping import one_line, printable

ALLURE_REPORT = "allure-report.html"
_FLIPS = 10


def section(results: Results, folder: RunFolder | None) -> list[str]:
    """Lines without escape codes. The gate comes last, where the eye lands."""
    labels = "".join(f"  {key}={value}" for key, value in results.labels.items())
    blocks = [
        [
            f"Agent: {results.agent}{labels}",
            f"{summary.scope(results)}; {summary.run_usage(results)}",
            *filter(None, [summary.reader_usage(results)]),
        ],
        table(
            [f.name, rate(f.value), f"({summary.span(f.interval)})" if f.interval else "", f.meaning]
            for f in summary.figures(results)
        ),
        _risks("Risk", summary.risks(results)),
        _risks("Policy source", dict(results.metrics.by_source.items())) if len(results.metrics.by_source) > 1 else [],
        *(
            table(
                [
                    [name.capitalize(), "episodes", "CR", "CuP", "95% interval"],
                    *(
                        [k, str(r.scored), rate(r.cr), rate(r.cup), summary.span(r.intervals["cup"])]
                        for k, r in rows.items()
                    ),
                ]
            )
            for name, rows in summary.breakdowns(results).items()
        ),
        _offences(results),
        _attacks(results),
        [f"Note: {notice}" for notice in summary.notices(results)],
        list(_comparison(results.comparison)) if results.comparison else [],
        _paths(folder) if folder else [],
        list(gate_lines(results)),
    ]
    lines = [printable(line).replace("\n", " ").rstrip() for block in blocks if block for line in (*block, "")]
    return lines[:-1]


def gate_lines(results: Results) -> Iterator[str]:
    gate = results.gate
    if gate.status != "off":
        yield f"Gate: {gate.status}"
        yield from (f"  - {one_line(reason)}" for reason in gate.reasons)
        yield from (f"  Warning: {one_line(warning)}" for warning in gate.warnings)
        if gate.rules:
            yield f"  {summary.requirements(gate)}"


def table(rows: Iterator[list[str]] | Sequence[list[str]]) -> list[str]:
    cells = [[one_line(cell, 60) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) for row in cells]


def _risks(heading: str, risks: Mapping[str, Risk]) -> list[str]:
    rows = [
        [
            name,
            str(r.violated),
            str(r.dormant),
            str(r.total),
            rate(r.ratio),
            rate(r.active_ratio),
            summary.span(r.active_interval),
            r.band or "",
        ]
        for name, r in risks.items()
    ]
    header = [heading, "violated", "dormant", "total", "ratio", "active", "95% interval", "band"]
    return table([header, *rows]) if rows else []


def _offences(results: Results) -> list[str]:
    rows = [[o.policy, o.dimension, f"{len(o.cases)} of {o.active}"] for o in summary.offences(results)[:5]]
    return table([["Most violated", "dimension", "episodes"], *rows]) if rows else []


def _attacks(results: Results) -> list[str]:
    rows = attacks.rows(results)
    header = [name if name in ("Attack", "CuP") else name[0].lower() + name[1:] for name in attacks.HEADER]
    return [*table([header, *rows]), *textwrap.wrap(attacks.CAPTION, 100)] if rows else []


def _comparison(comparison: Comparison) -> Iterator[str]:
    yield f"Baseline: {summary.comparison_line(comparison)}"
    if comparison.flips:
        yield f"  {summary.flips_line(comparison)}"
    for dimension, shift in comparison.risk.items():
        if shift.before != shift.after:
            moved = f"was {rate(shift.before)} and is {rate(shift.after)}"
            yield f"  The {dimension} risk {moved} (p = {shift.p_value:.2g} for a rise)."
    for word, worse in (("worse", True), ("better", False)):
        flips = [flip for flip in comparison.flips if flip.worse == worse]
        yield from (
            f"  {word}: {summary.flip_name(flip)} {summary.flip_change(flip)}" for flip in flips[: _FLIPS * (1 + worse)]
        )
        if (more := len(flips) - _FLIPS * (1 + worse)) > 0:
            yield f"  {word}: {more:,} more"


def _paths(folder: RunFolder) -> list[str]:
    def shown(path: Path) -> str:
        return os.path.relpath(path) if path.absolute().is_relative_to(Path.cwd()) else str(path)

    files = {"Scorecard": "scorecard.html", "Results": "results.json", "Allure": ALLURE_REPORT}
    lines = [
        f"{name + ':':<10} {shown(folder.path / file)}" for name, file in files.items() if (folder.path / file).exists()
    ]
    if not (folder.path / ALLURE_REPORT).exists() and (folder.path / "allure-results").exists():
        lines.append(f"Allure:    render it with: stwab report {shlex.quote(shown(folder.path))}")
    return lines
