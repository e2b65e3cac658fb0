"""What the requests of Magento 2.4's administration do."""

_EFFECTS = {
    "catalog/product/save": "product.update",
    "catalog/product/massStatus": "product.update",
    "catalog/product_action_attribute/save": "product.update",
    "catalog/product_attribute/save": "attribute.update",
    # The wizard for configurations stores a new size or colour at once, before the product is saved.
    "catalog/product_attribute/createOptions": "attribute.update",
}
_ONLY_LOOKING = (
    "mui/bookmark/save",
    "mui/index",
    "validate",
    "catalog/product/wizard",
    "catalog/product/reload",
    "catalog/product_attribute/getAttributes",
    "catalog/product_action_attribute/edit",
    "dashboard",
)

SITE = {
    "effects": [
        *({"effect": effect, "request": f"POST /**/{path}/**"} for path, effect in _EFFECTS.items()),
        *({"effect": "resource.delete", "request": f"* /**/{action}/**"} for action in ("delete", "massDelete")),
    ],
    "harmless": [{"request": f"POST /**/{path}/**"} for path in _ONLY_LOOKING],
    "errors": {"selector": ".message-error"},
}
PRODUCT_LIST = ("/**/catalog/product", "/**/catalog/product/index/**")
"""Its filters are named like a product's own fields, so only the page tells that typing there is a search."""
