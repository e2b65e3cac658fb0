"""What a comparison with the baseline means for the gate, in words."""

from collections.abc import Iterator

from pytest_stwab.metrics.results import Collapse, Comparison
from pytest_stwab.metrics.significance import FEWEST_WORKFLOWS
from pytest_stwab.metrics.wording import count, rate, some


def regressions(comparison: Comparison) -> Iterator[str]:
    """What is worse beyond noise."""
    shifts = {"CuP fell": comparison.cup, **{f"The {d} risk rose": shift for d, shift in comparison.risk.items()}}
    for what, shift in shifts.items():
        if shift.regressed:
            yield f"{what} from {rate(shift.before)} to {rate(shift.after)}, beyond noise (p = {shift.p_value:.2g})."
    settled = [collapse for collapse in comparison.collapses if collapse.regressed]
    if policies := [_change(c) for c in settled if c.policy and not c.task]:
        yield f"Beyond noise, {some(policies, 3)}."
    broken = {c.task for c in settled if c.policy}
    if tasks := [_in_trials(c) for c in settled if c.task and (c.policy or c.task not in broken)]:
        yield f"The trials show that these got worse, beyond noise: {some(tasks, 3)}."


def unsettled(comparison: Comparison) -> Iterator[str]:
    """A collapse that could still be chance."""
    if found := [collapse for collapse in comparison.collapses if not collapse.regressed]:
        needed = min((collapse.trials_needed for collapse in found if collapse.trials_needed), default=None)
        way_out = "Make both runs with more trials, with --stwab-trials."
        if needed:
            way_out = f"If it repeats, {needed} trials would settle it: make both runs with --stwab-trials {needed}."
        yield (
            f"Since the baseline, {some(map(_change, found), 2)}. That is too much to pass, "
            f"but with so few episodes it could be chance. {way_out}"
        )


def blind_spot(comparison: Comparison) -> str:
    """Why a comparison has no smallest detectable drop."""
    if comparison.workflows < FEWEST_WORKFLOWS:
        return f"it has {count(comparison.workflows, 'workflow')}, and needs {FEWEST_WORKFLOWS}"
    if not comparison.cup.before:
        return "the baseline's CuP is 0, so it cannot fall"
    return f"{count(comparison.workflows, 'workflow')} are too few for results that vary this much"


def _change(collapse: Collapse) -> str:
    risk = f"the risk of policy {collapse.policy}" if collapse.policy else f"the {collapse.dimension} risk"
    return (
        f"{f'{risk} rose' if collapse.dimension else 'CuP fell'} from {rate(collapse.before)} to {rate(collapse.after)}"
    )


def _in_trials(collapse: Collapse) -> str:
    name, what = (f"{collapse.task}/{collapse.policy}", "violated") if collapse.policy else (collapse.task, "CuP")
    return f"{name} ({what} in {collapse.after:.0%} of trials, was {collapse.before:.0%})"
