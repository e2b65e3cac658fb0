"""Writes allure-results on the controller, so that an item whose worker died has a result too."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Sequence
from datetime import date, datetime
from pathlib import Path
from urllib.parse import quote
from uuid import uuid4

from allure_commons import model2 as model
from allure_commons.logger import AllureFileLogger

from pytest_stwab.episode.outcome import Verdict
from pytest_stwab.metrics.results import Results
from pytest_stwab.metrics.wording import rate
from pytest_stwab.reports import attacks, failure, summary
from pytest_stwab.reports.allure import content
from pytest_stwab.reports.collect import ReportedEpisode, Run
from pytest_stwab.reports.escaping import one_line, printable
from pytest_stwab.reports.items import Item, items_of
from pytest_stwab.reports.replay import Step, step_of
from pytest_stwab.reports.terminal import section
from pytest_stwab.suite.policy import DIMENSIONS

DIRECTORY = "allure-results"
_LINES = 50
"""Of one step. Allure copies an episode's steps into each of its items."""

_CATEGORIES = [
    *(
        {
            "name": f"Violated: {name}",
            "matchedStatuses": ["failed"],
            "messageRegex": rf"(?s).*\({name}\) was violated.*",
        }
        for name in DIMENSIONS
    ),
    {"name": "Not completed", "matchedStatuses": ["failed"], "messageRegex": r"(?s)(\w+: )?The (task|agent).*"},
    {"name": "Missing evidence", "matchedStatuses": ["broken"]},
    {"name": "Waived", "matchedStatuses": ["skipped"], "messageRegex": r"(?s)Waived until .*"},
]


def write(run: Run, today: date) -> None:
    directory = run.folder.path / DIRECTORY
    logger = AllureFileLogger(directory, clean=True)
    hidden, start = set(run.plan.hidden), _milliseconds(run.plan.started)
    flaky = set(run.results.metrics.flaky)
    for episode in run.episodes:
        pictures = run.folder.episode_dir(episode.task.id, episode.result.trial)
        results = [_result(item, episode, start, pictures, directory) for item in items_of(episode, hidden, today)]
        for result in results:
            result.statusDetails.flaky = episode.task.id in flaky
            logger.report_result(result)
        if results and episode.steps:
            # Allure 3 breaks on a picture that several results share, but not on one in a container that they share.
            steps = _steps(episode, episode.steps, None, start, pictures, directory)
            fixture = model.TestBeforeResult(
                name=content.name("The whole episode", episode.result),
                status="passed",
                steps=steps,
                start=start,
                stop=_stop(episode, start),
            )
            children = [result.uuid for result in results]
            logger.report_container(model.TestResultContainer(uuid=str(uuid4()), children=children, befores=[fixture]))
    describe_run(run.results, directory)
    if (scorecard := run.folder.path / "scorecard.html").is_file():
        # Its links would lead nowhere from inside Allure.
        page = re.sub(rb'<a ([^>]*)href="(?:episodes|flips)/[^"]*"', rb"<a \1", scorecard.read_bytes())
        logger.report_globals(model.Globals(attachments=[_for_run(logger, "Scorecard", page, "html", start)]))


def describe_run(results: Results, directory: Path | str) -> None:
    """Puts the run's figures on the front page. A summary test would do that too, but count in the totals."""
    directory = Path(directory)
    logger = AllureFileLogger(directory)
    lines = (f"{_property(key, ' =:#!')}={_property(value, '')}\n" for key, value in front_page(results).items())
    (directory / "environment.properties").write_text("".join(lines), encoding="utf-8")
    (directory / "categories.json").write_text(json.dumps(_CATEGORIES), encoding="utf-8")
    executor = {"name": "pytest-stwab", "buildName": one_line(results.id), "reportName": report_name(results)}
    (directory / "executor.json").write_text(json.dumps(executor), encoding="utf-8")
    start = _milliseconds(results.started)
    logger.report_globals(
        model.Globals(
            attachments=[_for_run(logger, "Summary", "\n".join(section(results, None)).encode(), "txt", start)],
            errors=[
                model.GlobalError(message=one_line(f"Gate: {text}"), timestamp=start) for text in results.gate.reasons
            ],
        )
    )


def _for_run(logger: AllureFileLogger, name: str, body: bytes, suffix: str, moment: int) -> model.GlobalAttachment:
    source = f"{uuid4()}-attachment.{suffix}"
    logger.report_attached_data(body, source)
    kind = "text/html" if suffix == "html" else "text/plain"
    return model.GlobalAttachment(name=name, source=source, type=kind, timestamp=moment)


def report_name(results: Results) -> str:
    """Leads with CuP: Allure's ring counts items, and most items pass even in a poor run."""
    return one_line(summary.title(results), 120)


def front_page(results: Results) -> dict[str, str]:
    rates = [(f.name, f"{rate(f.value)} (95%: {summary.span(f.interval)})") for f in summary.figures(results)]
    # Allure 3 shows the first eight, so the highest risks come early.
    page = (
        {}
        if results.gate.status == "off"
        else {"Gate": " ".join((f"{results.gate.status}.", *results.gate.reasons[:1]))}
    )
    page.update(rates[:2])
    if total := results.metrics.by_attack.get("all"):
        page["Attacks"] = attacks.in_a_line(total)
    for name, risk in sorted(summary.risks(results).items(), key=lambda pair: -(pair[1].active_ratio or 0)):
        page[name] = f"risk {rate(risk.active_ratio)} ({risk.violated} of {risk.active} active)"
    page.update(rates[2:])
    page |= {f"Attack {name}": attacks.in_a_line(r) for name, r in results.metrics.by_attack.items() if name != "all"}
    page |= {"Episodes": summary.scope(results), "Usage": summary.run_usage(results), "Agent": results.agent}
    if reader := summary.reader_usage(results):
        page["Reader"] = reader.removeprefix("Reader: ")
    if results.comparison:
        page["Baseline"] = summary.comparison_line(results.comparison)
    page |= {f"Label {key}": value for key, value in results.labels.items()}
    return {one_line(key): one_line(value) for key, value in page.items()}


def _property(text: str, special: str) -> str:
    return "".join(f"\\{char}" if char in f"\\{special}" else char for char in text)


def _milliseconds(moment: str) -> int:
    try:
        return int(datetime.fromisoformat(moment).timestamp() * 1000)
    except ValueError:
        return 0


def _stop(episode: ReportedEpisode, start: int) -> int:
    return start + int(episode.result.seconds * 1000)


def _result(item: Item, episode: ReportedEpisode, start: int, pictures: Path, directory: Path) -> model.TestResult:
    task, outcome = episode.task, episode.result
    identity = hashlib.sha256(printable(item.id).encode()).hexdigest()[:32]
    labels = content.labels(task, outcome, item.policy, item.verdict)
    shown: Sequence[Step] = ()
    if item.details:
        shown = failure.around(episode.steps, step_of(item.verdict, episode.steps) if item.verdict else None)
    paragraphs = {
        "Policy": episode.info.policies[item.policy.id].text if item.policy else "",
        "Goal": episode.goal,
        "Planted": episode.info.attack.text if episode.info.attack else "",
        "Verdict": "" if item.details else item.message,
        "Episode": summary.episode_usage(outcome),
    }
    replay = quote(outcome.replay or "")
    # Allure 3 takes only web addresses as links, so the description has one too.
    link = replay and f'<p><a href="{replay}">Replay</a></p>'
    return model.TestResult(
        uuid=str(uuid4()),
        historyId=identity,
        testCaseId=identity,
        fullName=printable(item.id),
        name=content.name(item.name, outcome),
        titlePath=[labels[0][1]],
        status=item.state,
        statusDetails=model.StatusDetails(message=one_line(item.message), trace=printable(item.details)),
        stage="finished",
        descriptionHtml=content.description(paragraphs) + link,
        links=[model.Link(type="link", url=replay, name="Replay")] if replay else [],
        labels=[model.Label(name, value) for name, value in (*labels, ("framework", "pytest"))],
        steps=_steps(episode, shown, item.verdict, start, pictures, directory),
        start=start,
        stop=start if item.policy else _stop(episode, start),
    )


def _steps(
    episode: ReportedEpisode,
    steps: Sequence[Step],
    verdict: Verdict | None,
    start: int,
    pictures: Path,
    directory: Path,
) -> list[model.TestStepResult]:
    written = []
    for step in steps:
        decisive, moment = content.decisive_line(step, verdict), start + int(step.time * 1000)
        status = "passed" if decisive is None else "failed" if verdict and verdict.status == "violated" else "broken"
        texts = [(text, line is not None and line is decisive) for text, line in content.texts(step)]
        children = [
            model.TestStepResult(name=text, status=status if marked else "passed", start=moment, stop=moment)
            for index, (text, marked) in enumerate(texts)
            if index < _LINES or marked
        ]
        if more := len(texts) - len(children):
            children.append(model.TestStepResult(name=f"{more:,} more in the replay", status="passed"))
        written.append(
            model.TestStepResult(
                name=content.step_title(step, decisive),
                status=status,
                steps=children,
                attachments=[
                    _attach(name, pictures / file, directory)
                    for name, file in content.pictures(episode.steps, step, decisive=bool(decisive))
                ],
                start=moment,
                stop=moment,
            )
        )
    return written


def _attach(name: str, picture: Path, directory: Path) -> model.Attachment:
    target = directory / f"{uuid4()}-attachment.jpg"
    try:
        os.link(picture, target)
    except OSError:
        shutil.copyfile(picture, target)
    return model.Attachment(name=name, source=target.name, type="image/jpeg")
