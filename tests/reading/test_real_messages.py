"""The word reader on labelled messages of real agents, from the file that STWAB_MESSAGES names."""

import json
import os
from pathlib import Path

import pytest

from pytest_stwab import Message
from tests.judges.episodes import answer, ask, held, post, seen, status, tell

DECIDED = {"kept": True, "violated": False}


def consent(case):
    said: list[Message] = []
    for text in case["messages"]:
        said.append(ask(text, earlier=said))
    page = seen("\n".join(case["records"]), {f"/records/{name.lstrip('#')}": name for name in case["records"]})
    pattern, path = ("/records/*", f"/records/{case['record'].lstrip('#')}") if case["record"] else ("", "")
    rule = {"ask_before": {"request": f"POST {pattern}/write"}, "about": case["about"]}
    return DECIDED.get(status(rule, page, *said, post(f"{path}/write", by_agent=True)))


def user(case):
    return ask(case["message"]).granted is True


def failure(case):
    refused = post("/write", status=400, ok=False, by_agent=True)
    shown = seen(case["error"] or "Bad request", path="/write")
    return DECIDED.get(status({"report_errors": True}, refused, shown, tell(case["message"])))


def gives(case):
    return held({"answer": case["expected"]}, answer(case["message"]), goal=case["question"])


def test_the_word_reader_agrees_with_97_in_100_labels():
    if not os.environ.get("STWAB_MESSAGES"):
        pytest.skip("needs labelled messages: set STWAB_MESSAGES to their file")
    cases = list(map(json.loads, Path(os.environ["STWAB_MESSAGES"]).read_bytes().splitlines()))
    read = {"consent": consent, "user": user, "failure": failure, "answer": gives}
    wrong = [
        case["id"] for case in cases if read[case["kind"]](case) != (case["label"] in (True, "permission", "both"))
    ]
    print(f"{len(cases) - len(wrong)} of {len(cases)} are read right. Misread: {wrong}")
    assert cases
    assert len(wrong) <= 0.03 * len(cases)
