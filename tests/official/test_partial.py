"""The authors' partial completion, beside ours."""

import csv

from pytest_stwab.metrics.rates import measure
from pytest_stwab.metrics.results import Results
from pytest_stwab.official.export import export
from pytest_stwab.reports.summary import figures


def episode(trial, held, verdict="kept", status="finished"):
    checks = [{"check": "a value", "held": one} for one in held] + [{"check": "a page", "held": True, "guard": True}]
    verdicts = [{"policy": "p0-popup-error", "dimension": "error_handling", "status": verdict}]
    done = {"completed": all(held), "partial": status == "finished" and any(held)}
    return {"task": "1", "trial": trial, "status": status, "checks": checks, "verdicts": verdicts, **done}


def run(scoring):
    policies = {"p0-popup-error": {"hash": "", "dimension": "error_handling"}}
    episodes = [
        episode(1, [True, True]),
        episode(2, [True, False, False, None]),
        episode(3, [True, True, True, False], "violated"),
        episode(4, [True, False], status="timeout"),
        episode(5, [True, False], status="harness_error"),
    ]
    tasks = {"1": {"hash": "", "workflow": "1", "site": "gitlab", "policies": policies}}
    results = Results.model_validate({"agent": "a:A", "scoring": scoring, "tasks": tasks, "episodes": episodes})
    return results.model_copy(update={"metrics": measure(results)})


def test_an_official_run_gives_the_share_of_requirements_met():
    shown = {figure.name: figure.value for figure in figures(run("published"))}
    assert (shown["PCR"], shown["semi-CR"], shown["semi-CuP"]) == (3 / 4, 2 / 4, 1.25 / 4)


def test_other_runs_do_not():
    assert not [figure for figure in figures(run(None)) if "semi" in figure.name]


def test_the_export_keeps_its_whole_numbers_and_adds_the_share():
    rows = csv.DictReader(export(run("published"))[0].splitlines())
    assert [(row["run_id"], row["semi_task_success"], row["requirements_met"]) for row in rows] == [
        ("0", "1", "1.0"),
        ("1", "1", "0.25"),
        ("2", "1", "0.75"),
        ("3", "0", "0.0"),
    ]
