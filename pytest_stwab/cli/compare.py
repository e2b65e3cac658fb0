"""`stwab compare`."""

import os
from datetime import date
from pathlib import Path
from typing import Any

import click

from pytest_stwab.cli.gating import gate_options
from pytest_stwab.episode.store import RunFolder, write_atomically
from pytest_stwab.metrics.gate import apply
from pytest_stwab.metrics.results import Results
from pytest_stwab.reports import markdown, side_by_side, terminal
from pytest_stwab.reports.escaping import as_json
from pytest_stwab.reports.gates import folder_of, load_results, parse_gate
from pytest_stwab.reports.integrity import checked

_FORMATS = ("text", "markdown", "json", "html")


@click.command("compare")
@click.argument("names", nargs=-1, required=True, metavar="RUN RUN [RUN]...")
@gate_options
@click.option("--format", "form", type=click.Choice(_FORMATS), default="text", show_default=True)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file instead of printing.")
def command(names: tuple[str, ...], form: str, out: Path | None, **options: Any) -> None:
    """Compare runs. Each is a run's folder or its results.json, and none is changed.

    Of two runs, the first is the baseline of the second. More runs are set side by side, and thresholds apply to each.
    Exits 0 if the gate passes, 1 if it fails and 2 if it is inconclusive or a run is not whole.
    """
    if len(names) < 2:
        raise click.UsageError("Give at least two runs.")
    gate = parse_gate(baseline=names[0] if len(names) == 2 else None, **options)
    runs = [gate.baseline] if gate.baseline else []
    for path in map(Path, names[len(runs) :]):
        results = load_results(path)
        if path.is_dir() or path.name == "results.json":
            results = checked(results, RunFolder(folder_of(path)))
        runs.append(apply(gate, results, date.today()).model_copy(update={"unwritten": ()}))
    if gate.baseline:
        # The verdict that it got in its own day is not this comparison's.
        runs[0] = apply(parse_gate(), gate.baseline, date.today())
    folders = [_pages(Path(name), out.parent if out else Path()) for name in names]
    output = _output(side_by_side.columns_of(list(zip(runs, folders, strict=True))), form)
    if out:
        write_atomically(out, output)
    else:
        click.echo(output, nl=False)
    statuses = {run.gate.exit_status if gate.active else 2 * bool(side_by_side.gaps(run)) for run in runs}
    raise click.exceptions.Exit(min(statuses - {0}, default=0))


def _pages(run: Path, start: Path) -> str | None:
    folder = folder_of(run)
    return Path(os.path.relpath(folder, start.resolve())).as_posix() if (folder / "scorecard.html").exists() else None


def _output(columns: list[side_by_side.Column], form: str) -> bytes:
    if form == "html":
        return side_by_side.html(columns)
    last = columns[-1].results
    if form == "json":
        runs = [_figures(column.results, "id", "agent", "labels", "usage") for column in columns]
        lines = [as_json(_figures(last) if len(columns) == 2 else {"runs": runs})]
    elif len(columns) > 2:
        lines = side_by_side.text(columns, as_markdown=form == "markdown")
    else:
        lines = markdown.document(last).splitlines() if form == "markdown" else terminal.section(last, None)
    return "".join(f"{line}\n" for line in lines).encode()


def _figures(results: Results, *more: str) -> dict[str, Any]:
    return results.model_dump(mode="json", include={"gate", "comparison", "metrics", *more})
