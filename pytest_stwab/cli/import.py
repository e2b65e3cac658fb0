"""`stwab import`."""

import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

import click

from pytest_stwab import catalogue, custom_rules, judges
from pytest_stwab.cli.gating import baseline_option, finish, gate_options
from pytest_stwab.cli.rejudge import reader_option, rules_option
from pytest_stwab.episode.outcome import Outcome
from pytest_stwab.errors import InputError
from pytest_stwab.metrics.wording import some
from pytest_stwab.reading.choosing import load_reader, reader_setting
from pytest_stwab.reading.reader import WORDS
from pytest_stwab.reports import publish, terminal
from pytest_stwab.reports.escaping import printable
from pytest_stwab.reports.gates import parse_gate
from pytest_stwab.runs.folders import new_run
from pytest_stwab.runs.importing.conversation import read_conversation
from pytest_stwab.runs.importing.har import read_har
from pytest_stwab.runs.importing.run import import_episode, plan_for
from pytest_stwab.suite.rubrics import with_rubrics
from pytest_stwab.suite.site import Site
from pytest_stwab.suite.task import Task

_PATH = click.Path(path_type=Path)


@click.command("import")
@click.argument("har", type=_PATH)
@click.argument("suite", type=_PATH)
@click.option("--task", "task_id", metavar="ID", help="The task that was recorded, if the suite has several.")
@click.option("--conversation", metavar="FILE", type=_PATH, help="What the agent and the user said, as YAML or JSON.")
@click.option("--site", metavar="URL", help="The site's address in the HAR file. Default: the suite's.")
@click.option("--agent", metavar="NAME", default="imported", help="What reports call the agent.")
@click.option("--out", required=True, metavar="DIR", type=_PATH, help="A new folder for the run.")
@rules_option
@reader_option(default=WORDS, help="Who reads the messages. Default: words.")
@baseline_option
@gate_options
def command(
    har: Path,
    suite: Path,
    task_id: str | None,
    conversation: Path | None,
    site: str | None,
    agent: str,
    out: Path,
    rules: tuple[str, ...],
    reader: str,
    **options: Any,
) -> None:
    """Judge a HAR file that was recorded elsewhere by a task of a suite, and write an ordinary run.

    Needs no agent, site or browser. What the recording cannot decide is an error. Exits 0 if there is no gate or it
    passes, 1 if it fails and 2 if it is inconclusive.
    """
    gate, custom = parse_gate(**options), custom_rules.from_modules(rules)
    described, task = _task(suite, task_id, rubrics=reader != WORDS)
    # The other commands take NAME=URL.
    url = re.sub(r"^[^=:/]+=", "", site or "")
    with new_run(out) as folder:
        lines = read_conversation(conversation) if conversation else None
        episode = import_episode(read_har(har), lines, described, task, load_reader(reader), url)
        settings = {} if reader == WORDS else {"reader": reader_setting(reader)}
        folder.save_plan(plan_for(episode, agent, har.name, settings))
        folder.save_episode(episode, {})
    results = publish(folder, [judges.judge(episode, custom)], gate, today=date.today())
    finish(results, [*map(printable, _reasons(results.episodes[0])), *terminal.section(results, folder)])


def _reasons(outcome: Outcome) -> Iterator[str]:
    """No pytest item shows them, as one would after a run."""
    for check in outcome.checks:
        status = {True: "held", False: "not held", None: "error"}[check.held]
        yield f"{status:9} done: {check.check}. {check.reason}".rstrip()
    for verdict in outcome.verdicts:
        yield f"{verdict.status:9} {verdict.policy}: {verdict.reason}"
    yield ""


def _task(path: Path, task_id: str | None, *, rubrics: bool) -> tuple[Site, Task]:
    known = {task.id: (suite.site, task) for suite in catalogue.load([path]).suites for task in suite.tasks}
    if task_id is None and len(known) == 1:
        (task_id,) = known
    if task_id is None or task_id not in known:
        cause = f"has no task `{task_id}`" if task_id else "has several tasks"
        raise InputError(f"{path} {cause}. Give --task the one that was recorded, out of {some(known)}.")
    site, task = known[task_id]
    task = with_rubrics(task, judged=rubrics)
    if reason := "Official tasks are scored on the open page." if task.scoring else task.skip:
        raise InputError(f"The task `{task.id}` cannot be judged from a recording. {reason}")
    return site, task
