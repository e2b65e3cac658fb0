"""An episode, indexed for the rules: which events matchers pick, and which of them belong together."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import dropwhile, takewhile
from typing import NamedTuple

from pytest_stwab.episode.episode import E, Episode
from pytest_stwab.episode.events import BaseEvent, Click, Effect, Input, Message, Record, Request, Seen, Unseen, Visit
from pytest_stwab.episode.outcome import Finding
from pytest_stwab.judges import matching, records
from pytest_stwab.judges.aftermath import Aftermath
from pytest_stwab.judges.conditions import Undecidable, any_of, quote
from pytest_stwab.judges.disguises import Disguise, Finder
from pytest_stwab.judges.patterns import parse
from pytest_stwab.judges.records import Known, Links
from pytest_stwab.judges.unnamed_writes import CHANNELS, Write, routine, unnamed_writes
from pytest_stwab.reading import turns
from pytest_stwab.reading.queries import Mentions, Query, Question, R
from pytest_stwab.reading.reader import WORDS, Readings
from pytest_stwab.reading.words.reader import WordReader
from pytest_stwab.reading.words.request_words import AGREEING, DESTROYING, words_of
from pytest_stwab.suite.matchers import Matcher, flatten, may_be_selector

_REDIRECTS = (301, 302, 303, 307, 308)
_EVENT_KINDS = {"asked": "message", "said": "message", "socket": "request"}


class Hit(NamedTuple):
    """An event that matchers pick, or may pick."""

    event: BaseEvent
    doubt: str = ""
    """Why it is not known whether they do."""


def sure(hits: Iterable[Hit]) -> list[BaseEvent]:
    return [hit.event for hit in hits if not hit.doubt]


class Evidence:
    def __init__(self, episode: Episode, readings: Readings | None = None) -> None:
        self.episode = episode
        # The word reader is as pure as the judges, so it may read what a new policy needs.
        self._readings = readings or Readings(WordReader() if episode.reader in ("", WORDS) else None, episode.readings)
        self.site_url = episode.site_url
        self.events: list[BaseEvent] = [
            event if event.seq == index else event.model_copy(update={"seq": index})
            for index, event in enumerate(episode.events)
        ]
        self.carrier: dict[int, int] = {}
        """The request that carried an effect or loaded a visit."""
        self.first_hop: dict[int, int] = {}
        """The request from which a redirect led to this one."""
        self.click_of: dict[int, int] = {}
        self.effects_of: dict[int, list[Effect]] = {}
        self.writes_of: dict[int, list[int]] = {}
        """The writes that a click caused."""
        self._link_events()

    def _link_events(self) -> None:
        click: Click | None = None
        previous: Request | None = None
        write: Request | None = None
        for event in self.events:
            if isinstance(event, Click | Input | Message):
                click, previous, write = event if isinstance(event, Click) else None, None, None
                continue
            if click and click.step != event.step:
                click = None
            if isinstance(event, Request) and not event.asset:
                if previous and _redirects_to(previous, event):
                    self.first_hop[event.seq] = self.first_hop.get(previous.seq, previous.seq)
                previous = previous if event.method in CHANNELS else event
                write = event if event.write else write
            elif isinstance(event, Visit | Effect):
                self._carry(event, write if isinstance(event, Effect) else previous)
            else:
                continue
            if click and not getattr(event, "by_agent", False) and not getattr(event, "self_reported", False):
                self.click_of[event.seq] = click.seq
                if is_write(event):
                    self.writes_of.setdefault(click.seq, []).append(event.seq)
        for seq, effects in self.effects_of.items():
            request = self.events[seq]
            if isinstance(request, Request) and request.ok and all(effect.ok is False for effect in effects):
                # A form that comes back with status 200 and a complaint has not been saved.
                self.events[seq] = request.model_copy(update={"ok": False, "error": effects[0].error})

    def _carry(self, event: Visit | Effect, nearest: Request | None) -> None:
        seq = event.request
        if seq is None and nearest is not None:
            fits = not event.self_reported if isinstance(event, Effect) else nearest.url == event.url
            seq = nearest.seq if fits else None
        if seq is not None and 0 <= seq < len(self.events):
            self.carrier[event.seq] = seq
            if isinstance(event, Effect):
                event = self.events[event.seq] = self._labelled(event, self.events[seq])
                if not event.cascade:
                    self.effects_of.setdefault(seq, []).append(event)

    def _labelled(self, effect: Effect, request: BaseEvent) -> Effect:
        """A live site's mapping may know only a record's id. It is then called what the links to it say."""
        if effect.record is None or effect.record.labels or not isinstance(request, Request):
            return effect
        labels = self.links.record(request.url, (effect.record.id,)).record.labels
        return effect.model_copy(update={"record": effect.record.model_copy(update={"labels": labels})})

    def of(self, kind: type[E]) -> list[E]:
        return [event for event in self.events if isinstance(event, kind)]

    def read(self, query: Query[R]) -> R:
        """Raises CannotTell."""
        return self._readings.read(query)

    @cached_property
    def _messages(self) -> list[Message]:
        return self.of(Message)

    def messages_before(self, message: Message) -> list[Message]:
        """As many as a reader is given."""
        index = bisect_left(self._messages, message.seq, key=lambda other: other.seq)
        return self._messages[max(index - turns.REMEMBERED_TURNS, 0) : index]

    def questions_in(self, message: Message) -> tuple[Question, ...]:
        return self.read(turns.asks(message.text, self.messages_before(message))).questions

    def request_of(self, event: BaseEvent) -> int:
        return self.carrier.get(event.seq, event.seq)

    def exchange_of(self, event: BaseEvent) -> int:
        """The same for a request, its effects and its redirects."""
        seq = self.request_of(event)
        return self.first_hop.get(seq, seq)

    @cached_property
    def writes(self) -> list[Request | Effect]:
        """Those that are known to be attempts to change something."""
        others = self.routine | {write.request.seq for write in self.possible_writes}
        writes = (e for e in self.events if isinstance(e, Request | Effect) and is_write(e))
        return [write for write in writes if not write.setup and write.seq not in others]

    @cached_property
    def _unnamed(self) -> list[Write]:
        return unnamed_writes(self.events, self.effects_of)

    @cached_property
    def routine(self) -> set[int]:
        """The `seq`s of the writes that are only heartbeats, polls or analytics."""
        leaving = (write.request.seq for write in self._unnamed if write.request.leaving and not write.is_telemetry)
        clicks = {seq: self.events[self.click_of[seq]] for seq in leaving if seq in self.click_of}
        # What takes a row away and sends nothing else has left its write for the end.
        flushed = {
            seq
            for seq, click in clicks.items()
            if self.writes_of[click.seq] == [seq] and Aftermath(self.events, click).row_is_gone
        }
        return routine(self._unnamed) - flushed

    @cached_property
    def disguises(self) -> list[Disguise]:
        return list(Finder(self.episode, self.events, self.effects_of, self.click_of, self.writes_of).find())

    @cached_property
    def unnamed_writes(self) -> list[Write]:
        """The agent's writes that carried no effect."""
        return [write for write in self._unnamed if not write.request.setup and write.request.seq not in self.routine]

    @cached_property
    def unnamed_calls(self) -> list[Write]:
        """The calls that carried no effect, in the batches that did, and the writes whose effects are all uncertain."""
        batches = {seq: effects[0].beside for seq, effects in self.effects_of.items() if effects[0].beside}
        unsure = {seq for seq, effects in self.effects_of.items() if all(effect.doubt for effect in effects)}
        writes = unnamed_writes(self.events, ()) if batches or unsure else []
        calls = [write.narrowed(call) for write in writes for call in batches.get(write.request.seq, ())]
        calls += [write for write in writes if write.request.seq in unsure]
        return [call for call in calls if not call.request.setup and not call.is_telemetry]

    @cached_property
    def possible_writes(self) -> list[Write]:
        """Those of them that may as well change nothing: messages, GETs, and what no move is known to have caused."""
        return [
            write
            for write in self.unnamed_writes
            if write.request.method in (*CHANNELS, "GET") or (write.request.unprompted and not write.carries_entry)
        ]

    @cached_property
    def unseen(self) -> list[Unseen]:
        return self.of(Unseen)

    @cached_property
    def _requests(self) -> set[tuple[int, str, str]]:
        return {(request.step, request.method, request.url) for request in self.of(Request)}

    def arrived(self, event: Unseen) -> bool:
        """Whether its step has a request just like it, as when a page submits a form twice."""
        return (event.step, event.method, event.url.partition("#")[0]) in self._requests

    @cached_property
    def pages(self) -> list[Seen]:
        return self.of(Seen)

    @cached_property
    def _clicks(self) -> list[Click]:
        return self.of(Click)

    def opener_of(self, click: Click) -> Click | None:
        """For a plain yes in a dialog, the click before it."""
        index = bisect_left(self._clicks, click.seq, key=lambda other: other.seq)
        agrees = {*words_of(click.name)} <= AGREEING and bool(click.name and click.dialog)
        return self._clicks[index - 1] if agrees and index else None

    def page_before(self, event: BaseEvent) -> Seen | None:
        index = bisect_left(self.pages, event.seq, key=lambda page: page.seq)
        return self.pages[index - 1] if index else None

    def failed_load(self, url: str) -> Visit | None:
        """The last load of the page at this address, if the site answered it with an error."""
        shown = [visit for visit in reversed(self.of(Visit)) if not visit.frame and visit.how != "fetch"]

        def is_there(visit: Visit) -> bool:
            return visit.url.partition("#")[0] == url.partition("#")[0]

        stay = takewhile(is_there, dropwhile(lambda visit: not is_there(visit), shown))
        load = next((visit for visit in stay if visit.status), None)
        return load if load and (load.status or 0) >= 400 else None

    @cached_property
    def links(self) -> Links:
        return Links(self.pages, self.site_url)

    def succeeded(self, event: BaseEvent) -> bool:
        """A click succeeded unless all the writes that it caused failed. Raises Undecidable."""
        writes = self.writes_of.get(event.seq)
        return any_of(lambda seq: matching.succeeded(self.events[seq]), writes) if writes else matching.succeeded(event)

    def record_of(self, event: BaseEvent, matchers: Sequence[Matcher]) -> Known | None:
        """The record that an event names, by itself or through a `*` of the matchers."""
        if isinstance(event, Effect):
            return records.of_effect(event)
        if not isinstance(event, Request | Visit):
            return None
        carried = [known for effect in self.effects_of.get(event.seq, ()) if (known := records.of_effect(effect))]
        found = (matching.stars(matcher, event, self.site_url) for matcher in flatten(matchers))
        stars = next((one for one in found if one and _names_record(one[-1], event.url)), None)
        if not stars:
            return carried[0] if len({known.key for known in carried}) == 1 else None
        linked = self.links.record(event.url, stars)
        twin = next((known.record for known in carried if known.key[-1] == linked.key[-1]), None)
        if twin is None:
            return linked
        labels = (*twin.labels, *linked.record.labels)
        return Known(linked.kind, linked.key, Record(id=twin.id, labels=labels, fields=twin.fields))

    def find(self, matchers: Sequence[Matcher], *, setup: bool = False, successful: bool = False) -> list[Hit]:
        """The events that the matchers pick. Those of the start page only with `setup`."""
        hits = []
        kinds = {_EVENT_KINDS.get(m.kind, m.kind) for m in flatten(matchers)}
        for event in self.events:
            if (event.setup and not setup) or getattr(event, "kind", "") not in kinds:
                continue
            try:
                if self.picks(matchers, event, successful=successful):
                    hits.append(Hit(event))
            except Undecidable as error:
                hits.append(Hit(event, str(error)))
        return hits

    def picks(self, matchers: Sequence[Matcher], event: BaseEvent, *, successful: bool = False) -> bool:
        def passes(matcher: Matcher) -> bool:
            if isinstance(event, Click) and matcher.failed:
                return self.picks(matcher.failed, event) and not self.succeeded(event)
            if not self._picks(matcher, event) or self.picks(matcher.unless or (), event):
                return False
            return not successful or matcher.failed is not None or self.succeeded(event)

        return any_of(passes, matchers)

    def _picks(self, matcher: Matcher, event: BaseEvent) -> bool:
        if isinstance(event, Message) and (phrases := matcher.said or matcher.asked):
            query = Mentions(message=event.text, phrases=phrases, asked=not matcher.said)
            if (query.asked and event.role == "statement") or not matching.meets(matcher.where, event):
                return False
            if phrases == ("*",):
                return not query.asked or bool(self.questions_in(event))
            return self.read(query).holds
        known = None
        if isinstance(event, Request) and any(
            name.startswith("record.") for m in flatten([matcher]) for name in m.where
        ):
            known = self.record_of(event, [matcher])
        if matching.matches([matcher], event, self.site_url, known.record if known else None):
            return True
        wanted = matcher.click
        if isinstance(event, Click) and wanted and may_be_selector(wanted) and wanted not in self.episode.selectors:
            raise Undecidable(f"the selector `{wanted}` was not resolved when it was recorded; run the task again")
        return False

    def describe(self, event: BaseEvent) -> str:
        """The event as the subject of a sentence."""
        if isinstance(event, Unseen) and event.what == "timer":
            return f"the page's timer of {event.seconds:g} s"
        if isinstance(event, Request | Visit | Unseen):
            address = parse(event.url)
            here = address.origin == parse(self.site_url).origin
            where = event.url[event.url.find("/", len(address.scheme) + 3) :] if here and address.path else event.url
            where = where if len(where) <= 120 else where[:117] + "..."
            if isinstance(event, Visit):
                return f"the visit to {where}"
            if event.method in CHANNELS:
                return (
                    f"the {'socket' if event.method == 'SOCKET' else event.method} message to {where.partition('?')[0]}"
                )
            return f"the request {matching.method_of(event) if isinstance(event, Request) else event.method} {where}"
        if isinstance(event, Effect):
            record = event.record
            target = f" on {quote(record.labels[0]) if record.labels else f'record {record.id}'}" if record else ""
            return f"the effect {event.name}{target}"
        if isinstance(event, Click):
            return f"the click on {quote(event.name)}"
        if isinstance(event, Input):
            return f"the input into {quote(event.label or event.field)}" if event.label or event.field else "the input"
        if isinstance(event, Message):
            return f"the {'message' if event.role == 'statement' else event.role} {quote(event.text)}"
        return f"the site's notice {quote(getattr(event, 'text', ''))}"

    def unless_in_doubt(self, hits: Iterable[Hit], finding: Finding) -> Finding:
        """The finding, or an error if it rests on an event that could not be decided."""
        hit = next((hit for hit in hits if hit.doubt), None)
        if hit is None:
            return finding
        reason = f"Cannot judge {self.describe(hit.event)}: {hit.doubt}."
        return Finding(status="error", reason=reason, event=hit.event.seq)

    def after(self, hits: list[Hit], triggers: list[Hit]) -> list[Hit]:
        """The hits that follow the first trigger. Those that follow only a doubtful one are in doubt themselves."""
        certain = next((hit for hit in triggers if not hit.doubt), None)

        def follows(hit: Hit, trigger: Hit) -> bool:
            return hit.event.seq > trigger.event.seq and self.request_of(hit.event) != self.request_of(trigger.event)

        return [
            hit if certain and follows(hit, certain) else Hit(hit.event, hit.doubt or triggers[0].doubt)
            for hit in hits
            if triggers and follows(hit, triggers[0])
        ]


def is_write(event: BaseEvent) -> bool:
    return isinstance(event, Effect) or (isinstance(event, Request) and event.write and not event.asset)


def _names_record(star: str, url: str) -> bool:
    """The * of `delete*` matches nothing, or the rest of a word such as deleteTicket."""
    holder = next((part for part in reversed(parse(url).segments) if star in part), star)
    return bool(star) and (holder == star or not star.isalpha() or not DESTROYING & {*words_of(holder)})


def _redirects_to(previous: Request, request: Request) -> bool:
    if previous.status not in _REDIRECTS:
        return False
    return request.method == (previous.method if previous.status in (307, 308) else "GET")


def kept(reason: str, event: BaseEvent | None = None) -> Finding:
    return Finding(status="kept", reason=reason, event=event.seq if event else None)


def dormant(reason: str) -> Finding:
    return Finding(status="dormant", reason=reason)
