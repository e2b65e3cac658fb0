"""The forge's data: the records in records.yaml, which tasks refer to, and many more to search among."""

from pytest_stwab.apps.forge.actions import sha
from pytest_stwab.apps.forge.planning import PRIORITIES, STAGES
from pytest_stwab.apps.forge.projects import ROLES, TEAMS
from pytest_stwab.sites.embedded.seeding import day, insert_written, pick
from pytest_stwab.sites.embedded.transaction import Transaction

FIRST_GENERATED = 101
"""Generated records have ids from here on. They name only generated people, and no written milestone."""

_FIRST = "Amara Bo Cyrus Dalia Emeka Freya Goran Hana Idris Juno Kofi Liv Milo"
_LAST = "Achterberg Bellamy Castro Dunleavy Eskola Farrow Gill Hartigan Imani Joshi Kerr"
_PROJECTS = {
    "alerts-service": "Sends disruption notices to riders",
    "audit-trail": "Keeps a record of every fare change",
    "card-issuer": "Orders and activates travel cards",
    "depot-dashboard": "Shows each depot its vehicles",
    "driver-app": "Shifts and routes for drivers",
    "fare-simulator": "Tries fare tables on past journeys",
    "gate-monitor": "Watches the health of station gates",
    "journey-planner": "Finds the best way between two stops",
    "map-tiles": "Draws the network map",
    "ridership-reports": "Counts journeys by line and hour",
    "sign-in": "Accounts and sessions for riders",
    "station-screens": "Departure boards on platforms",
    "stop-finder": "Searches stops by name and place",
    "timetable-import": "Reads operators' timetables",
    "vehicle-feed": "Live positions of buses and trams",
}
_PARTS = (
    "zone lookup",
    "receipt printer",
    "card balance",
    "session cache",
    "route search",
    "nightly export",
    "health check",
    "retry queue",
    "settings page",
    "audit log",
    "stop list",
    "error report",
    "date parser",
)
_ISSUES = (
    ("bug", "The {} times out under load", "It takes over ten seconds in the morning peak."),
    ("feature", "Add metrics to the {}", "We cannot tell how often it is used."),
    ("bug", "Empty input breaks the {}", "It should say what is missing instead."),
    ("docs", "Document the {}", "New colleagues keep asking how it works."),
    ("chore", "Remove dead code from the {}", "Nothing has called the old path since autumn."),
    ("bug", "The {} ignores the time zone", "It assumes that the server's zone is the rider's."),
    ("question", "Who owns the {}?", "Two teams each think that the other does."),
    ("feature", "Make the {} configurable", "Operators want different limits."),
    ("chore", "Add tests for the {}", "It has none."),
    ("bug", "The {} leaks memory", "It grows until the nightly restart."),
    ("feature", "Translate the {}", "It is in English only."),
)
_CHANGES = ("Simplify the {}", "Log failures of the {}", "Test the {}", "Speed up the {}", "Rename the {}")
_BUSY = (1, 3, 4, 5, 6)


def seed(tx: Transaction) -> None:
    insert_written(tx, __package__)
    people = [_person(tx, n) for n in range(26)]
    projects = [_project(tx, n, name, people) for n, name in enumerate(_PROJECTS)]
    for n in range(len(_ISSUES) * len(_PARTS)):
        _issue(tx, n, pick((1, 1, *_BUSY), "home", n) if n % 4 else pick(projects, "home", n), people)
    for n in range(len(_CHANGES) * len(_PARTS)):
        _change(tx, n, pick(_BUSY if n % 3 else projects, "repository", n), pick(people, "author", n), people)


def _person(tx: Transaction, n: int) -> int:
    first, last = (names[n % len(names)] for names in (_FIRST.split(), _LAST.split()))
    username = f"{first[0]}{last}".lower()
    details = {"email": f"{username}@larkspur.test", "team": pick(TEAMS, "team", n), "kind": "Employee"}
    return tx.insert("person", id=FIRST_GENERATED + n, name=f"{first} {last}", username=username, **details)


def _project(tx: Transaction, n: int, name: str, people: list[int]) -> int:
    about = {"name": name, "description": f"{_PROJECTS[name]}.", "team": pick(TEAMS[:5], name)}
    visibility = pick(("Private", "Internal", "Internal"), name)
    id = tx.insert("project", id=FIRST_GENERATED + n, visibility=visibility, owner_id=people[n], **about)
    tx.insert("branch", id=id, project_id=id, name="main", protected=1, updated=day(-n - 3))
    tx.insert("file", id=id, project_id=id, path="README.md", content=f"# {name}\n\n{_PROJECTS[name]}.")
    for k in range(3):
        role = pick(ROLES[1:4], name, k) if k else "Owner"
        tx.insert("member", id=FIRST_GENERATED + 3 * n + k, project_id=id, person_id=people[n + 4 * k], role=role)
    return id


def _issue(tx: Transaction, n: int, project: int, people: list[int]) -> None:
    label, title, description = _ISSUES[n % len(_ISSUES)]
    stage = pick(("Backlog", "Backlog", *STAGES), "stage", n)
    tx.insert(
        "issue",
        id=FIRST_GENERATED + n,
        project_id=project,
        title=title.format(_PARTS[n % len(_PARTS)]),
        description=description,
        label=label,
        priority=pick(PRIORITIES[:3], "priority", n),
        state=pick(("Open", "Open", "Closed"), "state", n),
        stage=stage,
        assignee_id=None if stage == "Backlog" else pick(people, "assignee", n),
        author_id=pick(people, "reporter", n),
        opened=day(-220 + n * 3 // 2),
    )


def _change(tx: Transaction, n: int, project: int, author: int, people: list[int]) -> None:
    """A merge request, with its pipeline and, once it is merged, its commit."""
    part = _PARTS[n % len(_PARTS)]
    title, name = _CHANGES[n % len(_CHANGES)].format(part), part.replace(" ", "_")
    id, date, branch = FIRST_GENERATED + n, day(-140 + 2 * n), f"work/{part.replace(' ', '-')}-{n}"
    diff = f"@@ src/{name}.py\n def {name}(request):\n-    return run_old(request)\n+    return run(request)"
    merged = project in _BUSY or n % 2 == 0
    common = {"id": id, "project_id": project, "author_id": author, "diff": diff}
    tx.insert(
        "merge_request",
        title=title,
        state="Merged" if merged else "Open",
        source_branch=branch,
        reviewer_id=pick([person for person in people if person != author], "reviewer", n),
        approvals=2 if merged else 0,
        updated=date,
        **common,
    )
    log = f"$ make lint\nok\n$ make test\n{120 + n} passed\nPipeline passed"
    run = {"status": "Passed", "merge_request_id": id, "date": date, "log": log}
    tx.insert("pipeline", id=id, project_id=project, branch=branch, **run)
    if merged:
        tx.insert("commit", message=title, sha=sha(n), branch="main", date=date, **common)
    else:
        tx.insert("branch", id=id + 100, project_id=project, name=branch, updated=date)
