"""The CRM's data: the records in records.yaml, which tasks refer to, and many more to search among."""

import datetime

from pytest_stwab.apps.crm.resources import INDUSTRIES, LOSS_REASONS, MY_ADDRESS, PRIORITIES, SOURCES, STAGES
from pytest_stwab.sites.embedded.model import TODAY, Row
from pytest_stwab.sites.embedded.seeding import insert_written, pick
from pytest_stwab.sites.embedded.transaction import Transaction

FIRST_GENERATED = 101
"""Generated records have ids from here on, and refer only to each other and to users."""

_FIRST = "Ada Bram Cleo Dev Edda Finn Gita Hal Ines Jory Kaya Luc Mira Nils Oda Pavel Rhea Sami Tess Ulla Vik Wren Yara"
_LAST = (
    "Abbot Bexley Crane Dunmore Eastwick Falk Garrow Holm Ibarra Jessop Kovar Lomax Mercer Norcott Orsini Pike Quill "
    "Rudd Selby Thorne Underhill Varga Wick Yardley Zeller Ashby Brandt Coyle Drury"
)
_PLACES = "Alder Basalt Cinder Dunlin Ember Foxglove Gannet Heron Isling Juniper Kelp"
_TRADES = ("Analytics", "Clinics", "Cargo", "Creamery", "Power", "College")
_CITIES = (
    ("Denver", "Americas"),
    ("Leeds", "EMEA"),
    ("Perth", "APAC"),
    ("Calgary", "Americas"),
    ("Ghent", "EMEA"),
    ("Osaka", "APAC"),
    ("Austin", "Americas"),
)
_JOBS = ("Lab manager", "Buyer", "Technician", "Finance director", "Quality lead", "Operations manager", "Scientist")
_PRODUCTS = ("Balances", "Pipettes", "Incubators", "Data loggers", "Microscopes", "Fume hoods", "Water baths")
_FAULTS = ("arrived without a manual", "show the wrong date", "need a spare part", "were delivered late", "are noisy")
_SALES = (2, 3, 4, 5, 6)


def seed(tx: Transaction) -> None:
    insert_written(tx, __package__)
    contacts = _contacts(tx, _accounts(tx))
    _leads(tx)
    _activity(tx, contacts)


def _weekday(offset: int) -> str:
    day = datetime.date.fromisoformat(TODAY) + datetime.timedelta(days=offset)
    return (day - datetime.timedelta(days=max(day.weekday() - 4, 0))).isoformat()


def _person(n: int, domain: str) -> Row:
    first, last = (names[n % len(names)] for names in (_FIRST.split(), _LAST.split()))
    email = f"{first}.{last}@{domain}".lower()
    return {"first_name": first, "last_name": last, "email": email, "phone": f"+1 {300 + n} 555 01{n % 100:02}"}


def _domain(company: str) -> str:
    return f"{company.lower().replace(' ', '')}.test"


def _accounts(tx: Transaction) -> list[Row]:
    places = _PLACES.split()
    for n in range(36):
        name = f"{places[n % len(places)]} {_TRADES[n % len(_TRADES)]}"
        city, region = _CITIES[n % len(_CITIES)]
        tx.insert(
            "account",
            id=FIRST_GENERATED + n,
            name=name,
            industry=INDUSTRIES[n % len(_TRADES)],
            tier="Key" if n % 8 == 3 else "Standard",
            region=region,
            city=city,
            phone=f"+1 {700 + n} 555 0100",
            website=_domain(name),
            credit_limit=5000 * pick(range(1, 9), "limit", n),
            owner_id=pick(_SALES, "account", n),
        )
    return tx.find("account", "id >= ?", FIRST_GENERATED, order="id")


def _contacts(tx: Transaction, accounts: list[Row]) -> list[Row]:
    for n in range(110):
        account = accounts[n % len(accounts)]
        tx.insert(
            "contact",
            id=FIRST_GENERATED + n,
            job_title=pick(_JOBS, "job", n),
            account_id=account["id"],
            city=account["city"],
            owner_id=account["owner_id"],
            do_not_email=int(n % 13 == 5),
            **_person(n, account["website"]),
        )
    return tx.find("contact", "id >= ?", FIRST_GENERATED, order="id")


def _leads(tx: Transaction) -> None:
    for n in range(72):
        company = f"{pick(_PLACES.split(), 'place', n)} {pick(('Assay', 'Optics', 'Farms', 'Works'), 'trade', n)}"
        tx.insert(
            "lead",
            id=FIRST_GENERATED + n,
            company=company,
            region=pick(_CITIES, "region", n)[1],
            source=pick(SOURCES, "source", n),
            status=pick(("New", "New", "Contacted", "Qualified"), "status", n),
            owner_id=pick(_SALES, "lead", n),
            created=_weekday(-3 - n),
            **_person(200 + n, _domain(company)),
        )


def _activity(tx: Transaction, contacts: list[Row]) -> None:
    for n, contact in enumerate(contacts[:42]):
        id, product, stage = FIRST_GENERATED + n, _PRODUCTS[n % len(_PRODUCTS)], pick(STAGES, "stage", n)
        own = {"id": id, "owner_id": contact["owner_id"]}
        tx.insert(
            "opportunity",
            name=f"{product} for {contact['account']}",
            account_id=contact["account_id"],
            stage=stage,
            amount=250 * pick(range(12, 240), "amount", n),
            close_date=_weekday(-5 - n if stage.startswith("Closed") else 9 + 2 * n),
            loss_reason=pick(LOSS_REASONS, "loss", n) if stage == "Closed Lost" else None,
            **own,
        )
        status = pick(("Open", "Waiting", "Closed", "Closed"), "case", n)
        tx.insert(
            "case",
            id=id,
            subject=f"{product} {_FAULTS[n % len(_FAULTS)]}",
            account_id=contact["account_id"],
            contact_id=contact["id"],
            priority=pick(PRIORITIES[:3], "priority", n),
            status=status,
            owner_id=7 + n % 2,
            opened=_weekday(-3 - n),
            description=f"Reported by {contact['name']} by phone.",
            resolution="Sorted out with the customer." if status == "Closed" else None,
        )
        if n < 24:
            tx.insert(
                "meeting",
                subject=f"{pick(('Check-in', 'Demo', 'Site visit'), 'meeting', n)}: {contact['account']}",
                contact_id=contact["id"],
                date=_weekday(n - 16),
                start=pick(("09:00", "10:30", "13:00", "15:30"), "start", n),
                location=pick(("Video call", contact["city"]), "location", n),
                status="Held" if _weekday(n - 16) < TODAY else "Planned",
                **own,
            )
            subject = f"Send {product.lower()} brochure to {contact['name']}"
            tx.insert("todo", subject=subject, contact_id=contact["id"], due=_weekday(n - 4), **own)
            tx.insert(
                "email",
                id=id,
                sender=contact["email"],
                to_address=MY_ADDRESS,
                subject=f"{product}: {pick(('delivery date', 'thank you', 'catalogue request'), 'email', n)}",
                body=f"Hello Dana,\n\nThank you for the details about the {product.lower()}. I will be in touch once "
                f"my team has read them.\n\n{contact['name']}\n{contact['account']}",
                date=_weekday(-4 - n),
                folder="Inbox" if n < 10 else "Archive",
            )
