"""From `--stwab-agent` to an agent, and from an agent to its driver."""

import difflib
import importlib
import inspect
import sys
import traceback
from pathlib import Path
from typing import Any

from pytest_stwab.agents.adapters.gym import GymDriver
from pytest_stwab.agents.command import Command, CommandDriver
from pytest_stwab.agents.drivers import ActDriver, Driver, RunDriver
from pytest_stwab.agents.outages import blaming_the_service
from pytest_stwab.agents.threaded import AsyncDriver
from pytest_stwab.browser.loops import running_loop
from pytest_stwab.errors import InputError

_METHODS = ("run", "act", "get_action", "make_agent")
_NEEDS = "An agent has a method run(env) or act(obs), or BrowserGym's get_action(obs) or make_agent()."


def load_agent(spec: str) -> Any:
    """The class, factory or instance that a spec names. Raises InputError with the cause."""
    if spec.startswith("cmd:"):
        command = Command(spec.removeprefix("cmd:"))
        command.check()
        return command
    module_name, _, name = spec.rpartition(":")
    if not module_name or not name:
        raise InputError(f"The agent {spec!r} is not module:name or cmd:COMMAND. Example: mymodule:Agent")
    if str(Path.cwd()) not in sys.path:
        sys.path.insert(0, str(Path.cwd()))
    try:
        found: Any = importlib.import_module(module_name.removesuffix(".py").replace("/", "."))
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"Cannot import the agent {spec}: {_cause(error, module_name)}") from error
    for part in name.split("."):
        if not hasattr(found, part):
            close = difflib.get_close_matches(part, dir(found), n=1)
            raise InputError(f"{module_name} has no {name}." + (f" Did you mean {close[0]}?" if close else ""))
        found = getattr(found, part)
    if not _has_method(found) and (inspect.isclass(found) or not callable(found)):
        raise InputError(f"{spec} cannot be used as an agent. {_NEEDS}")
    if _is_maker(found):
        _check_callable_bare(spec, found)
    _check_method(spec, found)
    if inspect.isclass(found) and found.__module__.startswith(f"{__package__}."):
        found()  # Ours check their settings when they are made, and do nothing else.
    return found


def _check_method(spec: str, agent: Any) -> None:
    kind = agent if inspect.isclass(agent) else type(agent)
    if any(base.__module__.startswith("browser_use.") for base in kind.__mro__):
        raise InputError(f"{spec} is browser-use's own agent. Give its arguments to pytest_stwab.BrowserUseAgent.")
    if inspect.isabstract(agent):
        raise InputError(f"{spec} is abstract. Subclass it and write {', '.join(sorted(agent.__abstractmethods__))}.")
    name = _method_of(agent)
    if name not in ("run", "act", "get_action"):
        return
    unbound = inspect.isclass(agent) and inspect.isfunction(inspect.getattr_static(agent, name, None))
    try:
        inspect.signature(getattr(agent, name)).bind(*[None] * (1 + unbound))
    except TypeError as error:
        raise InputError(f"{spec}: {name} must take one argument, but with one: {error}. {_NEEDS}") from None
    except ValueError:
        pass  # It has no signature to check.


def _cause(error: BaseException, module_name: str) -> str:
    cause = f"{type(error).__name__}: {error}"
    if isinstance(error, ModuleNotFoundError) and module_name.split(".")[0] == error.name:
        return f"{cause}. It is looked for in the working directory and among the installed packages."
    frames = [frame for frame in traceback.extract_tb(error.__traceback__)[1:] if "importlib" not in frame.filename]
    return f"{cause} ({frames[-1].filename}:{frames[-1].lineno})" if frames else cause


def _check_callable_bare(spec: str, maker: Any) -> None:
    try:
        inspect.signature(maker).bind()
    except TypeError as error:
        raise InputError(
            f"{spec} is called without arguments to make each agent, but it is {error}. {_NEEDS}"
        ) from None
    except ValueError:
        pass  # It has no signature to check.


def _method_of(agent: Any) -> str | None:
    # A BrowserGym agent may have a `run` or `act` that means something else.
    first = ("get_action",) if hasattr(agent, "obs_preprocessor") else ()
    return next((name for name in (*first, *_METHODS) if callable(getattr(agent, name, None))), None)


def _has_method(agent: Any) -> bool:
    return isinstance(agent, Command) or _method_of(agent) is not None


def _is_maker(agent: Any) -> bool:
    return inspect.isclass(agent) or (callable(agent) and not _has_method(agent))


def driver_for(agent: Any) -> Driver:
    """Makes the agent, if given a class or a factory. Raises InputError if it has no usable method."""
    if isinstance(agent, str):
        agent = load_agent(agent)
    with running_loop(None), blaming_the_service():
        if _is_maker(agent):
            agent = agent()
        if _method_of(agent) == "make_agent":
            agent = agent.make_agent()
    if isinstance(agent, Driver):
        return agent
    if isinstance(agent, Command):
        return CommandDriver(agent)
    method = _method_of(agent)
    if method == "run":
        is_async = inspect.iscoroutinefunction(agent.run) or inspect.iscoroutinefunction(inspect.unwrap(agent.run))
        return AsyncDriver(agent.run) if is_async else RunDriver(agent)
    if method == "act":
        return ActDriver(agent)
    if method == "get_action":
        return GymDriver(agent)
    raise InputError(f"{type(agent).__name__} cannot be used as an agent. {_NEEDS}")
