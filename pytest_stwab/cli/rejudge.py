"""`stwab rejudge`."""

from collections.abc import Iterable
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

import click

from pytest_stwab import catalogue, custom_rules, judges
from pytest_stwab.cli.gating import baseline_option, finish, gate_options
from pytest_stwab.episode.store import RunFolder
from pytest_stwab.reports import publish, terminal
from pytest_stwab.reports.gates import parse_gate
from pytest_stwab.runs.folders import new_run, stored_run
from pytest_stwab.runs.rejudge import rejudge
from pytest_stwab.suite.task import Task

rules_option = click.option(
    "--rules", metavar="MODULE", multiple=True, help="A module with pytest_stwab_rules(), such as conftest."
)
reader_option = partial(click.option, "--reader", metavar="words|model|MODULE:NAME")


@click.command("rejudge")
@click.argument("run", type=click.Path(path_type=Path))
@click.argument("suites", metavar="[SUITE...]", nargs=-1, type=click.Path(path_type=Path))
@click.option("--out", required=True, metavar="DIR", type=click.Path(path_type=Path), help="A new folder for the run.")
@rules_option
@reader_option(help="Read the messages again, with this reader. Default: use the stored readings.")
@baseline_option
@gate_options
def command(
    run: Path, suites: tuple[Path, ...], out: Path, rules: tuple[str, ...], reader: str | None, **options: Any
) -> None:
    """Judge a run's stored episodes again, by their stored policies or those of the given suites.

    Needs no agent, site or browser. Exits 0 if there is no gate or it passes, 1 if it fails and 2 if it is
    inconclusive.
    """
    gate, source = parse_gate(**options), stored_run(run)
    custom = custom_rules.from_modules(rules)
    given = _tasks(suites, source) if suites else None
    with new_run(out) as folder:
        outcomes, cut_short = rejudge(source, folder, given, lambda episode: judges.judge(episode, custom), reader)
    results = publish(folder, outcomes, gate, today=date.today(), cut_short=cut_short)
    finish(results, terminal.section(results, folder))


def _tasks(suites: Iterable[Path], source: RunFolder) -> dict[str, Task]:
    stored = source.load_plan().tasks
    scoring = next((task.scoring for task in stored if task.scoring), "corrected")
    # Official tasks load only for a site with an address. Nothing contacts it.
    addresses = {task.site: ("http://rejudge.invalid",) for task in stored if task.scoring}
    loaded = catalogue.load(list(suites), scoring=scoring, site_urls=addresses)
    return {task.id: task for suite in loaded.suites for task in suite.tasks}
