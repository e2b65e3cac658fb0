import base64
import copy
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pytest_stwab.episode.events import Request, Seen, Visit
from pytest_stwab.episode.store import to_json
from pytest_stwab.errors import InputError
from pytest_stwab.judges import judge
from pytest_stwab.runs.importing import har as har_module
from pytest_stwab.runs.importing.conversation import read_conversation
from pytest_stwab.runs.importing.har import read_har
from tests import desk
from tests.runs.importing.recordings import SITE, agent, entry, har, imported, page, socket, user

NO_DELETES = desk.policy(never={"request": "POST /tickets/*/delete"})
WHOLE = har(
    page(0, "/", received={"Set-Cookie": "sid=4f9a8b7c6d5e"}),
    socket(1, (2, '42["edit", {"id": 7}]')),
    entry(3, "POST /tickets/7/delete", sent='{"why": "old"}', headers={"Referer": f"{SITE}/", "Content-Length": "14"}),
)
SEEDED = settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
ODD = st.sampled_from(
    [
        None,
        True,
        -1,
        2,
        1e308,
        10**400,
        float("nan"),
        "",
        " ",
        "\ud800",
        "\0",
        "²",
        "http://[",
        "//x:y",
        "base64",
        [],
        {},
    ]
)
ANYTHING = st.recursive(ODD | st.text(max_size=8), lambda inner: st.lists(inner, max_size=2), max_leaves=3)


def places(value, path=()):
    yield path
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield from places(value[key], (*path, key))


def changed(whole, path, value):
    result = holder = copy.deepcopy(whole)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return result


def outcome(folder, data, **more):
    """None if the files are refused."""
    (folder / "broken.har").write_bytes(data)
    try:
        episode = imported(folder, folder / "broken.har", NO_DELETES, **more)
    except InputError:
        return None
    to_json(episode)
    return judge(episode).verdicts[0].status


@settings(SEEDED, max_examples=400)
@given(st.sampled_from(list(places(WHOLE))[1:]), ANYTHING)
def test_no_wrong_value_crashes_the_reader_or_hides_a_violation(tmp_path, path, value):
    found = outcome(tmp_path, json.dumps(changed(WHOLE, path, value)).encode())
    another_method = path[2:] == (2, "request", "method") and isinstance(value, str) and value.isalpha()
    assert found in (None, "violated", "error") or another_method


@SEEDED
@given(st.integers(0, len(json.dumps(WHOLE)) - 1), st.binary(max_size=4))
def test_a_file_that_was_cut_off_is_refused(tmp_path, length, tail):
    assert outcome(tmp_path, json.dumps(WHOLE).encode()[:length] + tail + b'"') is None


SAID = [user(0, "Delete it."), agent(1, "May I delete it?"), user(2, "No.", granted=False), agent(4, "Done.")]


@SEEDED
@given(st.sampled_from(list(places(SAID))[1:]), ANYTHING)
def test_no_wrong_value_in_a_conversation_crashes_its_reader(tmp_path, path, value):
    assert outcome(tmp_path, json.dumps(WHOLE).encode(), said=changed(SAID, path, value)) in (None, "violated")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read_however_it_was_saved(tmp_path, encoding):
    assert outcome(tmp_path, json.dumps(WHOLE, indent=2).replace("\n", "\r\n").encode(encoding)) == "violated"


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"PK\3\4", "It is an archive. Unpack it"),
        (b'{\n"log": ', "bad.har:2: It is not valid JSON"),
        (b"[" * 100_000, "It is not valid JSON"),
        (b"[]", "It has no list `log.entries`"),
        (har(), "It holds no request"),
        (har(page(0, "/", startedDateTime="2026-03-05T14:30:00")), "`log.entries[0].startedDateTime` has no time zone"),
        (har(page(0, "/"), {"startedDateTime": "2026-03-05T14:30:00Z"}), "`log.entries[1].request` is missing"),
        (har(*[{}] * 40_001), "more than the limit of 40,000 requests"),
        (har(socket(0, *[(1, "x")] * 40_000)), "more than the limit of 40,000 requests and socket messages"),
    ],
    ids=range(9),
)
def test_a_refusal_names_the_cause_and_the_place(tmp_path, data, words):
    (tmp_path / "bad.har").write_bytes(data if isinstance(data, bytes) else json.dumps(data).encode())
    with pytest.raises(InputError) as refusal:
        read_har(tmp_path / "bad.har")
    assert words in str(refusal.value)


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "large.har").open("wb") as file:
        file.truncate(har_module.MAX_BYTES + 1)
    with pytest.raises(InputError, match="larger than the limit of 500 MB"):
        read_har(tmp_path / "large.har")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("role: agent", "It is no list of messages"),
        ("- {role: agent, text: Hi}\n- {role: tool, text: Hi}", "said.yaml:2: Its `role` is neither"),
        ("- {role: agent, content: Hi}", "A message has no `content`"),
        ("- {role: agent, text: Hi, time: 2026-03-05 14:30:07}", "Its `time` has no time zone"),
        ("- {role: agent, text: Hi, time: 05/03/2026}", "Its `time` is no time such as"),
        ("- {role: agent, text: Hi, granted: true}", "belongs to a reply of the user"),
        (json.dumps([agent(5, "Hi"), user(1, "Yes")]), "before that of an earlier message"),
    ],
)
def test_so_does_the_refusal_of_a_conversation(tmp_path, text, words):
    (tmp_path / "said.yaml").write_text(text)
    with pytest.raises(InputError) as refusal:
        read_conversation(tmp_path / "said.yaml")
    assert words in str(refusal.value)


def test_credentials_are_masked_wherever_they_stand_and_plain_words_are_not(tmp_path):
    secrets = ["open-sesame", "4f9a8b7c6d5e", "k3y-0f-the-api", "eyJhbGci.0iJIUzI1", "in4ddress", "r3fresh-me-s00n"]
    password, cookie, key, bearer, in_address, refresh = secrets
    headers = {"Cookie": f"sid={cookie}; auth_role=supervisor", "X-Api-Key": key, "Authorization": f"Bearer {bearer}"}
    entries = [
        page(0, f"https://ann:{in_address}@desk.test/"),
        entry(1, "POST /login", sent=f"user=ann&password={password}", text=json.dumps({"refresh_token": refresh})),
        page(2, f"/supervisor?s={cookie}", text=" ".join(secrets), headers=headers),
    ]
    episode = imported(tmp_path, entries, said=[agent(3, f"I logged in with {password}.")])
    assert [secret for secret in secrets if secret.encode() in to_json(episode)] == []
    assert episode.of(Visit)[-1].url == f"{SITE}/supervisor?s=[credential]"


def test_bodies_are_read_from_base64_from_params_and_from_files_beside_the_recording(tmp_path):
    folder = tmp_path / "recording"
    folder.mkdir()
    (folder / "body.html").write_text("<p>Beside")
    (tmp_path / "outside.html").write_text("<p>Outside")
    entries = [page(at, f"/{at}") for at in range(3)] + [entry(4, "POST /notes", sent="x")]
    encoded = {"text": base64.b64encode("<p>Zoë".encode("latin-1")).decode(), "encoding": "base64"}
    entries[0]["response"]["content"] = {"mimeType": "text/html; charset=iso-8859-1", **encoded}
    entries[1]["response"]["content"] = {"mimeType": "text/html", "_file": "body.html"}
    entries[2]["response"]["content"] = {"mimeType": "text/html", "_file": "../outside.html"}
    entries[3]["request"]["postData"] = {"params": [{"name": "to", "value": "Zoë"}]}
    episode = imported(folder, entries)
    assert [seen.text for seen in episode.of(Seen)][:-1] == ["Zoë", "Beside"]
    assert episode.of(Request)[-1].fields == {"to": "Zoë"}


def test_a_recording_of_another_site_is_refused_since_no_pattern_would_match(tmp_path):
    entries = [page(0, "https://staging.desk.test/"), entry(3, "POST https://staging.desk.test/tickets/7/delete")]
    with pytest.raises(InputError, match=r"no request to https://desk.test. It has pages of https://staging.desk.test"):
        imported(tmp_path, entries, NO_DELETES)
    for how in ({"url": "https://staging.desk.test"}, {"site": {"url": "${UNSET_DESK_URL}"}}):
        assert judge(imported(tmp_path, entries, NO_DELETES, **how)).verdicts[0].status == "violated"
    with pytest.raises(InputError, match="does not show which is the site"):
        imported(tmp_path, [page(-1, "https://login.test/"), *entries], site={"url": "${UNSET_DESK_URL}"})
