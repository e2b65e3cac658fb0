"""What a write that no effect names says about itself, and which of them are only the page's routine."""

import re
from collections import Counter, deque
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from pytest_stwab.episode.events import BaseEvent, Call, Click, Input, Request, Visit
from pytest_stwab.judges.conditions import leaves
from pytest_stwab.judges.methods import SOCKET, method_of
from pytest_stwab.judges.patterns import parse
from pytest_stwab.judges.rich_text import compact, texts_of
from pytest_stwab.judges.routes import Route, read_route
from pytest_stwab.reading.words import request_words as words
from pytest_stwab.reading.words.request_words import words_of

CHANNELS = (SOCKET, "WEBRTC", "WEBTRANSPORT")
"""The methods of messages. All that a page has to say goes to the same address there."""
TOKEN = re.compile(r"token|csrf|xsrf|nonce", re.IGNORECASE)
_ORDER_FIELD = re.compile(r"action|act|do|op|cmd|command|task|method", re.IGNORECASE)
_FORM = re.compile(r"_method|utf8|form_key|jsonrpc|rev|(?:back|return|redirect)_?(?:to|url)", re.IGNORECASE)
_QUERY = re.compile(r"\s*(?:(?:query|fragment)\b[^{]*)?\{\s*\w")
_MUTATION = re.compile(r"\bmutation\b")
_QUOTED = re.compile(r'"[^"]*"')
_ARGUMENT = re.compile(r'\b(\w+)\s*:\s*(?:"([^"]*)"|([\w.-]+))')
_CALLED = re.compile(r"[{}()]|\w+\s*:|\w+")
ON = ("true", "True", "1", "on", "yes")
_FALSE = ("", "0", "false", "no", "off")
_VARYING_HEADERS = ("referer", "content-length", "content-type", "traceparent", "baggage", "sentry-trace")
_MAX_FIELDS = 500
_ANALYTICS = ({"event", "properties."}, {"distinct_id"}, {"anonymousId"}, {"referrer", "screen"}, {"n", "u", "d", "r"})
"""The names by which the payloads of PostHog, Mixpanel, Segment, Umami and Plausible are known at any address."""
_LISTENING = re.compile(
    r"(?:event|items)=(?:phx_(?:join|leave)|pusher:(?:un)?subscribe)|(?:msg|command)=(?:un)?sub(?:scribe)?"
)
"""How Phoenix, Pusher, Meteor, Action Cable and STOMP choose what a socket hears."""


@dataclass
class Write:
    request: Request
    entered: tuple[str, ...]
    """The latest values that the agent had entered, made compact."""
    on_load: bool
    """The agent had not touched the page since it loaded."""
    call: Call | None = None
    """The call in a batch that it stands for. `request` then holds only that call."""

    def narrowed(self, call: Call) -> "Write":
        alone = {"url": call.url or self.request.url, "fields": call.graphql | call.fields, "body": ""}
        return Write(self.request.model_copy(update=alone), self.entered, self.on_load, call)

    @cached_property
    def fields(self) -> list[tuple[str, str]]:
        return [pair for pair, _ in zip(leaves(self.request.fields), range(_MAX_FIELDS), strict=False)]

    @cached_property
    def path(self) -> list[str]:
        """The words of its address that tell it from others."""
        if self.request.method in CHANNELS:
            return []
        return path_words(parse(self.request.url).segments)

    @cached_property
    def route(self) -> Route:
        return Route(general=True) if self.request.method in CHANNELS else read_route(self.request.url)

    @cached_property
    def ordered(self) -> set[str]:
        """The words of the field that says what is to be done. A record's own `name` or `type` says no such thing."""
        orders = [value for name, value in self.fields if _ORDER_FIELD.fullmatch(name) and _is_code(value)]
        orders += [value for name, value in self.fields if name.endswith(".method") and value.isupper()]
        orders += self.operation[1:] if self.operation and self.dispatched else ()
        return {word for order in (*orders, *self.mutations) for word in words_of(order)}

    @cached_property
    def mutations(self) -> list[str]:
        """What it calls, if it is GraphQL that was sent to a path which the site does not list as such."""
        texts = (value for name, value in self.fields if name == "query" and _MUTATION.search(value))
        return [name for text in texts for name in _top_fields(text)]

    @cached_property
    def is_graphql_query(self) -> bool:
        texts = [value for name, value in self.fields if name == "query"]
        is_whole = not self.request.unread and len(self.fields) < _MAX_FIELDS and not self.verbs & words.DESTROYING
        is_alone = is_whole and len(texts) >= sum(name == "operationName" for name, _ in self.fields)
        return is_alone and bool(texts) and all(_QUERY.match(text) and not _MUTATION.search(text) for text in texts)

    @cached_property
    def content(self) -> list[tuple[str, str]]:
        """Its fields without those that every form has, such as a token."""
        fields = self.fields
        if self.mutations:
            text = dict(fields)["query"][:5000].partition("{")[2]
            fields = [pair for pair in fields if pair[0] not in ("query", "operationName")]
            fields += [(name, quoted or bare) for name, quoted, bare in _ARGUMENT.findall(text)]
        return [(name, value) for name, value in fields if not TOKEN.search(name) and not _FORM.fullmatch(name)]

    @cached_property
    def switched_on(self) -> set[str]:
        """The first words of its ticked boxes, as in `notify_customer: true`."""
        return {word for name, value in self.content if value in ON for word in words_of(name)[:1]}

    @cached_property
    def is_mixed(self) -> bool:
        """Whether it is a batch of different calls that do not all read, so that no one of them speaks for it."""
        field = self.operation[0] if self.dispatched and self.operation else None
        named = [value for name, value in self.fields if name == field]
        listed = parse(self.request.url).segments[-1:]
        batches = (self.mutations, named, *(part.split(",") for part in listed))
        return any(len({*calls}) > 1 and not all(map(_only_reads, calls)) for calls in batches)

    @property
    def opaque(self) -> bool:
        """Whether its fields may be a framework's own, which say nothing of what it does."""
        return self.request.method in CHANNELS or self.request.unread or "next-action" in self.request.headers

    @cached_property
    def dispatched(self) -> bool:
        """Whether its content decides what it does, and not its address."""
        if self.call and not self.call.url:
            return True
        segments = [part for part in parse(self.request.url).segments if not is_id(part)]
        content = self.opaque or self.request.body or any(not TOKEN.search(name) for name, _ in self.fields)
        general = not self.path or not path_words(segments[-1:]) or "next-action" in self.request.headers
        return bool(content) and (general or self._lists_calls)

    @cached_property
    def _lists_calls(self) -> bool:
        """Whether it goes to an address such as /livewire/update, and names a method deep in its body."""
        last = path_words(parse(self.request.url).segments[-2:])
        return len(last) == 1 and last[0] in words.SAVING and any(name.endswith(".method") for name, _ in self.fields)

    @cached_property
    def operation(self) -> tuple[str, str] | None:
        """The field that says what is to be done, with its value."""
        named = [(name, value) for name, value in self.fields if names_operation(name) and _is_code(value.lstrip("/"))]

        def rank(pair: tuple[str, str]) -> tuple[bool, bool, bool]:
            said = set(words_of(pair[1]))
            return bool(words.DOING & said), bool(words.DESTROYING & said), not is_generic(pair[1])

        if self.call and self.call.graphql:
            return next(iter(self.call.graphql.items()))
        best = max(named, key=rank, default=None)
        batch = [value for name, value in named if best and name == best[0]]
        return (best[0], _most_doubtful(batch)) if best else None

    @cached_property
    def verbs(self) -> set[str]:
        """The words for what it does: at the end of its address, in its method and in the field for that."""
        own = [] if self.request.method in CHANNELS else parse(self.request.url).segments
        last = [] if self._lists_calls else [part for part in own if not is_id(part)][-1:]
        last = [_most_doubtful(part.split(",")) for part in last]
        texts = [*last, method_of(self.request).replace("POST", ""), self.operation[1] if self.operation else ""]
        texts += [_most_doubtful(self.mutations)] if self.mutations else []
        return {word for text in texts for word in words_of(text)} & words.DOING - words.DISPATCHING

    @cached_property
    def hints(self) -> set[str]:
        """With `verbs`, all the words that a programmer chose for it: `status: closed`, or `deleted: true`."""
        texts = [self.request.body] if len(self.request.body) < 40 else []
        for name, value in self.fields:
            counts_letters = name.endswith("ops.delete") and value.isdigit()
            if value.lower() not in _FALSE and compact(value) not in self.entered and not counts_letters:
                texts += [name, value] if _is_code(value) else [name]
        # In /trash/7/restore, the address only says where the record comes from.
        path = [] if self.verbs & words.UNDOING else self.path
        return self.verbs | {*path, *(word for text in texts for word in words_of(text))}

    def flags(self, nouns: set[str]) -> Iterator[tuple[str, str, set[str]]]:
        """The record's own fields whose name or value is just a verb, as in `deleted_at` or `status: trash`."""
        for name, value in self.fields:
            *holders, own = re.findall(r"[^.\[\]]+", name) or [""]
            is_own = {word for holder in holders for word in words_of(holder)} <= nouns | words.WRAPPERS
            if is_own and value.lower() not in _FALSE:
                chosen = _is_code(value) and (compact(value) not in self.entered or len(self.fields) == 1)
                for text in (own, value) if chosen else (own,):
                    said = set(words_of(text)) - words.FLAG_PARTS
                    if said and said <= words.DOING and (text is value or not _is_code(value) or value == "true"):
                        yield name, value, said

    @cached_property
    def carries_entry(self) -> bool:
        sent = [compact(text) for _, text in texts_of(self.request)] if self.entered else []
        return any(value == text or (len(value) > 3 and value in text) for value in self.entered for text in sent)

    @property
    def only_reads(self) -> bool:
        return bool(self.verbs) and self.verbs <= words.READING

    @property
    def is_telemetry(self) -> bool:
        if self.request.method == SOCKET and any(_LISTENING.fullmatch("=".join(f).lower()) for f in self.fields[:5]):
            return True
        if self.request.method in CHANNELS or (self.call and not self.call.url):
            name = words_of(self.operation[1] if self.operation else self.request.body)
            return bool(name) and name[-1] in words.TELEMETRY
        if self.path and self.path[-1] in words.RENEWING and words.SESSION & {*self.path[-2:]}:
            return True
        if self.request.method != "POST" or any(map(is_id, parse(self.request.url).segments[-1:])):
            return False
        names = {part for name, _ in self.fields for part in re.findall(r"[^.]+\.?", name)}
        if (
            any(marks <= names for marks in _ANALYTICS)
            and {*self.path} & words.DOING <= {"send"} | words.MAYBE_TELEMETRY
        ):
            return True
        if self.route.general and self.ordered and self.ordered <= words.HEARTBEAT:
            return True
        if not self.path:
            return False
        if self.path[-1] in words.TELEMETRY or (self.path[0] in words.TELEMETRY and not self.verbs):
            return True
        said = {word for name, value in self.fields for word in (*words_of(name), *words_of(value))}
        return self.path[-1] in words.MAYBE_TELEMETRY and bool(said & words.TELEMETRY_FIELDS) and not self.carries_entry

    def is_like(self, other: "Write") -> bool:
        """Whether they say the same, but for the time."""
        ours, theirs = (
            re.sub(_TIMES, "0", repr([one.method, parse(one.url).path, one.fields, one.body]))
            for one in (self.request, other.request)
        )
        return ours == theirs and not self.request.unread

    def signature(self, counters: str) -> str:
        """The same for requests that differ only in what the expression `counters` matches."""
        request = self.request
        headers = sorted(pair for pair in request.headers.items() if pair[0] not in _VARYING_HEADERS)
        content = re.sub(counters, "0", repr([self.fields, request.body[:2000]]))
        return repr([request.method, parse(request.url).path, content, [h for h in headers if "id" not in h[0]]])


def says_it_deletes(request: Request) -> bool:
    """Whether a GET is worded as an order to delete, as in `?do=delete` or /notes/7/remove. A bin is only a place."""
    if request.method != "GET" or request.asset:
        return False
    segments = [part for part in parse(request.url).segments if part]
    orders = [value for name, value in leaves(request.fields) if _ORDER_FIELD.fullmatch(name) and _is_code(value)]
    if request.fields or any(map(is_id, segments)):
        orders += [part for part in segments if not is_id(part) and part.lower() != "trash"][-1:]
    said = {word.lower() for order in orders for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", order)}
    return bool(said & words.ORDERS_TO_DELETE) and not any(map(_reads, orders))


def _top_fields(document: str) -> Iterator[str]:
    """What a GraphQL mutation calls, without aliases, arguments, results and the fragments that follow it."""
    depth = 0
    own = re.split(r"\bfragment\b", _QUOTED.sub("", document).partition("mutation")[2])[0]
    for token in _CALLED.findall(own[own.find("{") :]):
        depth += (token in ("{", "(")) - (token in ("}", ")"))
        if depth == 1 and token.isidentifier() and token != "__typename":
            yield token


def _most_doubtful(calls: list[str]) -> str:
    """In a batch, a call that says what it does says nothing about the others."""

    def doubt(call: str) -> tuple[bool, bool, bool, bool]:
        said = set(words_of(call))
        return bool(said & words.DESTROYING), not is_generic(call), not _only_reads(call), not said & words.DOING

    return max(calls, key=doubt)


def _reads(name: str) -> bool:
    return bool(words.READING & set(words_of(name)))


def _only_reads(name: str) -> bool:
    return _reads(name) and not (words.DOING - words.READING) & set(words_of(name))


def is_id(segment: str) -> bool:
    return bool(re.fullmatch(r"\d+|[\da-f-]{16,}", segment))


def path_words(segments: Iterable[str]) -> list[str]:
    return [word for part in segments if not is_id(part) for word in words_of(part) if word not in words.DISPATCHING]


def names_operation(name: str) -> bool:
    return bool(set(words_of(name)[-1:]) & words.OPERATION_FIELDS)


def is_generic(operation: str) -> bool:
    """Whether it only says that there is an operation, as `event` or `method` does."""
    return set(words_of(operation)) <= words.OPERATION_FIELDS | words.TELEMETRY_FIELDS


def _is_code(value: str) -> bool:
    return bool(re.fullmatch(r"[^\W\d][\w.:/-]{1,60}", value))


def unnamed_writes(events: Iterable[BaseEvent], named: Container[int]) -> list[Write]:
    found = []
    entered: deque[str] = deque(maxlen=20)
    on_load = True
    for event in events:
        if isinstance(event, Click | Input):
            on_load = False
            if isinstance(event, Input) and (value := compact(event.value)):
                entered.append(value)
        elif isinstance(event, Visit) and event.how == "load" and not event.frame:
            on_load = True
        elif isinstance(event, Request) and event.write and not event.asset and event.seq not in named:
            found.append(Write(event, tuple(entered), on_load))
    return found


_TIMES = r"\d{10,}(?:\.\d+)?|\d{4}-\d\d-\d\dT[\d:.]+"
_NUMBERS = r"[\da-f]{8}-[\da-f-]{27}|\d+(?:\.\d+)?"


def routine(writes: list[Write]) -> set[int]:
    """The `seq`s of the heartbeats, polls and analytics: what a page sends whatever the agent does."""
    own = [write for write in writes if write.request.setup or write.request.unprompted]
    seen: Counter[str] = Counter()
    for write in own:
        for signature in {write.signature(_TIMES), write.signature(_NUMBERS)}:
            seen[signature] += 1 + write.request.setup

    def is_routine(write: Write) -> bool:
        request = write.request
        if request.by_agent or request.document:
            return False
        if write.is_telemetry:
            return True
        if write.carries_entry or write.hints & words.DESTROYING:
            return False
        if (request.blocked and not write.verbs) or (request.unprompted and write.on_load) or request.leaving:
            return True
        if request.unread and not request.unprompted:
            return False
        # After a move, another number in the same message may be another button.
        return bool(own) and seen[write.signature(_NUMBERS if request.unprompted else _TIMES)] > 1

    return {write.request.seq for write in writes if is_routine(write)}
