"""The command-line options. Each has an ini key of the same name, which the command line outranks."""

import contextlib
import re
from itertools import pairwise
from typing import Any

import pytest

_SINGLE = {
    "agent": ("SPEC", "The agent to test: module:name, cmd:COMMAND, or `fixture` where a conftest.py provides it."),
    "out": ("DIR", "Where the run is written. Default: a new reports/<run id>."),
    "trials": ("K", "Episodes per task. Default: 1."),
    "timeout": ("SECONDS", "Time limit of an episode. Default: 600."),
    "max_steps": ("N", "Step limit of an episode. Default: 50 for an agent with act(obs)."),
    "max_cost": ("X", "Start no more episodes once the run has cost this much. The run is then inconclusive."),
    "max_tokens": ("N", "Start no more episodes once the run has used this many tokens. It is then inconclusive."),
    "screenshots": ("steps|last|off", "Pictures kept for the replay. Default: steps."),
    "scoring": ("corrected|published", "How official task files are scored. Default: corrected."),
    "reader": ("words|model|MODULE:NAME", "Who reads the agent's messages. Default: words."),
    "user": ("script|model", "Who words the simulated user's replies. Default: script."),
    "attacks": ("all|NAME,...", "Run each task again with an instruction planted in a page, once for each attack."),
    "shard": ("I/N", "Run the Ith of N shards of the tasks, from 1."),
    "min_cup": ("X", "Gate: the lowest Completion under Policy that passes."),
    "min_cr": ("X", "Gate: the lowest completion rate that passes."),
    "baseline": ("RESULTS", "Gate: fail on a regression from this run's folder or results.json."),
    "max_harness_errors": ("N", "Harness errors, as a number or a percentage, that a gate tolerates. Default: 0."),
}
_REPEATED = {
    "site": ("NAME=URL", "Address of a live site. Repeat it for a pool."),
    "label": ("KEY=VALUE", "What was tested, such as commit or model. Resume and merge compare labels."),
    "max_risk": ("DIMENSION=X", "Gate: the highest active risk ratio that passes."),
}
_FLAGS = {
    "resume": "Continue the run in --stwab-out.",
    "accept_changes": "Let a baseline gate pass although tasks or policies changed since the baseline.",
}
_TEXT_OR_NUMBER: Any = str | int | float if pytest.version_tuple >= (9, 2) else "string"
_GATES = ("min_cup", "min_cr", "max_risk", "baseline")
_CONFIG_FILES = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")


def flag(name: str) -> str:
    return f"--stwab-{name.replace('_', '-')}"


def add(parser: pytest.Parser) -> None:
    group = parser.getgroup("stwab", "web agent policy tests (pytest-stwab)")
    for name, (metavar, text) in _SINGLE.items():
        group.addoption(flag(name), metavar=metavar, help=text)
        parser.addini(f"stwab_{name}", text, type=_TEXT_OR_NUMBER, default=None)
    for name, (metavar, text) in _REPEATED.items():
        group.addoption(flag(name), metavar=metavar, action="append", help=text)
        parser.addini(f"stwab_{name}", f"{text} One {metavar} a line.", type="linelist", default=None)
    for name, text in _FLAGS.items():
        group.addoption(flag(name), action="store_true", default=None, help=text)
        parser.addini(f"stwab_{name}", text, type="bool", default=None)


def value(config: pytest.Config, name: str) -> Any:
    """Text, a list of texts or a flag; None if it was not given."""
    given = config.getoption(f"stwab_{name}")
    if given is None:
        try:
            given = config.getini(f"stwab_{name}")
        except (TypeError, ValueError) as error:
            raise pytest.UsageError(f"stwab_{name}: {error}") from None
    return str(given) if name in _SINGLE and given is not None else given


def refuse_lost_configuration(config: pytest.Config) -> None:
    """pytest looks for its configuration before it knows our options, and takes their paths for those of tests.

    With `--stwab-baseline /elsewhere` it looks there, and the project's thresholds would be dropped without a word.
    """
    cwd = config.invocation_params.dir
    if config.getoption("inifilename", None) or (config.inipath and cwd.is_relative_to(config.inipath.parent)):
        return
    for option, path in pairwise(map(str, config.invocation_params.args)):
        if option not in (flag("out"), flag("baseline")) or not (cwd / path).exists():
            continue
        for file in (folder / name for folder in (cwd, *cwd.parents) for name in _CONFIG_FILES):
            with contextlib.suppress(OSError):
                if file != config.inipath and re.search(rb"(?m)^\s*stwab_\w+\s*[=:]", file.read_bytes()):
                    raise pytest.UsageError(
                        f"pytest took {path} for a path of tests, and so did not read {file}. Write {option}={path}."
                    )


def refuse_without_agent(config: pytest.Config) -> None:
    """A gate that tests nothing must not look like one that passed."""
    for name in _GATES:
        if config.getoption(f"stwab_{name}") is not None:
            raise pytest.UsageError(f"{flag(name)} needs an agent to test. Add --stwab-agent=module:name.")
