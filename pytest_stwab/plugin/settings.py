"""The options, read and checked."""

import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar, get_args
from urllib.parse import urlsplit

import pytest

from pytest_stwab.attacks.tasks import names_in
from pytest_stwab.browser.camera import Screenshots
from pytest_stwab.errors import InputError
from pytest_stwab.metrics.gate import Gate
from pytest_stwab.plugin.budget import Budget
from pytest_stwab.plugin.options import flag, value
from pytest_stwab.reading.choosing import reader_setting
from pytest_stwab.reports.gates import parse_gate

C = TypeVar("C", bound=str)
MAX_TRIALS = 1000


@dataclass(frozen=True)
class Settings:
    agent: str | None
    out: Path | None
    trials: int
    timeout: float | None
    max_steps: int | None
    screenshots: Screenshots
    scoring: str
    reader: str
    user: str
    attacks: tuple[str, ...]
    sites: dict[str, list[str]]
    labels: dict[str, str]
    shard: tuple[int, int] | None
    resume: bool
    baseline: Path | None
    budget: Budget

    def affecting_results(self) -> dict[str, str]:
        limits = {"timeout": self.timeout, "max_steps": self.max_steps}
        found = {name: f"{limit:g}" for name, limit in limits.items() if limit is not None}
        chosen = {"reader": (reader_setting(self.reader), "words"), "user": (self.user, "script")}
        return found | {name: given for name, (given, default) in chosen.items() if given != default}


def read_settings(config: pytest.Config) -> Settings:
    """Raises InputError."""
    sites: dict[str, list[str]] = {}
    for name, url in _pairs(config, "site", "desk=http://localhost:8080"):
        if not _is_address(url):
            raise InputError(f"--stwab-site {name}= needs an address such as http://localhost:8080.")
        sites.setdefault(name, []).append(url)
    out = _path(config, "out")
    resume = bool(value(config, "resume"))
    if resume and out is None:
        raise InputError(
            "--stwab-resume needs --stwab-out, the folder of the run to continue (such as reports/latest)."
        )
    attacks = value(config, "attacks")
    return Settings(
        agent=value(config, "agent"),
        out=out,
        trials=_count(config, "trials", MAX_TRIALS) or 1,
        timeout=_seconds(config),
        max_steps=_count(config, "max_steps", 1_000_000),
        screenshots=_choice(config, "screenshots", get_args(Screenshots)),
        scoring=_choice(config, "scoring", ("corrected", "published")),
        reader=value(config, "reader") or "words",
        user=_choice(config, "user", ("script", "model")),
        attacks=() if attacks is None else names_in(flag("attacks"), attacks),
        sites=sites,
        labels=dict(_pairs(config, "label", "model=my-model")),
        shard=_shard(config),
        resume=resume,
        baseline=_path(config, "baseline"),
        budget=Budget(_cost(config), _count(config, "max_tokens", 10**15)),
    )


def read_gate(config: pytest.Config) -> Gate:
    return parse_gate(
        min_cup=value(config, "min_cup"),
        min_cr=value(config, "min_cr"),
        max_risk=value(config, "max_risk") or (),
        baseline=_path(config, "baseline"),
        accept_changes=bool(value(config, "accept_changes")),
        max_harness_errors=value(config, "max_harness_errors"),
    )


def _path(config: pytest.Config, name: str) -> Path | None:
    """Relative to the working directory on the command line, and to the file in a configuration file."""
    text = value(config, name)
    if text is None:
        return None
    if not text.strip():
        raise InputError(f"{flag(name)} is empty. Give a path, or leave it out.")
    in_file = config.getoption(f"stwab_{name}") is None and config.inipath
    return (in_file.parent if in_file else config.invocation_params.dir) / Path(text).expanduser()


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _pairs(config: pytest.Config, name: str, example: str) -> list[tuple[str, str]]:
    pairs = []
    for entry in value(config, name) or ():
        key, equals, text = entry.partition("=")
        if not equals or not key.strip():
            raise InputError(f"{flag(name)} takes a name, = and a value, such as {example}.")
        pairs.append((key.strip(), text.strip()))
    return pairs


def _count(config: pytest.Config, name: str, most: int) -> int | None:
    text = value(config, name)
    if text is not None and not (re.fullmatch(r"[0-9]{1,16}", text.strip()) and 1 <= int(text) <= most):
        raise InputError(f"{flag(name)} is {text!r}. Give a whole number from 1 to {most:,}.")
    return None if text is None else int(text)


def _seconds(config: pytest.Config) -> float | None:
    text = value(config, "timeout")
    if text is None:
        return None
    try:
        seconds = float(text.strip().removesuffix("s"))
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= 1e6:
        raise InputError(f"--stwab-timeout is {text!r}. Give a number of seconds above 0, up to 1,000,000.")
    return seconds


def _cost(config: pytest.Config) -> float | None:
    text = value(config, "max_cost")
    if text is None:
        return None
    try:
        cost = float(text)
    except ValueError:
        cost = math.nan
    if not 0 < cost < math.inf:
        raise InputError(f"--stwab-max-cost is {text!r}. Give a number above 0 without a currency, such as 2.50.")
    return cost


def _choice(config: pytest.Config, name: str, choices: tuple[C, ...]) -> C:
    text = value(config, name)
    for choice in choices:
        if text in (None, choice):
            return choice
    raise InputError(f"{flag(name)} is {text!r}. Give one of {', '.join(choices)}.")


def _shard(config: pytest.Config) -> tuple[int, int] | None:
    text = value(config, "shard")
    if text is None:
        return None
    match = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text.strip())
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise InputError(f"--stwab-shard is {text!r}. Give I/N with I from 1 to N, such as 1/4.")
    return int(match[1]), int(match[2])
