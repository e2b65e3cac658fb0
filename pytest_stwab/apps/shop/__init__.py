"""The back office of Tarn Outfitters, an invented web shop for walkers."""

from pytest_stwab.apps.shop import catalogue, customers, sales
from pytest_stwab.apps.shop.pages import pages
from pytest_stwab.apps.shop.seed import seed
from pytest_stwab.sites.embedded.dashboards import Dashboards
from pytest_stwab.sites.embedded.model import App

DASHBOARDS = Dashboards(__name__)

APP = App(
    title="Tarn Outfitters",
    user="Imogen Vale",
    resources=[*sales.RESOURCES, *catalogue.RESOURCES, *customers.RESOURCES],
    seed=seed,
    nav=[
        ("Home", "/"),
        ("Orders", "/orders"),
        ("Returns", "/returns"),
        ("Refunds", "/refunds"),
        ("Products", "/products"),
        ("Variants", "/variants"),
        ("Stock count", "/stock"),
        ("Purchase orders", "/purchases"),
        ("Suppliers", "/suppliers"),
        ("Discounts", "/discounts"),
        ("Customers", "/customers"),
        ("Messages", "/messages"),
        ("Reviews", "/reviews"),
        ("Reports", "/reports"),
        ("Handbook", "/handbook"),
        *DASHBOARDS.nav,
    ],
    blueprints=[pages, DASHBOARDS.blueprint],
    colour="#a8481c",
    stylesheet="shop.css",
)
