"""`stwab merge`."""

from datetime import date
from pathlib import Path
from typing import Any

import click

from pytest_stwab.cli.gating import baseline_option, finish, gate_options
from pytest_stwab.reports import publish, terminal
from pytest_stwab.reports.gates import parse_gate
from pytest_stwab.runs.folders import new_run, stored_run
from pytest_stwab.runs.merge import merge


@click.command("merge")
@click.argument("runs", metavar="RUN...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--out", required=True, metavar="DIR", type=click.Path(path_type=Path), help="A new folder for the run.")
@baseline_option
@gate_options
def command(runs: tuple[Path, ...], out: Path, **options: Any) -> None:
    """Join the shards of a run, and apply a gate to the whole.

    Exits 0 if there is no gate or it passes, 1 if it fails and 2 if it is inconclusive.
    """
    gate = parse_gate(**options)
    with new_run(out) as folder:
        outcomes, cut_short = merge([stored_run(path) for path in runs], folder)
    results = publish(folder, outcomes, gate, today=date.today(), cut_short=cut_short)
    finish(results, terminal.section(results, folder))
