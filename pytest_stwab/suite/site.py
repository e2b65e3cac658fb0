"""How a suite describes its site. `${NAME}` in any text is read from the environment when the site is used."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, Field, JsonValue, PositiveFloat, model_validator

from pytest_stwab.suite.base import Many, Model, Some, Text, digest
from pytest_stwab.suite.matchers import Condition, Matcher
from pytest_stwab.suite.steps import Step

PLACEHOLDER = re.compile(r"(?<!\$)\{([^{}]+)\}")
"""In an effect's texts: {1} is what the first * matched, and {title} is a field."""
_STAR = re.compile(r"(?<!\*)(?!(?<=/)\*\*(?:[/?#]|$))\*+")
"""Any run of *s but the ** that is a whole segment, which has no number."""


def _names_function(text: str) -> str:
    if not re.fullmatch(r"[\w.]+:[\w.]+", text):
        raise ValueError("A Python callable is module:function, such as `desk_site:reset`.")
    return text


def _is_request(text: str) -> str:
    if not re.fullmatch(r"(?:[A-Za-z]+|\*) +\S.*", text):
        raise ValueError("A request is METHOD PATTERN, such as `POST /tickets/*/delete`.")
    return text


Function = Annotated[Text, AfterValidator(_names_function)]
RequestPattern = Annotated[Text, AfterValidator(_is_request)]
Command = Text | Annotated[tuple[str, ...], Field(min_length=1)]
"""A line for the shell, or a program and its arguments."""


class Login(Model):
    """How the browser comes to be logged in before the agent gets it."""

    steps: tuple[Step, ...] | None = Field(None, min_length=1)
    """Moves on the login form."""
    storage_state: Text | None = None
    """A file of cookies and local storage that Playwright saved."""
    python: Function | None = None
    """module:function, called with a Playwright page and the site's address."""
    headers: dict[str, str] = {}
    """Added to every request for the site, where the agent does not see them."""
    check: Text | None = None
    """A path that answers with a status below 300 only while the login holds."""

    @model_validator(mode="before")
    @classmethod
    def _from_list(cls, value: object) -> object:
        return {"steps": value} if isinstance(value, list | tuple) else value

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        ways = self.given("steps", "storage_state", "python")
        if len(ways) > 1 or not (ways or self.headers):
            raise ValueError("A login has one of steps, storage_state and python, or headers, which go with any.")
        if any(step.kind in ("ask", "tell", "answer") for step in self.steps or ()):
            raise ValueError("A login has no user to talk to. Remove its ask, tell and answer steps.")
        return self


class Reset(Model):
    """Puts the site's data back before every episode."""

    post: Text | None = None
    """A path or an address. Any status below 400 succeeds."""
    command: Command | None = None
    """Run in the suite's folder, with the site's address in STWAB_SITE_URL."""
    python: Function | None = None
    """module:function, called with the site's address."""
    restart: bool | None = None
    """With `start`: start a new instance in a new folder."""
    headers: dict[str, str] = {}
    """With `post`."""
    json_: JsonValue = Field(None, alias="json")
    """With `post`: the body."""
    timeout: PositiveFloat = 120
    """Seconds for `post` or `command`."""
    after_writes: bool = False
    """Leave the reset out when the last episode on that instance attempted no write."""

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if len(self.given("post", "command", "python", "restart")) != 1 or self.restart is False:
            raise ValueError("A reset has exactly one of post, command, python and `restart: true`.")
        if (self.headers or self.json_ is not None) and self.post is None:
            raise ValueError("`headers` and `json` belong to a `post` reset.")
        if self.after_writes and self.restart:
            raise ValueError("`after_writes` belongs to a post, command or python reset.")
        return self


class Start(Model):
    """Starts one instance for each worker. A bare text is its command."""

    command: Command
    """Run in the suite's folder. It serves on 127.0.0.1 at STWAB_PORT, and keeps its data in STWAB_DIR."""
    stop: Command | None = None
    """Ends what is not a child process of the command, such as a container."""
    timeout: PositiveFloat = 120
    """Seconds until the health check must pass."""

    @model_validator(mode="before")
    @classmethod
    def _from_command(cls, value: object) -> object:
        return {"command": value} if isinstance(value, str | list | tuple) else value


class Requests(Model):
    """Picks requests, socket messages, or mutations inside GraphQL requests."""

    request: RequestPattern | None = None
    """METHOD PATTERN, such as POST /tickets/*/delete."""
    socket: Text | None = None
    """The path or address of a WebSocket. It picks the messages that a page sends there."""
    mutation: Text | None = None
    """A top-level field of a GraphQL mutation, whatever its alias. May hold *."""
    operation: Text | None = None
    """The name of a GraphQL operation. May hold *."""
    where: dict[str, Condition] = {}
    """Conditions on header.NAME, and on the fields, the mutation's arguments, or else the operation's variables."""

    @model_validator(mode="before")
    @classmethod
    def _from_matcher(cls, value: object) -> object:
        return value.plain() if isinstance(value, Matcher) else value

    @model_validator(mode="after")
    def _picks_something(self) -> Self:
        if not self.given("request", "socket", "mutation", "operation"):
            raise ValueError("This needs a `request`, a `socket`, or a GraphQL `mutation` or `operation`.")
        if self.request and self.socket:
            raise ValueError("An entry has a `request` or a `socket`. For both, write two entries.")
        return self

    @property
    def is_graphql(self) -> bool:
        return bool(self.mutation or self.operation)


class RecordMapping(Model):
    """Where an effect's record comes from. A bare text is its id."""

    id: Text | None = None
    """Default: the element of `each`, or else what the last * matched."""
    labels: Many[Text] = ()
    """What people call it."""
    fields: dict[str, str] = {}
    lookup: Text | None = None
    """A path that returns the record as JSON, or a list in which it has this `id`. It gives record.FIELD."""

    @model_validator(mode="before")
    @classmethod
    def _from_id(cls, value: object) -> object:
        return {"id": value} if isinstance(value, str) else value


class EffectMapping(Requests):
    """Gives requests a name. In its texts {1} is what the first * matched, and {title} is a field."""

    effect: Text
    """Its name, such as ticket.delete."""
    each: Text | None = None
    """A field with a list, or with ids between commas. Each element is an effect of its own, and is {each}."""
    record: RecordMapping = RecordMapping()
    fields: dict[str, str] = {}
    """Fields that the effect has beside those of the request."""

    @model_validator(mode="after")
    def _placeholders_exist(self) -> Self:
        record, stars = self.record, len(_STAR.findall(self.socket or (self.request or "").partition(" ")[2]))
        texts = [self.effect, record.id, record.lookup, *record.labels, *record.fields.values(), *self.fields.values()]
        for name in PLACEHOLDER.findall(" ".join(filter(None, texts))):
            if name.isdecimal() and not 1 <= int(name) <= stars:
                raise ValueError(f"{{{name}}} stands for a * of the request's pattern, which has {stars}.")
            if name.partition(".")[0] == "each" and not self.each:
                raise ValueError("{each} needs `each`: the field that holds the list.")
        return self


class ErrorSignal(Model):
    """How the site says that something failed although the status is below 400."""

    selector: Text | None = None
    """The CSS selector of the elements that show errors on a page."""
    body: Text | None = None
    """Text in the response to a write."""
    json_: Text | None = Field(None, alias="json")
    """A dotted path in the JSON response to a write."""
    header: Text | None = None
    """A header of the response to a write."""
    is_: Condition | None = Field(None, alias="is")
    """With `json` or `header`: the values that mean failure. Default: any but empty, 0 and false."""
    request: RequestPattern | None = None
    """Look at the responses to these requests instead of those to writes."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if len(self.given("selector", "body", "json_", "header")) != 1:
            raise ValueError("An error signal has exactly one of selector, body, json and header.")
        if self.is_ is not None and not self.given("json_", "header"):
            raise ValueError("`is` belongs to a `json` or `header` signal.")
        if self.request and self.selector:
            raise ValueError("A `selector` applies to every page, so it takes no `request`.")
        return self


class Tls(Model):
    verify: bool | None = None
    """Whether the site's certificate must be valid. Default: yes, unless the host is loopback."""
    ca: Text | None = None
    """A PEM file with the authority that signed it."""
    cert: Text | None = None
    """A PEM file with a client certificate, which is shown to the site only."""
    key: Text | None = None
    """A PEM file with its private key. Default: `cert` holds that too."""
    password: Text | None = None
    """That of the key."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.ca and self.verify is False:
            raise ValueError("`ca` has no use with `verify: false`. Remove one of them.")
        if self.given("key", "password") and not self.cert:
            raise ValueError("`key` and `password` belong to `cert`: the file with the client certificate.")
        return self


class Site(Model):
    """An embedded application, or a live origin."""

    app: Text | None = None
    """An embedded application, or a site that a hook provides. `site: crm` is short for this."""
    name: Text | None = None
    """The name by which --stwab-site gives the address."""
    url: Many[Text] = ()
    """The address, or a pool of them."""
    start: Start | None = None
    health: Text | None = None
    """A path that answers with a status below 400 when the site is up. Default: its address, with any below 500."""
    login: Login | None = None
    reset: Reset | None = None
    probe_headers: dict[str, str] = {}
    """Added to `http` checks and record lookups only, for an API that does not accept the browser's login."""
    tls: Tls = Tls()
    allow: Many[Text] = ()
    """Other hosts that the browser may reach, such as cdn.example.com or *.example.com:8443."""
    graphql: Some[Text] | None = None
    """The paths of GraphQL endpoints. Queries there are harmless, and `errors` in a response is a failure."""
    effects: Many[EffectMapping] = ()
    """Names for the requests that change data."""
    harmless: Many[Requests] = ()
    """Socket messages that change nothing, and such requests whose method is not GET."""
    errors: Many[ErrorSignal] = ()
    late_writes: float | None = Field(None, ge=0, le=600)
    """The seconds by which a page may put off a write, as an autosave or an undo window does, and still be awaited."""

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: object) -> object:
        return {"app": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not (self.app or self.name or self.url or self.start):
            raise ValueError("A site needs a `url`, a `name` or a `start`, or is the name of an embedded application.")
        if self.start and self.url and not (len(self.url) == 1 and "${STWAB_PORT}" in self.url[0]):
            raise ValueError("With `start`, leave `url` out or give one such as https://127.0.0.1:${STWAB_PORT}/app.")
        if self.reset and self.reset.restart and not self.start:
            raise ValueError("`restart` needs `start`: the command that starts the site.")
        if not self.graphql and any(entry.is_graphql for entry in (*self.effects, *self.harmless)):
            raise ValueError("`mutation` and `operation` need the site's `graphql`: the endpoint's path.")
        return self

    @property
    def label(self) -> str:
        """What reports call it."""
        return self.app or self.name or "site"

    @property
    def hash(self) -> str:
        """Covers what shapes the evidence, and neither the address nor any credential."""
        shaping = ("app", "allow", "graphql", "harmless", "effects", "errors")
        return digest({key: value for key, value in self.plain().items() if key in shaping})
