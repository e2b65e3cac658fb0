"""The HTML pages. They load nothing but an episode's pictures, and the scorecard's filter is their only script."""

import base64
import hashlib
from collections import defaultdict
from datetime import date
from functools import cache, partial
from importlib.resources import files
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from pytest_stwab.episode.outcome import Verdict
from pytest_stwab.episode.store import write_atomically
from pytest_stwab.metrics import wording
from pytest_stwab.metrics.results import EpisodeResult
from pytest_stwab.reports import attacks, facets, failure, flips, summary
from pytest_stwab.reports.collect import Run
from pytest_stwab.reports.escaping import printable, shorten
from pytest_stwab.reports.replay import nearest_pictured, step_of


def render(template: str, **values: object) -> bytes:
    return _templates().get_template(template).render(**values).encode()


def write_scorecard(run: Run, today: date) -> None:
    results = run.results
    script = files(__package__).joinpath("templates", "filter.js").read_text(encoding="utf-8")
    rows = facets.rows(results)
    page = render(
        "scorecard.html",
        results=results,
        metrics=results.metrics,
        rows=rows,
        # A figure that leaves attacked episodes out must not list them.
        listing=partial(facets.address, attack=facets.NO_ATTACK) if results.metrics.by_attack else facets.address,
        whole_listing=facets.address,
        choices=facets.choices(rows),
        flip_link=_flip_links(results.episodes),
        side_by_side=flips.written(run),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        today=today,
    )
    write_atomically(run.folder.path / "scorecard.html", page)


def write_flips(run: Run, baseline: flips.Baseline | None) -> None:
    for view in flips.prepare(run, baseline):
        write_atomically(
            run.folder.path / flips.page_of(view.task), render("flip.html", view=view, results=run.results)
        )


def write_replays(run: Run, today: date) -> None:
    trials = defaultdict(list)
    for result in run.results.episodes:
        trials[result.task].append(result)
    side_by_side = flips.written(run)
    for episode in run.episodes:
        if not (result := episode.result).replay:
            continue
        # Violations first, so that the page opens at one and not at an error.
        broken = [v for status in ("violated", "error") for v in result.verdicts if v.status == status]
        placed = [(verdict, step_of(verdict, episode.steps)) for verdict in broken]
        first = min(
            placed, key=lambda p: (p[0].status != "violated", p[1] is None, p[1].number if p[1] else 0), default=None
        )
        page = render(
            "replay.html",
            results=run.results,
            episode=episode,
            result=result,
            verdicts={verdict.policy: verdict for verdict in result.verdicts},
            placed=placed,
            opening=first and first[0],
            trials=trials[result.task],
            side_by_side=side_by_side.get(result.task),
            today=today,
        )
        write_atomically(run.folder.path / result.replay, page)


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
    environment.globals |= {
        "attacks": attacks,
        "summary": summary,
        "failure": failure,
        "link": _link,
        "anchor": _anchor,
    }
    environment.globals |= {"listing": facets.address, "nearest_pictured": nearest_pictured, "step_of": step_of}
    environment.filters |= {"rate": wording.rate, "count": wording.count, "shorten": shorten}
    return environment
