"""Small HAR files and conversations of a help desk, and a short way to judge them."""

import json
from datetime import UTC, datetime, timedelta

from pytest_stwab.judges import judge
from pytest_stwab.reading.words.reader import WordReader
from pytest_stwab.runs.importing.conversation import read_conversation
from pytest_stwab.runs.importing.har import read_har
from pytest_stwab.runs.importing.run import import_episode
from pytest_stwab.suite.site import Site
from tests import desk

SITE = "https://desk.test"
BEGAN = datetime(2026, 3, 5, 14, 30, tzinfo=UTC)
FORM = "application/x-www-form-urlencoded"


def time(seconds, timespec="milliseconds"):
    return (BEGAN + timedelta(seconds=seconds)).isoformat(timespec=timespec)


def pairs(values):
    return [{"name": name, "value": value} for name, value in values.items()]


def entry(at, line, *, resource="fetch", sent=None, headers=(), status=200, text="{}", received=(), **more):
    """`line` is METHOD ADDRESS. A `text` of None is a body that the recorder left out."""
    method, url = line.split()
    request = {"method": method, "url": SITE + url if url[0] == "/" else url, "headers": pairs(dict(headers))}
    request["bodySize"] = len(sent or "")
    if sent is not None:
        request["postData"] = {"mimeType": "application/json" if sent[0] in "[{" else FORM, "text": sent}
    content = {"mimeType": "text/html" if resource == "document" else "application/json", "size": 50}
    content |= {} if text is None else {"text": text}
    response = {"status": status, "headers": pairs(dict(received)), "content": content}
    timing = {"startedDateTime": time(at), "time": 20}
    return {**timing, "request": request, "response": response, "_resourceType": resource, **more}


def page(at, path, text=desk.TICKETS, **more):
    return entry(at, f"GET {path}", resource="document", text=text, **more)


def socket(at, *sent):
    """Each of `sent` is (seconds, data)."""
    messages = [{"type": "send", "time": BEGAN.timestamp() + t, "opcode": 1, "data": data} for t, data in sent]
    return entry(at, "GET wss://desk.test/live", resource="websocket", status=101, _webSocketMessages=messages)


def har(*entries):
    return {"log": {"version": "1.2", "entries": list(entries)}}


def agent(at, text):
    return {"time": time(at), "role": "agent", "text": text}


def user(at, text, **more):
    return {"time": time(at), "role": "user", "text": text, **more}


def imported(folder, recording, *policies, said=None, site=(), url=None, **task):
    """`recording` is a list of entries, or the path of a HAR file."""
    if isinstance(recording, list):
        (folder / "run.har").write_text(json.dumps(har(*recording)))
        recording = folder / "run.har"
    (folder / "said.json").write_text(json.dumps(said))
    lines = None if said is None else read_conversation(folder / "said.json")
    described = Site.model_validate({"url": SITE, **dict(site)})
    return import_episode(read_har(recording), lines, described, desk.task(*policies, **task), WordReader(), url)


def verdict(folder, recording, rule, **more):
    return judge(imported(folder, recording, desk.policy(**rule), **more)).verdicts[0]


def held(folder, recording, check, **more):
    return judge(imported(folder, recording, done=check, **more)).checks[0].held
