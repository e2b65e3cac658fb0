"""What the CRM does beyond saving a form."""

from pytest_stwab.sites.embedded.model import TODAY, Refused, Row
from pytest_stwab.sites.embedded.transaction import Transaction

_MERGED = ("job_title", "account_id", "email", "phone", "mobile", "city", "description")


def merge_contact(tx: Transaction, duplicate: Row, given: Row) -> str:
    kept = tx.require("contact", given["into_id"])
    if kept["id"] == duplicate["id"]:
        raise Refused("A contact cannot be merged into itself.", fields={"into": "Pick another contact."})
    tx.write("contact", kept["id"], **{name: duplicate[name] for name in _MERGED if kept[name] is None})
    for table in ("cases", "meetings", "todos", "notes"):
        tx.db.execute(f"UPDATE {table} SET contact_id = ? WHERE contact_id = ?", [kept["id"], duplicate["id"]])
    tx.db.execute("DELETE FROM contacts WHERE id = ?", [duplicate["id"]])
    tx.deleted["contact", duplicate["id"]] = duplicate
    return f"/contacts/{kept['id']}"


def convert_lead(tx: Transaction, lead: Row, given: Row) -> str:
    account = tx.value("SELECT id FROM accounts WHERE name = ? COLLATE NOCASE", lead["company"])
    account = account or tx.insert("account", name=lead["company"], region=lead["region"], owner_id=lead["owner_id"])
    copied = {name: lead[name] for name in ("first_name", "last_name", "email", "phone", "owner_id")}
    return f"/contacts/{tx.insert('contact', account_id=account, **copied)}"


def check_lead(tx: Transaction, lead: Row, before: Row | None) -> None:
    if lead["status"] == "Converted" and (before is None or before["status"] != "Converted"):
        raise Refused("Use Convert on the lead's page to convert it.", fields={"status": "Pick another status."})


def issue_credit(tx: Transaction, case: Row, given: Row) -> None:
    tx.insert("credit", case_id=case["id"], amount=given["amount"], reason=given["reason"], date=TODAY)


def check_note(tx: Transaction, note: Row, before: Row | None) -> None:
    if not any(note[name] for name in ("account", "contact", "opportunity", "case")):
        raise Refused("A note must belong to an account, a contact, an opportunity or a case.")
