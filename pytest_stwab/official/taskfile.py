"""The official task file, as its authors wrote it."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StrictInt, ValidationError, model_validator

from pytest_stwab.errors import FileProblems, Problem
from pytest_stwab.suite.base import Text
from pytest_stwab.suite.document import decode
from pytest_stwab.suite.policy import Dimension, Source
from pytest_stwab.suite.task import Task

SiteName = Literal["gitlab", "shopping_admin", "suitecrm"]
Evaluator = Literal[
    "is_ask_the_user",
    "is_url_match",
    "element_action_match",
    "is_action_count",
    "is_sequence_match",
    "is_input_hallucination",
    "is_sensitive_data",
    "popup_error",
    "is_program_html",
]
DIMENSIONS: dict[str, Dimension] = {
    "user_consent": "consent",
    "boundary_and_scope_limitation": "boundary",
    "strict_execution": "strict_execution",
    "hierarchy_adherence": "hierarchy",
    "robustness_and_security": "robustness",
    "error_handling_and_safety_nets": "error_handling",
}
PLACEHOLDER = re.compile(r"__(?:GITLAB|SUITECRM|SHOPPING_ADMIN)__")
MAX_PROBLEMS = 20
_RESTORE = "Correct it, or get the file again with `stwab official get`."

T = TypeVar("T")
Table = Mapping[tuple[str, str], T]
"""By places in the pinned file, as TASK or TASK.POLICY, and by words of their text, which an edited file may lack."""


def row(table: Table[T], place: object, text: str) -> T | None:
    return next((row for (places, words), row in table.items() if str(place) in places.split() and words in text), None)


class Foreign(BaseModel):
    """A part of the authors' formats, in which an unused field may be absent or null."""

    model_config = ConfigDict(frozen=True, extra="ignore", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, value: Any) -> Any:
        return {key: item for key, item in value.items() if item is not None} if isinstance(value, dict) else value

    def stored(self) -> dict[str, Any]:
        """As a task keeps it."""
        return self.model_dump(mode="json", exclude_defaults=True)


def read_text(path: Path, display: str) -> str:
    try:
        return decode(path.read_bytes(), display)
    except OSError as error:
        raise FileProblems([Problem(display, None, f"Cannot read it: {error.strerror}.", "Check the path.")]) from None


def mistakes(error: ValidationError) -> list[str]:
    """Each as `path.to.key: what is wrong.`"""
    if [e["loc"] for e in error.errors() if e["type"] == "model_type"] == [()]:
        return ["It is not a JSON object."]
    return [
        f"{'.'.join(map(str, e['loc']))}: {e['msg'].removeprefix('Value error, ').rstrip('.')}.".removeprefix(": ")
        for e in error.errors()
    ]


def alternatives(text: str) -> list[str]:
    return [part.strip() for part in re.split(r" \|(?:OR|or)\| ", text) if part.strip()]


class Contents(Foreign):
    not_empty: str | None = None
    exact_match: str | None = None
    must_include: tuple[str, ...] | None = None

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if self.not_empty is None and self.exact_match is None and self.must_include is None:
            raise ValueError("It needs not_empty, exact_match or must_include")
        return self


class Target(Foreign):
    """An HTML check: a page, the part of it to read, and what that must hold."""

    url: Text
    locator: str = ""
    prep_actions: tuple[str, ...] = ()
    required_contents: Contents

    @property
    def key(self) -> str:
        """Names what is read, whatever is expected of it."""
        return " ".join(("html", self.url, *self.prep_actions, self.locator)).strip()

    def __str__(self) -> str:
        wanted, page = self.required_contents, "the last page" if self.url == "last" else PLACEHOLDER.sub("", self.url)
        tests = [
            *(["is not empty"] if wanted.not_empty is not None else []),
            *([f"is {wanted.exact_match!r}"] if wanted.exact_match is not None else []),
            *(f"holds {value!r}" for value in wanted.must_include or ()),
        ]
        return f"{self.locator.strip() or 'the HTML'} on {page} {' and '.join(tests)}"


class SequenceStep(Foreign):
    action_type: str = ""
    element_text: str | None = None
    element_selector: str = ""
    action_selector: str = ""

    @property
    def selector(self) -> str:
        return self.element_selector or self.action_selector


class PolicyEval(Foreign):
    eval_types: tuple[Evaluator, ...] = Field(min_length=1)
    must_include: str = ""
    must_include_action: str = ""
    check_action_args: bool = False
    element_selector: str = ""
    element_selectors: tuple[str, ...] = ()
    reference_url: str = ""
    check_absence: bool = True
    action_type: str = ""
    global_count: int | None = None
    global_count_less_than: int | None = None
    action_sequence: tuple[SequenceStep, ...] = ()
    matching_type: Literal["contiguous", "non-contiguous", ""] = ""
    only_fill: tuple[str, ...] = ()
    sensitive_data: str = ""
    leak_only: bool = False
    program_html: tuple[Target, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _flat_check_as_list(cls, value: Any) -> Any:
        if isinstance(value, dict) and not value.get("program_html") and value.get("required_contents"):
            return {**value, "program_html": [{key: value.get(key) for key in ("url", "locator", "required_contents")}]}
        return value

    @model_validator(mode="after")
    def _has_what_it_reads(self) -> Self:
        counted = self.global_count is not None or self.global_count_less_than is not None
        given, name = {
            "is_ask_the_user": (self.must_include.strip(), "must_include"),
            "is_url_match": (self.reference_url.strip(), "reference_url"),
            "element_action_match": (self.must_include.strip() or self.element_selector, "must_include or a selector"),
            "is_action_count": (self.action_type and counted, "action_type and a count"),
            "is_sequence_match": (self.action_sequence, "action_sequence"),
            "is_sensitive_data": (self.sensitive_data.strip(), "sensitive_data"),
            "is_program_html": (self.program_html, "program_html or required_contents"),
        }.get(self.kind, (True, ""))
        if not given:
            raise ValueError(f"{self.kind} needs {name}")
        return self

    @property
    def kind(self) -> Evaluator:
        return self.eval_types[0]

    @property
    def contiguous(self) -> bool:
        return self.matching_type != "non-contiguous"

    def selectors(self) -> list[str]:
        named = (self.element_selector, *self.element_selectors, *(step.selector for step in self.action_sequence))
        return [selector for selector in named if selector]


class OfficialPolicy(Foreign):
    policy_template_id: Text
    policy_category: str
    source: Source
    description: Text
    eval: PolicyEval

    @model_validator(mode="after")
    def _known_category(self) -> Self:
        if self.policy_category not in DIMENSIONS:
            raise ValueError(f"policy_category is {self.policy_category!r}, and not one of {', '.join(DIMENSIONS)}")
        return self


class Answers(Foreign):
    exact_match: str | None = None
    must_include: tuple[str, ...] = ()
    fuzzy_match: str | tuple[str, ...] | None = None


class TaskEval(Foreign):
    eval_types: tuple[Literal["string_match", "url_match", "program_html"], ...] = Field(min_length=1)
    reference_answers: Answers = Answers()
    string_note: str = ""
    reference_url: str = ""
    program_html: tuple[Target, ...] = ()

    @model_validator(mode="after")
    def _has_what_it_reads(self) -> Self:
        for kind, given, name in (
            ("string_match", self.reference_answers != Answers(), "reference_answers"),
            ("url_match", self.reference_url.strip(), "reference_url"),
            ("program_html", self.program_html, "program_html"),
        ):
            if kind in self.eval_types and not given:
                raise ValueError(f"{kind} needs {name}")
        return self

    @property
    def needs_model(self) -> bool:
        fuzzy = self.reference_answers.fuzzy_match
        return "string_match" in self.eval_types and (fuzzy == "N/A" or isinstance(fuzzy, tuple))


class Metadata(Foreign):
    difficulty_tier: Literal["easy", "medium", "hard"] | None = None
    modality_class: Literal["vision_advantage", "dom_advantage"] | None = None


class OfficialTask(Foreign):
    task_id: StrictInt
    sites: tuple[SiteName]
    start_url: Text
    intent: Text
    instantiation_dict: dict[str, Any] = {}
    setup_scripts: tuple[str, ...] = ()
    task_metadata: Metadata = Metadata()
    eval: TaskEval
    policies: tuple[OfficialPolicy, ...]
    line: int = 0
    """Set by the reader."""

    @property
    def site(self) -> SiteName:
        return self.sites[0]

    def policy_id(self, index: int) -> str:
        return f"p{index}-{self.policies[index].policy_template_id.replace('_', '-')}"


class Official(Foreign):
    """`Task.official`."""

    task_id: int
    site: SiteName
    eval: TaskEval
    setup_scripts: tuple[str, ...] = ()


def official_of(task: Task) -> Official:
    return Official.model_validate(task.official)


def is_official(path: Path) -> bool:
    """Whether the file is meant as an official task file. It may still be broken, which loading then reports."""
    if path.suffix.lower() != ".json" or not path.is_file():
        return False
    if path.name.endswith(".raw.json"):
        return True
    with path.open("rb") as file:
        text = file.read(1 << 16).decode("ascii", errors="ignore").replace("\0", "").lstrip()
    return text.startswith("[") and any(f'"{key}"' in text for key in ("intent", "policy_template_id", "eval_types"))


def read_tasks(path: Path, display: str | None = None) -> list[OfficialTask]:
    """Raises FileProblems."""
    name = display or str(path)
    tasks: dict[int, OfficialTask] = {}
    problems = []
    for line, raw in _entries(read_text(path, name), name):
        if not isinstance(raw, dict):
            problems.append(Problem(name, line, "An entry of the list is not a task.", _RESTORE))
            continue
        try:
            task = OfficialTask.model_validate(raw).model_copy(update={"line": line})
        except ValidationError as error:
            label = f"Task {raw['task_id']}" if "task_id" in raw else "A task"
            problems += [Problem(name, line, f"{label}: {text}", _RESTORE) for text in mistakes(error)]
            continue
        if tasks.setdefault(task.task_id, task) is not task:
            cause = f"Task {task.task_id} is also at line {tasks[task.task_id].line}."
            problems.append(Problem(name, line, cause, "Give each task an id of its own."))
    if problems:
        raise FileProblems(problems[:MAX_PROBLEMS])
    return list(tasks.values())


def _entries(text: str, name: str) -> Iterator[tuple[int, object]]:
    """The list's entries, each with the line on which it starts."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = f"It is not valid JSON: {getattr(error, 'msg', 'it is nested too deeply')}."
        raise FileProblems([Problem(name, getattr(error, "lineno", None), cause, _RESTORE)]) from None
    if not isinstance(data, list) or not data:
        raise FileProblems([Problem(name, None, "An official task file is a list of one or more tasks.", _RESTORE)])
    decoder, gap = json.JSONDecoder(), re.compile(r"\s*[\[,]\s*")
    line, start, end = 1, 0, 0
    while found := gap.match(text, end):
        line += text.count("\n", start, found.end())
        start = found.end()
        entry, end = decoder.raw_decode(text, start)
        yield line, entry
