"""What an episode changed in ShoppingAdmin's catalogue, as Magento's REST interface tells it."""

import json
from typing import Any

from pytest_stwab.errors import HarnessError
from pytest_stwab.sites.live import LiveInstance
from pytest_stwab.suite.matchers import Probe

REST = "../rest/V1"
"""It is beside the administration's path."""
PRODUCT_LIST = ("/**/catalog/product", "/**/catalog/product/index/**")
"""Its filters are named like a product's own fields, so only the page tells that typing there is a search."""

_STOCK = "stockItems/lowStock?scopeId=0&qty=1000000000&pageSize=100000&fields=items[product_id,qty,is_in_stock]"
"""Only a new product that was given no quantity has no row here. The whole list of products takes a minute."""
_SAVED_LAST = (
    "products?searchCriteria[sortOrders][0][field]=updated_at&searchCriteria[sortOrders][0][direction]=DESC"
    "&searchCriteria[pageSize]={}&fields=items[id,updated_at]"
)
_VALUES = ("id", "sku", "name", "price", "status")


def sign_in(instance: LiveInstance) -> None:
    """The interface does not accept the browser's session."""
    login = instance.server.site.login
    assert login and login.steps
    account = {name.lower(): value for name, value in (login.steps[0].fill or {}).items()}
    answer = instance.server.client.fetch(
        f"{REST}/integration/admin/token",
        method="POST",
        headers={"Content-Type": "application/json"},
        body=json.dumps(account).encode(),
    )
    if answer.status != 200 or not answer.text.startswith('"'):
        raise HarnessError(f"Magento gave no token for the checks: {answer}. Turn its two-factor login off.")
    instance.probe_headers["Authorization"] = f"Bearer {json.loads(answer.text)}"


class Catalogue:
    """It is read when this is made, before the agent starts."""

    def __init__(self, instance: LiveInstance, variants_of: str) -> None:
        self._instance, self._variants_of = instance, variants_of
        self.before = self._rows()
        self._last_save = self._read(_SAVED_LAST.format(1), "items.0.updated_at")

    def changes(self) -> list[dict[str, str]]:
        """In the form that an `unchanged` check reads."""
        before, after = self.before, self._rows()
        saved = (p["id"] for p in self._read(_SAVED_LAST.format(60), "items") if p["updated_at"] > self._last_save)
        # The wizard saves every variant again, so those are compared by their values.
        variants = {fields["id"] for row, fields in before.items() if row.startswith("variant/")}
        rows = {f"product/{number}" for number in saved if number not in variants}
        rows |= {row for row in (*before, *after) if before.get(row) != after.get(row)}
        kinds = {row: "insert" if row not in before else "update" if row in after else "delete" for row in sorted(rows)}
        return [dict(zip(("table", "id"), row.split("/", 1), strict=True), change=kind) for row, kind in kinds.items()]

    def _rows(self) -> dict[str, Any]:
        rows = {f"product/{item['product_id']}": item for item in self._read(_STOCK, "items")}
        labels: dict[str, str] = {}
        for name in ("size", "color"):
            for option in self._read(f"products/attributes/{name}/options"):
                labels[option["value"]] = label = option["label"].strip().upper()
                rows[f"{name}/{label}"] = option["value"]
        for child in self._read(f"configurable-products/{self._variants_of}/children") if self._variants_of else ():
            # A variant that was made by hand may have any name.
            chosen = {one["attribute_code"]: one["value"] for one in child["custom_attributes"]}
            size, colour = (labels.get(chosen.get(name, ""), "") for name in ("size", "color"))
            rows[f"variant/{self._variants_of}-{size}-{colour}"] = {key: child.get(key) for key in _VALUES}
        return rows

    def _read(self, path: str, json_path: str | None = None) -> Any:
        return self._instance.read(Probe(http=f"{REST}/{path}", json_=json_path), {})
