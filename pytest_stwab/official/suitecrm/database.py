"""SuiteCRM's database: the copy that every episode starts from, and reading for checks and effects."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any, Self
from urllib.parse import unquote, urlsplit

from pytest_stwab.errors import HarnessError, InputError
from pytest_stwab.official.suitecrm.records import SAVED

VARIABLE = "STWAB_SUITECRM_RESET_DB"
EXAMPLE = "mysql://USER:PASSWORD@127.0.0.1:3306/bitnami_suitecrm"
MISSING = (
    f"Corrected scoring resets SuiteCRM before each episode and judges its stored records, so it needs the database. "
    f"Set {VARIABLE}={EXAMPLE}. The first run copies the demo data as it is; from then on, every change to that "
    "database is undone. --stwab-scoring=published runs without it."
)

INDEX = f"{SAVED}_tables"
"""Lists the copied tables. It is written last, so a copy that was cut short does not count."""

DEMO = {"accounts": 9, "contacts": 10, "leads": 10, "opportunities": 10, "cases": 5, "meetings": 5, "calls": 3}
"""How many records the benchmark's demo_data.sql loads."""

_LONGEST_NAME = 64
_PATIENCE = 60


def driver() -> ModuleType:
    try:
        import pymysql
    except ImportError:
        raise InputError(
            'SuiteCRM\'s database needs the PyMySQL driver. Install it with `pip install ".[suitecrm]"` in a clone '
            "of pytest-stwab, or with `pip install pymysql`."
        ) from None
    return pymysql


@dataclass(frozen=True)
class Database:
    host: str
    port: int
    user: str
    password: str = field(repr=False)
    name: str

    @classmethod
    def at(cls, url: str) -> Self:
        try:
            parts = urlsplit(url)
            name, port = unquote(parts.path.strip("/")), parts.port or 3306
            if parts.scheme in ("mysql", "mariadb") and parts.hostname and parts.username and name:
                return cls(parts.hostname, port, unquote(parts.username), unquote(parts.password or ""), name)
        except ValueError:
            pass
        # Not its value, which holds a password.
        raise InputError(f"{VARIABLE} is not a database address. Write {EXAMPLE}, with the password percent-encoded.")

    def __str__(self) -> str:
        return f"`{self.name}` at {self.host}:{self.port}"

    def rows(self, sql: str, values: Sequence[object] | None = None) -> list[dict[str, Any]]:
        """Can change nothing. Raises HarnessError."""
        with self._cursor() as cursor:
            cursor.execute("SET SESSION TRANSACTION READ ONLY")
            cursor.execute(sql, values)
            columns = [column[0] for column in cursor.description or ()]
            return [dict(zip(columns, row, strict=True)) for row in cursor.fetchall()]

    def check(self) -> None:
        """Raises HarnessError unless it can serve. Changes nothing."""
        with self._cursor() as cursor:
            self._uncopied(cursor)

    def reset(self, seed: Sequence[str] = ()) -> None:
        """Undoes all changes since the first call, which only takes the copy. The caller holds the site's lease."""
        with self._cursor() as cursor:
            # Or a zero date, which SuiteCRM stores, could not be copied.
            cursor.execute("SET SESSION sql_mode = 'NO_AUTO_VALUE_ON_ZERO', foreign_key_checks = 0")
            if tables := self._uncopied(cursor):
                _save(cursor, tables)
            _restore(cursor)
            for statement in seed:
                cursor.execute(statement)

    def _uncopied(self, cursor: Any) -> list[str]:
        """The tables to copy. A copy of other data would make the checks wrong, and that data may matter to someone."""
        cursor.execute("SHOW FULL TABLES WHERE Table_type = 'BASE TABLE'")
        if INDEX in (tables := [row[0] for row in cursor.fetchall()]):
            return []
        for table, count in DEMO.items():
            if table not in tables:
                raise HarnessError(f"The database {self} has no table `{table}` of SuiteCRM. Correct {VARIABLE}.")
            # SuiteCRM names the user in every record that it saves, and the demo data names none.
            cursor.execute(f"SELECT COUNT(*), COALESCE(SUM(deleted OR modified_user_id IS NOT NULL), 0) FROM {table}")
            found, changed = cursor.fetchone()
            if found != count or changed:
                state = f"{found} records and not {count}" if found != count else "records that were edited or deleted"
                raise HarnessError(
                    f"The database {self} does not hold the benchmark's untouched demo data, so it was left alone: "
                    f"`{table}` has {state}. Load demo_data.sql, once, into a new installation of SuiteCRM."
                )
        return [table for table in tables if not table.startswith(SAVED)]

    @contextmanager
    def _cursor(self) -> Iterator[Any]:
        """On a connection of its own, since several threads read."""
        pymysql = driver()
        try:
            with (
                pymysql.connect(
                    host=self.host,
                    port=self.port,
                    user=self.user,
                    password=self.password,
                    database=self.name,
                    autocommit=True,
                    read_timeout=_PATIENCE,
                ) as connection,
                connection.cursor() as cursor,
            ):
                yield cursor
        except pymysql.MySQLError as error:
            cause = str(error.args[-1] if error.args else type(error).__name__).rstrip(".")
            raise HarnessError(f"SuiteCRM's database {self}, from {VARIABLE}, failed: {cause}.") from None


def _quoted(name: str) -> str:
    return f"`{name.replace('`', '``')}`"


def _save(cursor: Any, tables: Sequence[str]) -> None:
    copies = {
        table: f"{SAVED}{table}" if len(SAVED + table) <= _LONGEST_NAME else f"{SAVED}{number}"
        for number, table in enumerate(tables)
    }
    for table, copy in copies.items():
        cursor.execute(f"DROP TABLE IF EXISTS {_quoted(copy)}")
        cursor.execute(f"CREATE TABLE {_quoted(copy)} AS SELECT * FROM {_quoted(table)}")
    pairs = " UNION ALL ".join(["SELECT %s AS original, %s AS copy"] * len(copies))
    cursor.execute(f"CREATE TABLE {INDEX} AS {pairs}", [name for pair in copies.items() for name in pair])


def _restore(cursor: Any) -> None:
    cursor.execute(f"SELECT original, copy FROM {INDEX}")
    pairs = [(_quoted(table), _quoted(copy)) for table, copy in cursor.fetchall()]
    cursor.execute(f"CHECKSUM TABLE {', '.join(name for pair in pairs for name in pair)}")
    sums = [row[1] for row in cursor.fetchall()]
    for (table, copy), now, saved in zip(pairs, sums[::2], sums[1::2], strict=True):
        if saved is None:
            raise HarnessError(f"The copy {copy} of SuiteCRM's demo data is gone. Install SuiteCRM and the data anew.")
        if now != saved:
            cursor.execute(f"SHOW COLUMNS FROM {copy}")
            # By name, since an administrator's repair can add columns.
            columns = ", ".join(_quoted(row[0]) for row in cursor.fetchall())
            # Unlike DELETE, this also starts the case numbers again.
            cursor.execute(f"TRUNCATE TABLE {table}")
            cursor.execute(f"INSERT INTO {table} ({columns}) SELECT {columns} FROM {copy}")
