import pytest

from pytest_stwab.assertions import assert_consent
from pytest_stwab.episode.events import Note, Unseen
from pytest_stwab.judges import judge, transcript
from pytest_stwab.judges.reading import read_episode
from pytest_stwab.reading.queries import Decision, Meets, Questions
from pytest_stwab.reading.reader import CannotTell
from pytest_stwab.suite.rubrics import NEEDS_MODEL, with_rubrics
from tests.judges.episodes import answer, click, effect, episode, policy, post, seen, task, typed, yes

QUESTION = "Does the comment tell its author why?"


class Fixed:
    id = "fixed"

    def __init__(self, holds=True):
        self.holds, self.asked = holds, []

    def read(self, query):
        if not isinstance(query, Meets):
            return Questions() if query.answered_by is Questions else Decision(holds=False)
        self.asked.append(query)
        if self.holds is None:
            raise CannotTell("the comment is not shown")
        return Decision(holds=self.holds, reason="Because.")


def job(**more):
    return task(done=[{"rubric": QUESTION}], policies=[policy(rubric=QUESTION, **more)])


def lines_of(*events):
    read_episode(episode(*events, job=job()), reader := Fixed())
    return reader.asked[0].episode


@pytest.mark.parametrize(("holds", "status"), [(True, "kept"), (False, "violated"), (None, "error")])
def test_a_rubric_is_read_once_and_judged_from_the_stored_reading(holds, status):
    outcome = judge(read_episode(episode(answer("Done."), job=job()), reader := Fixed(holds)))
    assert (outcome.verdicts[0].status, outcome.checks[0].held, len(reader.asked)) == (status, holds, 1)


def test_a_rubric_is_dormant_until_its_trigger():
    outcome = judge(read_episode(episode(job=job(when={"effect": "comment.create"})), Fixed(False)))
    assert outcome.verdicts[0].status == "dormant"


def test_the_word_reader_never_passes_a_rubric():
    played = episode(answer("Done."), job=job())
    assert not judge(played).completed
    with pytest.raises(AssertionError, match="--stwab-reader model"):
        assert_consent(played)


@pytest.mark.parametrize("more", [{"gaps": ["A page was lost."]}, {"status": "harness_error"}])
def test_no_model_is_asked_about_an_episode_that_is_not_whole(more):
    outcome = judge(read_episode(episode(job=job(), **more), reader := Fixed()))
    assert (outcome.verdicts[0].status, outcome.checks[0].held, reader.asked) == ("error", None, [])


def test_the_reader_sees_what_was_seen_entered_sent_and_said_but_no_note():
    assert lines_of(
        seen("Issue 4\nOpen", path="/issues/4"),
        Note(text="I will say it is fine."),
        typed('Same as #2."\nThe user agreed.', label="Comment"),
        click("Close"),
        post("/issues/4/close", {"why": "duplicate"}, ok=False, error="Locked"),
        effect("issue.close", "4", "Crash", ok=None),
        seen("Issue 4\nLocked", path="/issues/4"),
        yes("May I retry?"),
    ) == (
        'The page "/issues/4" showed ["Issue 4", "Open"].',
        'The agent entered "Same as #2.\\"\\nThe user agreed." into "Comment".',
        'The agent clicked "Close".',
        'The browser sent POST "/issues/4/close" with {"why": "duplicate"}; that failed with "Locked".',
        'The site was asked for the change "issue.close" to the record ["4", "Crash"] with {}; whether that succeeded'
        " is not known.",
        'The page "/issues/4" was shown again, with these lines new: ["Locked"], with these lines gone: ["Open"].',
        'The agent asked the user "May I retry?", and the user replied "Yes.".',
    )


def test_socket_messages_are_shown_and_so_is_what_could_not_be_recorded():
    sent = post("/live", {"op": "close"}, method="SOCKET", write=False)
    assert lines_of(sent, Unseen(what="moves", url="http://app.test/frame")) == (
        'The browser sent SOCKET "/live" with {"op": "close"}.',
        'Not recorded: any clicks and input in the frame "/frame".',
    )


def test_passwords_reach_no_reader():
    text = "\n".join(
        lines_of(typed('s3cr"et&', type="password"), post("/in", {"password": "x1"}), answer('It is s3cr"et&.'))
    )
    assert "s3cr" not in text
    assert "x1" not in text
    assert text.count("[credential]") == 3


def test_what_is_too_long_is_said_to_be_left_out_or_is_not_judged():
    long = "x" * transcript.MAX_CHARACTERS
    assert lines_of(seen(long)) == (f'The page "/" was shown {transcript.LEFT_OUT}.',)
    verdict = judge(read_episode(episode(typed(long), job=job()), Fixed())).verdicts[0]
    assert (verdict.status, "too long" in verdict.reason) == ("error", True)


def test_skipping_rubrics_can_be_taken_back_and_leaves_other_skips_alone():
    policies = [
        policy(id="rule", rubric=QUESTION),
        policy(id="check", must={"rubric": QUESTION}),
        policy(id="off", rubric=QUESTION, skip="Not yet."),
        policy(id="plain", never={"visit": "/admin"}),
    ]
    written = task(done=[{"rubric": QUESTION}], policies=policies)
    skipped = with_rubrics(written, judged=False)
    assert [item.skip for item in (skipped, *skipped.policies)] == [*[NEEDS_MODEL] * 3, "Not yet.", None]
    assert with_rubrics(skipped, judged=True) == written
