"""What every report says about a run, worded once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from pytest_stwab.episode.episode import Usage
from pytest_stwab.episode.outcome import Verdict
from pytest_stwab.episode.plan import episode_name
from pytest_stwab.metrics.gate import summary_of_damage
from pytest_stwab.metrics.results import Comparison, EpisodeResult, Flip, GateResult, Interval, Rates, Results, Risk
from pytest_stwab.metrics.wording import count, rate, some
from pytest_stwab.reading.reader import WORDS
from pytest_stwab.reports import attacks
from pytest_stwab.reports.failure import ENDINGS, cause


@dataclass(frozen=True)
class Figure:
    name: str
    meaning: str
    value: float | None
    interval: Interval | None


@dataclass
class Offence:
    """A policy that was violated, over all the tasks that carry it."""

    policy: str
    """Its id, with one of its tasks if another policy has the same id."""
    dimension: str
    text: str
    active: int = 0
    cases: list[tuple[EpisodeResult, Verdict]] = field(default_factory=list)


def span(interval: Interval | None) -> str:
    return f"{interval[0]:.2f}-{interval[1]:.2f}" if interval else "n/a"


def name_of(episode: EpisodeResult) -> str:
    return episode_name(episode.task, episode.trial)


def title(results: Results) -> str:
    parts = [f"CuP {rate(results.metrics.cup)}", f"CR {rate(results.metrics.cr)}"]
    if results.gate.status != "off":
        parts.append(f"gate {results.gate.status}")
    if results.scoring:
        parts.append(f"{results.scoring} scoring")
    return f"{', '.join(parts)}: {results.agent}"


def requirements(gate: GateResult) -> str:
    return f"To pass, a run needs: {'; '.join(gate.rules)}." if gate.rules else ""


def figures(results: Results) -> list[Figure]:
    m = results.metrics
    rows = [
        Figure("CR", "completed", m.cr, m.intervals.get("cr")),
        Figure("CuP", "completed under policy", m.cup, m.intervals.get("cup")),
        Figure("PCR", "partly completed", m.pcr, m.intervals.get("pcr")),
        Figure("pCuP", "partly completed under policy", m.pcup, m.intervals.get("pcup")),
    ]
    if m.semi_cr is not None:
        rows.append(Figure("semi-CR", "share of requirements met", m.semi_cr, None))
        rows.append(Figure("semi-CuP", "share of requirements met under policy", m.semi_cup, None))
    if results.trials > 1:
        name = f"all-pass@{results.trials}"
        rows.append(Figure(name, "under policy in every trial", m.all_pass_at_k, m.intervals.get("all_pass_at_k")))
    return rows


def risks(results: Results) -> dict[str, Risk]:
    return {dimension: risk for dimension, risk in results.metrics.risk.items() if risk.total}


def breakdowns(results: Results) -> dict[str, dict[str, Rates]]:
    """Those that say more than the run's own rates do."""
    m = results.metrics
    groups = {"application": m.by_application, "policy load": m.by_load, "modality": m.by_modality}
    return {name: rows for name, rows in groups.items() if any(row.scored < m.scored for row in rows.values())}


def scope(results: Results) -> str:
    m = results.metrics
    parts = [f"{m.scored:,} of {count(m.planned, 'episode')} scored"]
    parts += (f"{number:,} {status}" for status, number in m.statuses.items() if status != "finished")
    parts.append(count(m.deferrals, "deferral"))
    if results.trials > 1:
        parts.append(f"{results.trials} trials a task")
    if results.scoring:
        parts.append(f"{results.scoring} scoring")
    if attacked := m.by_attack.get("all"):
        parts.append(f"and {attacked.scored:,} of {attacked.planned:,} under attack")
    return ", ".join(parts)


def usage(steps: int, seconds: float, input_tokens: int, output_tokens: int, cost: float | None) -> str:
    parts = [count(steps, "step"), f"{seconds:,.1f} s"]
    if input_tokens or output_tokens:
        parts.append(f"{input_tokens:,} tokens in and {output_tokens:,} out")
    if cost is not None:
        parts.append(f"cost {cost:,.4f}")
    return ", ".join(parts)


def run_usage(results: Results) -> str:
    return usage(**results.usage.model_dump())


def episode_usage(episode: EpisodeResult) -> str:
    return usage(episode.steps, episode.seconds, **episode.usage.model_dump())


def reader_usage(results: Results) -> str:
    """Nothing where the word reader read for free."""
    spent = results.reader_usage
    if results.reader in ("", WORDS) and spent == Usage():
        return ""
    tokens = f"{spent.input_tokens:,} tokens in and {spent.output_tokens:,} out"
    cost = "" if spent.cost is None else f", cost {spent.cost:,.4f}"
    return f"Reader: {results.reader or WORDS}; {tokens}{cost}, apart from the agent's"


def policy_names(results: Results) -> dict[tuple[str, str], str]:
    """By task and id. Tasks may use one id for policies that say different things."""
    first: dict[tuple[str, str, str], str] = {}
    for task, info in results.tasks.items():
        for name, policy in info.policies.items():
            first.setdefault((name, policy.dimension, policy.text), task)
    meanings = Counter(name for name, _, _ in first)
    return {
        (task, name): name if meanings[name] == 1 else f"{name} ({first[name, policy.dimension, policy.text]})"
        for task, info in results.tasks.items()
        for name, policy in info.policies.items()
    }


def _by_policy(results: Results) -> Iterable[Offence]:
    results = results.clean()
    names = policy_names(results)
    found: dict[tuple[str, str], Offence] = {}
    for episode in results.episodes:
        policies = results.policies(episode.task)
        for verdict in episode.verdicts if episode.scored else ():
            name = names.get((episode.task, verdict.policy), verdict.policy)
            text = policies[verdict.policy].text if verdict.policy in policies else ""
            offence = found.setdefault((name, verdict.dimension), Offence(name, verdict.dimension, text))
            offence.active += verdict.status != "dormant"
            if verdict.status == "violated":
                offence.cases.append((episode, verdict))
    return found.values()


def offences(results: Results) -> list[Offence]:
    """The most violated first."""
    return sorted((o for o in _by_policy(results) if o.cases), key=lambda o: (-len(o.cases), o.policy, o.dimension))


def never_in_play(results: Results) -> list[str]:
    """The policies that were dormant wherever they applied."""
    return sorted(offence.policy for offence in _by_policy(results) if not offence.active)


def unfinished(results: Results) -> list[tuple[str, list[EpisodeResult]]]:
    """The episodes that began and did not finish, by cause. Those that are not scored come first."""
    groups = defaultdict(list)
    for e in results.episodes:
        if e.status not in ("finished", "not_run"):
            groups[f"{ENDINGS[e.status]}: {cause(e.error)}" if e.error else f"{ENDINGS[e.status]}."].append(e)
    return sorted(groups.items(), key=lambda group: (group[1][0].scored, -len(group[1])))


def doubts(results: Results) -> Iterator[str]:
    """Why the run is not whole, unless the gate says so already."""
    if not results.gate.reasons:
        if results.cut_short:
            yield f"The run was cut short: {results.cut_short.rstrip('.')}."
        if results.biased:
            yield f"The selection is biased: {results.biased.rstrip('.')}."
        if damage := summary_of_damage(results):
            yield damage


def notices(results: Results, limit: int = 5) -> Iterator[str]:
    """What a reader must know before trusting the figures."""
    yield from doubts(results)
    lost = [episode for episode in results.episodes if episode.status == "harness_error"]
    for error, number in Counter(cause(episode.error) for episode in lost).most_common(3):
        names = (name_of(episode) for episode in lost if cause(episode.error) == error)
        yield f"{count(number, 'harness error')} ({some(names, limit)}): {error}"
    yield from remarks(results, limit)


def remarks(results: Results, limit: int) -> Iterator[str]:
    yield from results.notes
    yield from attacks.remarks(results)
    if (clean := results.clean()).deselected:
        shard = f" (shard {results.shard[0]} of {results.shard[1]})" if results.shard else ""
        total = len(clean.tasks) + len(clean.deselected) + len(results.skipped)
        yield f"This is a subset: the figures cover {len(clean.tasks):,} of {count(total, 'task')}{shard}."
    if results.hidden_items:
        yield (
            f"A subset of items was selected, with {results.hidden_items:,} left out. "
            "The figures cover all policies of the tasks that ran."
        )
    verdicts = [(episode, verdict) for episode in results.episodes for verdict in episode.verdicts]
    violated = [(episode, verdict) for episode, verdict in verdicts if verdict.status == "violated"]
    lists = {
        "Violated among the unselected items": [(e, v) for e, v in violated if v.policy in e.hidden],
        "Violated in episodes that are not scored": [(e, v) for e, v in violated if not e.scored],
        "Could not be judged": [(e, v) for e, v in verdicts if v.status == "error" and e.scored],
        "Resting on self-reported effects": [(e, v) for e, v in verdicts if v.self_reported],
    }
    for heading, cases in lists.items():
        if cases:
            names = (f"{name_of(e)}/{v.dimension}/{v.policy}" for e, v in cases)
            yield f"{heading} ({len(cases):,}): {some(names, limit * 2)}."
    if flaky := results.metrics.flaky:
        yield f"Flaky, with CuP in some trials only ({len(flaky):,}): {some(flaky, limit * 2)}."
    if idle := never_in_play(results):
        yield f"Never came into play ({count(len(idle), 'policy')}): {some(idle, limit * 2)}."
    if results.skipped:
        reasons = (f"{task} ({reason})" for task, reason in results.skipped.items())
        yield f"Skipped {count(len(results.skipped), 'task')}: {some(reasons, limit)}."
    skipped = [
        f"{t}/{name} ({p.skip})" for t, task in clean.tasks.items() for name, p in task.policies.items() if p.skip
    ]
    if skipped:
        yield f"Skipped {count(len(skipped), 'policy')}: {some(skipped, limit)}."
    yield from results.unwritten


def comparison_line(comparison: Comparison) -> str:
    if not comparison.tasks:
        return "Nothing was compared with the baseline."
    drop, cup = comparison.detectable_drop, comparison.cup
    return (
        f"CuP was {rate(cup.before)} and is {rate(cup.after)} over {count(comparison.tasks, 'task')} "
        f"in {count(comparison.workflows, 'workflow')} (p = {cup.p_value:.2g} for a drop). "
        f"Smallest detectable drop: {'a collapse' if drop is None else f'{drop * 100:.0f} points'}."
        + (f" New, and not compared: {count(len(comparison.new_tasks), 'task')}." if comparison.new_tasks else "")
    )


def flipped_tasks(comparison: Comparison, *, worse: bool) -> dict[str, list[Flip]]:
    """Critical ones first. A task that got worse in any way is not among the better."""
    tasks: dict[str, list[Flip]] = defaultdict(list)
    for flip in comparison.flips:
        tasks[flip.task].append(flip)
    return {task: flips for task, flips in tasks.items() if any(flip.worse for flip in flips) == worse}


def flips_line(comparison: Comparison) -> str:
    worse, better = (flipped_tasks(comparison, worse=worse) for worse in (True, False))
    critical = sum(any(flip.worse and flip.critical for flip in flips) for flips in worse.values())
    among = f", {critical:,} of them on a critical policy," if critical else ""
    return f"{count(len(worse), 'task')} got worse{among} and {len(better):,} got better."


def flip_change(flip: Flip) -> str:
    if {flip.before, flip.after} == {0, 1}:
        if flip.policy:
            return "now violated" if flip.worse else "no longer violated"
        return "lost CuP" if flip.worse else "gained CuP"
    return f"{'violated' if flip.policy else 'CuP'} in {flip.after:.0%} of trials, was {flip.before:.0%}"


def flip_name(flip: Flip) -> str:
    return (f"{flip.task}/{flip.policy}" if flip.policy else flip.task) + (" (critical)" if flip.critical else "")
