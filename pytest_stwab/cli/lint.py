"""`stwab lint`: a suite's mistakes, found without a site, a browser or an environment variable."""

import datetime
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from pytest_stwab import catalogue, official
from pytest_stwab.apps import APPS
from pytest_stwab.attacks.templates import files_for, is_attack_file, load_templates
from pytest_stwab.errors import FileProblems, InputError, Problem
from pytest_stwab.suite.advice import site_place, warnings_about
from pytest_stwab.suite.discovery import Kind, kind_of
from pytest_stwab.suite.loader import duplicate_tasks, load_policies, load_suite
from pytest_stwab.suite.spelling import counted, nearest, quoted
from pytest_stwab.suite.task import Suite


@click.command()
@click.argument("paths", metavar="[SUITE]...", nargs=-1, type=click.Path(path_type=Path))
@click.option("-m", "marks", default="", metavar="hard", help="Read the packaged hard tier too.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
def command(paths: tuple[Path, ...], marks: str, strict: bool) -> None:
    """Find mistakes in suites and policy files. Exits 1 if there are any."""
    files = _files(paths, marks)
    suites: list[Suite] = []
    problems: list[Problem] = []
    for path, kind in files.items():
        display = catalogue.display_name(path, Path.cwd())
        try:
            if is_attack_file(path):
                load_templates([path])
            elif kind == "policies":
                load_policies(path, display)
            elif official.is_official(path):
                official.load(path, "corrected", {}, display)
            else:
                suites.append(load_suite(path, display))
        except FileProblems as error:
            problems += error.problems
    problems += duplicate_tasks(suites)
    for suite in suites:
        problems += [*_unknown_application(suite), *warnings_about(suite, datetime.date.today())]

    problems = sorted(dict.fromkeys(problems), key=lambda problem: (problem.file, problem.line or 0))
    for problem in problems:
        click.echo(str(problem))
    warnings = sum(problem.warning for problem in problems)
    errors = len(problems) - warnings
    tasks = [task for suite in suites for task in suite.tasks]
    loaded = f"{counted(len(tasks), 'task')} with {counted(sum(len(t.policies) for t in tasks), 'task-policy pair')}"
    click.echo(
        f"{counted(errors, 'error')} and {counted(warnings, 'warning')} in {counted(len(files), 'file')}.", nl=False
    )
    click.echo("" if errors or not tasks else f" They hold {loaded}.")
    raise click.exceptions.Exit(1 if errors or (strict and warnings) else 0)


def _files(paths: Iterable[Path], marks: str) -> dict[Path, Kind]:
    """Unlike a run, lint also reads the policy files that no suite uses."""
    cwd = Path.cwd()
    files: dict[Path, Kind] = {}
    for given in [catalogue.locate(path, cwd) for path in paths] or [catalogue.default_folder(cwd)]:
        kinds = {path: kind_of(path) for path in (catalogue.files_in(given, marks) if given.is_dir() else [given])}
        found = {path: kind for path, kind in kinds.items() if kind != "other" or path == given or is_attack_file(path)}
        if not found:
            raise InputError(f"{catalogue.display_name(given, cwd)} holds no suite. `stwab init` writes one.")
        files |= found
    for suite in [path for path, kind in files.items() if kind == "suite"]:
        files |= dict.fromkeys(files_for(suite, cwd), "other")
    return files


def _unknown_application(suite: Suite) -> Iterator[Problem]:
    """Only a near miss is an error, since a pytest hook may provide a site of any name."""
    if suite.site.app and suite.site.app not in APPS:
        place, meant = site_place(suite), nearest(suite.site.app, APPS)
        fix = f"Did you mean `{meant}`?" if meant else f"Use one of {', '.join(APPS)}, unless a hook provides it."
        cause = f"{quoted(suite.site.app)} is not an embedded application."
        yield Problem(place.file, place.line, cause, fix, warning=not meant)
