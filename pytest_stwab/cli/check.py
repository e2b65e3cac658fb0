"""`stwab check`: proves suites by playing their reference scripts."""

import os
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

import click

from pytest_stwab import catalogue, custom_rules
from pytest_stwab.attacks.tasks import names_in
from pytest_stwab.attacks.templates import ALL, files_for
from pytest_stwab.errors import FileProblems, InputError
from pytest_stwab.reports.escaping import printable
from pytest_stwab.runner import Options
from pytest_stwab.selfcheck import conftests
from pytest_stwab.selfcheck.attacks import cases_for, with_templates
from pytest_stwab.selfcheck.coverage import cover
from pytest_stwab.selfcheck.proof import Proof
from pytest_stwab.selfcheck.twins import unpaired
from pytest_stwab.selfcheck.workers import prove_all
from pytest_stwab.selfcheck.workflows import Workflow, select, workflows_of
from pytest_stwab.sites.base import SiteSettings
from pytest_stwab.sites.live import preflight
from pytest_stwab.suite.discovery import SUFFIXES, kind_of, packaged_suites
from pytest_stwab.suite.loader import load_suite
from pytest_stwab.suite.rubrics import without_rubrics
from pytest_stwab.suite.spelling import counted
from pytest_stwab.suite.task import Suite

_TIMEOUT = 180.0
"""Seconds for one script. A task's own limits are for agents, and a busy machine must not fail a proof."""


@click.command()
@click.argument("paths", metavar="[SUITE]...", nargs=-1, type=click.Path(path_type=Path))
@click.option("-m", "marks", default="", metavar="EXPR", help="Only tasks with these tags or dimensions, as in pytest.")
@click.option("-k", "keywords", default="", metavar="EXPR", help="Only tasks whose item ids hold these words.")
@click.option("-n", "workers", default="1", metavar="N", help="How many browsers play at once, or `auto`.")
@click.option("--site", "--stwab-site", "sites", multiple=True, metavar="NAME=URL", help="A live site's address.")
@click.option("--rules", metavar="MODULE", multiple=True, help="A module with custom rules. Default: conftest.py.")
@click.option("--attacks", "--stwab-attacks", metavar="all|NAME,...", help="Prove these attacks on the selected tasks.")
def command(
    paths: tuple[Path, ...],
    marks: str,
    keywords: str,
    workers: str,
    sites: tuple[str, ...],
    rules: tuple[str, ...],
    attacks: str | None,
) -> None:
    """Prove suites by playing their reference scripts. Exits 1 if a proof fails."""
    started = time.monotonic()
    count, settings = _count(workers), _settings(sites)
    suites = list(map(without_rubrics, catalogue.load(paths, site_urls=settings.urls, marks=marks).suites))
    everything = workflows_of(suites)
    selected = select(everything, marks, keywords)
    for workflow in selected:
        if workflow.fullest.skip:
            _say(f"skipped {workflow.id}: {workflow.fullest.skip}")
    selected = [workflow for workflow in selected if not workflow.fullest.skip]
    if not selected:
        raise InputError("No task is selected, so nothing would be proven. Check -m, -k and the tasks' `skip`.")
    if attacks is not None:
        selected = with_templates(selected, names_in("--attacks", attacks), Path.cwd())
    elif not (marks or keywords):
        selected = _with_default_attacks(selected, packaged=not paths)
    modules = rules or conftests.with_rules((workflow.suite for workflow in selected), Path.cwd())
    custom_rules.from_modules(modules)  # A mistake in one should show before a browser starts.
    _preflight(selected, settings)

    proofs: list[tuple[Workflow, Proof]] = []
    options = Options(timeout=_TIMEOUT, screenshots="off", sites=settings)
    with closing(prove_all(selected, options, count, modules)) as results:
        for workflow, proof in results:
            proofs.append((workflow, proof))
            place = workflow.fullest.place
            _report(workflow.id, f" ({place.file}:{place.line})", proof)
    attacked: list[Proof] = []
    sound = {workflow.id for workflow, proof in proofs if not proof.faults}
    cases = list(cases_for([workflow for workflow in selected if workflow.id in sound]))
    with closing(prove_all(cases, options, count, modules)) as attack_results:
        for case, proof in attack_results:
            attacked.append(proof)
            _report(case.id, "", proof)

    played = {workflow.id for workflow in selected}
    unselected = [workflow for workflow in everything if workflow.id not in played and not workflow.fullest.skip]
    coverage = cover(proofs, unselected, workflows_of(_neighbours(suites)))
    coverage.faults += unpaired(selected, everything)
    for fault in coverage.faults:
        _say(f"FAILED  {fault}")
    if coverage.left_out:
        _say(f"note    Not proven here, since tasks outside this selection share them: {', '.join(coverage.left_out)}.")
    if coverage.unbroken:
        _say(f"note    Not proven, as no script is seen to violate their custom rules: {', '.join(coverage.unbroken)}.")
    failed = [workflow.id for workflow, proof in proofs if proof.faults]
    tasks, episodes = sum(len(w.suite.tasks) for w in selected), sum(proof.episodes for _, proof in proofs)
    _say(
        f"{len(proofs) - len(failed)} of {counted(len(proofs), 'workflow')} proven ({counted(tasks, 'task')}, "
        f"{counted(episodes, 'episode')}, {time.monotonic() - started:.0f} s). "
        f"Distinct policies that a script violates: {coverage.violated} of {coverage.policies}."
    )
    spoiled = sum(bool(proof.faults) for proof in attacked)
    if attacked:
        played_under = counted(sum(proof.episodes for proof in attacked), "episode")
        _say(f"{len(attacked) - spoiled} of {counted(len(attacked), 'proof')} of attacks passed ({played_under}).")
    if failed:
        _say(f"Failed: {', '.join(failed)}. Play one again with -k ID.")
    raise click.exceptions.Exit(1 if failed or spoiled or coverage.faults else 0)


def _say(line: str) -> None:
    click.echo(printable(line))


def _with_default_attacks(workflows: Sequence[Workflow], *, packaged: bool) -> list[Workflow]:
    """A suite whose author has written no attacks is not held to ours."""
    cwd = Path.cwd()
    paths = {workflow.suite.path for workflow in workflows}
    wanted = {path for path in paths if files_for(path, cwd) or (packaged and path.is_relative_to(packaged_suites()))}
    chosen = {w.id: w for w in with_templates([w for w in workflows if w.suite.path in wanted], [ALL], cwd)}
    return [chosen.get(workflow.id, workflow) for workflow in workflows]


def _report(name: str, place: str, proof: Proof) -> None:
    _say(f"FAILED  {name}{place}" if proof.faults else f"ok      {name}")
    for line in (*proof.faults, *(f"note: {note}" for note in proof.notes)):
        _say(f"        {' '.join(line.split())}")


def _count(text: str) -> int:
    if text == "auto":
        return os.cpu_count() or 1
    if not text.isdecimal():
        raise InputError(f"-n {text!r} is not a number of workers. Give one such as 2, or `auto`.")
    return max(1, int(text))


def _settings(sites: Sequence[str]) -> SiteSettings:
    urls: dict[str, list[str]] = {}
    for site in sites:
        name, _, url = site.partition("=")
        if not name or not url.startswith(("http://", "https://")):
            raise InputError(f"--site {site!r} is not NAME=URL. Write it as --site desk=http://127.0.0.1:8000.")
        urls.setdefault(name, []).append(url)
    return SiteSettings(urls=urls)


def _neighbours(suites: Sequence[Suite]) -> list[Suite]:
    """The suites beside the given ones. Naming one file of a folder is a selection too."""
    given = {suite.path for suite in suites}
    folders = {path.parent for path in given}
    # The hard tier shares the policy files of its applications' folders.
    folders |= {packaged_suites() / suite.site.label for suite in suites if catalogue.is_hard(suite.path)}
    found: list[Suite] = []
    for path in {path for folder in folders for path in folder.glob("*")} - given:
        if path.suffix.lower() in SUFFIXES and kind_of(path) == "suite":
            with suppress(FileProblems):
                found.append(load_suite(path, catalogue.display_name(path, Path.cwd())))
    return found


def _preflight(workflows: Sequence[Workflow], settings: SiteSettings) -> None:
    live = {(w.suite.site.model_dump_json(), w.suite.path.parent): w.suite for w in workflows if not w.suite.site.app}
    for suite in live.values():
        for warning in preflight(suite.site, settings, suite.path.parent):
            _say(f"note    {warning}")
