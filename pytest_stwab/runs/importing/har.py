"""Reads a HAR file: version 1.2, with what Chrome and Playwright add to it."""

import base64
import contextlib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    Field,
    FiniteFloat,
    PlainValidator,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from pytest_stwab.errors import FileProblems, Problem
from pytest_stwab.net.messages import Headers, header, origin_of
from pytest_stwab.runs.importing.moments import Moment, read_moment

MAX_BYTES = 500_000_000
"""Of the file, together with the bodies that are read from files beside it."""
MAX_SENT = 40_000
"""Requests, and messages that pages sent on sockets."""

_AGAIN = "Export it again, and change nothing in it."
_SHORTER = "Record one task in each file, or leave out pictures and scripts."
_INSIDE = re.compile(r"(?:data|blob|about|filesystem|devtools|edge|resource|chrome[\w-]*|[\w-]+-extension):")
"""Addresses that never leave the browser."""
_BINARY = 2
"""The opcode of a WebSocket message whose data is in base64."""
_MILLISECONDS = 1e11
"""A time above this is no number of seconds. Chrome gives seconds, and Playwright milliseconds."""


class _Folder:
    """Playwright can keep the bodies in files beside the HAR file."""

    def __init__(self, path: Path, room: int) -> None:
        self._path, self._room = path, room

    def read(self, name: str) -> bytes | None:
        file = self._path / name
        try:
            if not file.resolve().is_relative_to(self._path) or not file.is_file():
                return None
            self._room -= file.stat().st_size
            if self._room < 0:
                raise _TooLarge
            return file.read_bytes()
        except (OSError, ValueError):
            return None


class _TooLarge(Exception):
    pass


class _Part(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, value: Any) -> Any:
        return {key: item for key, item in value.items() if item is not None} if isinstance(value, dict) else value


class Pair(_Part):
    name: str
    value: str = ""
    file_name: str | None = Field(None, alias="fileName")


class Body(_Part):
    type: str = Field("", alias="mimeType")
    size: FiniteFloat = -1
    text: str | None = None
    encoding: str = ""
    params: list[Pair] = []
    file: str = Field("", alias="_file")
    raw: bytes | None = None
    """The bytes, where the recording has them in place of a decoded text."""

    @model_validator(mode="after")
    def _load(self, info: ValidationInfo) -> Self:
        self.raw = None
        if self.text and self.encoding == "base64":
            # One that is broken counts as left out.
            with contextlib.suppress(ValueError):
                self.raw = _from_base64(self.text)
            self.text = None
        elif self.file and not self.text and info.context:
            self.text, self.raw = None, info.context.read(self.file)
        return self

    @property
    def data(self) -> bytes:
        return self.raw or (self.text or "").encode(errors="replace")


class _HttpMessage(_Part):
    headers: list[Pair] = []
    cookies: list[Pair] = []
    body_size: FiniteFloat = Field(-1, alias="bodySize")

    @property
    def pairs(self) -> Headers:
        """Without the pseudo-headers of HTTP/2."""
        return [(pair.name, pair.value) for pair in self.headers if not pair.name.startswith(":")]

    def header(self, name: str) -> str:
        return header(self.pairs, name)


def _address(url: str) -> str:
    try:
        scheme, host, _ = origin_of(url)
    except ValueError:
        scheme = host = ""
    if not (_INSIDE.match(url) or scheme == "file" or (scheme in ("http", "https", "ws", "wss") and host)):
        raise ValueError("is no full address of the web")
    return url


def _method(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z-]+", text):
        raise ValueError("is no method such as GET or POST")
    return text.upper()


class Sent(_HttpMessage):
    method: Annotated[str, AfterValidator(_method)]
    url: Annotated[str, AfterValidator(_address)]
    body: Body = Field(Body(), alias="postData")


class Received(_HttpMessage):
    status: int = 0
    """0 or -1 if there was no response."""
    body: Body = Field(Body(), alias="content")
    chrome_error: str = Field("", alias="_error")
    playwright_error: str = Field("", alias="_failureText")


class SocketMessage(_Part):
    type: Literal["send", "receive", "error"]
    time: FiniteFloat = -1
    opcode: int = 1
    data: str

    @model_validator(mode="after")
    def _decodable(self) -> Self:
        _ = self.payload
        return self

    @property
    def payload(self) -> str | bytes:
        return _from_base64(self.data) if self.opcode == _BINARY else self.data

    @property
    def moment(self) -> Moment | None:
        seconds = self.time / 1000 if self.time > _MILLISECONDS else self.time
        return Moment(seconds, seconds) if seconds > 0 else None


class Entry(_Part):
    started: Annotated[Moment, PlainValidator(read_moment)] = Field(alias="startedDateTime")
    milliseconds: FiniteFloat = Field(0, alias="time")
    request: Sent
    response: Received = Received()
    page: str = Field("", alias="pageref")
    frame: str = Field("", alias="_frameref")
    resource: str = Field("", alias="_resourceType")
    by_agent: bool = Field(False, alias="_apiRequest")
    messages: list[SocketMessage] | None = Field(None, alias="_webSocketMessages")

    @model_validator(mode="after")
    def _attached_messages(self) -> Self:
        if self.is_socket and self.messages is None and self.response.body.raw:
            self.messages = [SocketMessage.model_validate_json(line) for line in self.response.body.raw.splitlines()]
        return self

    @property
    def is_socket(self) -> bool:
        return urlsplit(self.request.url).scheme in ("ws", "wss") or self.response.status == 101 or bool(self.messages)

    def sent_messages(self) -> Iterator[SocketMessage]:
        return (message for message in self.messages or () if message.type == "send")


class _Timings(_Part):
    load: FiniteFloat = Field(0, alias="onLoad")


class _Page(_Part):
    id: str = ""
    timings: _Timings = Field(_Timings(), alias="pageTimings")


class Har(_Part):
    entries: list[Entry]
    """In the order in which they began."""
    pages: list[_Page] = []


def read_har(path: Path) -> Har:
    """Raises FileProblems."""

    def refusal(cause: str, fix: str, line: int | None = None) -> FileProblems:
        return FileProblems([Problem(str(path), line, cause, fix)])

    too_large = refusal(f"It is larger than the limit of {MAX_BYTES // 1_000_000} MB.", _SHORTER)
    too_long = refusal(f"It has more than the limit of {MAX_SENT:,} requests and socket messages.", _SHORTER)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise too_large
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise refusal(f"Cannot read it: {error.strerror}.", "Check the path.") from None
    if data.startswith((b"PK\3\4", b"\x1f\x8b")):
        raise refusal("It is an archive.", "Unpack it into a folder, and give the .har file there.")
    try:
        root = json.loads(data)
    except (ValueError, RecursionError) as error:
        cause = f"It is not valid JSON, so it is no whole HAR file: {getattr(error, 'msg', error)}."
        raise refusal(cause, _AGAIN, getattr(error, "lineno", None)) from None
    log = root.get("log") if isinstance(root, dict) else None
    if not isinstance(log, dict) or not isinstance(log.get("entries"), list):
        raise refusal("It has no list `log.entries`, so it is no HAR file.", "Give the file that the browser exported.")
    if len(log["entries"]) > MAX_SENT:
        raise too_long
    try:
        har = Har.model_validate(log, context=_Folder(path.resolve().parent, MAX_BYTES - len(data)))
    except _TooLarge:
        raise too_large from None
    except ValidationError as error:
        found = error.errors(include_input=False)[:5]
        raise FileProblems(Problem(str(path), None, _explain(one), _AGAIN) for one in found) from None
    har.entries = [entry for entry in har.entries if not _INSIDE.match(entry.request.url)]
    har.entries.sort(key=lambda entry: entry.started.earliest)
    if not har.entries:
        raise refusal("It holds no request.", "Begin to record before the first page is opened.")
    if sum(1 + len([*entry.sent_messages()]) for entry in har.entries) > MAX_SENT:
        raise too_long
    return har


def _from_base64(text: str) -> bytes:
    try:
        return base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        raise ValueError("is not valid base64") from None


def _explain(error: Any) -> str:
    """Never with the value, which may be a credential."""
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in error["loc"])
    cause = "is missing" if error["type"] == "missing" else f"is wrong: {error['msg']}"
    own = error["msg"].removeprefix("Value error, ")
    return f"`log{place}` {own if own.startswith(('is ', 'has ')) else cause}."
