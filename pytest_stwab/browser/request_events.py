"""What a request or a socket message is as an event. Needs no browser."""

from typing import Any
from urllib.parse import urlsplit

from pytest_stwab.episode.events import Request
from pytest_stwab.episode.headers import kept_headers
from pytest_stwab.judges.methods import SOCKET
from pytest_stwab.net.bodies import Content, read_fields
from pytest_stwab.net.messages import HttpRequest
from pytest_stwab.net.socket_messages import is_heartbeat, read_message, socket_url


def request_event(request: HttpRequest, charset: str = "utf-8", *, by_agent: bool = False, **more: Any) -> Request:
    # Host is always there, so that an event with no headers is one from before they were recorded.
    host = urlsplit(request.url).netloc.rpartition("@")[2]
    headers = {"host": host} | kept_headers(request.headers, by_agent=by_agent)
    content = read_fields(request, charset)
    event = _event(request.method, request.url, content, headers=headers, by_agent=by_agent, **more)
    return event.model_copy(update={"unread": True}) if request.partial else event


def message_events(url: str, data: str | bytes, **more: Any) -> list[Request]:
    """`url` is the socket's address. A heartbeat is an asset."""
    return [
        _event(SOCKET, socket_url(url), content, asset=is_heartbeat(content), **more)
        for content in read_message(url, data)
    ]


def _event(method: str, url: str, content: Content, **more: Any) -> Request:
    return Request(
        method=method,
        url=url,
        fields=content.fields,
        body=content.text,
        batch=content.batch,
        unread=content.unread,
        unread_files=content.unread_files,
        **more,
    )
