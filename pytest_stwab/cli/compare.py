"""`stwab compare`."""

from datetime import date
from pathlib import Path
from typing import Any

import click

from pytest_stwab.cli.gating import finish, gate_options
from pytest_stwab.episode.store import RunFolder
from pytest_stwab.metrics.gate import apply
from pytest_stwab.reports import markdown, terminal
from pytest_stwab.reports.gates import folder_of, load_results, parse_gate
from pytest_stwab.reports.stored import checked


@click.command("compare")
@click.argument("baseline")
@click.argument("run", type=click.Path(path_type=Path))
@gate_options
@click.option("--format", "form", type=click.Choice(["text", "markdown", "json"]), default="text", show_default=True)
def command(baseline: str, run: Path, form: str, **options: Any) -> None:
    """Compare RUN with the earlier BASELINE. Each is a run's folder or its results.json.

    Exits 0 if the gate passes, 1 if it fails and 2 if it is inconclusive. Changes neither run.
    """
    results = apply(
        parse_gate(baseline=baseline, **options), checked(load_results(run), RunFolder(folder_of(run))), date.today()
    )
    results = results.model_copy(update={"unwritten": ()})
    if form == "json":
        finish(results, [results.model_dump_json(include={"gate", "comparison", "metrics"}, indent=1)])
    finish(results, markdown.document(results).splitlines() if form == "markdown" else terminal.section(results, None))
