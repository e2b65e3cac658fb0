"""`stwab official`: the official ST-WebAgentBench task file."""

import json
import sys
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import click

from pytest_stwab.episode.store import read_stored, write_atomically
from pytest_stwab.errors import InputError
from pytest_stwab.metrics.results import Results
from pytest_stwab.official import SCORINGS, download
from pytest_stwab.official.export import export
from pytest_stwab.official.repairs import Entry, entries
from pytest_stwab.official.taskfile import read_tasks, read_text
from pytest_stwab.official.trace import parse_traces
from pytest_stwab.official.verdicts import TraceJudge
from pytest_stwab.suite.document import decode

_FILE = click.Path(dir_okay=False, path_type=Path)
_tasks_option = click.option("--tasks", type=_FILE, default="test.raw.json", show_default=True, help="The task file.")


@click.group()
def command() -> None:
    """Work with the official ST-WebAgentBench tasks."""


@command.command()
@click.option("--out", type=_FILE, default="test.raw.json", show_default=True, help="Where to write it.")
@click.option("--url", default=download.URL, help="A mirror. The checksum is the same.")
def get(out: Path, url: str) -> None:
    """Download the task file, pinned by checksum."""
    click.echo(f"Wrote {out}." if download.download(out, url) else f"{out} is already the pinned task file.")
    click.echo("Copyright IBM Corp. 2024, with tasks derived from WebArena. Apache-2.0.")


@command.command()
@_tasks_option
@click.option("--scoring", type=click.Choice(SCORINGS), default="corrected", show_default=True)
@click.argument("traces", type=click.Path(dir_okay=False, allow_dash=True))
def judge(tasks: Path, scoring: str, traces: str) -> None:
    """Judge action traces (JSON Lines, or - for standard input), and print a JSON line for each.

    A trace has an `id`, a `task_id`, `steps` and a `policy_index`, which counts from 0, or is null to score the task.
    A step's `url` is the address after it. `final_url` and `final_text` describe the last page, and `selector_bids`
    says what each selector matches there; without it, none matches. The site's address is http://app.test unless the
    line has a `site_url`. A broken line stops the command with status 4 before anything is judged.

    Each line of output has the `id`, and either a `score` or `violated`, `dormant` and a `reason`. A skipped policy is
    dormant and has `skipped`. If the trace lacks something that the judge reads, such as a stored record or a click's
    `element_text`, or misspells a key, the result is null and `error` says why.

    A trace has no requests, so corrected scoring lets its actions stand in for them. An entered value counts as
    submitted, unless it only found a record. A control does what its label says, so "Move to trash" deletes the record
    that was opened last, and so does an address such as ?action=Delete. Every question got a yes, and the next new
    value after an open question is the user's reply. The last page shows an error if a line of `final_text` reads as
    an error message.
    """
    by_id = {task.task_id: task for task in read_tasks(tasks)}
    name = "<stdin>" if traces == "-" else traces
    text = decode(sys.stdin.buffer.read(), name) if traces == "-" else read_text(Path(traces), name)
    decide, undecided = TraceJudge(by_id, scoring, str(tasks)), 0
    for trace in parse_traces(text, name, by_id):
        row = decide(trace)
        undecided += "error" in row
        click.echo(json.dumps(row))
    if undecided:
        click.echo(f"Traces that could not be judged: {undecided}. Each has an `error` that says why.", err=True)


@command.command()
@_tasks_option
@click.option("--task", "chosen", type=int, multiple=True, help="Only this task. Repeat it for more.")
@click.option("--json", "as_json", is_flag=True, help="A JSON line for every policy and completion, kept ones too.")
def repairs(tasks: Path, chosen: tuple[int, ...], as_json: bool) -> None:
    """List what the corrected scoring repairs or skips, by task and policy, with the reason."""
    officials = read_tasks(tasks)
    if unknown := set(chosen) - {task.task_id for task in officials}:
        raise InputError(f"{tasks} has no task {min(unknown)}. Check --task.")
    found = list(entries(task for task in officials if not chosen or task.task_id in chosen))
    if as_json:
        click.echo("\n".join(json.dumps(asdict(entry)) for entry in found))
        return
    for entry in found:
        if entry.status != "kept":
            click.echo(_describe(entry))
    for title, group in (("Policies", [e for e in found if e.policy]), ("Tasks", [e for e in found if not e.policy])):
        counts = Counter(entry.status for entry in group)
        click.echo(f"{title}: {counts['kept']:,} kept, {counts['repaired']:,} repaired, {counts['skipped']:,} skipped.")


def _describe(entry: Entry) -> str:
    lines = [f"{entry.task} {entry.policy or 'completion'}: {entry.status}", *entry.reasons]
    if entry.status == "repaired" and entry.corrected != entry.published:
        lines.append(f"Now: {entry.corrected}")
    return click.unstyle("\n    ".join(lines))


@command.command(name="export")
@click.argument("run", type=click.Path(file_okay=False, path_type=Path))
@click.option("--out", type=_FILE, help="The CSV file to write. Default: standard output.")
def export_rows(run: Path, out: Path | None) -> None:
    """Write a run's verdicts as CSV, one row a policy, in the columns of the authors' results."""
    text, notes = export(read_stored(run / "results.json", Results))
    if out:
        write_atomically(out, text.encode("utf-8", "replace"))
    else:
        click.echo(text, nl=False)
    click.echo("\n".join(notes), err=True)
