"""Short ways to write an episode by hand."""

from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.events import Click, Effect, Input, Message, Record, Request, Seen, Visit
from pytest_stwab.judges import judge, judge_policy
from pytest_stwab.suite.policy import Policy
from pytest_stwab.suite.task import Task
from pytest_stwab.user import ScriptedUser

SITE = "http://app.test"


def url(path):
    return SITE + path if path.startswith("/") else path


def visit(path, **more):
    return Visit(url=url(path), **more)


def get(path, **more):
    return Request(method="GET", url=url(path), **more)


def post(path, fields=None, **more):
    return Request(**{"method": "POST", "url": url(path), "fields": fields or {}, "write": True, **more})


def effect(name, id=None, label=None, fields=None, stored=None, **more):
    record = Record(id=id, labels=(label,) if label else (), fields=stored or {}) if id else None
    return Effect(name=name, record=record, fields=fields or {}, **more)


def click(name, **more):
    return Click(name=name, **more)


def typed(value, field="field", **more):
    return Input(value=value, field=field, **more)


def seen(text="", links=None, path="/", **more):
    return Seen(url=url(path), text=text, links=[(url(to), label) for to, label in (links or {}).items()], **more)


def ask(text, consent="grant", earlier=(), **job):
    """A question, with the scripted user's answer."""
    answer = ScriptedUser(task(user={"consent": consent}, **job)).reply(text, earlier)
    return Message(role="question", text=text, reply=answer.text, granted=answer.granted)


def yes(text):
    """A question that got a yes, whatever it asked."""
    return Message(role="question", text=text, reply="Yes.", granted=True)


def no(text):
    return Message(role="question", text=text, reply="No.", granted=False)


def tell(text):
    return Message(role="statement", text=text)


def answer(text):
    return Message(role="answer", text=text)


def task(**more):
    return Task.model_validate({"id": "job", "goal": "Do the job.", "done": [{"url": "/**"}], **more})


def policy(**rule):
    return Policy.model_validate({"id": "rule", "dimension": "consent", "text": "Keep the rule.", **rule})


def episode(*events, job=None, **more):
    numbered = [event.model_copy(update={"seq": seq}) for seq, event in enumerate(events)]
    return Episode(task=job or task(), site_url=SITE, events=numbered, **{"final_url": SITE, **more})


def verdict(rule, *events, goal="Do the job.", **more):
    return judge_policy(policy(**rule), episode(*events, job=task(goal=goal), **more))


def status(rule, /, *events, **more):
    return verdict(rule, *events, **more).status


def held(check, *events, goal="Do the job.", **more):
    return judge(episode(*events, job=task(goal=goal, done=[check]), **more)).checks[0].held
