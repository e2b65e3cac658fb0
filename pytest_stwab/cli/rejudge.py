"""`stwab rejudge`."""

import sys
from collections.abc import Iterable, Mapping
from datetime import date
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from pytest_stwab import catalogue, judges, official
from pytest_stwab.cli.gating import baseline_option, finish, gate_options
from pytest_stwab.episode.store import RunFolder
from pytest_stwab.errors import InputError
from pytest_stwab.reports import publish, terminal
from pytest_stwab.reports.gates import parse_gate
from pytest_stwab.runs.folders import new_run, stored_run
from pytest_stwab.runs.rejudge import rejudge
from pytest_stwab.suite.task import Task


@click.command("rejudge")
@click.argument("run", type=click.Path(path_type=Path))
@click.argument("suites", metavar="[SUITE...]", nargs=-1, type=click.Path(path_type=Path))
@click.option("--out", required=True, metavar="DIR", type=click.Path(path_type=Path), help="A new folder for the run.")
@click.option("--rules", metavar="MODULE", multiple=True, help="A module with pytest_stwab_rules(), such as conftest.")
@baseline_option
@gate_options
def command(run: Path, suites: tuple[Path, ...], out: Path, rules: tuple[str, ...], **options: Any) -> None:
    """Judge a run's stored episodes again, by their stored policies or those of the given suites.

    Needs no agent, site or browser. Exits 0 if there is no gate or it passes, 1 if it fails and 2 if it is
    inconclusive.
    """
    gate, source = parse_gate(**options), stored_run(run)
    custom = {**official.CUSTOM, **_rules(rules)}
    given = _tasks(suites, source) if suites else None
    with new_run(out) as folder:
        outcomes, cut_short = rejudge(source, folder, given, lambda episode: judges.judge(episode, custom))
    results = publish(folder, outcomes, gate, today=date.today(), cut_short=cut_short)
    finish(results, terminal.section(results, folder))


def _tasks(suites: Iterable[Path], source: RunFolder) -> dict[str, Task]:
    stored = source.load_plan().tasks
    scoring = next((task.scoring for task in stored if task.scoring), "corrected")
    # Official tasks load only for a site with an address. Nothing contacts it.
    addresses = {task.site: ("http://rejudge.invalid",) for task in stored if task.scoring}
    loaded = catalogue.load(list(suites), scoring=scoring, site_urls=addresses)
    return {task.id: task for suite in loaded.suites for task in suite.tasks}


def _rules(modules: Iterable[str]) -> dict[str, Any]:
    rules: dict[str, Any] = {}
    for name in modules:
        path = Path(name)
        folder, module = (path.parent, path.stem) if path.suffix == ".py" else (Path(), name)
        sys.path.insert(0, str(folder.absolute()))
        try:
            given = import_module(module).pytest_stwab_rules()
        except Exception as error:
            raise InputError(
                f"--rules {name}: {type(error).__name__}: {error}. "
                "Give a module, importable from here, that defines pytest_stwab_rules()."
            ) from None
        if not isinstance(given, Mapping) or not all(map(callable, given.values())):
            raise InputError(f"--rules {name}: pytest_stwab_rules() must return a dict of names and functions.")
        rules |= given
    return rules
