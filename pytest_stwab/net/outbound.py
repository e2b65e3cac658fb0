"""The proxy through which this machine reaches other hosts, from the usual variables."""

import base64
import contextlib
import ipaddress
import re
import urllib.request
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from pytest_stwab.net.hosts import ascii_host, is_loopback
from pytest_stwab.net.messages import Headers, origin_of


@dataclass(frozen=True)
class Outbound:
    host: str
    port: int
    variable: str
    """The one that names it, for messages."""
    headers: Headers = field(repr=False)
    """Its login."""

    def __str__(self) -> str:
        return f"the proxy {self.host}:{self.port} in {self.variable}"


def outbound_for(url: str) -> Outbound | None:
    """None where the host is reached directly. Raises ValueError for a proxy that cannot be used."""
    scheme, host, port = origin_of(url)
    proxies = urllib.request.getproxies_environment()
    key = scheme if scheme in proxies else "all"
    if key not in proxies or is_loopback(host) or _is_exempt(host, port, proxies.get("no", "")):
        return None
    variable = f"{key.upper()}_PROXY"
    # The address may hold a password, so no message quotes it.
    advice = (
        f"{variable} must be an HTTP proxy, such as http://proxy.example.com:3128. Change it, or add {host} to NO_PROXY"
    )
    try:
        parts = urlsplit(proxies[key].strip() if "://" in proxies[key] else f"http://{proxies[key].strip()}")
        proxy_port = parts.port or 80
    except ValueError:
        raise ValueError(advice) from None
    if parts.scheme != "http" or not parts.hostname:
        raise ValueError(advice)
    login = base64.b64encode(f"{unquote(parts.username or '')}:{unquote(parts.password or '')}".encode()).decode()
    headers = [("Proxy-Authorization", f"Basic {login}")] if parts.username else []
    return Outbound(parts.hostname, proxy_port, variable, headers)


def _is_exempt(host: str, port: int, no_proxy: str) -> bool:
    """urllib's own test knows neither `*.example.com` nor 10.0.0.0/8, and both are common."""
    for entry in filter(None, re.split(r"[\s,]+", no_proxy.lower())):
        with contextlib.suppress(ValueError):
            if ipaddress.ip_address(host) in ipaddress.ip_network(entry.strip("[]"), strict=False):
                return True
        name = ascii_host(entry.removesuffix(f":{port}").lstrip("*.").strip("[]"))
        if entry == "*" or f".{host}".endswith(f".{name}"):
            return True
    return False
