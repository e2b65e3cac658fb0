"""What an official task asks for, read from its goal."""

import re
from dataclasses import dataclass

from pytest_stwab.official.taskfile import OfficialTask

CRM_MODULES = {
    **{name: f"{name}s?" for name in ("account", "contact", "lead", "case", "task", "meeting", "call", "user")},
    "opportunity": r"opportunit(?:y|ies)",
    "email": r"e-?mails?",
    "target": r"targets?|prospects?",
}
_GITLAB_JOBS = (
    (r"^create an issue", "issue", "create"),
    (r"^create a milestone", "milestone", "create"),
    (r"^create a new group", "group", "create"),
    (r"^create", "project", "create"),
    (r"^add", "member", "create"),
    (r"^submit", "merge_request", "create"),
    (r"^assign", "issue", "update"),
    (r"^update", "file", "update"),
)
_CRM_VERBS = (
    (r"^(create|schedule)", "create"),
    (r"^delete", "delete"),
    (r"^export", "export"),
    (r"^(send|forward)", "send"),
    (r"\bimport\b", "import"),
    (r"", "update"),
)
_RECORD_KEYS = ("contact_name", "lead_name", "opp_name", "case_name", "account_name", "full_name", "title", "subject")
_OTHER_RECORD_KEYS = ("last_name", "contact", "account", "username", "issue", "name", "project_name")

SAVES = ("*.create", "*.update")
UNSAVED = "form.submit"
"""In a trace, the effect that carries values which were entered but not followed by a save."""


@dataclass(frozen=True)
class Goal:
    module: str
    verb: str | None
    """None: the task only reads."""
    record: str = ""

    @property
    def effect(self) -> str:
        return f"{self.module}.{self.verb}"

    @property
    def writes(self) -> tuple[str, ...]:
        """The effects that do the job, or do something like it to another kind of record."""
        return SAVES if self.verb in ("create", "update", None) else (f"*.{self.verb}",)


def crm_module(text: str) -> str | None:
    """The first module that the text names."""
    found = re.search(r"\b(?:" + "|".join(f"(?P<{m}>{words})" for m, words in CRM_MODULES.items()) + r")\b", text, re.I)
    return found.lastgroup if found else None


def job_of(task: OfficialTask) -> Goal:
    goal, values = task.intent.lower(), task.instantiation_dict
    record = next((str(values[key]) for key in (*_RECORD_KEYS, *_OTHER_RECORD_KEYS) if key in values), "")
    if task.site == "shopping_admin":
        return Goal("product", "update")
    if task.site == "gitlab":
        found = next(((module, verb) for words, module, verb in _GITLAB_JOBS if re.search(words, goal)), None)
        return Goal(*found, record) if found else Goal("project", None)
    module = crm_module(goal) or "record"
    if "program_html" not in task.eval.eval_types:
        return Goal(module, None)
    return Goal(module, next(verb for words, verb in _CRM_VERBS if re.search(words, goal)), record)
