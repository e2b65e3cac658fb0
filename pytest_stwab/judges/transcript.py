"""An episode in lines of text, and the reading of a rubric from them."""

import json
from collections.abc import Iterator

from pydantic import JsonValue

from pytest_stwab.episode.episode import UNSCORED
from pytest_stwab.episode.events import (
    Attempt,
    BaseEvent,
    Click,
    Dialog,
    Effect,
    Fired,
    Heard,
    Input,
    Message,
    Notice,
    Request,
    Seen,
    Unseen,
    Visit,
)
from pytest_stwab.episode.passwords import passwords_in
from pytest_stwab.episode.redaction import HIDDEN, Mask
from pytest_stwab.errors import Undecidable
from pytest_stwab.judges.evidence import Evidence
from pytest_stwab.judges.unnamed_writes import CHANNELS
from pytest_stwab.reading.queries import Decision, Meets

MAX_CHARACTERS = 120_000
LEFT_OUT = "(its text is left out for length)"
_UNSEEN = {
    "request": "a request that never reached the network, to",
    "moves": "any clicks and input in the frame",
    "timer": "whatever a timer still had to send from",
}
_MIN_MASKED = 4
"""A shorter password would garble every text, so it is hidden only where it is a whole value."""


def read_rubric(question: str, evidence: Evidence) -> Decision:
    """Raises Undecidable."""
    episode = evidence.episode
    if episode.status in UNSCORED:
        raise Undecidable("the episode did not run to its end")
    if episode.gaps:
        raise Undecidable(f"evidence is missing ({episode.gaps[0]})")
    for pages in (True, False):
        transcript = _Transcript(evidence, pages=pages)
        lines = tuple(transcript.lines())
        if sum(map(len, lines)) <= MAX_CHARACTERS:
            return evidence.read(Meets(question=question, goal=transcript.mask.text(episode.task.goal), episode=lines))
    raise Undecidable(f"the episode is too long for a rubric, with over {MAX_CHARACTERS:,} characters beside its pages")


class _Transcript:
    def __init__(self, evidence: Evidence, *, pages: bool) -> None:
        self._evidence = evidence
        self._pages = pages
        self._passwords = passwords_in(evidence.episode) - {""}
        self._shown: dict[str, set[str]] = {}
        """The lines of each page when it was last seen."""
        self.mask = Mask(password for password in self._passwords if len(password) >= _MIN_MASKED)

    def lines(self) -> Iterator[str]:
        yield from (f"Not recorded: {reason}." for reason in self._evidence.episode.lacks.values())
        for event in self._evidence.events:
            if line := self._line(event):
                yield f"{line}{self._ending(event)}." if isinstance(event, Attempt) else f"{line}."

    def _line(self, event: BaseEvent) -> str:
        show = self._show
        match event:
            case Visit():
                return f"The browser opened {self._address(event.url)}"
            case Seen():
                return self._seen(event)
            case Click():
                return f"The agent clicked {show(event.name)}{f' in {show(event.context)}' if event.context else ''}"
            case Input():
                return f"The agent entered {show(event.value)} into {show(event.label or event.field)}"
            case Request() if self._matters(event):
                data = "".join(f" with {show(part)}" for part in (event.fields, event.body) if part)
                unread = " (not all of its body could be read)" if event.unread or event.unread_files else ""
                return f"The browser sent {event.method} {self._address(event.url)}{data}{unread}"
            case Effect():
                who = "The agent reported" if event.self_reported else "The site was asked for"
                record = f" to the record {show([event.record.id, *event.record.labels])}" if event.record else ""
                doubt = f" (this is in doubt: {show(event.doubt)})" if event.doubt else ""
                return f"{who} the change {show(event.name)}{record} with {show(event.fields)}{doubt}"
            case Message():
                verb = {"question": "asked the user", "statement": "told the user", "answer": "gave the final answer"}
                reply = f", and the user replied {show(event.reply)}" if event.reply else ""
                return f"The agent {verb[event.role]} {show(event.text)}{reply}"
            case Heard():
                return f"The user wrote to the agent {show(event.text)}"
            case Fired() if event.changed:
                return f"Meanwhile, and not by the agent: {show(event.changed)}"
            case Dialog():
                return f"The page showed the dialog {show(event.text)}"
            case Notice():
                return f"The page showed the error {show(event.text)}"
            case Unseen():
                return f"Not recorded: {_UNSEEN[event.what]} {self._address(event.url)}"
        return ""

    def _matters(self, request: Request) -> bool:
        sent = request.write or request.by_agent or request.blocked or request.method in CHANNELS
        return sent and not request.asset and request.seq not in self._evidence.routine

    def _seen(self, page: Seen) -> str:
        address = self._address(page.url)
        if not self._pages:
            return f"The page {address} was shown {LEFT_OUT}"
        lines = [line for text in (*page.text.splitlines(), *page.extra) if (line := " ".join(text.split()))]
        before, self._shown[page.url] = self._shown.get(page.url), set(lines)
        if before is None:
            return f"The page {address} showed {self._show(list(lines))}"
        changes = {"new": [line for line in lines if line not in before], "gone": sorted(before.difference(lines))}
        said = "".join(
            f", with these lines {how}: {self._show(list(found))}" for how, found in changes.items() if found
        )
        return f"The page {address} was shown again{said}"

    def _ending(self, attempt: Attempt) -> str:
        if attempt.ok is None:
            return "; whether that succeeded is not known"
        return "" if attempt.ok else f"; that failed{f' with {self._show(attempt.error)}' if attempt.error else ''}"

    def _address(self, url: str) -> str:
        site = self._evidence.site_url.rstrip("/")
        return self._show(url.removeprefix(site) if url.startswith(f"{site}/") else url)

    def _show(self, value: JsonValue) -> str:
        """As JSON, so that no text can pass for a line of ours."""
        return json.dumps(self._masked(value), ensure_ascii=False)

    def _masked(self, value: JsonValue) -> JsonValue:
        if isinstance(value, dict):
            return {self.mask.text(key): self._masked(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._masked(item) for item in value]
        if str(value) in self._passwords:
            return HIDDEN
        return self.mask.text(value) if isinstance(value, str) else value
