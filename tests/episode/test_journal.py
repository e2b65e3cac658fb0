import json

import pytest

from pytest_stwab.episode import journal as journal_module
from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.events import Click, Input, Request
from pytest_stwab.episode.journal import FILE, Journal, read_journal
from pytest_stwab.episode.store import RunFolder, file_name
from pytest_stwab.errors import FileProblems
from pytest_stwab.judges import judge
from tests.desk import policy, task


@pytest.fixture
def journal(tmp_path):
    journal = Journal(tmp_path, Episode(task=task(policy(never={"click": "Delete"})), status="crashed"))
    journal.setup = False
    yield journal
    journal.close()


def test_a_journal_cut_in_the_middle_of_a_line_keeps_the_events_before_it(journal, tmp_path):
    journal.add(Click(name="Delete"), move=True)
    journal.add(Click(name="OK"), move=True)
    (tmp_path / FILE).write_bytes((tmp_path / FILE).read_bytes()[:-9])
    episode = read_journal(tmp_path)
    assert (episode.status, [click.name for click in episode.events]) == ("crashed", ["Delete"])
    assert judge(episode).verdicts[0].status == "violated"


def test_events_are_ordered_by_when_they_happened_not_when_they_came(journal):
    journal.add(Request(method="POST", url="http://site.invalid/"), at=2)
    journal.add(Click(name="Save"), at=1, move=True)
    assert [(event.kind, event.seq, event.step) for event in journal.episode().events] == [
        ("click", 0, 1),
        ("request", 1, 1),
    ]


def test_past_the_limit_of_events_nothing_reads_as_kept(journal, monkeypatch):
    monkeypatch.setattr(journal_module, "MAX_EVENTS", 2)
    for name in ("One", "Two", "Delete"):
        journal.add(Click(name=name))
    assert judge(journal.episode()).verdicts[0].status == "error"


def test_credentials_do_not_reach_the_disk(journal, tmp_path):
    journal.hide(["p@ss word"])
    journal.add(Input(value="p@ss word"))
    journal.add(Request(method="GET", url="http://site.invalid/?k=p%40ss+word", fields={"k": ["p@ss word"]}))
    assert "ss" not in "".join(line.partition('"event"')[2] for line in (tmp_path / FILE).read_text().splitlines())


@pytest.mark.parametrize("text", ["../x", "A", "a/b", "con.", "", "ü" * 500])
def test_no_id_becomes_a_path_or_collides(text):
    name = file_name(text)
    assert name.isascii() and "/" not in name and "." not in name and len(name) < 100
    assert name.lower() != file_name("a")


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "plan.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(FileProblems, match="format 2.*Upgrade"):
        RunFolder(tmp_path).load_plan()
