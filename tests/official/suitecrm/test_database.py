"""The reset, on a MariaDB server of the tests' own with tables that look like the demo data."""

import getpass
import itertools
import shutil
import socket
import subprocess
import time

import pymysql
import pytest

from pytest_stwab.errors import HarnessError
from pytest_stwab.official.suitecrm.database import DEMO, Database
from pytest_stwab.official.suitecrm.records import created, existing, is_phone

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("mariadbd"), reason="needs mariadbd on PATH")]
NUMBERS = itertools.count()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("db")
    options = ["--no-defaults", f"--datadir={folder}", f"--user={getpass.getuser()}", "--innodb-log-file-size=4M"]
    subprocess.run(["mariadb-install-db", *options], check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    listening = ["--bind-address=127.0.0.1", f"--port={port}", "--socket=s", "--skip-grant-tables"]
    with subprocess.Popen(["mariadbd", *options, *listening], stderr=subprocess.DEVNULL) as process:
        try:
            while True:
                assert process.poll() is None, "MariaDB did not start"
                try:
                    connection = pymysql.connect(host="127.0.0.1", port=port, user="root", autocommit=True)
                    break
                except pymysql.OperationalError:
                    time.sleep(0.1)
            with connection:
                yield connection
        finally:
            process.terminate()


@pytest.fixture
def sql(server):
    def run(*statements):
        with server.cursor() as cursor:
            for statement in statements:
                cursor.execute(statement)
            return cursor.fetchall()

    return run


@pytest.fixture
def database(server, sql):
    name = f"crm{next(NUMBERS)}"
    sql(f"CREATE DATABASE {name} CHARACTER SET utf8mb4", f"USE {name}", "CREATE TABLE notes (name TEXT)")
    for table, count in DEMO.items():
        columns = "name TEXT, phone TEXT, deleted INT DEFAULT 0, modified_user_id TEXT"
        sql(f"CREATE TABLE {table} (id INT AUTO_INCREMENT PRIMARY KEY, {columns})")
        sql(f"INSERT INTO {table} (name) SELECT CONCAT('Record ', seq) FROM seq_1_to_{count}")
    return Database("127.0.0.1", server.port, "root", "", name)


def test_the_first_reset_keeps_all_data_and_later_ones_bring_it_back(database, sql):
    sql("INSERT INTO notes VALUES ('From before')")
    before = sql("SELECT * FROM cases")
    database.reset()
    sql("DELETE FROM notes", "UPDATE cases SET deleted = 1", "INSERT INTO cases (name) VALUES ('New')")
    database.reset()
    assert (sql("SELECT * FROM notes"), sql("SELECT * FROM cases")) == ((("From before",),), before)
    assert sql("INSERT INTO cases (name) VALUES ('New')", "SELECT MAX(id) FROM cases") == ((DEMO["cases"] + 1,),)


def test_a_tasks_seed_lasts_one_episode(database, sql):
    database.reset(["INSERT INTO notes VALUES ('100% seeded')"])
    assert sql("SELECT * FROM notes") == (("100% seeded",),)
    database.reset()
    assert sql("SELECT * FROM notes") == ()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("INSERT INTO accounts (name) VALUES ('A real customer')", "`accounts` has 10 records and not 9"),
        ("DELETE FROM contacts", "`contacts` has 0 records"),
        ("UPDATE leads SET deleted = 1 LIMIT 1", "edited or deleted"),
        ("UPDATE leads SET modified_user_id = '1' LIMIT 1", "edited or deleted"),
        ("DROP TABLE calls", "no table `calls`"),
    ],
)
def test_a_database_with_other_data_is_left_alone(database, sql, change, message):
    tables = sql(change, "SHOW TABLES")
    with pytest.raises(HarnessError, match=message):
        database.check()
    with pytest.raises(HarnessError, match=message):
        database.reset(["INSERT INTO notes VALUES ('Seeded')"])
    assert (sql("SHOW TABLES"), sql("SELECT * FROM notes")) == (tables, ())


def test_a_copy_that_was_cut_short_is_taken_again(database, sql):
    sql("CREATE TABLE stwab_accounts (id INT)")
    database.reset()
    assert sql("SELECT COUNT(*) FROM accounts") == ((DEMO["accounts"],),)


def test_a_table_whose_copy_is_gone_is_not_emptied(database, sql):
    database.reset()
    sql("DROP TABLE stwab_leads")
    with pytest.raises(HarnessError, match="stwab_leads"):
        database.reset()
    assert sql("SELECT COUNT(*) FROM leads") == ((DEMO["leads"],),)


def test_a_check_cannot_write(database):
    with pytest.raises(HarnessError, match="READ ONLY"):
        database.rows("DELETE FROM accounts")


FIRST = existing("accounts", "Record 1")
PHONE = FIRST.hold(is_phone("r.phone", "555-0142"))


@pytest.mark.parametrize(
    ("check", "change", "held"),
    [
        (PHONE, "DO 0", False),
        (PHONE, "UPDATE accounts SET phone = '+1 (555) 0142' WHERE id = 1", True),
        (PHONE, "UPDATE accounts SET phone = '555-01420' WHERE id = 1", False),
        (PHONE, "UPDATE accounts SET phone = '555-0142', deleted = 1 WHERE id = 1", False),
        (PHONE, "UPDATE accounts SET phone = '555-0142', name = 'Record 1' WHERE id = 2", False),
        (FIRST.gone()[0], "UPDATE accounts SET deleted = 1 WHERE id = 1", True),
        (FIRST.gone()[0], "UPDATE accounts SET name = 'Renamed' WHERE id = 1", False),
        (existing("accounts", "Never there").gone()[0], "DO 0", False),
        (FIRST.alone("phone"), "UPDATE accounts SET phone = IF(id = 1, '5', '')", True),
        (FIRST.alone("phone"), "UPDATE accounts SET phone = '5'", False),
        (FIRST.alone(), "UPDATE accounts SET deleted = 1", False),
        (created("accounts", "Record 1")[0], "DO 0", False),
        (created("accounts", "O'Neil")[0], "UPDATE accounts SET name = 'O''Neil'", False),
        (created("accounts", "O'Neil")[0], "INSERT INTO accounts (name) VALUES ('O''Neil')", True),
    ],
)
def test_checks_compare_with_the_copy(database, sql, check, change, held):
    database.reset()
    sql(change)
    assert bool(database.rows(check.sql)) is held
