"""Talks HTTP to one instance: passes the browser's requests on, and makes the harness's own."""

import base64
import re
import ssl
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urljoin, urlsplit

from pytest_stwab.errors import InputError
from pytest_stwab.net.bodies import decoded
from pytest_stwab.net.hosts import ascii_url, is_loopback
from pytest_stwab.net.messages import HttpRequest, HttpResponse, header, origin_of, without
from pytest_stwab.net.upstream import Identity, forward, tls_context
from pytest_stwab.sites.base import SiteSettings
from pytest_stwab.sites.live.addresses import public
from pytest_stwab.suite.site import Site

Cookies = Iterable[Mapping[str, Any]]
"""As in a Playwright storage state."""

_MOST_REDIRECTS = 10
_LOGIN_PATH = re.compile(r"(?:log|sign)[_-]?[io]n|\b(?:o?auth|sso|saml|authorize)\b|sessions?/new", re.I)


@dataclass(frozen=True)
class Answer:
    url: str
    status: int
    location: str
    """Where it redirects to, if it does."""
    text: str

    @property
    def asks_for_login(self) -> bool:
        onward = urlsplit(self.location)
        return self.status == 401 or bool(_LOGIN_PATH.search(f"{onward.netloc}{onward.path}"))

    def __str__(self) -> str:
        """Without queries, which may hold tokens."""
        onward = f", a redirect to {self.location.partition('?')[0]}" if self.location else ""
        return f"{self.url.partition('?')[0]} answered {self.status}{onward}"


class Client:
    def __init__(self, url: str, site: Site, settings: SiteSettings, base_dir: Path) -> None:
        self.url = public(url)
        self.headers = {**_basic_login(url), **(site.login.headers if site.login else {})}
        """Added to every request for the site's origin."""
        self.user_agent = "pytest-stwab"
        """The browser's once it has logged in, since some sites end a session that another program uses."""
        self._verify = verification(self.url, site, settings, base_dir)
        self._identity = identity(site, base_dir)
        self._lenient = settings.ignore_https_errors

    def address(self, path: str) -> str:
        """A path that starts with / is on the origin. Any other is below the site's address."""
        parts = urlsplit(self.url)
        url = f"{parts.scheme}://{parts.netloc}{path}" if path.startswith("/") else urljoin(f"{self.url}/", path)
        return quote(ascii_url(url), safe="%/:?#[]@!$&'()*+,;=")

    def owns(self, url: str) -> bool:
        return origin_of(url) == origin_of(self.url)

    def forward(self, request: HttpRequest) -> HttpResponse:
        headers = [*without(request.headers, *map(str.lower, self.headers)), *self.headers.items()]
        return forward(replace(request, headers=headers), verify=self._verify, identity=self._identity)

    def serve(self, request: HttpRequest) -> HttpResponse | None:
        return self.forward(request) if self.owns(request.url) else None

    def fetch(
        self,
        path: str,
        *,
        method: str = "GET",
        cookies: Cookies = (),
        headers: Mapping[str, str] | None = None,
        body: bytes = b"",
        timeout: float = 30,
    ) -> Answer:
        """One request of the harness's own. The login goes to the site's origin only. Raises OSError."""
        url = self.address(path).partition("#")[0]
        own, host = self.owns(url), origin_of(url)[1]
        layers = (
            {"User-Agent": self.user_agent, "Accept": "*/*"},
            {"Cookie": cookie_header(cookies, url), **self.headers} if own else {},
            _basic_login(url),
            headers or {},
        )
        merged = {name.lower(): (name, value) for layer in layers for name, value in layer.items() if value}
        if "@" in urlsplit(url).netloc:
            url = public(url)
        verify = self._verify if own else not (self._lenient or is_loopback(host))
        request = HttpRequest(method, url, list(merged.values()), body)
        response = forward(request, verify=verify, identity=self._identity if own else None, timeout=timeout)
        location = header(response.headers, "location") if 300 <= response.status < 400 else ""
        text = decoded(response).decode("utf-8-sig", errors="replace")
        return Answer(url, response.status, location and urljoin(url, location), text)

    def follow(self, path: str, *, cookies: Cookies = (), headers: Mapping[str, str] | None = None) -> Answer:
        """A GET that follows redirects that stay on the site and do not lead to its login."""
        answer = self.fetch(path, cookies=cookies, headers=headers)
        for _ in range(_MOST_REDIRECTS):
            if not (answer.location and self.owns(answer.location)) or answer.asks_for_login:
                break
            answer = self.fetch(answer.location, cookies=cookies, headers=headers)
        return answer


def verification(url: str, site: Site, settings: SiteSettings, base_dir: Path) -> bool | str:
    if site.tls.ca and not settings.ignore_https_errors:
        try:
            ssl.create_default_context(cafile=base_dir / site.tls.ca)
        except OSError as error:
            raise InputError(
                f"Cannot read the site's `tls.ca`, {base_dir / site.tls.ca}: {error.strerror}. Give a PEM file."
            ) from None
        return str(base_dir / site.tls.ca)
    wanted = not is_loopback(origin_of(url)[1]) if site.tls.verify is None else site.tls.verify
    return wanted and not settings.ignore_https_errors


def identity(site: Site, base_dir: Path) -> Identity | None:
    tls = site.tls
    if not tls.cert:
        return None
    found = Identity(str(base_dir / tls.cert), tls.key and str(base_dir / tls.key), tls.password or "")
    try:
        tls_context(False, found)
    except OSError as error:
        files = " and ".join(filter(None, (found.cert, found.key)))
        raise InputError(
            f"Cannot read the site's client certificate from {files}: {error.strerror}. Give PEM files in `tls.cert` "
            "and `tls.key`, and `tls.password` if the key has one. `openssl pkcs12` converts a .p12 or .pfx file."
        ) from None
    return found


def cookie_header(cookies: Cookies, url: str) -> str:
    """What a browser with these cookies would send."""
    scheme, host, _ = origin_of(url)
    path = urlsplit(url).path or "/"

    def applies(cookie: Mapping[str, Any]) -> bool:
        domain, prefix = cookie.get("domain", host).strip("[]"), cookie.get("path", "/")
        return (
            (host == domain.lstrip(".") or (domain.startswith(".") and host.endswith(domain)))
            and (path == prefix or path.startswith(prefix.rstrip("/") + "/"))
            and (not cookie.get("secure") or scheme == "https" or is_loopback(host))
            and not 0 <= cookie.get("expires", -1) < time.time()
        )

    return "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in cookies if applies(cookie))


def _basic_login(url: str) -> dict[str, str]:
    parts = urlsplit(url)
    if parts.username is None:
        return {}
    pair = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
    return {"Authorization": f"Basic {base64.b64encode(pair.encode()).decode()}"}
