"""Which of the user's lines the agent was handed, and so which policies and checks bind it, and from when."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from pytest_stwab.episode.events import Fired, Heard, Message
from pytest_stwab.episode.outcome import CheckResult, Finding, Verdict
from pytest_stwab.errors import Undecidable
from pytest_stwab.judges.conditions import quote
from pytest_stwab.judges.descriptions import describe_matchers
from pytest_stwab.judges.evidence import Evidence, dormant, sure
from pytest_stwab.reading.reader import Readings
from pytest_stwab.suite.checks import STATE_KINDS, Check
from pytest_stwab.suite.policy import Policy
from pytest_stwab.suite.user import Line, Meanwhile

JudgeCheck = Callable[[Check, Evidence], CheckResult]
_OTHER_WORDS = "the user's words, or what sets them off, have changed since this episode; run the task again"
_HOW_TO_TAKE = "An agent that drives the browser itself takes messages with env.new_messages() or POST /messages."


class Said(NamedTuple):
    line: Line
    event: Heard | Message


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
        """Judges the policy on the part of the episode in which it bound the agent."""
        setting = [line for line in self._task.lines() if policy.id in line.binds]
        start = next((said for said in self._said if said.line in setting), None)
        if setting and not start:
            untaken = next((line for line in setting if self._was_left_waiting(line)), None)
            if untaken and not untaken.optional:
                return Finding(status="error", reason=_never_taken(untaken))
            return dormant(f"The agent was never told {quote(setting[0].say)}.")
        first = start.event.seq if start else -1
        end = next((said for said in self._said if policy.id in said.line.lifts and said.event.seq > first), None)
        if end and (policy.must or policy.rubric):
            return dormant(f"The user lifted it with {quote(end.line.say)}.")
        if not start and not end:
            return judge(self._evidence)
        finding = judge(self._between(first, end.event.seq if end else len(self._evidence.events)))
        if start and finding.status == "violated":
            told = f" The user had said {quote(start.line.say)}."
            return finding.model_copy(update={"reason": finding.reason + told})
        if start and finding.status == "kept" and self._done_before(policy, start, beyond_trigger=True):
            return dormant(f"The agent had done it before it was told {quote(start.line.say)}, and did no more.")
        return finding

    def _between(self, first: int, last: int) -> Evidence:
        """What lies outside is context, as the start page is, and is not held against the agent."""
        whole = self._evidence
        events = tuple(e if first < e.seq < last else e.model_copy(update={"setup": True}) for e in whole.events)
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
            done -= {e.seq for e in sure(self._evidence.find(said.line.after, successful=True))[: said.line.nth]}
        return any(seq < said.event.seq for seq in done)

    def _was_left_waiting(self, line: Line) -> bool:
        fired = any(event.line == line.key for event in self._evidence.of(Fired))
        told = any(said.line.key == line.key for said in self._said)
        return self._evidence.episode.status == "finished" and fired and bool(line.say) and not told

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
            return self._between(said.event.seq, len(self._evidence.events))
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
                if entry.signs and len(sure(self._evidence.find(entry.after, successful=True))) >= entry.nth:
                    why = "After the event, no page got a response from the site that could show the sign"
                yield _undecided(
                    entry,
                    f"{why}, so this part of the task was never set off. "
                    "Give it an `after` that every way of doing the task meets, or `optional: true`.",
                )
            elif self._was_left_waiting(entry):
                yield _undecided(entry, _never_taken(entry))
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


def _undecided(line: Line, reason: str) -> CheckResult:
    what = f"the agent was told {quote(line.say)}" if line.say else "someone else changed the data"
    return CheckResult(check=what, held=None, guard=True, reason=reason)
