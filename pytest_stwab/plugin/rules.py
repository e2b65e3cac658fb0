"""The custom rules of a pytest session."""

import pytest

from pytest_stwab.custom_rules import CustomRules

_GATHERED = pytest.StashKey[tuple[list[object], CustomRules]]()


def session_rules(config: pytest.Config) -> CustomRules:
    """The hooks are called once, and again only if collection has found another conftest.py with one."""
    hook = config.hook.pytest_stwab_rules
    implementations: list[object] = list(hook.get_hookimpls())
    if _GATHERED not in config.stash or config.stash[_GATHERED][0] != implementations:
        config.stash[_GATHERED] = implementations, CustomRules(lambda: reversed(hook()))
    return config.stash[_GATHERED][1]
