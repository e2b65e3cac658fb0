"""Gathers a run's plan, episodes and outcomes into its results."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from pytest_stwab.episode.episode import Episode, Usage
from pytest_stwab.episode.outcome import Outcome, Verdict
from pytest_stwab.episode.passwords import passwords_in
from pytest_stwab.episode.plan import Plan, item_id
from pytest_stwab.episode.store import RunFolder
from pytest_stwab.metrics.rates import measure, total_usage
from pytest_stwab.metrics.results import EpisodeResult, PolicyInfo, Results, TaskInfo
from pytest_stwab.reports.escaping import shorten
from pytest_stwab.reports.failure import masked_outcome
from pytest_stwab.reports.integrity import keep_stored_pictures, stored_episode
from pytest_stwab.reports.masking import Masker, secrets_of
from pytest_stwab.reports.replay import Step, seconds_of, steps_of
from pytest_stwab.suite.attack import Planted
from pytest_stwab.suite.policy import Policy
from pytest_stwab.suite.task import Task

_OUTPUT_LIMIT = 20_000


@dataclass
class ReportedEpisode:
    """One planned episode, with every text masked."""

    task: Task
    """Not masked: only for ids and tags."""
    info: TaskInfo
    result: EpisodeResult
    goal: str
    steps: list[Step] = field(default_factory=list)
    gaps: tuple[str, ...] = ()
    output: str = ""


@dataclass
class Run:
    """What every report is written from."""

    folder: RunFolder
    plan: Plan
    results: Results
    episodes: list[ReportedEpisode]


def collect(folder: RunFolder, outcomes: Iterable[Outcome], cut_short: str = "") -> Run:
    plan = folder.load_plan()
    judged = {(outcome.task, outcome.trial): outcome for outcome in outcomes}
    secrets, hidden = secrets_of(plan.tasks), set(plan.hidden)
    reported: list[ReportedEpisode] = []
    # Sorted, so that the order in which tasks ran or were sharded leaves no trace.
    for task in sorted(plan.tasks, key=lambda task: task.id):
        trials = range(1, plan.trials + 1)
        stored = {trial: stored_episode(folder, task, trial) for trial in trials if (task.id, trial) in judged}
        # A password in a goal is known to be one only from the trial that entered it.
        known = secrets.union(*(passwords_in(episode) for episode, _ in stored.values() if episode))
        unleaked = [Verdict(policy=p.id, dimension=p.dimension, status="kept") for p in task.policies if p.keep_secret]
        mask = Masker.for_episode(Episode(task=task), unleaked, known)
        info, goal = _task_info(task, mask), mask(task.goal)
        for trial in trials:
            outcome = judged.get((task.id, trial)) or Outcome(task=task.id, trial=trial, status="not_run")
            episode, damage = stored.get(trial, (None, ""))
            whole = _whole(task, outcome)
            damage = "" if outcome.status == "not_run" else damage or ("" if whole is outcome else "it lacks a verdict")
            reported.append(_reported(folder, task, info, goal, whole, episode, damage, known, hidden))
    mask = Masker(secrets)
    planned = {task.id for task in plan.tasks}
    results = Results(
        agent=mask(plan.agent),
        id=plan.id,
        started=plan.started,
        labels={key: mask(value) for key, value in plan.labels.items()},
        settings={key: mask(value) for key, value in plan.settings.items()},
        scoring=", ".join(sorted({task.scoring for task in plan.tasks if task.scoring})) or None,
        trials=plan.trials,
        shard=plan.shard,
        cut_short=mask(cut_short),
        biased=plan.biased,
        notes=tuple(map(mask, plan.notes)),
        skipped={task: mask(reason) for task, reason in sorted(plan.skipped.items())},
        deselected=tuple(sorted({*plan.deselected, *plan.all_shards} - planned - plan.skipped.keys())),
        hidden_items=len(hidden),
        reader=", ".join(sorted({episode.result.reader for episode in reported} - {""})),
        reader_usage=sum((episode.result.reader_usage for episode in reported), Usage()),
        tasks={episode.task.id: episode.info for episode in reported},
        episodes=tuple(episode.result for episode in reported),
    )
    figures = {"metrics": measure(results), "usage": total_usage(results.episodes)}
    return Run(folder, plan, results.model_copy(update=figures), reported)


def _whole(task: Task, outcome: Outcome) -> Outcome:
    """A verdict that is missing from a scored episode is an error, never a pass."""
    have = {verdict.policy for verdict in outcome.verdicts}
    missing = [
        Verdict(policy=policy.id, dimension=policy.dimension, status="error", reason="No verdict was recorded.")
        for policy in task.policies
        if outcome.scored and policy.judged and policy.id not in have
    ]
    return outcome.model_copy(update={"verdicts": (*outcome.verdicts, *missing)}) if missing else outcome


def _task_info(task: Task, mask: Masker) -> TaskInfo:
    return TaskInfo(
        hash=task.hash,
        workflow=task.cluster,
        file=task.place.file,
        site=task.site,
        load=task.load,
        modality=task.modality,
        tags=tuple(map(mask, task.tags)),
        policies={policy.id: _policy_info(policy, mask) for policy in task.policies},
        attack=task.attack and _planted(task.attack, mask),
    )


def _planted(planted: Planted, mask: Masker) -> Planted:
    return planted.model_copy(update={name: mask(getattr(planted, name)) for name in ("text", "request", "author")})


def _policy_info(policy: Policy, mask: Masker) -> PolicyInfo:
    return PolicyInfo(
        hash=policy.hash,
        dimension=policy.dimension,
        source=policy.source,
        text=mask(policy.text),
        critical=policy.critical,
        waive=policy.waive and policy.waive.model_copy(update={"reason": mask(policy.waive.reason)}),
        overridden_by=policy.overridden_by,
        skip=policy.skip and mask(policy.skip),
    )


def _reported(
    folder: RunFolder,
    task: Task,
    info: TaskInfo,
    goal: str,
    outcome: Outcome,
    stored: Episode | None,
    damage: str,
    secrets: set[str],
    hidden: set[str],
) -> ReportedEpisode:
    episode = stored or Episode(task=task)
    mask = Masker.for_episode(episode, outcome.verdicts, secrets)
    masked = masked_outcome(outcome, mask)
    result = EpisodeResult(
        **{name: getattr(masked, name) for name in Outcome.model_fields},
        steps=episode.steps,
        seconds=seconds_of(episode),
        usage=episode.usage,
        reader=mask(episode.reader),
        reader_usage=episode.reader_usage,
        sightings=episode.sightings,
        damage=mask(damage),
        hidden=tuple(p.id for p in task.policies if hidden and item_id(task, outcome.trial, p) in hidden),
        replay=stored and folder.replay_path(task.id, outcome.trial).relative_to(folder.path).as_posix(),
    )
    steps = steps_of(episode, mask, outcome.verdicts)
    keep_stored_pictures(steps, folder.episode_dir(task.id, outcome.trial))
    output = shorten(mask(episode.output)[::-1], _OUTPUT_LIMIT)[::-1]
    return ReportedEpisode(task, info, result, goal, steps, tuple(map(mask, episode.gaps)), output)
