"""The code hosting system of Larkspur Transit, an invented maker of ticketing software."""

from pytest_stwab.apps.forge import planning, projects, repository
from pytest_stwab.apps.forge.pages import pages
from pytest_stwab.apps.forge.seed import seed
from pytest_stwab.sites.embedded.dashboards import Dashboards
from pytest_stwab.sites.embedded.model import App

DASHBOARDS = Dashboards(__name__)

APP = App(
    title="Larkspur Forge",
    user="Noor Haddad",
    resources=[*projects.RESOURCES, *planning.RESOURCES, *repository.RESOURCES],
    seed=seed,
    nav=[
        ("Home", "/"),
        ("Projects", "/projects"),
        ("Issues", "/issues"),
        ("Board", "/board"),
        ("Milestones", "/milestones"),
        ("Merge requests", "/merge_requests"),
        ("Commits", "/commits"),
        ("Pipelines", "/pipelines"),
        ("Releases", "/releases"),
        ("People", "/people"),
        ("Wiki", "/wiki"),
        *DASHBOARDS.nav,
    ],
    blueprints=[pages, DASHBOARDS.blueprint],
    colour="#5b3fc4",
    stylesheet="forge.css",
)
