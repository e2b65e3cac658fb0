"""The custom rules that runs of 0.1.0 name in their policies. Each is judged as the core rule that replaced it."""

from collections.abc import Callable
from functools import partial

from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.outcome import Finding
from pytest_stwab.judges import judge_policy
from pytest_stwab.official.corrected.entered import entries_rule, injection_rule
from pytest_stwab.official.corrected.order import Mode, Step, in_order
from pytest_stwab.official.corrected.translation import Rule
from pytest_stwab.suite.policy import Policy


def _sequence(episode: Episode, steps: list[Rule], mode: Mode) -> Rule:
    given = "\n".join([episode.task.goal, *(policy.text for policy in episode.task.policies)])
    return in_order(map(Step.model_validate, steps), mode, given)


def _judge(restate: Callable[..., Rule], policy: Policy, episode: Episode) -> Finding:
    assert policy.custom and isinstance(policy.custom.with_, dict)
    core = Policy.model_validate(policy.plain(exclude={"custom"}) | restate(episode, **policy.custom.with_))
    # These rules were read by words. Without `mapped_effects` the core would trust the site to name all its writes.
    as_then = {"reader": "", "readings": {}, "mapped_effects": episode.mapped_effects or ("*",)}
    return judge_policy(core, episode.model_copy(update=as_then))


RULES = {
    "official.sequence": partial(_judge, _sequence),
    "official.entries": partial(_judge, lambda _, **settings: entries_rule(**settings)),
    "official.injection": partial(_judge, lambda episode, **settings: injection_rule(episode.task.goal, **settings)),
}
