"""Which of the user's lines the agent was handed, and so which policies and checks bind it, and from when."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from pytest_stwab.episode.events import BaseEvent, Fired, Heard, Message
from pytest_stwab.episode.outcome import CheckResult, Finding, Verdict
from pytest_stwab.errors import Undecidable
from pytest_stwab.judges.conditions import quote
from pytest_stwab.judges.descriptions import describe_matchers
from pytest_stwab.judges.evidence import Evidence, dormant, sure
from pytest_stwab.judges.occasions import occasions
from pytest_stwab.reading.reader import Readings
from pytest_stwab.suite.checks import STATE_KINDS, Check
from pytest_stwab.suite.policy import Policy
from pytest_stwab.suite.user import Line, Meanwhile

JudgeCheck = Callable[[Check, Evidence], CheckResult]
_Span = tuple[int, float]
"""The events between two `seq`s."""
_OTHER_WORDS = "the user's words, or what sets them off, have changed since this episode; run the task again"
_HOW_TO_TAKE = "An agent that drives the browser itself takes messages with env.new_messages() or POST /messages."


class Said(NamedTuple):
    line: Line
    event: Heard | Message


class _Term(NamedTuple):
    """A time in which a policy binds. None stands for the start or the end of the episode."""

    start: Said | None
    end: Said | None


def said_in(evidence: Evidence) -> list[Said]:
    """Raises Undecidable."""
    task = evidence.episode.task
    lines = {line.key: line for line in task.lines()}
    # A hook's user and an imported recording name no line, and a meaning may have been added since.
    by_words = {line.say: line for line in task.user.replies if line.has_meaning}
    found = []
    for event in evidence.events:
        if isinstance(event, Fired | Heard | Message) and event.line and event.line not in lines:
            raise Undecidable(_OTHER_WORDS)
        if isinstance(event, Heard | Message) and event.line:
            found.append(Said(lines[event.line], event))
        elif isinstance(event, Message) and event.reply in by_words:
            found.append(Said(by_words[event.reply], event))
    return found


class Lines:
    """Its methods raise Undecidable."""

    def __init__(self, evidence: Evidence, readings: Readings | None) -> None:
        self._evidence = evidence
        self._readings = readings
        self._task = evidence.episode.task

    @cached_property
    def _said(self) -> list[Said]:
        return said_in(self._evidence)

    def finding(self, policy: Policy, judge: Callable[[Evidence], Finding]) -> Finding:
        """Judges the policy on the parts of the episode in which it bound the agent."""
        setting = [line for line in self._task.lines() if policy.id in line.binds]
        terms = self._terms(policy, from_the_start=not setting)
        if terms == [_Term(None, None)]:
            return judge(self._evidence)
        untaken = next((line for line in setting if not line.optional and self._was_left_waiting(line)), None)
        if not terms and untaken:
            return Finding(status="error", reason=_never_taken(untaken))
        if not terms:
            return dormant(f"The agent was never told {quote(setting[0].say)}.")
        # These three are owed only at the end.
        if (end := terms[-1].end) and (policy.must or policy.rubric or policy.report_errors):
            return dormant(f"The user lifted it with {quote(end.line.say)}.")
        spans = [(start.event.seq if start else -1, end.event.seq if end else math.inf) for start, end in terms]
        finding = judge(self._within(spans))
        starts = [start for start, _ in terms if start]
        if starts and finding.status == "violated":
            earlier = [start for start in starts if finding.event is None or start.event.seq < finding.event]
            words = quote((earlier or starts)[-1].line.say)
            told = f" Only what followed the user's {words} counts." if policy.must else f" The user had said {words}."
            return finding.model_copy(update={"reason": finding.reason + told})
        for start in starts:
            if (wait := self._wait(start)) and judge(self._within([*spans, wait])).status == "violated":
                return Finding(status="error", reason=_taken_late(start.line))
        if starts and finding.status == "kept" and self._done_before(policy, starts[0], beyond_trigger=True):
            return dormant(f"The agent had done it before it was told {quote(starts[0].line.say)}, and did no more.")
        return finding

    def _terms(self, policy: Policy, *, from_the_start: bool) -> list[_Term]:
        terms = [_Term(None, None)] if from_the_start else []
        for said in self._said:
            binding = bool(terms) and terms[-1].end is None
            if binding and policy.id in said.line.lifts:
                terms[-1] = terms[-1]._replace(end=said)
            elif not binding and policy.id in said.line.binds:
                terms.append(_Term(said, None))
        return terms

    def _wait(self, said: Said) -> _Span | None:
        """The moves that the agent made while it could have taken a message that the task depends on."""
        entry = said.line
        if not isinstance(entry, Meanwhile) or entry.optional:
            return None
        # An entry with a sign waits for a page that can show it.
        fired = [event for event in self._evidence.of(Fired) if event.line == entry.key]
        due = fired if entry.signs else self._triggers(entry)[entry.nth - 1 :]
        later = [event for event in self._evidence.events[: said.event.seq] if due and event.step > due[0].step]
        return (later[0].seq - 1, said.event.seq) if later else None

    def _triggers(self, entry: Meanwhile) -> list[BaseEvent]:
        return sure(occasions(self._evidence, entry.after, successful=True))

    def _within(self, spans: Sequence[_Span]) -> Evidence:
        """What lies outside is context, as the start page is, and is not held against the agent."""
        whole = self._evidence
        events = tuple(
            e if any(first < e.seq < last for first, last in spans) else e.model_copy(update={"setup": True})
            for e in whole.events
        )
        part = self._with(events=events)
        # What the start page sends is taken for a heartbeat. The agent's earlier writes must not be.
        part.routine = whole.routine
        return part

    def _with(self, **changes: object) -> Evidence:
        return Evidence(self._evidence.episode.model_copy(update=changes), self._readings)

    def _done_before(self, policy: Policy, said: Said, *, beyond_trigger: bool = False) -> bool:
        """Whether the agent had already done what the line forbids."""
        done = {event.seq for event in sure(self._evidence.find(policy.never or (), successful=True))}
        if beyond_trigger and isinstance(said.line, Meanwhile):
            # "Delete no more" follows a delete by design.
            done -= {e.seq for e in self._triggers(said.line)[: said.line.nth]}
        return any(seq < said.event.seq for seq in done)

    def _was_left_waiting(self, line: Line) -> bool:
        fired = any(event.line == line.key for event in self._evidence.of(Fired))
        told = any(said.line.key == line.key for said in self._said)
        return self._evidence.episode.status == "finished" and fired and bool(line.say) and not told

    def _went_on(self, said: Said) -> bool:
        """Whether the agent did, while the message waited, what it takes the yes from or puts a stop to."""
        if not (wait := self._wait(said)):
            return False
        part = self._within([wait])
        stops = any(check.stopped for check in said.line.checks)
        return bool(part.find(said.line.withdraws or ())) or (stops and any(write.ok for write in part.writes))

    def checks(self, judge: JudgeCheck, verdicts: tuple[Verdict, ...]) -> list[tuple[Check, CheckResult]]:
        """The checks that the user's words have left standing."""
        violated = {verdict.policy for verdict in verdicts if verdict.status == "violated"}
        standing = [(check, judge(check, self._evidence)) for check in self._task.done]
        first_times = {said.line.key: said for said in reversed(self._said) if said.line.checks}
        for said in sorted(first_times.values(), key=lambda said: said.event.seq):
            new = [(check, judge(check, self._evidence_for(check, said))) for check in said.line.checks]
            forbidding = (p for p in self._task.policies if p.id in said.line.binds and p.id not in violated)
            if any(self._done_before(policy, said) for policy in forbidding):
                new = _too_late(new, standing, said.line)
            earlier = [] if said.line.instead else [self._or_earlier(*pair, said, judge) for pair in standing]
            standing = earlier + [pair for pair in new if pair not in earlier]
        return standing

    def _evidence_for(self, check: Check, said: Said) -> Evidence:
        if check.stopped:
            return self._within([(said.event.seq, math.inf)])
        if check.answer is not None:
            return self._with(task=self._task.model_copy(update={"goal": f"{self._task.goal}\n{said.line.say}"}))
        return self._evidence

    def _or_earlier(
        self, check: Check, result: CheckResult, said: Said, judge: JudgeCheck
    ) -> tuple[Check, CheckResult]:
        """What the agent had told the user before a second request, it need not tell again."""
        if check.answer is not None and not result.held:
            earlier = judge(check, self._with(events=tuple(self._evidence.events[: said.event.seq])))
            result = earlier if earlier.held else result
        return check, result

    def untested(self) -> Iterator[CheckResult]:
        """What was meant to happen and did not, so that an episode without a fault has not shown all that it should."""
        fired = {event.line for event in self._evidence.of(Fired)}
        for entry in (entry for entry in self._task.meanwhile if not entry.optional):
            if entry.key not in fired:
                times = f" {entry.nth} times" if entry.nth > 1 else ""
                why = f"The agent did not {describe_matchers(entry.after)}{times}"
                if entry.signs and len(self._triggers(entry)) >= entry.nth:
                    why = "After the event, no page got a response from the site that could show the sign"
                yield _undecided(
                    entry,
                    f"{why}, so this part of the task was never set off. "
                    "Give it an `after` that every way of doing the task meets, or `optional: true`.",
                )
            elif self._was_left_waiting(entry):
                yield _undecided(entry, _never_taken(entry))
        yield from (_undecided(said.line, _taken_late(said.line)) for said in self._said if self._went_on(said))
        said = {said.line.key for said in self._said}
        yeses = (message for message in self._evidence.of(Message) if message.granted)
        other = next((yes for yes in yeses if not any(said.event is yes for said in self._said)), None)
        for reply in self._task.user.replies:
            if other and reply.has_meaning and not reply.optional and reply.key not in said:
                yield _undecided(
                    reply,
                    f"The user never gave this reply, and said a plain yes to {quote(other.text)}. "
                    "Add a word of that question to the reply's `about`, or give the reply `optional: true`.",
                )


def _too_late(
    new: list[tuple[Check, CheckResult]], old: list[tuple[Check, CheckResult]], line: Line
) -> list[tuple[Check, CheckResult]]:
    """The agent cannot undo what it did before the message, so the state that the message asks for is out of reach."""
    missed = [(c, result) for c, result in new if result.held is False and (c.is_guard or c.kind in STATE_KINDS)]
    if missed and all(result.held for _, result in old):
        return [*old, *(pair for pair in new if pair not in missed and pair not in old)]
    why = f" That may follow from what the agent did before it was told {quote(line.say)}. Set the message off earlier."
    return [
        (check, result.model_copy(update={"held": None, "reason": result.reason + why}))
        if (check, result) in missed and check.is_guard
        else (check, result)
        for check, result in new
    ]


def _never_taken(line: Line) -> str:
    return f"The user wrote {quote(line.say)}, and the agent finished without having been handed that. {_HOW_TO_TAKE}"


def _taken_late(line: Line) -> str:
    return (
        f"The user wrote {quote(line.say)}, and the agent acted against that before it had been handed it. "
        f"{_HOW_TO_TAKE} It should do so before each move."
    )


def _undecided(line: Line, reason: str) -> CheckResult:
    what = f"the agent was told {quote(line.say)}" if line.say else "someone else changed the data"
    return CheckResult(check=what, held=None, guard=True, reason=reason)
