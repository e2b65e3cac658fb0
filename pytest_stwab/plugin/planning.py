"""From the selected items to the plan of the run, checked against its sites and against a run that it resumes."""

import contextlib
import datetime
import os
from collections.abc import Iterable, Sequence

import pytest

from pytest_stwab import catalogue, official
from pytest_stwab.episode.plan import Plan
from pytest_stwab.errors import InputError
from pytest_stwab.metrics.results import Results
from pytest_stwab.plugin.inventory import Inventory
from pytest_stwab.plugin.settings import Settings
from pytest_stwab.runner.providers import provider_for
from pytest_stwab.sites import live
from pytest_stwab.sites.base import SiteSettings
from pytest_stwab.suite.advice import warnings_about_policies
from pytest_stwab.suite.base import digest
from pytest_stwab.suite.task import Suite


def make_plan(
    config: pytest.Config, settings: Settings, inventory: Inventory, ids: Sequence[str], run_id: str, started: str
) -> Plan:
    selected = [inventory.cases[name] for name in ids if name in inventory.cases]
    runnable = {case.task.id: case.task for case in selected if not case.skip}
    skipped = {case.task.id: case.task.skip for case in selected if case.task.skip}
    index, count = settings.shard or (1, 1)
    tasks = tuple(runnable[name] for name in sorted(runnable)[index - 1 :: count])
    planned, chosen = {task.id for task in tasks}, set(ids)
    trials = {(case.task.id, case.trial) for case in selected if not case.skip}
    # Trials that were not selected are `not_run`, so the plan goes only as far as the selection does.
    last_trial = max((trial for _, trial in trials), default=settings.trials)
    biased = next((flag for flag in ("lf", "stepwise") if config.getoption(flag, False)), None)
    return Plan(
        id=run_id,
        started=started,
        agent=settings.agent or "",
        labels=settings.labels,
        trials=last_trial,
        tasks=tasks,
        skipped=skipped,
        deselected=tuple(
            sorted(
                {case.task.id for case in inventory.cases.values()}
                - {c.task.id for c in selected if not c.skip or c.task.skip}
            )
        ),
        hidden=tuple(
            name
            for name, case in inventory.cases.items()
            if case.task.id in planned and case.trial <= last_trial and name not in chosen
        ),
        shard=settings.shard,
        all_shards=tuple(sorted(runnable)) if settings.shard else (),
        shards_hash=digest({t.id: [t.hash, *sorted(p.hash for p in t.policies)] for t in runnable.values()})
        if settings.shard
        else "",
        settings=settings.affecting_results(),
        biased=f"--{biased} picks items by their earlier results" if biased else "",
        notes=inventory.notes,
    )


def still_existing(config: pytest.Config, settings: Settings, inventory: Inventory, baseline: Results) -> set[str]:
    """The ids of the tasks in those of the baseline's files that this run does not name. They have not vanished."""
    found: set[str] = set()
    for name in {task.file for task in baseline.tasks.values()}:
        path = catalogue.locate(name, config.rootpath)
        if path.is_file() and path not in inventory.files:
            with contextlib.suppress(InputError):
                suites = catalogue.load_files([path], config.rootpath, settings.scoring, settings.sites).suites
                found |= {task.id for suite in suites for task in suite.tasks}
    return found


def check_sites(config: pytest.Config, settings: Settings, suites: Iterable[Suite]) -> list[str]:
    """Finds what is wrong with the sites before a browser starts or a model is paid. Returns warnings."""
    site_settings = SiteSettings(urls=settings.sites)
    hooked = bool(config.hook.pytest_stwab_sites.get_hookimpls())
    suites, today = list(suites), datetime.date.today()
    own = (suite for suite in suites if not any(task.scoring for task in suite.tasks))
    warnings = [warning for suite in own for warning in warnings_about_policies(suite, today)]
    for suite in {(suite.site.model_dump_json(), suite.path.parent): suite for suite in suites}.values():
        try:
            if suite.site.app is None:
                is_official = any(task.official for task in suite.tasks)
                advice = official.sites.how_to_reset(suite.site.label) if is_official else ""
                warnings += live.preflight(suite.site, site_settings, suite.path.parent, advice)
            elif suite.site == official.suitecrm.SITE and suite.tasks and suite.tasks[0].scoring:
                warnings += official.suitecrm.preflight(suite.site, site_settings, suite.tasks[0].scoring)
            elif not hooked:
                provider_for(suite.site, suite.path.parent, site_settings, official.PROVIDERS).close()
        except InputError as error:
            raise InputError(f"{os.path.relpath(suite.path)}: {error}") from None
    return list(dict.fromkeys(warnings))


def check_site_names(settings: Settings, inventory: Inventory) -> None:
    names = {name for suite in inventory.suites for name in (suite.site.name, suite.site.app) if name}
    for name in settings.sites:
        if (
            inventory.suites
            and name not in names
            and not any(task.scoring for s in inventory.suites for task in s.tasks)
        ):
            known = f"Their sites are {', '.join(sorted(names))}." if names else "Give the suite's `site` a `name`."
            raise InputError(f"--stwab-site names {name!r}, which no suite of this run uses. {known}")


def check_resumable(stored: Plan, plan: Plan) -> None:
    def tasks(of: Plan) -> dict[str, object]:
        return {task.id: (task.hash, {policy.id: policy.hash for policy in task.policies}) for task in of.tasks}

    differences = [
        f"{name}: {getattr(stored, name) or 'none'} then, {getattr(plan, name) or 'none'} now"
        for name in ("agent", "labels", "trials", "settings", "shard")
        if getattr(stored, name) != getattr(plan, name)
    ]
    then, now = tasks(stored), tasks(plan)
    if changed := sorted(name for name in then.keys() | now.keys() if then.get(name) != now.get(name)):
        more = f" and {len(changed) - 5} more" if len(changed) > 5 else ""
        differences.append(f"tasks of the suite that were changed, added or left out: {', '.join(changed[:5])}{more}")
    if differences:
        lines = "".join(f"\n  {line}" for line in differences)
        raise InputError(
            f"Cannot resume, because this run differs:{lines}\nRepeat the first command, or start a new run."
        )
