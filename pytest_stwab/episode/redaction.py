"""Keeps a site's credentials out of what is stored."""

import html
import json
import zipfile
from collections.abc import Iterable
from io import BytesIO
from typing import Any
from urllib.parse import quote, quote_plus

HIDDEN = "[credential]"
_STRUCTURE = ("kind", "role", "how", "status", "method")
"""Keys whose values are our own words, which a password such as "statement" must not break."""


def well_formed(text: str) -> str:
    """A page or an agent can produce half a surrogate pair, which no file format or database accepts."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class Mask:
    def __init__(self, secrets: Iterable[str]) -> None:
        spellings = {
            spelling
            for secret in secrets
            if secret
            for spelling in (
                secret,
                quote(secret, safe=""),
                quote_plus(secret),
                html.escape(secret),
                json.dumps(secret)[1:-1],
            )
        }
        self._spellings = sorted(spellings, key=len, reverse=True)

    def text(self, text: str) -> str:
        for spelling in self._spellings:
            text = text.replace(spelling, HIDDEN)
        return well_formed(text)

    def data(self, fields: dict[str, Any]) -> dict[str, Any]:
        return {key: value if key in _STRUCTURE else self._value(value) for key, value in fields.items()}

    def _value(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, dict):
            return {self.text(key): self._value(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self._value(item) for item in value]
        return value

    def archive(self, data: bytes) -> bytes:
        """A zip file, such as a Playwright trace, with all its members masked."""
        if not self._spellings:
            return data
        out = BytesIO()
        with zipfile.ZipFile(BytesIO(data)) as source, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as target:
            for name in source.namelist():
                member = source.read(name)
                for spelling in self._spellings:
                    member = member.replace(spelling.encode(), HIDDEN.encode())
                target.writestr(name, member)
        return out.getvalue()
