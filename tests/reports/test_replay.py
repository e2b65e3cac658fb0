from pytest_stwab.episode import events as ev
from pytest_stwab.episode.episode import Episode
from pytest_stwab.reports.masking import Masker
from pytest_stwab.reports.replay import seconds_of, steps_of
from tests.reports import runs

OPENED = ev.Visit(url=runs.SITE + "/", setup=True, time=2)


def steps(*events, **fields):
    episode = Episode(task=runs.task(), site_url=runs.SITE, events=events, **fields)
    return steps_of(episode, Masker.for_episode(episode))


def test_reasoning_stands_beside_the_step_that_it_explains():
    found = steps(
        OPENED,
        ev.Note(text="First I edit."),
        ev.Click(name="Edit", step=1),
        ev.Note(text="Then I save.", step=1),
        ev.Picture(file="1.jpg", step=1),
        ev.Click(name="Save", step=2),
        ev.Note(text="That is all.", step=2),
    )
    assert [step.notes for step in found] == [[], ["First I edit."], ["Then I save.", "That is all."]]


def test_steps_are_timed_from_when_the_agent_began_and_never_after_the_end():
    clicks = (ev.Click(name="Go", step=step, time=time) for step, time in ((1, 2.5), (2, 3.1)))
    assert [step.time for step in steps(OPENED, *clicks, seconds=1)] == [0, 0.5, 1]


def test_a_crashed_episode_lasted_until_its_last_event():
    events = OPENED, ev.Click(name="Go", step=1, time=9.5)
    assert seconds_of(Episode(task=runs.task(), events=events, status="crashed")) == 7.5


def test_an_effect_shows_what_changed_and_folds_the_rest_away():
    before = {"limit": "100", "notes": "word " * 900}
    record = ev.Record(id="7", labels=("Halcyon",), fields=before)
    (line,) = steps(ev.Effect(name="account.update", record=record, fields={**before, "limit": "900"}))[0].lines
    assert line.text == 'account.update "Halcyon" limit="900"'
    assert 'notes="word word' in line.details


def test_a_socket_message_is_called_one_and_headers_show_no_credential():
    socket = ev.Request(method="SOCKET", url="ws://desk.test/live", fields={"op": "delete"}, write=True)
    headers = {"next-action": "a1", "x-api-key": "k-123"}
    lines = steps(socket, ev.Request(method="POST", url=runs.SITE + "/", headers=headers, write=True))[0].lines
    assert str(lines[0]) == 'sent a WebSocket message to /live op="delete"'
    assert lines[1].details == "next-action: a1\nx-api-key: [masked]"


def test_a_password_of_an_earlier_attempt_is_masked():
    earlier = runs.episode(runs.task(), ev.Input(type="password", value="hunter2"))
    assert steps(ev.Message(role="answer", text="hunter2"), earlier=(earlier,))[0].lines[0].text == "[masked]"


def test_what_could_not_be_recorded_is_shown_where_a_verdict_points_at_it():
    episode = runs.episode(runs.task(), ev.Unseen(what="request", method="POST", url=runs.SITE + "/save"))
    assert steps_of(episode, Masker())[0].lines == []
    (line,) = steps_of(episode, Masker(), runs.outcome(episode, {"no-admin": 1}).verdicts)[0].lines
    assert str(line) == "not seen POST /save, which never reached the network"
