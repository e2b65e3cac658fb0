"""The one table of custom rules and checks: the official ones, and those that `pytest_stwab_rules` gives."""

import importlib
import importlib.util
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from pytest_stwab.errors import InputError, Undecidable

Hook = Callable[[], Iterable[object]]
"""Returns what each `pytest_stwab_rules` returned. A later one outranks an earlier one."""


class CustomRules(Mapping[str, Callable[..., Any]]):
    """If a hook failed, a name that is not here may be one of its own, so asking for it says how the hook failed."""

    def __init__(self, hook: Hook = tuple) -> None:
        # Not at the top: pytest imports this module in every run.
        from pytest_stwab.official import CUSTOM

        self._rules = dict(CUSTOM)
        self.failure = ""
        try:
            for given in hook():
                if not isinstance(given, Mapping):
                    self.failure = f"pytest_stwab_rules returned {type(given).__name__}, not a dict of functions"
                    break
                self._rules |= given
        except (Exception, SystemExit) as error:
            self.failure = f"pytest_stwab_rules raised {_with_place(error)}"

    def __getitem__(self, name: str) -> Callable[..., Any]:
        if self.failure and name not in self._rules:
            raise Undecidable(self.failure)
        return self._rules[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._rules)

    def __len__(self) -> int:
        return len(self._rules)


def _with_place(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    frame = next((frame for frame in frames if frame.name == "pytest_stwab_rules"), frames[-1])
    return f"{type(error).__name__}: {error} ({frame.filename}:{frame.lineno})"


def from_modules(names: Iterable[str]) -> CustomRules:
    """For commands, which have no pytest to call hooks. Each name is a module or a .py file. Raises InputError."""
    given: list[object] = []
    for name in names:
        try:
            given.append(load_module(name).pytest_stwab_rules())
        except Exception as error:
            raise InputError(
                f"--rules {name}: {type(error).__name__}: {error}. "
                "Give a module, importable from here, that defines pytest_stwab_rules()."
            ) from None
        if not isinstance(rules := given[-1], Mapping) or not all(map(callable, rules.values())):
            raise InputError(f"--rules {name}: pytest_stwab_rules() must return a dict of names and functions.")
    return CustomRules(lambda: given)


def load_module(name: str) -> ModuleType:
    path = Path(name).absolute()
    is_file = path.suffix == ".py"
    if (folder := str(path.parent if is_file else Path.cwd())) not in sys.path:
        sys.path.insert(0, folder)
    if not is_file:
        return importlib.import_module(name)
    if (path.parent / "__init__.py").exists():
        # Its relative imports need its package.
        root = next(parent for parent in path.parents if not (parent / "__init__.py").exists())
        sys.path.insert(0, str(root))
        return importlib.import_module(".".join(path.relative_to(root).with_suffix("").parts))
    # By its path, since several files can be called conftest.py.
    spec = importlib.util.spec_from_file_location(path.stem, path)
    assert spec and spec.loader
    module = sys.modules[path.stem] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


_sources: list[Callable[[], CustomRules]] = [CustomRules]


def in_force() -> CustomRules:
    """Those of the pytest session that is running, if one is."""
    return _sources[-1]()


@contextmanager
def provided_by(source: Callable[[], CustomRules]) -> Iterator[None]:
    _sources.append(source)
    try:
        yield
    finally:
        _sources.remove(source)
