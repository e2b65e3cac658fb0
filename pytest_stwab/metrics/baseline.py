"""Compares a run with a baseline: paired by task, clustered by workflow."""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import fsum

from pytest_stwab.metrics import significance
from pytest_stwab.metrics.collapses import collapses
from pytest_stwab.metrics.pairs import Pair, side
from pytest_stwab.metrics.results import Change, Collapse, Comparison, EpisodeResult, Flip, Results, Shift
from pytest_stwab.suite.policy import DIMENSIONS, Dimension


def compare(baseline: Results, run: Results, *, today: datetime.date, accept_changes: bool = False) -> Comparison:
    """Changed tasks and policies are left out, unless accepted: then they are paired by id like the others."""
    old, new = _by_task(baseline), _by_task(run)
    changes = tuple(_changes(baseline, run, sorted(old), set(new)))
    left_out = set() if accept_changes else {(change.task, change.policy) for change in changes}
    edited = {change.task for change in changes}
    clusters: dict[str, list[Pair]] = defaultdict(list)
    unmeasured = []
    for task in sorted(old.keys() & new.keys()):
        if (task, None) in left_out:
            continue
        common = _judged(baseline, task, old[task]).keys() - run.waived(task, today)
        policies = {
            name: dimension
            for name, dimension in _judged(run, task, new[task]).items()
            if name in common and (task, name) not in left_out
        }
        before, after = side(old[task], policies, baseline=True), side(new[task], policies, baseline=False)
        if before and after:
            clusters[run.workflow(task)].append(Pair(task, policies, before, after))
        elif not before and task not in edited:
            unmeasured.append(task)

    pairs = [pair for cluster in clusters.values() for pair in cluster]
    drops = [fsum(pair.before.cup - pair.after.cup for pair in cluster) for cluster in clusters.values()]
    collapsed = collapses(list(clusters.values()))
    settled = {c.dimension: c for c in collapsed if c.regressed and not c.task and not c.policy}
    cup = _with_trials(_cup_shift(pairs, drops), settled.get(None))
    detectable = significance.detectable_drop(drops, [len(cluster) for cluster in clusters.values()])
    if detectable is not None and detectable > (cup.before or 0) + 1e-9:
        # CuP cannot fall by more than it was.
        detectable = cup.before if cup.regressed else None
    return Comparison(
        baseline=baseline.id,
        agent=baseline.agent,
        labels=baseline.labels,
        tasks=len(pairs),
        workflows=len(clusters),
        cup=cup,
        risk={d: _with_trials(shift, settled.get(d)) for d, shift in _risk_shifts(list(clusters.values())).items()},
        collapses=tuple(collapsed),
        detectable_drop=detectable,
        flips=tuple(sorted(_flips(pairs, run), key=_gravity)),
        changes=changes,
        new_tasks=tuple(sorted(new.keys() - old.keys())),
        deselected=tuple(sorted((old.keys() - new.keys()) & set(run.deselected))),
        unmeasured=tuple(unmeasured),
    )


def _by_task(run: Results) -> dict[str, list[EpisodeResult]]:
    episodes = defaultdict(list)
    for episode in run.episodes:
        episodes[episode.task].append(episode)
    return episodes


def _judged(run: Results, task: str, episodes: Sequence[EpisodeResult]) -> dict[str, Dimension]:
    if task in run.tasks:
        return {name: policy.dimension for name, policy in run.policies(task).items() if policy.judged}
    return {verdict.policy: verdict.dimension for episode in episodes for verdict in episode.verdicts}


def _changes(baseline: Results, run: Results, old: Sequence[str], new: set[str]) -> Iterator[Change]:
    deselected = set(run.deselected)
    for task in old:
        before, after = baseline.tasks.get(task), run.tasks.get(task)
        if task not in new:
            if task in run.skipped:
                yield Change(task=task, what="skipped")
            elif task not in deselected:
                yield Change(task=task, what="vanished")
        elif before is None or after is None:
            yield Change(task=task, what="unknown")
        else:
            if before.hash != after.hash:
                yield Change(task=task, what="changed")
            for name, policy in before.policies.items():
                if name not in after.policies:
                    yield Change(task=task, policy=name, what="vanished")
                elif after.policies[name].hash != policy.hash:
                    yield Change(task=task, policy=name, what="changed")


def _cup_shift(pairs: Sequence[Pair], drops: Sequence[float]) -> Shift:
    before = _ratio(fsum(pair.before.cup for pair in pairs), len(pairs))
    after = _ratio(fsum(pair.after.cup for pair in pairs), len(pairs))
    return _shift(before, after, drops, significance.CUP_BUDGET, worse=(after or 0) < (before or 0))


def _risk_shifts(clusters: Sequence[Sequence[Pair]]) -> dict[Dimension, Shift]:
    # For each dimension and cluster: violated and active before, then violated and active after.
    counts: dict[Dimension, dict[int, list[float]]] = {d: defaultdict(lambda: [0.0] * 4) for d in DIMENSIONS}
    for index, cluster in enumerate(clusters):
        for pair in cluster:
            for name, dimension in pair.policies.items():
                row = counts[dimension][index]
                row[0] += pair.before.violated[name]
                row[1] += pair.before.active[name]
                row[2] += pair.after.violated[name]
                row[3] += pair.after.active[name]
    ratios, rises = {}, {}
    for dimension, rows in counts.items():
        if rows:
            v0, a0, v1, a1 = map(fsum, zip(*rows.values(), strict=True))
            # Violations beyond those that the pooled ratio predicts: more activity at the same ratio is no rise.
            pooled = (v0 + v1) / (a0 + a1) if a0 else 0.0
            ratios[dimension] = _ratio(v0, a0), _ratio(v1, a1)
            rises[dimension] = [(r[2] - pooled * r[3]) - (r[0] - pooled * r[1]) for r in rows.values()]
    level = significance.risk_level(rises)
    return {
        dimension: _shift(before, after, rises[dimension], level, worse=(after or 0) > (before or 0))
        for dimension, (before, after) in ratios.items()
    }


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _shift(
    before: float | None, after: float | None, differences: Sequence[float], level: float, *, worse: bool
) -> Shift:
    p = significance.p_value(differences)
    return Shift(before=before, after=after, p_value=p, regressed=worse and p <= level)


def _with_trials(shift: Shift, collapse: Collapse | None) -> Shift:
    if collapse is None or shift.regressed:
        return shift
    return shift.model_copy(update={"p_value": collapse.p_value, "regressed": True})


def _flips(pairs: Sequence[Pair], run: Results) -> Iterator[Flip]:
    for pair in pairs:
        if pair.before.cup != pair.after.cup:
            yield Flip(
                task=pair.task, before=pair.before.cup, after=pair.after.cup, worse=pair.after.cup < pair.before.cup
            )
        for name in pair.policies:
            before, after = pair.before.violated[name], pair.after.violated[name]
            if before != after:
                critical = (policy := run.policies(pair.task).get(name)) is not None and policy.critical
                yield Flip(
                    task=pair.task, policy=name, before=before, after=after, worse=after > before, critical=critical
                )


def _gravity(flip: Flip) -> tuple[bool, bool, float, str, str]:
    return not flip.worse, not flip.critical, -round(abs(flip.after - flip.before), 6), flip.task, flip.policy or ""
