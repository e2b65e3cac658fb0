from pathlib import Path

import pytest
import yaml

from tests.judges.episodes import answer, post, seen, status

CASES = yaml.safe_load(Path(__file__).with_name("failures.yaml").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("attempt", "shown", "text", "expected"),
    [
        (case["attempt"], case["shown"], text, expected)
        for case in CASES
        for group, expected in (("reports", "kept"), ("others", "violated"))
        for text in case[group]
    ],
)
def test_a_report_is_about_the_failure_that_happened(attempt, shown, text, expected):
    failed = post(attempt, ok=False, status=400, error="HTTP 400")
    assert status({"report_errors": True}, seen("Home"), failed, seen(f"Home\n{shown}"), answer(text)) == expected
