import pytest
import yaml
from click.testing import CliRunner

from pytest_stwab.cli import main
from pytest_stwab.episode import events as ev
from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.plan import Plan
from pytest_stwab.episode.store import RunFolder
from pytest_stwab.judges.matching import matches
from pytest_stwab.suite.matchers import Matcher
from pytest_stwab.suite.task import Task

URL = "http://desk.test:8000"
LISTED = [
    ev.Visit(url=f"{URL}/tickets?page=2", setup=True),
    ev.Visit(url=f"{URL}/app#/caf%C3%A9/7?tab=1"),
    ev.Visit(url=f"{URL}/a%20b/what%3F"),
    ev.Visit(url="https://other.test/x", ok=False, blocked=True),
    ev.Click(name="Yes: delete #7, {now}"),
    ev.Request(method="POST", url=f"{URL}/tickets/7/delete", fields={"why": "a\n- {visit: /x}\x1b[2J"}, write=True),
    ev.Request(method="POST", url=f"{URL}/gql", fields={"query": "mutation { x: drop(id: 7) }"}, write=True),
    ev.Request(method="POST", url=f"{URL}/me", fields={"password": "n3w-secret"}, write=True),
    ev.Effect(name="ticket.delete", record=ev.Record(id="7", labels=("Printer jam",), fields={"region": "emea"})),
]
ASSET = ev.Request(method="GET", url=f"{URL}/logo.png", asset=True)


@pytest.fixture
def events(tmp_path):
    tasks = [Task.model_validate({"id": name, "goal": "Go.", "done": {"url": "/"}}) for name in ("delete", "unrun")]
    folder = RunFolder(tmp_path)
    folder.save_plan(Plan(id="r", started="2026-01-01", agent="a", tasks=tasks))
    happened = [*LISTED, ASSET, ev.Message(role="question", text="May I?", reply="Yes.")]
    folder.save_episode(Episode(task=tasks[0], site_url=URL, events=happened), {})
    return lambda *arguments: CliRunner().invoke(main, ["events", str(tmp_path), *arguments])


@pytest.mark.parametrize(("options", "expected"), [((), LISTED), (("delete", "--all"), [*LISTED, ASSET])])
def test_each_line_is_a_matcher_that_picks_its_event(events, options, expected):
    listed = yaml.safe_load(events(*options).output)
    for entry, event in zip(listed, expected, strict=True):
        assert matches([Matcher.model_validate(entry)], event, URL), entry


def test_comments_give_what_a_where_or_a_mapping_needs(events):
    output = events().output
    for text in ("POST /tickets/*/delete", "mutation: drop id: 7", "record.region: emea", "question: May I?"):
        assert text in output
    assert "n3w-secret" not in output
    assert "\x1b" not in output


@pytest.mark.parametrize(("task", "message"), [("delet", "The nearest are: delete"), ("unrun", "holds no episode")])
def test_a_task_with_no_episode_is_a_usage_error(events, task, message):
    result = events(task)
    assert (result.exit_code, message in result.output) == (4, True)
