"""Settings that only the server reads."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from graphsvc.domain.errors import BadInput
from graphsvc.domain.settings import whole_number

ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://[^/*\s]+")


@dataclass(frozen=True)
class Limits:
    """Each is set by GRAPHSVC_MAX_ and its name in capitals."""

    body_bytes: int = 1_000_000
    depth: int = 12
    aliases: int = 50
    cost: int = 25_000
    seconds: int = 10


@dataclass(frozen=True)
class ApiSettings:
    limits: Limits = Limits()
    cors_origins: tuple[str, ...] = ()
    token_secret: str | None = field(default=None, repr=False)
    log_requests: bool = False

    @classmethod
    def from_env(cls, env: Mapping[str, str] = os.environ) -> "ApiSettings":
        return cls(
            limits=Limits(**{name: _limit(env, name, usual) for name, usual in vars(Limits()).items()}),
            cors_origins=tuple(map(_origin, env.get("GRAPHSVC_CORS_ORIGINS", "").replace(",", " ").split())),
            token_secret=env.get("GRAPHSVC_TOKEN_SECRET", "").strip() or None,
            log_requests=bool(whole_number(env, "GRAPHSVC_LOG_REQUESTS", 0)),
        )


def _limit(env: Mapping[str, str], name: str, default: int) -> int:
    variable = f"GRAPHSVC_MAX_{name.upper()}"
    if limit := whole_number(env, variable, default):
        return limit
    raise BadInput(f"{variable} is 0, which would refuse requests; set it to 1 or more, such as {default}.")


def _origin(text: str) -> str:
    origin = text.lower().removesuffix("/")
    if not ORIGIN.fullmatch(origin):
        raise BadInput(
            f"GRAPHSVC_CORS_ORIGINS holds {text!r}; list each origin in full, with no path or wildcard, "
            "such as https://app.example.com."
        )
    return origin
