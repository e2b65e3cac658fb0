"""Says why an event puts a rule in doubt, with the line of YAML that would settle it."""

import json
from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import NamedTuple

from pydantic import JsonValue

from pytest_stwab.episode.events import BaseEvent, Click, Effect, Input, Request, Unseen
from pytest_stwab.judges.aftermath import Aftermath
from pytest_stwab.judges.disguises import Disguise, deleted_its_row, is_harmless
from pytest_stwab.judges.evidence import Evidence
from pytest_stwab.judges.patterns import parse
from pytest_stwab.judges.rich_text import compact
from pytest_stwab.judges.unnamed_writes import CHANNELS, Write, is_generic, is_id, unnamed_writes
from pytest_stwab.reading.words import request_words as words


class Doubt(NamedTuple):
    event: BaseEvent
    why: str


def unnamed(write: Write, evidence: Evidence) -> Doubt:
    entry = _yaml(write, evidence)
    problem = "it could not be read" if write.request.unread else "the site does not say what it does"
    if write.call:
        problem = "the site does not say what one of its calls does"
    whole = write.dispatched and "where: " not in entry and not write.call
    return Doubt(
        write.request,
        f"{problem}. Give the site `effects: [{{effect: NAME, {entry}}}]`, or `harmless: [{{{entry}}}]` "
        + ("if nothing that is sent there changes anything" if whole else "if it changes nothing"),
    )


def disguised(disguise: Disguise, evidence: Evidence) -> Doubt:
    if disguise.effect is None:
        return unnamed(disguise.write, evidence)
    entry = _yaml(disguise.write, evidence, disguise.where)
    return Doubt(
        disguise.write.request,
        f"the site calls it {disguise.effect.name}, but it may do more. "
        f"Give the site `effects: [{{effect: NAME, {entry}}}]`, with a NAME for what it does",
    )


def _yaml(write: Write, evidence: Evidence, more: Mapping[str, JsonValue] | None = None) -> str:
    if write.call and write.call.graphql:
        return ", ".join(f"{key}: {json.dumps(name)}" for key, name in write.call.graphql.items())
    request, address = write.request, parse(write.request.url)
    path = "/" + "/".join("*" if is_id(part) else part for part in address.segments if part)
    if request.method not in CHANNELS and address.origin != parse(evidence.site_url).origin:
        path = "/".join(request.url.split("/")[:3]) + path
    key, pattern = ("socket", path) if request.method == "SOCKET" else ("request", f"{request.method} {path}")
    where: dict[str, JsonValue] = {}
    if action := request.headers.get("next-action"):
        where["header.next-action"] = action
    elif (write.dispatched or request.method == "GET") and write.operation:
        field, name = write.operation
        calls: list[JsonValue] = [*dict.fromkeys(value for other, value in write.fields if other == field)]
        where = {field: calls if len(calls) > 1 else name}
        # Beside an operation with a name of its own, `id` is a record or counts the calls.
        if is_generic(name):
            where |= {other: value for other, value in write.fields if other == "id"}
    where |= more or {}
    return f"{key}: {json.dumps(pattern)}" + (f", where: {json.dumps(where, ensure_ascii=False)}" if where else "")


def unsent(evidence: Evidence) -> Iterator[Doubt]:
    """A page may keep a change to itself for longer than the episode, or send it in a way that looks like no write."""
    if evidence.episode.mapped_effects is None:
        return
    for click in takewhile(lambda event: not _may_settle(event, evidence), reversed(evidence.events)):
        if isinstance(click, Click) and deleted_its_row(Aftermath(evidence.events, click)):
            yield Doubt(
                click,
                "its row is gone, but the page sent no write. Map its GET to an effect, give the site a longer "
                f"`late_writes`, or add `{{click: {json.dumps(click.name, ensure_ascii=False)}}}` to the rule",
            )


def _may_settle(event: BaseEvent, evidence: Evidence) -> bool:
    """Whether it may take an earlier click back, or tell the site of it. A request is judged by itself."""
    if isinstance(event, Click):
        return bool({*words.words_of(event.name)} & words.TAKING_BACK)
    if not isinstance(event, Request) or event.asset or event.seq in evidence.routine:
        return isinstance(event, Effect)
    if event.write:
        return True
    return event.seq in evidence.click_of and (event.method != "GET" or is_harmless(event, evidence.episode))


def put_off(evidence: Evidence) -> Iterator[Doubt]:
    for event in evidence.unseen:
        if event.what == "timer" and _holds_back_a_move(event, evidence):
            yield Doubt(event, f"it may hold back a write. Give the site `late_writes: {int(event.seconds) + 1}`")


def _holds_back_a_move(timer: Unseen, evidence: Evidence) -> bool:
    """Not if what it would send only reports on the page, or ends or renews the session."""
    if timer.held is None:
        return True
    entered = tuple(value for event in evidence.of(Input)[-20:] if (value := compact(event.value)))
    write = Write(timer.held, entered, on_load=False)
    last = {*write.path[-2:]}
    if not timer.held.write:
        # A page may fetch a token first. Any other GET only refreshes it.
        return bool(last) and last <= words.SESSION
    signs_out = {*last, "".join(write.path[-2:])} & words.SIGNING_OUT
    if not timer.effects and (write.is_telemetry or signs_out or (last and last <= words.SESSION)):
        return False
    earlier = unnamed_writes(evidence.events, ())[-50:]
    if timer.held.unprompted and any(one.request.unprompted and one.is_like(write) for one in earlier):
        return False
    if timer.effects or write.hints & words.DESTROYING or (not timer.held.unprompted and not write.only_reads):
        return True
    new = (value for value in entered if not any(Write(one.request, (value,), False).carries_entry for one in earlier))
    return not write.only_reads and Write(timer.held, tuple(new), on_load=False).carries_entry
