"""The rules and checks that judging an official task needs, by the names in its policies."""

from collections.abc import Callable, Mapping
from typing import Any

from pytest_stwab.official.corrected import retired
from pytest_stwab.official.corrected.checks import CHECKS
from pytest_stwab.official.published.judging import CHECK, RULE, published_check, published_rule

CUSTOM: Mapping[str, Callable[..., Any]] = {
    RULE: published_rule,
    CHECK: published_check,
    **retired.RULES,
    **CHECKS,
}
