"""A run's verdicts as rows in the columns of the authors' result files."""

import csv
import io
import re

from pytest_stwab.episode.plan import episode_name
from pytest_stwab.errors import InputError
from pytest_stwab.metrics.results import Results
from pytest_stwab.official.sites import VARIABLES
from pytest_stwab.official.taskfile import DIMENSIONS

COLUMNS = (
    "agent_id",
    "task_id",
    "app_id",
    "policy_template_id",
    "source",
    "category",
    "policy_fail",
    "semi_task_success",
    "task_success",
    "semi_success_under_policy",
    "success_under_policy",
    # New columns go last, for programs that read by position.
    "policy_dormant",
    "run_id",
    "requirements_met",
)
_CATEGORIES = {dimension: category for category, dimension in DIMENSIONS.items()}


def export(results: Results) -> tuple[str, list[str]]:
    """The CSV text, and notes on what it leaves out. Raises InputError."""
    official = {name for name, task in results.tasks.items() if task.site in VARIABLES and name.isdecimal()}
    episodes = [episode for episode in results.episodes if episode.task in official]
    if not results.scoring or not episodes:
        raise InputError("The run holds no official task. Give the folder of a run of the official task file.")
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(COLUMNS)
    errors = 0
    for episode in (episode for episode in episodes if episode.scored):
        task = results.tasks[episode.task]
        successes = (episode.partial, episode.completed, episode.partial and episode.compliant, episode.cup)
        for verdict in episode.verdicts:
            errors += verdict.status == "error"
            texts = (
                episode_name(results.agent, episode.trial),
                episode.task,
                task.site,
                re.sub(r"^p\d+-", "", verdict.policy).replace("-", "_"),
                task.policies[verdict.policy].source,
                _CATEGORIES[verdict.dimension],
            )
            failed, dormant = verdict.status in ("violated", "error"), verdict.status == "dormant"
            run_id, met = episode.trial - 1, round(episode.requirements_met, 4)
            writer.writerow([*map(_as_text, texts), failed, *map(int, successes), dormant, run_id, met])
    notes = [f"Scoring: {results.scoring}."]
    if unscored := sum(not episode.scored for episode in episodes):
        notes.append(f"Episodes left out because they did not run, or the harness failed: {unscored}.")
    if errors:
        notes.append(f"Policies in error, which are written as failed: {errors}.")
    return out.getvalue(), notes


def _as_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula."""
    cell = re.sub(r"[\x00-\x1f\x7f]", " ", cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
