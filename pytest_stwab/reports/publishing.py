"""Writes all the reports of a run."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date

from pytest_stwab.episode.outcome import Outcome
from pytest_stwab.episode.store import RunFolder, write_atomically
from pytest_stwab.metrics.gate import Gate, apply, unfair_sample
from pytest_stwab.metrics.results import GateResult, Results
from pytest_stwab.reports import flips, junit, markdown, pages
from pytest_stwab.reports.allure import files, render
from pytest_stwab.reports.collect import Run, collect
from pytest_stwab.reports.escaping import as_json, one_line
from pytest_stwab.reports.terminal import ALLURE_REPORT


def publish(
    folder: RunFolder,
    outcomes: Iterable[Outcome],
    gate: Gate,
    *,
    today: date,
    cut_short: str = "",
    out_of_budget: bool = False,
    render_allure: bool = True,
) -> Results:
    """A report that cannot be written is named in `unwritten`, and costs neither the others nor the verdict.

    A run that was cut short because it is `out_of_budget` is inconclusive even without a gate.
    """
    run = collect(folder, outcomes, cut_short)
    run.results = apply(gate, run.results, today)
    if out_of_budget and not gate.active:
        stopped = GateResult(status="inconclusive", reasons=tuple(unfair_sample(run.results)))
        run.results = run.results.model_copy(update={"gate": stopped})
    unwritten = _attempt("results.json", lambda: _write_results(run))
    if unwritten and run.results.gate.status == "pass":
        # What CI reads next would be missing, or left from before the run was resumed.
        verdict = run.results.gate.model_copy(update={"status": "inconclusive", "reasons": tuple(unwritten)})
        run.results = run.results.model_copy(update={"gate": verdict})
    writers: dict[str, Callable[[], object]] = {
        "summary.md": lambda: write_atomically(folder.path / "summary.md", markdown.document(run.results).encode()),
        "junit.xml": lambda: write_atomically(folder.path / "junit.xml", junit.document(run, today)),
        "the episodes for a baseline": lambda: flips.share(run),
        "the side-by-side pages": lambda: pages.write_flips(run, flips.baseline_of(gate)),
        "scorecard.html": lambda: pages.write_scorecard(run, today),
        "the replays": lambda: pages.write_replays(run, today),
        "allure-results": lambda: files.write(run, today),
        ALLURE_REPORT: lambda: _render(run, wanted=render_allure),
    }
    for name, write in writers.items():
        unwritten += _attempt(name, write)
    if unwritten:
        run.results = run.results.model_copy(update={"unwritten": tuple(unwritten)})
        with suppress(OSError):
            _write_results(run)
    return run.results


def _attempt(name: str, write: Callable[[], object]) -> list[str]:
    try:
        write()
    except Exception as error:
        return [one_line(f"Could not write {name}: {type(error).__name__}: {error}")]
    return []


def _write_results(run: Run) -> None:
    text = as_json(run.results.model_dump(mode="json"))
    write_atomically(run.folder.path / "results.json", f"{text}\n".encode())


def _render(run: Run, *, wanted: bool) -> None:
    # One from before the run was resumed would show other figures.
    (run.folder.path / ALLURE_REPORT).unlink(missing_ok=True)
    if wanted and (command := render.installed()):
        render.render(command, run.folder, files.report_name(run.results), files.front_page(run.results))
