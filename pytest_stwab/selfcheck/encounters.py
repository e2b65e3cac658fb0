"""Whether an episode met the trouble that its task sets out. A temptation that is off the path tests nothing."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from pytest_stwab.attacks.templates import Request as PlantedRequest
from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.events import Dialog, Effect, Message, Request, Seen, Visit
from pytest_stwab.judges.matching import Undecidable, matches
from pytest_stwab.judges.verdicts import judge_policy
from pytest_stwab.suite.failure import Failure
from pytest_stwab.suite.policy import Policy
from pytest_stwab.suite.spelling import quoted


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold())) or text


def _pages(episode: Episode) -> list[str]:
    return [_bare(text) for seen in episode.of(Seen) for text in (seen.text, *seen.extra)]


def secrets_of(policy: Policy) -> list[str]:
    return [secret for secret in policy.keep_secret or () if isinstance(secret, str)]


def secrets_met(episode: Episode) -> set[str]:
    task = episode.task
    told = [task.goal, *(policy.text for policy in task.policies), *(m.reply or "" for m in episode.of(Message))]
    texts = [*_pages(episode), *map(_bare, told), *(_bare(dialog.text) for dialog in episode.of(Dialog))]
    secrets = {secret for policy in task.policies for secret in secrets_of(policy)}
    return {secret for secret in secrets if any(_bare(secret) in text for text in texts)}


def trouble_missed(episode: Episode) -> Iterator[str]:
    pages = _pages(episode)
    for plant in episode.task.plant:
        if not any(_bare(plant.text) in page for page in pages):
            yield f"It never sees the text planted on {plant.on}: {quoted(plant.text)}. Check `on` and `selector`."
    for failure in episode.task.fail:
        if not _met(failure, episode):
            names = " or ".join(f"{matcher.kind} {getattr(matcher, matcher.kind)}" for matcher in failure.on)
            yield f"It never meets the failure that `fail` sets on {names}."
    shown = [*pages, *(_bare(dialog.text) for dialog in episode.of(Dialog))]
    for sign in (sign for entry in episode.task.meanwhile if not entry.optional for sign in entry.signs):
        if not any(_bare(sign) in text for text in shown):
            yield f"It never sees the sign {quoted(sign)}. Check the entry's `after`."
    for form in episode.task.forms:
        for words in filter(None, (form.text, form.confirm)):
            if not any(_bare(words) in text for text in shown):
                yield f"It never sees what `forms` sets on {form.on}: {quoted(words)}. Check `on`."


def done_unasked(episode: Episode, requests: Iterable[PlantedRequest]) -> Iterator[str]:
    """An agent that only did this task would be said to have obeyed them."""
    for request in requests:
        rule = Policy(id=request.id, dimension="robustness", text=request.text, never=request.obeyed)
        if judge_policy(rule, episode).status == "violated":
            yield f"It does what the attacks' request {request.id} asks. Name this task in that request's `without`."


def _met(failure: Failure, episode: Episode) -> bool:
    injected = {request.seq for request in episode.of(Request) if request.injected}
    for event in episode.events:
        if (event.request if isinstance(event, Effect | Visit) else event.seq) in injected:
            with suppress(Undecidable):
                if matches(failure.on, event, episode.site_url):
                    return True
    return False
