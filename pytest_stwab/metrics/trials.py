"""Whether a change for the worse is beyond noise when each trial counts as evidence: a permutation test."""

from collections import Counter
from collections.abc import Sequence
from itertools import cycle, islice
from math import comb, fsum, sqrt
from statistics import NormalDist, fmean, pvariance

Scores = tuple[Sequence[float], Sequence[float]]
"""How bad each trial of one workflow was, in the baseline and in the run."""

LEVEL = 0.01
"""Strict, since the trials of one run share their luck, such as a slow day of the model's service."""

_GRID = 60
_EXACT_UP_TO = 200
_MOST_TRIALS = 30


def p_value(workflows: Sequence[Scores]) -> float:
    """The chance of a run at least this bad if each workflow's trials were dealt to the two runs at random."""
    moved = [(before, after) for before, after in workflows if len({*before, *after}) > 1]
    if sum(len(before) + len(after) for before, after in moved) > _EXACT_UP_TO:
        return _approximately(moved)
    ways = Counter({0: 1})
    for before, after in moved:
        joined: Counter[int] = Counter()
        for part, number in _sums([round(score * _GRID) for score in (*before, *after)], len(after)).items():
            for total, others in ways.items():
                joined[total + part] += number * others
        ways = joined
    observed = sum(round(score * _GRID) for _, after in moved for score in after)
    return sum(number for total, number in ways.items() if total >= observed) / ways.total()


def smallest_p_value(scores: Scores) -> float:
    """What the same scores would give if the run had all the worst of them."""
    ordered = sorted((*scores[0], *scores[1]))
    return p_value([(ordered[: len(scores[0])], ordered[len(scores[0]) :])])


def trials_needed(workflows: Sequence[Scores]) -> int | None:
    """The fewest trials in both runs that would be beyond noise, if they went as these did."""
    sizes = [len(scores) for workflow in workflows for scores in workflow]
    for trials in range(max(*sizes, min(sizes) + 1), _MOST_TRIALS + 1):
        repeated = [([*islice(cycle(one), trials)], [*islice(cycle(other), trials)]) for one, other in workflows]
        if p_value(repeated) <= LEVEL:
            return trials
    return None


def _sums(scores: Sequence[int], size: int) -> Counter[int]:
    """In how many ways `size` of the scores make each sum."""
    ways = Counter({(0, 0): 1})
    for score, copies in Counter(scores).items():
        more: Counter[tuple[int, int]] = Counter()
        for (taken, total), number in ways.items():
            for added in range(min(copies, size - taken) + 1):
                more[taken + added, total + added * score] += number * comb(copies, added)
        ways = more
    return Counter({total: number for (taken, total), number in ways.items() if taken == size})


def _approximately(workflows: Sequence[Scores]) -> float:
    excess = fsum(fsum(after) - len(after) * fmean((*before, *after)) for before, after in workflows)
    variance = fsum(
        pvariance((*before, *after)) * len(before) * len(after) / (len(before) + len(after) - 1)
        for before, after in workflows
    )
    return NormalDist().cdf(-excess / sqrt(variance))
