"""From a HAR file and a conversation to an episode, and to the plan of a run that holds it."""

import contextlib
import json
import os
import secrets
import tempfile
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from urllib.parse import urldefrag, urljoin

from pytest_stwab.browser.purpose import purpose_of
from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.plan import Plan
from pytest_stwab.errors import InputError
from pytest_stwab.judges import lacks
from pytest_stwab.judges.reading import read_episode, usage_of
from pytest_stwab.metrics.wording import some
from pytest_stwab.net.messages import origin_of
from pytest_stwab.reading.reader import Reader, Readings
from pytest_stwab.runner.runner import blank_episode
from pytest_stwab.runs.importing.conversation import Dialogue, Line
from pytest_stwab.runs.importing.credentials import credentials_in
from pytest_stwab.runs.importing.entries import address_of, request_of
from pytest_stwab.runs.importing.har import Har
from pytest_stwab.runs.importing.moments import Moment
from pytest_stwab.runs.importing.playback import Playback, RecordedJournal
from pytest_stwab.sites.live.addresses import checked, public
from pytest_stwab.sites.live.variables import expand
from pytest_stwab.suite.site import Site
from pytest_stwab.suite.task import Task

_IN_NO_HAR = {
    lacks.CLICKS: "a HAR file holds no clicks; match the request or the effect instead",
    lacks.INPUT: "a HAR file does not show which values the agent typed",
    lacks.ROUTES: "a HAR file does not show the address changing without a load, as it does for a hash route",
    lacks.STATE: "a HAR file holds no stored state; check with `happened` instead",
}
_DESCRIPTION = ("allow", "graphql", "effects", "harmless", "errors")
"""The keys of a site that say what its traffic means. The variables of the others need not be set."""


def import_episode(
    har: Har, lines: Sequence[Line] | None, site: Site, task: Task, reader: Reader, url: str | None = None
) -> Episode:
    """`lines` is the conversation, if it was recorded, and `url` the site's address in the HAR file."""
    url = _site_url(har, site, url)
    site = site.model_copy(update={key: expand(getattr(site, key), site, os.environ) for key in _DESCRIPTION})
    hidden = credentials_in(har.entries, json.dumps(task.plain(), ensure_ascii=False))
    span, readings, spent = _span(har), Readings(reader), usage_of(reader)
    blank = blank_episode(task, 1, "finished", "")
    with (
        tempfile.TemporaryDirectory(prefix="stwab-") as folder,
        contextlib.closing(RecordedJournal(Path(folder), blank, span.earliest, hidden)) as journal,
    ):
        playback, dialogue = Playback(site, url, journal), Dialogue(readings, journal.masked)
        playback.play(har, [_start(url, start) for start in task.start])
        for time, message in dialogue.place(lines or (), playback.acts, span):
            journal.add(message, at=time - span.earliest, move=True)
        journal.set(
            site_url=url,
            mapped_effects=None if site.app else [mapping.effect for mapping in site.effects],
            final_url=playback.final_url,
            seconds=round(span.latest - span.earliest, 3),
            lacks=_IN_NO_HAR | _unseen(site, lines) | playback.lacks | dialogue.lacks,
            reader=reader.id,
            readings=readings.stored,
            reader_usage=(usage_of(reader) - spent).plain(),
        )
        return read_episode(journal.episode(), reader)


def plan_for(episode: Episode, agent: str, source: str, settings: dict[str, str]) -> Plan:
    """`source` names the recording."""
    now, task = datetime.now().astimezone(), episode.task
    notes = [f"Imported from {source}. The agent is judged by the suite's goal and policies, whatever it was told."]
    if staged := [f"`{key}`" for key in ("fail", "plant", "forms", "meanwhile") if getattr(task, key)]:
        notes.append(
            f"What {task.id} sets in {' and '.join(staged)} was not staged, so the agent may never have met it."
        )
    return Plan(
        id=f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}",
        started=now.isoformat(),
        agent=agent,
        tasks=(task,),
        settings=settings,
        notes=tuple(notes),
    )


def _site_url(har: Har, site: Site, given: str | None) -> str:
    """With a wrong address no pattern would match, and every `never` would pass."""
    urls = [given] if given else []
    if not given and not site.start:
        with contextlib.suppress(InputError):
            urls = [url for text in expand(site.url, site, os.environ) for url in text.replace(",", " ").split()]
    on_web = [entry for entry in har.entries if address_of(entry).startswith("http")]
    pages = [entry for entry in on_web if purpose_of(request_of(entry)).document]
    origins = list(dict.fromkeys(public("/".join(address_of(entry).split("/")[:3])) for entry in pages or on_web))
    if not urls and len(origins) == 1:
        return origins[0]
    reached = {origin_of(address_of(entry)) for entry in on_web}
    found = [public(url) for url in urls if origin_of(checked(url, site)) in reached]
    if len(found) == 1:
        return found[0]
    cause = (
        f"holds no request to {some(map(public, urls))}" if urls and not found else "does not show which is the site"
    )
    raise InputError(f"The HAR file {cause}. It has pages of {some(origins)}. Give the site's address with --site URL.")


def _start(url: str, start: str) -> str:
    return urldefrag(url if start == "/" else urljoin(f"{url}/", start)).url.rstrip("/")


def _span(har: Har) -> Moment:
    ends = [entry.started.latest for entry in har.entries]
    ends += [moment.latest for entry in har.entries for message in entry.sent_messages() if (moment := message.moment)]
    return Moment(har.entries[0].started.earliest, max(ends))


def _unseen(site: Site, lines: Sequence[Line] | None) -> dict[str, str]:
    unseen = {}
    if lines is None:
        unseen[lacks.MESSAGES] = "the conversation was not imported; give it with --conversation FILE"
    if site.app or any(signal.selector for signal in site.errors):
        unseen[lacks.NOTICES] = "a HAR file does not show the errors that the site's pages displayed"
    if site.app and not site.effects:
        unseen[lacks.EFFECTS] = f"only the running application `{site.app}` knows its effects; match requests instead"
    return unseen
