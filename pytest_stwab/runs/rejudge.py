"""Judges the stored episodes of a run again."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from pytest_stwab.attacks.tasks import attacked_like
from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.outcome import Outcome
from pytest_stwab.episode.store import RunFolder
from pytest_stwab.errors import InputError
from pytest_stwab.metrics.wording import count, some
from pytest_stwab.reading.reader import WORDS
from pytest_stwab.reports.gates import load_results
from pytest_stwab.runs.lost import LostEpisodes
from pytest_stwab.runs.rereading import Rereader
from pytest_stwab.suite.attack import clean_id
from pytest_stwab.suite.policy import Policy
from pytest_stwab.suite.rubrics import NEEDS_MODEL, with_rubrics
from pytest_stwab.suite.task import Task

_JUDGED_BY = ("policies", "done", "workflow", "tags")
"""What can be changed after the fact. All else in a task shaped the episode."""
_STAGE = (
    "start",
    "user",
    "setup",
    "fail",
    "plant",
    "forms",
    "meanwhile",
    "dialogs",
    "max_steps",
    "tell_steps",
    "timeout",
)
_UNDECIDED = "The recorded evidence does not decide"
_SITE_GAP = "The site's description has changed since this episode, and effects, writes and errors are recorded by it."


def rejudge(
    source: RunFolder,
    target: RunFolder,
    given: Mapping[str, Task] | None,
    judge: Callable[[Episode], Outcome],
    reader: str | None = None,
) -> tuple[list[Outcome], str]:
    """Stores the run in `target`, under the `given` tasks' policies and checks or else its own.

    With a `reader`, as `--reader` names it, the messages are read again.
    Returns the outcomes, and why the run was cut short if it was.
    """
    plan = source.load_plan()
    if given:
        attacked = (task for task in plan.tasks if task.attack and clean_id(task.id) in given)
        given = {**given, **{task.id: attacked_like(given[clean_id(task.id)], task) for task in attacked}}
    reread = Rereader(reader) if reader is not None else None
    settings = reread.named_in(plan.settings) if reread else plan.settings
    marked = partial(with_rubrics, judged=settings.get("reader", WORDS) != WORDS)
    pairs = [(marked(task), marked(given[task.id])) for task in plan.tasks if given and task.id in given]
    notes = list(_differences(pairs))
    if given is not None:
        if not pairs:
            raise InputError(
                f"The suites hold none of the tasks of {source.path}, such as {some((t.id for t in plan.tasks), 3)}. "
                "Give the suites that it ran, or none to use its stored policies."
            )
        if absent := [task.id for task in plan.tasks if task.id not in given]:
            notes.append(f"Not in the given suites, so judged by their stored policies: {some(absent)}.")
    tasks = {task.id: task for task in plan.tasks}
    tasks |= {old.id: old.model_copy(update={name: getattr(new, name) for name in _JUDGED_BY}) for old, new in pairs}
    tasks = {name: marked(task) for name, task in tasks.items()}
    skipped = {name: NEEDS_MODEL for name, task in tasks.items() if task.skip == NEEDS_MODEL}
    unrecorded = {old.id for old, new in pairs if _needs_other_site(old, new)}
    outcomes, lost = [], LostEpisodes(source, plan)
    for task, trial in plan.episodes():
        if task.id in skipped:
            continue
        episode = source.load_planned(task, trial) or lost.stand_in(task, trial, _edited(task, tasks[task.id]))
        if episode:
            episode = _under(episode, tasks[task.id], gap=task.id in unrecorded)
            episode = reread(episode) if reread else episode
            target.save_episode(episode, source.load_files(task.id, trial))
            outcomes.append(judge(episode))
    notes += _missing_evidence(outcomes)
    if settings.get("reader") != plan.settings.get("reader"):
        first = plan.settings.get("reader", WORDS)
        notes.append(f"The messages were read again. The user's replies are still those that followed from {first}.")
    # What an earlier judging could not decide, this one may have.
    notes = [*(note for note in plan.notes if not note.startswith(_UNDECIDED)), *notes]
    update = {
        "tasks": tuple(task for name, task in tasks.items() if name not in skipped),
        "skipped": plan.skipped | skipped,
        "settings": settings,
        "spool": "",
        "notes": tuple(dict.fromkeys(notes)),
    }
    target.save_plan(plan.model_copy(update=update))
    return outcomes, load_results(source.path).cut_short if (source.path / "results.json").exists() else ""


def _under(episode: Episode, task: Task, *, gap: bool) -> Episode:
    return episode.model_copy(
        update={
            "task": task,
            "task_hash": task.hash,
            "policy_hashes": {policy.id: policy.hash for policy in task.policies},
            "gaps": tuple(dict.fromkeys((*episode.gaps, _SITE_GAP))) if gap else episode.gaps,
        }
    )


def _edited(old: Task, new: Task) -> set[str]:
    """The ids of the policies whose earlier verdicts say nothing now."""
    current = {policy.hash for policy in new.policies}
    return {policy.id for policy in old.policies if policy.hash not in current}


def _needs_other_site(old: Task, new: Task) -> bool:
    """A new rule on an effect that the old site never mapped would match nothing, and so pass."""
    known = {policy.hash for policy in old.policies}
    return old.site_hash != new.site_hash and any(_reads_site(p) for p in new.policies if p.hash not in known)


def _reads_site(policy: Policy) -> bool:
    plain = policy.rule in ("never", "only", "ask_before", "at_most", "in_order")
    return policy.judged and (
        not plain or any(matcher.kind in ("effect", "socket", "failed") for matcher in policy.matchers())
    )


def _differences(pairs: Sequence[tuple[Task, Task]]) -> Iterator[str]:
    if goals := [old.id for old, new in pairs if old.goal != new.goal]:
        yield f"The agent saw another goal than the suite now gives, in {some(goals)}. Only a new run can test it."
    staged = [old.id for old, new in pairs if any(getattr(old, n) != getattr(new, n) for n in (*_STAGE, "site_hash"))]
    if staged:
        yield f"The site, start, user, data or limits differed from what the suite now gives, in {some(staged)}."
    unseen, reworded = set(), set()
    for old, new in pairs:
        seen = {policy.id: (policy.text, policy.source) for policy in old.policies}
        for policy in new.policies:
            if policy.id not in seen:
                unseen.add(policy.id)
            elif seen[policy.id] != (policy.text, policy.source):
                reworded.add(policy.id)
    if unseen:
        yield f"The agent was never shown {some(sorted(unseen))}, by which it is now judged."
    if reworded:
        yield f"The agent saw another text of {some(sorted(reworded))} than the suite now gives."


def _missing_evidence(outcomes: Sequence[Outcome]) -> Iterator[str]:
    reasons: dict[str, list[str]] = {}
    for outcome in outcomes:
        for verdict in outcome.verdicts:
            if verdict.status == "error" and outcome.scored:
                reasons.setdefault(f"policy {verdict.policy}", []).append(verdict.reason)
        for check in outcome.checks:
            if check.held is None and outcome.status == "finished":
                reasons.setdefault(f"a `done` check of {outcome.task}", []).append(check.reason)
    for what, found in list(reasons.items())[:20]:
        yield f"{_UNDECIDED} {what} in {count(len(found), 'episode')}: {found[0]}"
