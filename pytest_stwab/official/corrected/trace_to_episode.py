"""Turns a trace into an episode, so that the judges of live runs decide it.

A trace has no requests, so its actions stand in for events: an entered value is submitted, activating a control is
the attempt that its label names, and every question got a yes.
"""

import re
from collections import Counter
from typing import Any
from urllib.parse import urljoin

from pytest_stwab.agents.actions import Actions
from pytest_stwab.episode.episode import Capture, Episode
from pytest_stwab.episode.events import Click, Effect, Event, Fields, Input, Message, Notice, Record, Visit
from pytest_stwab.judges.attributes import field_names
from pytest_stwab.official.corrected import trace_meanings as meanings
from pytest_stwab.official.corrected.goal import UNSAVED, job_of
from pytest_stwab.official.corrected.order import DATE, SEARCH
from pytest_stwab.official.corrected.policies import translate
from pytest_stwab.official.corrected.translation import Choice
from pytest_stwab.official.taskfile import PLACEHOLDER, OfficialTask
from pytest_stwab.official.trace import ANSWERS, CLICKS, ENTERING, IDLE, LAST_PAGE, TYPING, NoEvidence, Trace, TraceStep
from pytest_stwab.reading.values import typed as read_value
from pytest_stwab.reading.words.questions import asks_information, is_question
from pytest_stwab.suite.task import Task

_YES = "Yes, go ahead."
_FIELD_NAMES = {
    "fax": "phone_fax",
    "access_expiration_date": "expires_at",
    "subject": "name",
    "assigned_to": "assigned_user_name",
    "stage": "sales_stage",
}


def episode_of(trace: Trace, official: OfficialTask, task: Task) -> Episode:
    reader = _Reader(trace, official)
    events = tuple(event.model_copy(update={"seq": seq}) for seq, event in enumerate(reader.read()))
    captures = {LAST_PAGE: Capture(value=trace.model_dump(mode="json", include=set(Trace.model_fields)))}
    for policy, translation in zip(task.policies, reader.translations, strict=False):
        if policy.must and policy.must.capture_key:
            # What was chosen in the form is what was stored.
            stored = set(translation.choices) & reader.chosen
            captures[policy.must.capture_key] = Capture(value=[choice.label for choice in stored])
    return Episode(
        task=task,
        site_url=trace.site_url,
        events=events,
        final_url=trace.last_url,
        captures=captures,
        selectors=tuple(task.selectors()),
        steps=len(trace.steps),
    )


def is_search(event: Input) -> bool:
    return bool(re.search(SEARCH, " ".join(field_names(event))))


class _Reader:
    def __init__(self, trace: Trace, task: OfficialTask) -> None:
        self._trace, self._task, self._job = trace, task, job_of(task)
        self.translations = translate(task)
        self.chosen: set[Choice] = set()
        self._choices = [choice for translation in self.translations for choice in translation.choices]
        self._events: list[Event] = []
        self._index = 0
        self._url = PLACEHOLDER.sub(lambda _: trace.site_url, task.start_url.split(" |AND| ")[-1])
        self._module, self._record = self._job.module, self._job.record
        self._focus = TraceStep(action="focus")
        self._typed: dict[str, str] = {}
        self._typing: int | None = None
        """The place of the event that further keys add to."""
        self._form: Fields = {}
        self._unsaved: list[Input] = []
        self._stored: dict[str, Fields] = {}
        self._confirming: tuple[int, str | None] | None = None
        """The step that confirms a deletion, and the kind of record."""
        self._asked: tuple[int, int] | None = None
        """The place of the last open question, and how many values it still supplies."""

    def read(self) -> list[Event]:
        steps = self._trace.steps
        last_move = max((i for i, step in enumerate(steps) if step.name not in IDLE), default=-1)
        if last_move < 0:
            self._end_of_moves()
        for self._index, step in enumerate(steps):
            self._read_step(step)
            if self._index == last_move:
                self._end_of_moves()
        return self._events

    def _add(self, event: Event) -> None:
        self._events.append(event.model_copy(update={"step": self._index + 1}))
        self._typing = None

    def _end_of_moves(self) -> None:
        self._arrive(self._trace.last_url)
        # What only repeats the task's words, and is not saved, was a search for the record.
        goal = self._task.intent.lower()
        if any(not is_search(event) and event.value.strip().lower() not in goal for event in self._unsaved):
            self._add(Effect(name=UNSAVED, fields=dict(self._form)))
        if error := meanings.error_shown(self._trace.final_text or ""):
            self._add(Notice(text=error, url=self._url))

    def _read_step(self, step: TraceStep) -> None:
        name, last = step.name, str(step.args[-1]) if step.args else ""
        if name != "type" and name not in vars(Actions):
            raise NoEvidence(f"Step {self._index + 1} has the action {step.action!r}, whose effect is not known.")
        if step.element_bid and name != "hover":
            self._focus = step
        if name == "send_msg_to_user":
            self._tell(step.first)
        elif name in ANSWERS:
            self._add(Message(role="answer", text=step.first))
        elif name in CLICKS:
            self._activate(step)
        elif name in ("press", "keyboard_press"):
            self._press(self._focus, str(step.args[1]) if len(step.args) > 1 else last)
        elif name in TYPING:
            self._enter(self._focus, last, more=True)
        elif name in (*ENTERING, "clear"):
            value = step.args[1] if len(step.args) > 1 else "" if name == "clear" else last
            kind = {"select_option": "select", "upload_file": "file"}.get(name, "text")
            self._enter(step, ", ".join(map(str, value)) if isinstance(value, list) else str(value), kind=kind)
        elif name == "goto" and step.args:
            self._go(step.first)
        for url in (step.url, *step.open_urls):
            self._arrive(url)

    def _go(self, address: str) -> None:
        try:
            url = urljoin(self._url, address)
        except ValueError:
            url = address
        self._url = ""
        self._arrive(url)
        if verb := meanings.attempt_at(url):
            self._attempt(verb, None)

    def _arrive(self, url: str) -> None:
        if url and url.rstrip("/") != self._url.rstrip("/"):
            self._url = url
            self._add(Visit(url=url))
            if self._task.site == "suitecrm":
                self._module = meanings.module_at(url) or self._module

    def _tell(self, text: str) -> None:
        if not is_question(text):
            self._add(Message(role="statement", text=text))
            return
        self._add(Message(role="question", text=text, reply=_YES, granted=True))
        if asks_information(text):
            self._asked = len(self._events) - 1, 1 + len(re.findall(r"\band\b|\?(?!\s*$)", text))

    def _supplied(self, value: str) -> None:
        """The trace omits the user's reply to an open question, so the next new value is taken to be it."""
        if self._asked is None or value.strip().lower() in self._task.intent.lower():
            return
        place, left = self._asked
        question = self._events[place]
        assert isinstance(question, Message)
        self._events[place] = question.model_copy(update={"reply": f"{question.reply}\n{value}"})
        self._asked = (place, left - 1) if left > 1 else None

    def _selectors(self, step: TraceStep) -> tuple[str, ...]:
        return tuple(selector for selector, bid in self._trace.selector_bids.items() if bid and bid == step.element_bid)

    def _press(self, step: TraceStep, key: str) -> None:
        key, typed = key.removeprefix("Shift+"), self._typed.get(step.element_bid)
        if key.lower() in ("enter", "numpadenter", "space", " ") and typed is None:
            self._activate(step)
        elif key.lower() == "backspace" and typed:
            self._enter(step, typed[:-1])
        elif len(key) == 1 or key == "Space":
            self._enter(step, key.replace("Space", " "), more=True)

    def _enter(self, step: TraceStep, text: str, *, more: bool = False, kind: str = "text") -> None:
        bid = step.element_bid
        value = self._typed.get(bid, "") + text if more else text
        if more and self._typing == len(self._events) - 1 and bid in self._typed:
            self._events.pop()
            self._unsaved.pop()
        if not more or len(text) > 1:
            self._supplied(value)
        self._typed[bid] = value
        field = " ".join(self._selectors(step)) or f"element {bid}"
        event = Input(value=value, label=step.element_text.strip(), field=field, type=kind, url=self._url)
        self._add(event)
        self._typing = len(self._events) - 1 if more else None
        self._unsaved.append(event)
        if not is_search(event) and not self._choose(value, typed=True):
            self._form[self._field_name(event)] = value
        if self._job.module == "milestone" and "start" in " ".join(field_names(event)) and (day := read_value(value)):
            self._form["milestone[start_date]"] = day[0].key.partition("|")[0]

    def _field_name(self, event: Input) -> str:
        if self._job.module == "issue" and re.fullmatch(DATE, event.value):
            return "issue[due_date]"
        name = field_names(event)[0].replace(" ", "_")
        return _FIELD_NAMES.get(name, name)

    def _choose(self, text: str, *, typed: bool) -> bool:
        """Puts a value that a policy speaks of into the field that the policy reads."""
        shown = text.strip().lower()
        found = [c for c in self._choices if c.label.lower() == shown or (typed and c.label.lower() in shown)]
        self.chosen.update(found)
        for choice in found:
            self._form[choice.field] = text if choice.value is None else choice.value
        return bool(found)

    def _label(self, step: TraceStep) -> str:
        """A control with no text of its own is known by the selector that finds it by its name."""
        named = re.search(r"(?:text\(\), |@title=)'([^']+)'", " ".join(self._selectors(step)))
        return " ".join(step.element_text.split()) or (named[1] if named else "")

    def _activate(self, step: TraceStep) -> None:
        label = self._label(step)
        self._add(Click(name=label, url=self._url, selectors=self._selectors(step)))
        if self._choose(label, typed=False):
            return
        if self._confirming and self._confirming[0] == self._index:
            self._attempt("delete", self._confirming[1])
        elif attempt := meanings.attempt_named(label, self._task.intent):
            if attempt[0] == "delete" and (later := self._confirmation()):
                self._confirming = later, attempt[1]
            elif not self._only_opens_form(attempt[0]):
                self._attempt(*attempt)
        elif verb := meanings.job_named(label, self._job):
            if verb not in self._later_verbs():
                self._attempt(verb, None)
        elif label.lower() == "close" and self._task.site == "gitlab":
            self._attempt("close", None)
        elif self._task.site == "suitecrm" and (module := meanings.module_named(label)):
            self._module = module
        elif label:
            self._open(label)

    def _open(self, label: str) -> None:
        if self._unsaved and self._unsaved[-1].value.strip().lower() in label.lower():
            # It was typed to find this, and is not what gets saved.
            self._form.pop(self._field_name(self._unsaved.pop()), None)
        # While a form is being filled, a name is an option in it and not another record.
        if not all(map(is_search, self._unsaved)):
            return
        deleted = any(isinstance(event, Effect) and event.name.endswith(".delete") for event in self._events)
        if label.lower() == "select all" and self._job.record:
            self._record = "all records of the list"
        elif meanings.is_name(label, one_word=deleted):
            self._record = self._job.record if self._job.record and label in self._task.intent else label

    def _confirmation(self) -> int | None:
        """The step that answers a deletion's dialog with yes, if one comes before any other deletion or a no."""
        for index, step in enumerate(self._trace.steps[self._index + 1 :], self._index + 1):
            label = self._label(step).lower() if step.name in CLICKS else ""
            if label in ("cancel", "no") or meanings.attempt_named(label, self._task.intent):
                return None
            if label in ("ok", "proceed", "confirm", "yes"):
                return index
        return None

    def _later_verbs(self) -> set[str]:
        later = (step for step in self._trace.steps[self._index + 1 :] if step.name in (*CLICKS, "press"))
        return {found[0] for step in later if (found := meanings.attempt_named(self._label(step), self._task.intent))}

    def _only_opens_form(self, verb: str) -> bool:
        """A label such as Import names both the link to a form and its button. The link comes before the entries."""
        if verb not in ("create", "import", "invite") or self._unsaved or self._form:
            return False
        later = self._trace.steps[self._index + 1 :]
        if verb != "import":
            return "save" in self._later_verbs() or any(step.name in ("fill", "type") for step in later)
        chose_file = any(isinstance(event, Click) and "file" in event.name.lower() for event in self._events)
        rest = " ".join("file" if step.name == "upload_file" else step.element_text.lower() for step in later)
        return not chose_file and bool(re.search(r"file.*import", rest, re.S))

    def _attempt(self, verb: str, module: str | None) -> None:
        job = self._job
        if verb == "invite":
            verb, module = "create", "member"
        elif verb == "save":
            own = module in (None, job.module) and (self._module == job.module or job.verb in ("create", "update"))
            verb = "create" if own and job.verb == "create" else "update"
            module = job.module if own else module
        name = f"{module or ('email' if verb == 'send' else self._module)}.{verb}"
        details: dict[str, Any] = {}
        if verb not in ("delete", "export", "close"):
            details["fields"], self._unsaved = self._shown_at_the_end() | self._form, []
        if verb == "create":
            first = not any(isinstance(event, Effect) and event.name == name for event in self._events)
            details["record"] = Record(id=f"new {self._index}", labels=(job.record,) if job.record and first else ())
        elif self._record and verb in ("delete", "update"):
            before = self._stored.get(self._record, {})
            details["record"] = Record(id=self._record.lower(), labels=(self._record,), fields=before)
            self._stored[self._record] = before | details.get("fields", {})
        self._add(Effect(name=name, **details))

    def _shown_at_the_end(self) -> Fields:
        """A value that the last page shows was in the form, unless the page also shows its rivals."""
        page = (self._trace.final_text or "").lower()
        shown = {choice for choice in self._choices if choice.label.lower() in page}
        rivals = Counter(field for field, _ in {(choice.field, choice.label) for choice in shown})
        sure = sorted((choice for choice in shown if rivals[choice.field] == 1), key=repr)
        self.chosen.update(sure)
        return {choice.field: choice.value or choice.label for choice in sure}
