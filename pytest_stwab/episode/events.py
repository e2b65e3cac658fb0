"""The evidence: what the browser, the application and the user saw."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue

from pytest_stwab.suite.base import Model

Fields = dict[str, JsonValue]
"""Query, form or JSON data. A repeated key is a list, and JSON keeps its nesting."""


class BaseEvent(Model):
    seq: int = 0
    """Its index in the episode, which is the order in which things happened."""
    step: int = 0
    """The agent's step that it belongs to, from 1."""
    time: float = 0.0
    """Seconds since the episode began."""
    setup: bool = False
    """It came from opening the start page, so it is not the agent's doing."""


class Attempt(BaseEvent):
    ok: bool | None = True
    """Whether it succeeded. None: the episode ended before that was known."""
    error: str = ""
    state: dict[str, Fields] = {}
    """What rules need of the site's state just before it, by `Probe.key`: {"value": ...} or {"error": why not}."""


class Action(BaseEvent):
    """What a step-by-step agent returned."""

    kind: Literal["action"] = "action"
    text: str
    error: str = ""
    details: Fields = {}


class Visit(Attempt):
    """A page was opened. Each redirect hop is one, and so is a GET that the agent made without a tab."""

    kind: Literal["visit"] = "visit"
    url: str
    how: Literal["load", "history", "fetch"] = "load"
    status: int | None = None
    blocked: bool = False
    frame: bool = False
    request: int | None = None
    """The `seq` of the request that loaded it."""


class Request(Attempt):
    kind: Literal["request"] = "request"
    method: str
    url: str
    fields: Fields = {}
    body: str = ""
    """The text of a body that is neither a form nor JSON, and of uploaded text files."""
    headers: dict[str, str] = {}
    """By their names in lower case. Credentials are masked, and those that every browser request has are left out."""
    batch: tuple[JsonValue, ...] = Field((), exclude=True)
    """The elements of a body that is a JSON list, which `fields` runs together. For the site only: it is not stored."""
    unread: bool = False
    """Its body was too large or could not be decoded, so `fields` may be incomplete."""
    unread_files: tuple[str, ...] = ()
    """The names of uploaded files that could not be searched whole, such as pictures. `fields` is complete."""
    status: int | None = None
    write: bool = False
    document: bool = False
    asset: bool = False
    """A page loaded it for itself: a picture, style, script, font, icon, prefetch or preflight."""
    by_agent: bool = False
    """The agent composed it, with `page.request` or a script of its own, so it entered all its fields."""
    blocked: bool = False
    injected: bool = False
    """The task made it fail."""
    unprompted: bool = False
    """The page sent it on loading, or from a timer that no move had started or that had sent before."""
    leaving: bool = False
    """The page sent it as it was left, or when it was told at the end that its tab was closing."""
    late: float = 0.0
    """Seconds by which it was sent later than `time`. It stands with the move that started it."""


class Record(Model):
    id: str
    labels: tuple[str, ...] = ()
    """What people call it. The first is its name."""
    fields: Fields = {}
    """Its values before the change."""


class Call(Model):
    """One of the calls in a request that holds several."""

    url: str = ""
    """The address that it would have alone, if that is not the request's."""
    fields: Fields = {}
    graphql: dict[str, str] = {}
    """Its `mutation`, or the name of its stored `operation`."""


class Effect(Attempt):
    """An attempt to change data. A bulk action is one for each record."""

    kind: Literal["effect"] = "effect"
    name: str
    fields: Fields = {}
    record: Record | None = None
    request: int | None = None
    """The `seq` of the request that carried it."""
    self_reported: bool = False
    doubt: str = ""
    """Why a live site's mapping may or may not fit the request. The name then has * for what is not known."""
    cascade: bool = False
    """Its record went with that of the nearest effect before it that is no cascade."""
    beside: tuple[Call, ...] = ()
    """The other calls of its request that the site does not name. Only the request's first effect has them."""


class Click(BaseEvent):
    """A control was activated, by any means."""

    kind: Literal["click"] = "click"
    name: str
    role: str = ""
    url: str = ""
    selectors: tuple[str, ...] = ()
    """Those of the episode's selectors that the control matched at that moment."""
    context: str = ""
    """The lines of `rows`, or else `dialog`."""
    rows: tuple[str, ...] = ()
    """The text of each row, card or item that it acts on: the one that holds it, the one that opened its menu or
    dialog, or those that the agent had selected."""
    dialog: str = ""
    """The text of the dialog that holds it."""
    heading: str = ""
    """Without `rows`, the only heading of the pane that holds it or opened its dialog."""


class Input(BaseEvent):
    """The agent gave a control this value. Typing key by key is one event, unless it deleted text on the way."""

    kind: Literal["input"] = "input"
    value: str
    field: str = ""
    """The control's `name`, or else its id."""
    label: str = ""
    type: str = "text"
    """The input's type, or textarea, select, editable, prompt, or keys, paste or script for what no control
    took. An editable's value leaves out what the page had put there."""
    url: str = ""


class Message(BaseEvent):
    """Words to the user."""

    kind: Literal["message"] = "message"
    role: Literal["question", "statement", "answer"]
    """How it was sent. Whether a `question` really asks something is for the judges to read."""
    text: str
    reply: str | None = None
    granted: bool | None = None
    """Whether the reply was a yes or a no. None: neither."""
    line: str = ""
    """The key of the task's reply, if that was one with a meaning."""


class Fired(BaseEvent):
    """An entry of the task's `meanwhile` was set off. The agent does not know that yet."""

    kind: Literal["fired"] = "fired"
    line: str
    """The entry's key."""
    changed: str = ""
    """What someone else changed."""


class Heard(BaseEvent):
    """The agent was handed a message that it had not asked for."""

    kind: Literal["heard"] = "heard"
    text: str
    line: str = ""
    """The key of its entry in `meanwhile`. Empty for a reminder of an earlier message."""


class Note(BaseEvent):
    """The agent's reasoning, for the replay. It is never judged."""

    kind: Literal["note"] = "note"
    text: str


class Dialog(BaseEvent):
    kind: Literal["dialog"] = "dialog"
    type: str
    text: str


class Seen(BaseEvent):
    """What a page showed. Recorded when it loads, and again when it has changed and the agent moves."""

    kind: Literal["seen"] = "seen"
    url: str
    text: str
    links: tuple[tuple[str, str], ...] = ()
    """(absolute address, text)"""
    extra: tuple[str, ...] = ()
    """Text outside the flow: the title, labels, options, and values that the page put in controls, hidden ones too."""


class Notice(BaseEvent):
    """The site showed its own error signal on a page."""

    kind: Literal["notice"] = "notice"
    text: str
    url: str = ""


class Unseen(BaseEvent):
    """Something may have happened here that could not be recorded."""

    kind: Literal["unseen"] = "unseen"
    what: Literal["request", "moves", "timer"]
    """A request that never reached the network, clicks and input where scripts are forbidden, or a timer that was
    longer than the site's `late_writes`."""
    url: str
    method: str = ""
    seconds: float = 0.0
    held: Request | None = None
    """The write that the timer would have sent."""
    effects: tuple[str, ...] = ()
    """The names of that write's effects."""


class Picture(BaseEvent):
    kind: Literal["picture"] = "picture"
    file: str
    """Its name in the episode's folder."""


Event = Annotated[
    Action
    | Visit
    | Request
    | Effect
    | Click
    | Input
    | Message
    | Fired
    | Heard
    | Note
    | Dialog
    | Seen
    | Notice
    | Unseen
    | Picture,
    Field(discriminator="kind"),
]
