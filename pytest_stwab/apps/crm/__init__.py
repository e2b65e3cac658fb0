"""The sales and support system of Fernhill Instruments, an invented maker of laboratory equipment."""

from pytest_stwab.apps.crm.pages import pages
from pytest_stwab.apps.crm.resources import RESOURCES
from pytest_stwab.apps.crm.seed import seed
from pytest_stwab.sites.embedded.dashboards import Dashboards
from pytest_stwab.sites.embedded.model import App

DASHBOARDS = Dashboards(__name__)

APP = App(
    title="Fernhill CRM",
    user="Dana Whitlock",
    resources=RESOURCES,
    seed=seed,
    nav=[
        ("Home", "/"),
        ("Contacts", "/contacts"),
        ("Accounts", "/accounts"),
        ("Leads", "/leads"),
        ("Opportunities", "/opportunities"),
        ("Pipeline", "/pipeline"),
        ("Cases", "/cases"),
        ("Meetings", "/meetings"),
        ("To-dos", "/todos"),
        ("Email", "/emails"),
        ("Reports", "/reports"),
        ("Handbook", "/handbook"),
        *DASHBOARDS.nav,
    ],
    blueprints=[pages, DASHBOARDS.blueprint],
)
