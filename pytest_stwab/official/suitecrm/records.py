"""Checks of SuiteCRM's stored records, which compare them with the copy that the reset keeps."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from pytest_stwab.suite.checks import Check

SAVED = "stwab_"
"""Before a table's name: its copy, from which every episode starts."""

_PERSON = "CONCAT_WS(' ', NULLIF({0}first_name, ''), {0}last_name)"
_NAMES = {"contacts": _PERSON, "leads": _PERSON, "users": "{0}user_name"}
_ID_COLUMNS = {"opportunities": "opportunity_id", "acl_roles": "role_id"}
_LINK_ORDER = ("accounts", "meetings", "acl_roles", "securitygroups", "contacts", "opportunities", "users")
"""A link's table is named after both of its ends, in this order."""


def text(value: str) -> str:
    """An SQL literal that means the same whether or not the server reads backslashes as escapes."""
    return f"CONVERT(X'{value.encode().hex()}' USING utf8mb4)" if re.search(r"['\\]", value) else f"'{value}'"


def one_of(column: str, values: Iterable[str]) -> str:
    return f"{column} IN ({', '.join(map(text, dict.fromkeys(values)))})"


def is_phone(column: str, number: str) -> str:
    """In any spelling, with or without the country's prefix."""
    digits = re.sub(r"\D", "", number)
    return one_of(f"REGEXP_REPLACE({column}, '[^0-9]', '')", [digits, f"1{digits}"])


def named(table: str, name: str, alias: str = "") -> str:
    return f"{_NAMES.get(table, '{0}name').format(alias and f'{alias}.')} = {text(name)}"


def linked(table: str, other: str, *names: str) -> str:
    """The record `r` of the table is related to one of the other table that has one of these names."""
    own, theirs = (_ID_COLUMNS.get(one, f"{one.removesuffix('s')}_id") for one in (table, other))
    wanted = " OR ".join(named(other, name, "o") for name in dict.fromkeys(names))
    return (
        f"EXISTS (SELECT 1 FROM {'_'.join(sorted((table, other), key=_LINK_ORDER.index))} l JOIN {other} o "
        f"ON o.id = l.{theirs} WHERE l.{own} = r.id AND l.deleted = 0 AND o.deleted = 0 AND ({wanted}))"
    )


def has_email(condition: str) -> str:
    """The record `r` has an address `e` for which the condition holds. `l` is the link between them."""
    return (
        "EXISTS (SELECT 1 FROM email_addr_bean_rel l JOIN email_addresses e ON e.id = l.email_address_id "
        f"WHERE l.bean_id = r.id AND l.deleted = 0 AND e.deleted = 0 AND {condition})"
    )


def is_new(table: str) -> str:
    return f"id NOT IN (SELECT id FROM {SAVED}{table})"


def created(table: str, name: str, *details: str, column: str = "") -> tuple[Check, ...]:
    """A record that the demo data lacks. Having it without its details earns partial credit."""
    new = f"SELECT id FROM {table} r WHERE r.deleted = 0 AND {existing(table, name, column).picked} AND {is_new(table)}"
    whole = [_check("It has the values asked for", " AND ".join((new, *details)))] if details else []
    return (_check("The new record is stored", new), *whole)


def _check(meaning: str, sql: str, guard: bool = False) -> Check:
    """A failure shows the query, so the query says what it is for."""
    return Check(sql=f"/* {meaning} */ {sql}", guard=guard)


@dataclass(frozen=True)
class Existing:
    """Records of the demo data, picked by what they held before the episode, so that renaming one changes nothing."""

    table: str
    picked: str

    def hold(self, condition: str, *, guard: bool = False) -> Check:
        """All of them are still there, and the condition holds of each as `r`."""
        return self._all("The values asked for are stored", f"r.deleted = 0 AND {condition}", guard)

    def edited(self, *conditions: str, of: Iterable[str] = ()) -> tuple[Check, ...]:
        return (*map(self.hold, conditions), self.alone(*of))

    def set_to(self, column: str, value: str) -> tuple[Check, ...]:
        return self.edited(f"r.{column} = {text(value)}", of=[column])

    def gone(self) -> tuple[Check, ...]:
        return self._all("The deletion is stored", "r.id IS NULL OR r.deleted = 1", False), self.alone()

    def alone(self, *columns: str) -> Check:
        """A guard: no other record was deleted, or changed in these columns."""
        # A save writes an empty text over each NULL.
        changed = "".join(f" OR COALESCE(r.{name}, '') <> COALESCE(s.{name}, '')" for name in columns)
        others = f"{self._pairs('NOT IN')} AND (r.id IS NULL OR r.deleted <> s.deleted{changed})"
        return _check("No other record changed", f"SELECT 1 FROM DUAL WHERE NOT EXISTS (SELECT 1 FROM {others})", True)

    def _pairs(self, among: str) -> str:
        saved = f"{SAVED}{self.table}"
        ids = f"(SELECT id FROM {saved} WHERE {self.picked})"
        return f"{saved} s LEFT JOIN {self.table} r ON r.id = s.id WHERE s.id {among} {ids}"

    def _all(self, meaning: str, condition: str, guard: bool) -> Check:
        every = f"MIN(COALESCE({condition}, 0)) = 1"
        return _check(meaning, f"SELECT COUNT(*) FROM {self._pairs('IN')} HAVING {every}", guard)


def existing(table: str, value: str, column: str = "") -> Existing:
    """Those that have the value in the column, or else as their name."""
    return Existing(table, f"{column} = {text(value)}" if column else named(table, value))
