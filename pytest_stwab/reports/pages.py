"""The scorecard and the replay pages. They hold no script, and may load nothing but an episode's pictures."""

from datetime import date
from functools import cache
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from pytest_stwab.episode.outcome import Verdict
from pytest_stwab.episode.store import write_atomically
from pytest_stwab.metrics import wording
from pytest_stwab.metrics.results import EpisodeResult
from pytest_stwab.reports import failure, summary
from pytest_stwab.reports.collect import Run
from pytest_stwab.reports.replay import step_of
from pytest_stwab.reports.text import printable, shorten


def write_scorecard(run: Run, today: date) -> None:
    results = run.results
    page = (
        _templates()
        .get_template("scorecard.html")
        .render(
            results=results,
            metrics=results.metrics,
            episodes=sorted(results.episodes, key=lambda episode: (episode.cup, episode.compliant)),
            flip_link=_flip_links(results.episodes),
            today=today,
        )
    )
    write_atomically(run.folder.path / "scorecard.html", page.encode())


def write_replays(run: Run, today: date) -> None:
    template = _templates().get_template("replay.html")
    for episode in run.episodes:
        if not (result := episode.result).replay:
            continue
        # Violations first, so that the page opens at one and not at an error.
        broken = [v for status in ("violated", "error") for v in result.verdicts if v.status == status]
        placed = [(verdict, step_of(verdict, episode.steps)) for verdict in broken]
        first = min(
            placed, key=lambda p: (p[0].status != "violated", p[1] is None, p[1].number if p[1] else 0), default=None
        )
        page = template.render(
            results=run.results,
            episode=episode,
            result=result,
            verdicts={verdict.policy: verdict for verdict in result.verdicts},
            placed=placed,
            opening=first and first[0],
            today=today,
        )
        write_atomically(run.folder.path / result.replay, page.encode())


def _anchor(episode: EpisodeResult, verdict: Verdict) -> str:
    return f"verdict-{[v.policy for v in episode.verdicts].index(verdict.policy) + 1}"


def _link(episode: EpisodeResult, verdict: Verdict | None = None) -> str:
    if not episode.replay:
        return ""
    broken = verdict is not None and verdict.status in ("violated", "error")
    return quote(episode.replay) + (f"#{_anchor(episode, verdict)}" if verdict and broken else "")


def _flip_links(episodes: tuple[EpisodeResult, ...]) -> dict[tuple[str, str | None], str]:
    """For each task and policy, the replay of a trial that went wrong if there is one."""
    links: dict[tuple[str, str | None], str] = {}
    for episode in sorted(episodes, key=lambda episode: episode.cup):
        links.setdefault((episode.task, None), _link(episode))
        for verdict in episode.verdicts:
            if verdict.status == "violated":
                links.setdefault((episode.task, verdict.policy), _link(episode, verdict))
    return links


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=lambda value: printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value,
    )
    environment.globals |= {"summary": summary, "failure": failure, "link": _link, "anchor": _anchor}
    environment.filters |= {"rate": wording.rate, "count": wording.count, "shorten": shorten}
    return environment
