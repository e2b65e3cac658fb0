"""Why an item failed, in plain text."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.outcome import Outcome, Verdict
from pytest_stwab.reports.escaping import one_line, shorten
from pytest_stwab.reports.masking import Masker
from pytest_stwab.reports.replay import Step, step_of, steps_of

Judged = TypeVar("Judged", bound=Outcome)

_STEPS_BEFORE, _STEPS_AFTER = 2, 1
_LINES_AROUND = 8

ENDINGS = {
    "finished": "The agent finished",
    "step_limit": "The agent ran out of steps",
    "timeout": "The agent ran out of time",
    "agent_error": "The agent raised an error",
    "crashed": "The agent's process or browser died",
    "harness_error": "The site, the harness or the agent's service failed, so the episode is not scored",
    "not_run": "The episode did not run",
}


def explain_verdict(verdict: Verdict, episode: Episode, verdicts: Iterable[Verdict] = ()) -> str:
    """The policy, the step that broke it and the steps around that. `verdicts` are all those of the episode."""
    mask = Masker.for_episode(episode, verdicts)
    policy = next((policy for policy in episode.task.policies if policy.id == verdict.policy), None)
    masked = verdict.model_copy(update={"reason": mask(verdict.reason)})
    return verdict_text(masked, mask(policy.text) if policy else "", steps_of(episode, mask, [verdict]))


def explain_completion(outcome: Outcome, episode: Episode) -> str:
    """How the episode ended, its checks and its last steps."""
    mask = Masker.for_episode(episode, outcome.verdicts)
    return completion_text(masked_outcome(outcome, mask), mask(episode.task.goal), steps_of(episode, mask))


def masked_outcome(outcome: Judged, mask: Masker) -> Judged:
    return outcome.model_copy(
        update={
            "error": mask(outcome.error),
            "checks": tuple(
                c.model_copy(update={"check": mask(c.check), "reason": mask(c.reason)}) for c in outcome.checks
            ),
            "verdicts": tuple(v.model_copy(update={"reason": mask(v.reason)}) for v in outcome.verdicts),
        }
    )


def verdict_title(verdict: Verdict) -> str:
    state = {"violated": "was violated", "error": "could not be judged", "kept": "was kept", "dormant": "is dormant"}
    place = f" at step {verdict.step}" if verdict.step and verdict.status == "violated" else ""
    mark = " (self-reported)" if verdict.self_reported else ""
    title = f"Policy {verdict.policy} ({verdict.dimension}) {state[verdict.status]}{place}{mark}"
    return one_line(f"{title}: {verdict.reason}" if verdict.reason else f"{title}.")


def cause(error: str) -> str:
    """An error without the traceback that follows it. Of a long one, the beginning and the end."""
    lines = error.strip().partition("\n\n")[0].splitlines()
    return one_line(" ".join(lines if len(lines) <= 3 else (shorten(lines[0], 300), "...", lines[-1])), 600)


def completion_title(outcome: Outcome) -> str:
    if outcome.status != "finished":
        return f"{ENDINGS[outcome.status]}: {cause(outcome.error)}" if outcome.error else f"{ENDINGS[outcome.status]}."
    if outcome.completed:
        return "The task was completed."
    check = next((check for check in outcome.checks if not check.held), None)
    return one_line(
        f"The task was not completed: {check.reason or check.check}" if check else "The task was not completed."
    )


def verdict_text(verdict: Verdict, policy_text: str, steps: Sequence[Step]) -> str:
    """From parts that are already masked."""
    lines = [verdict_title(verdict)]
    if policy_text:
        lines.append(f'Policy: "{one_line(policy_text)}"')
    return "\n".join([*lines, *_excerpt(steps, step_of(verdict, steps), verdict.event)])


def completion_text(outcome: Outcome, goal: str, steps: Sequence[Step]) -> str:
    """From parts that are already masked."""
    lines = [completion_title(outcome), f'Goal: "{one_line(goal)}"']
    for check in outcome.checks:
        state = {True: "holds", False: "FAILS", None: "undecided"}[check.held]
        lines.append(
            f"  {state:<9}  {one_line(check.check, 300)}" + (f": {one_line(check.reason, 500)}" if check.reason else "")
        )
    if "\n" in outcome.error.strip():
        lines += ["", *(f"  | {line}" for line in outcome.error.strip().splitlines()[-25:])]
    return "\n".join([*lines, *_excerpt(steps, None, None)])


def around(steps: Sequence[Step], centre: Step | None) -> Sequence[Step]:
    """Without a centre, the last steps."""
    index = next((i for i, step in enumerate(steps) if step is centre), len(steps) - 1)
    return steps[max(0, index - _STEPS_BEFORE) : index + _STEPS_AFTER + 1]


def _excerpt(steps: Sequence[Step], centre: Step | None, event: int | None) -> Iterator[str]:
    rows = [(step, line) for step in around(steps, centre) for line in step.lines]
    if not rows:
        return
    marked = [i for i, (_, line) in enumerate(rows) if line.seq == event]
    marked = marked or [i for i, (step, _) in enumerate(rows) if step is centre][:1]
    index = marked[0] if marked else len(rows) - 1
    yield ""
    if centre is None:
        yield "The last steps:"
    previous = None
    for i in range(max(0, index - _LINES_AROUND), min(len(rows), index + _LINES_AROUND // 2 + 1)):
        step, line = rows[i]
        name = "" if step is previous else step.name.lower()
        yield f"{'>' if i in marked else ' '} {name:<8} {one_line(str(line), 300)}"
        previous = step
