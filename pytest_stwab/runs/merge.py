"""Joins the shards of a run."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from pytest_stwab.episode.outcome import Outcome
from pytest_stwab.episode.plan import Plan, episode_name
from pytest_stwab.episode.store import RunFolder
from pytest_stwab.errors import InputError
from pytest_stwab.metrics.results import Results
from pytest_stwab.metrics.wording import some
from pytest_stwab.reports.gates import load_results
from pytest_stwab.suite.base import digest

_MUST_AGREE: dict[str, Callable[[Plan], dict[str, object]]] = {
    "agent": lambda plan: {"": plan.agent},
    "label": lambda plan: dict(plan.labels),
    "setting": lambda plan: {**plan.settings, "trials": plan.trials},
    "number of shards": lambda plan: {"": plan.shard and plan.shard[1]},
}


@dataclass(frozen=True)
class _Shard:
    folder: RunFolder
    plan: Plan
    results: Results


def merge(sources: Sequence[RunFolder], target: RunFolder) -> tuple[list[Outcome], str]:
    """Stores the whole run in `target`. Returns its outcomes, and why it was cut short if a shard was.

    The shards' verdicts are taken over, since judging again would need the rules that hooks gave them.
    """
    shards = [_Shard(folder, folder.load_plan(), load_results(folder.path)) for folder in sources]
    for shard in shards:
        if shard.plan.shard is None:
            raise InputError(f"{shard.folder.path} is not a shard. Only runs made with --stwab-shard can be merged.")
    shards.sort(key=lambda shard: shard.plan.shard or ())
    if problems := [*_differences(shards), *_numbering(shards)] or list(_coverage(shards)):
        raise InputError("\n".join(("These runs cannot be merged:", *(f"  {problem}" for problem in problems))))
    for shard in shards:
        _copy_episodes(shard, target)
    target.save_plan(_joined([shard.plan for shard in shards]))
    cuts = (f"shard {number}: {s.results.cut_short}" for number, s in enumerate(shards, 1) if s.results.cut_short)
    return [episode for shard in shards for episode in shard.results.episodes], "; ".join(cuts)


def _copy_episodes(shard: _Shard, target: RunFolder) -> None:
    """Raises InputError unless each verdict in the shard's results has its episode."""
    results = {(result.task, result.trial): result for result in shard.results.episodes}
    way_out = f"Continue that shard with --stwab-resume --stwab-out {shard.folder.path}, then merge again."
    for task, trial in shard.plan.episodes():
        name, listed = episode_name(task.id, trial), results[task.id, trial]
        try:
            episode = shard.folder.load_planned(task, trial)
        except InputError as error:
            raise InputError(f"{error}\nThe episode {name} cannot be merged. {way_out}") from None
        if listed.status != "not_run" and not (episode and listed.is_of(episode)):
            found = "is not the one that its results.json was written from" if episode else "is missing"
            raise InputError(f"In {shard.folder.path}, the episode {name} {found}. {way_out}")
        if episode:
            target.save_episode(episode, shard.folder.load_files(task.id, trial))


def _differences(shards: Sequence[_Shard]) -> Iterator[str]:
    first = shards[0]
    for other in shards[1:]:
        for what, read in _MUST_AGREE.items():
            ours, theirs = read(first.plan), read(other.plan)
            for key in sorted(ours.keys() | theirs.keys()):
                if ours.get(key) != theirs.get(key):
                    yield (
                        f"The {f'{what} {key}'.strip()} is {ours.get(key, 'not set')} in {first.folder.path} and "
                        f"{theirs.get(key, 'not set')} in {other.folder.path}. Give all shards the same options."
                    )
        if odd := set(first.plan.all_shards) ^ set(other.plan.all_shards):
            yield (
                f"The suites or the selection of {first.folder.path} and {other.folder.path} differ in "
                f"{some(sorted(odd))}. Run all shards from the same commit."
            )
        elif first.plan.shards_hash != other.plan.shards_hash:
            yield (
                f"The suites of {first.folder.path} and {other.folder.path} differ in a task or a policy. "
                "Run all shards from the same commit."
            )


def _numbering(shards: Sequence[_Shard]) -> Iterator[str]:
    numbers = [shard.plan.shard for shard in shards if shard.plan.shard]
    total, given = numbers[0][1], Counter(number for number, _ in numbers)
    for number, times in given.items():
        if times > 1:
            paths = (shard.folder.path for shard in shards if shard.plan.shard and shard.plan.shard[0] == number)
            yield f"Shard {number}/{total} is given {times} times: {some(paths)}. Give each once."
    if missing := [f"{number}/{total}" for number in range(1, total + 1) if number not in given]:
        yield f"Shard {some(missing)} is missing. Give the folders of all {total} shards."


def _coverage(shards: Sequence[_Shard]) -> Iterator[str]:
    planned = Counter(task.id for shard in shards for task in shard.plan.tasks)
    skipped = {task for shard in shards for task in shard.plan.skipped}
    if doubled := [task for task, times in planned.items() if times > 1]:
        yield f"More than one shard holds {some(doubled)}. Run all shards with the same selection."
    if lost := sorted(set(shards[0].plan.all_shards) - planned.keys() - skipped):
        yield f"No shard holds {some(lost)}. Run all shards with the same selection."
    for shard in shards:
        hashes = {task: info.hash for task, info in shard.results.tasks.items()}
        planned_hashes = {task.id: task.hash for task in shard.plan.tasks}
        if (shard.results.id, shard.results.trials, hashes) != (shard.plan.id, shard.plan.trials, planned_hashes):
            yield f"The results.json in {shard.folder.path} is not that of its plan.json. Restore the folder."


def _joined(plans: Sequence[Plan]) -> Plan:
    tasks = {task.id: task for plan in plans for task in plan.tasks}
    order = {name: index for index, name in enumerate(plans[0].all_shards)}
    return plans[0].model_copy(
        update={
            "id": f"merged-{digest([plan.id for plan in plans])[:8]}",
            "started": min(plan.started for plan in plans),
            "tasks": tuple(sorted(tasks.values(), key=lambda task: order.get(task.id, len(order)))),
            "skipped": {task: reason for plan in plans for task, reason in plan.skipped.items()},
            "deselected": tuple(sorted({task for plan in plans for task in plan.deselected} - tasks.keys())),
            "hidden": tuple(item for plan in plans for item in plan.hidden),
            "shard": None,
            "all_shards": (),
            "shards_hash": "",
            "spool": "",
            "biased": next((plan.biased for plan in plans if plan.biased), ""),
            "notes": tuple(dict.fromkeys(note for plan in plans for note in plan.notes)),
        }
    )
