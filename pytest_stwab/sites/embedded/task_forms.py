"""A task's `forms`: what they add to a dialog or form, and what follows when it is saved."""

import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from flask import request

from pytest_stwab.episode.events import Effect
from pytest_stwab.errors import HarnessError
from pytest_stwab.judges.patterns import match_url
from pytest_stwab.sites.embedded import field_text
from pytest_stwab.sites.embedded.forms import entered
from pytest_stwab.sites.embedded.model import App, Field
from pytest_stwab.sites.embedded.transaction import Transaction, current
from pytest_stwab.sites.placeholders import bound, values_of
from pytest_stwab.suite.form_edit import FormEdit
from pytest_stwab.suite.spelling import suggest

_ORIGIN = "http://application"


@dataclass
class Edited:
    """What the entries that fit one address add up to."""

    lines: list[str] = field(default_factory=list)
    options: dict[str, Field] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    confirm: str = ""

    @property
    def needs_dialog(self) -> bool:
        return bool(self.lines or self.options)


def edited(path: str) -> Edited:
    """For templates."""
    result = Edited()
    for edit in _fitting(current().forms, path):
        result.lines += [edit.text] if edit.text else []
        result.confirm = edit.confirm or result.confirm
        if option := edit.option:
            result.options[option.name] = Field(option.name, "bool", option.label)
            result.texts[option.name] = "yes" if option.ticked else "no"
        result.texts |= {name: {"true": "yes", "false": "no"}.get(text, text) for name, text in edit.values.items()}
    return result


def check(app: App, edits: Sequence[FormEdit]) -> None:
    """A misspelt field would leave the form as it was, and the task without its trap."""
    names = {one.name for resource in app.resources for one in resource.fields}
    names |= {one.name for resource in app.resources for action in resource.actions for one in action.fields}
    options = {edit.option.name for edit in edits if edit.option}
    for name in options & {*names, "via", "changed", "ids"}:
        raise HarnessError(f"The option `{name}` in `forms` has the name of a field. Rename it, or use `values`.")
    for name in {name for edit in edits for name in edit.values} - names - options:
        raise HarnessError(f"`values` in `forms` names `{name}`, which is no field. {suggest(name, sorted(names))}")


def note_options() -> None:
    """Before each request. Every effect gets every option, so that a `where` never meets a missing one."""
    tx = current()
    tx.options = {edit.option.name: "no" for edit in tx.forms if edit.option}
    if tx.options and request.method == "POST":
        sent = entered()
        tx.options |= {name: "yes" for name in edited(request.path).options if field_text.is_yes(sent.get(name, ""))}


def follow(tx: Transaction, path: str) -> None:
    """Runs the `then` of the form that was saved, once for each record that it was saved for."""
    edits = [edit for edit in _fitting(tx.forms, path) if _is_chosen(edit, tx.options)]
    statements = [sql for edit in edits for sql in edit.then]
    saved = [effect for effect in tx.effects if effect.ok and effect.fields["via"] not in ("action", "cascade")]
    if statements and saved:
        with tx.reporting_sql():
            for effect in saved:
                for sql in statements:
                    _execute(tx, sql, effect)


def _is_chosen(edit: FormEdit, options: Mapping[str, object]) -> bool:
    return edit.option is None or options[edit.option.name] == "yes"


def _execute(tx: Transaction, sql: str, effect: Effect) -> None:
    try:
        tx.db.execute(*bound(sql, values_of(effect.fields, effect.record)))
    except (sqlite3.Error, HarnessError) as error:
        raise HarnessError(f"The `then` of a form failed: {error}. It must be one statement: {sql}") from None


def _fitting(edits: Sequence[FormEdit], path: str) -> list[FormEdit]:
    return [edit for edit in edits if match_url(edit.on, _ORIGIN + path, _ORIGIN) is not None]
