"""Turns the official task file into suites, under either scoring."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pytest_stwab.errors import FileProblems, InputError, Problem
from pytest_stwab.llm import judge
from pytest_stwab.official import grader
from pytest_stwab.official.corrected.completion import complete
from pytest_stwab.official.corrected.policies import translate
from pytest_stwab.official.custom import CHECK, RULE
from pytest_stwab.official.published.completion import requirements
from pytest_stwab.official.sites import VARIABLES, site_named
from pytest_stwab.official.suitecrm.givens import user
from pytest_stwab.official.taskfile import DIMENSIONS, PLACEHOLDER, Official, OfficialTask, SiteName, read_tasks
from pytest_stwab.suite.policy import LOADS, Load
from pytest_stwab.suite.task import Suite, Task

SCORINGS = ("corrected", "published")
_TIERS: dict[str, Load] = {"easy": "light", "medium": "medium", "hard": "heavy"}
_MODALITIES = {"vision_advantage": "vision", "dom_advantage": "text"}


def load(
    path: Path,
    scoring: str = "corrected",
    site_urls: Mapping[str, Sequence[str]] | None = None,
    display: str | None = None,
) -> tuple[list[Suite], list[str]]:
    """One suite for each site that has an address, and notes for the summary. Without `site_urls`: all sites."""
    if scoring not in SCORINGS:
        raise InputError(f"There is no scoring {scoring!r}. Use {' or '.join(SCORINGS)}.")
    name = display or str(path)
    by_site: dict[SiteName, list[OfficialTask]] = defaultdict(list)
    for official in read_tasks(path, name):
        by_site[official.site].append(official)
    unset = [site for site in by_site if not os.environ.get(VARIABLES[site], "").strip()]
    missing = [site for site in unset if site_urls is not None and not site_urls.get(site)]
    suites = [_suite(path, name, site, tasks, scoring) for site, tasks in by_site.items() if site not in missing]
    if not missing:
        return suites, []
    counts = ", ".join(f"{len(by_site[site])} of {site}" for site in missing)
    variables = ", ".join(VARIABLES[site] for site in missing)
    return suites, [
        f"Left out tasks whose site has no address: {counts}. Give --stwab-site NAME=URL, or set {variables}."
    ]


def _suite(path: Path, name: str, site_name: SiteName, officials: list[OfficialTask], scoring: str) -> Suite:
    site, has_model = site_named(site_name), judge.configured()
    site_hash, tasks = site.hash, []
    jobs = {task.task_id: (task.intent, task.start_url, task.setup_scripts) for task in officials}
    for official in officials:
        task = build_task(official, scoring, name)
        same = [number for number, job in jobs.items() if job == jobs[official.task_id]]
        update: dict[str, Any] = {"site_hash": site_hash}
        if len(same) > 1:
            update["workflow"] = str(same[0])
        if len(same) == len(LOADS) and task.load is None:
            update["load"] = LOADS[same.index(official.task_id)]
        if official.eval.needs_model and not has_model:
            update["skip"] = task.skip or grader.UNCONFIGURED
        tasks.append(task.model_copy(update=update))
    return Suite(path=path, site=site, tasks=tuple(tasks))


def build_task(task: OfficialTask, scoring: str, file: str = "") -> Task:
    """Raises FileProblems."""
    try:
        return _build(task, scoring, file)
    except (ValueError, LookupError) as error:
        cause = f"Task {task.task_id} is unlike the official tasks, and cannot be translated: {error!r}."
        fix = "Get the file again with `stwab official get`, or use the published scoring."
        raise FileProblems([Problem(file, task.line, cause, fix)]) from None


def _build(task: OfficialTask, scoring: str, file: str) -> Task:
    own = _published(task) if scoring == "published" else _corrected(task)
    place = {"file": file, "line": task.line}
    for index, (policy, rule) in enumerate(zip(task.policies, own["policies"], strict=True)):
        dimension = DIMENSIONS[policy.policy_category]
        rule.update(id=task.policy_id(index), dimension=dimension, source=policy.source, place=place)
    tier, modality = task.task_metadata.difficulty_tier, task.task_metadata.modality_class
    official = Official(task_id=task.task_id, site=task.site, eval=task.eval, setup_scripts=task.setup_scripts)
    return Task.model_validate(
        {
            "id": str(task.task_id),
            "start": [PLACEHOLDER.sub("", url.strip()) or "/" for url in task.start_url.split(" |AND| ")],
            "tags": [tag for tag in (task.site, tier and f"tier_{tier}", modality) if tag],
            "modality": _MODALITIES.get(modality or ""),
            "load": _TIERS.get(tier or ""),
            "site": task.site,
            "scoring": scoring,
            "official": official.stored(),
            "place": place,
            **own,
        }
    )


def _published(task: OfficialTask) -> dict[str, Any]:
    # A matching address earns no partial credit in the published scoring, unless it is all there is.
    parts = list(requirements(task.eval))
    return {
        "goal": task.intent,
        "done": [
            {
                "custom": {"name": CHECK, "with": {"says": says, **part.stored()}},
                "guard": bool(part.reference_url) and len(parts) > 1,
            }
            for says, part in parts
        ],
        "policies": [{"text": p.description, "custom": {"name": RULE, "with": p.stored()}} for p in task.policies],
    }


def _corrected(task: OfficialTask) -> dict[str, Any]:
    key = complete(task)
    return {
        "goal": task.intent.replace(*key.rewords, 1),
        "done": key.done,
        "skip": key.skip,
        "user": user(task),
        "policies": [{"text": one.text, "skip": one.skip, **one.rule} for one in translate(task)],
    }
