"""Keeps other sites' pages away from a server that has no key."""

import ipaddress
from collections.abc import Collection, Mapping
from functools import lru_cache
from urllib.parse import urlsplit

from graphsvc.api.errors import Refused


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def require_own_page(headers: Mapping[bytes, bytes], listed: Collection[str]) -> None:
    host = headers.get(b"host", b"localhost").decode("latin-1")
    if not _names_loopback(host):  # a site can point its own name at 127.0.0.1
        raise Refused("FORBIDDEN", "This server answers only as localhost; for other names set GRAPHSVC_API_KEY.", 403)
    if b"origin" in headers:
        origin = headers[b"origin"].decode("latin-1")
        allowed = origin == f"http://{host}" or origin in listed
    else:
        allowed = headers.get(b"sec-fetch-site", b"none") in (b"none", b"same-origin")
    if not allowed:
        raise Refused("FORBIDDEN", "This page's origin is not listed in GRAPHSVC_CORS_ORIGINS.", 403)


@lru_cache(maxsize=16)
def _names_loopback(host_header: str) -> bool:
    try:
        return is_loopback(urlsplit(f"//{host_header}").hostname or "")
    except ValueError:
        return False
