"""/graphql as a bare ASGI application: every microsecond here is paid by every feed."""

import logging
import time
from typing import Any
from urllib.parse import parse_qsl

import orjson
from starlette.types import Receive, Scope, Send

from graphsvc.api import metrics
from graphsvc.api.context import Context, Services
from graphsvc.api.errors import Refused, describe
from graphsvc.api.operations import Operation, Operations
from graphsvc.api.origins import require_own_page
from graphsvc.api.schema import SCHEMA
from graphsvc.api.settings import ApiSettings

log = logging.getLogger(__name__)
SLOW_SECONDS = 1.0
HEADERS = [
    (b"content-type", b"application/json"),
    (b"cache-control", b"no-store"),
    (b"x-content-type-options", b"nosniff"),
]
STATUS_HEADERS = {401: [(b"www-authenticate", b"Bearer")], 405: [(b"allow", b"GET, POST")]}
USAGE = 'POST a JSON object such as {"query": "{ status { served { version } } }", "variables": {}}.'


class Endpoint:
    def __init__(self, services: Services, settings: ApiSettings) -> None:
        self._services, self._settings = services, settings
        self._operations = Operations(SCHEMA._schema, settings.limits)

    def identify(self, headers: dict[bytes, bytes]) -> str | None:
        """The user that the caller is confined to; None for full access."""
        credentials = self._services.credentials
        if not credentials.required:
            require_own_page(headers, self._settings.cors_origins)
        return credentials.identify(headers.get(b"authorization", b""))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, status, operation, user_id = time.perf_counter(), 200, None, None
        try:
            headers = dict(scope["headers"])
            user_id = self.identify(headers)
            operation = await self._read(scope, headers, receive)
            response = await self._operations.respond(operation, Context(self._services, user_id))
            body = orjson.dumps(response)
        except Exception as error:
            status = error.status if isinstance(error, Refused) else 200
            response = {"errors": [describe(error, user_id is None)]}
            body = orjson.dumps(response)
        self._record(operation, response, time.perf_counter() - started)
        sent = [*HEADERS, (b"content-length", b"%d" % len(body)), *STATUS_HEADERS.get(status, ())]
        await send({"type": "http.response.start", "status": status, "headers": sent})
        await send({"type": "http.response.body", "body": body})

    async def _read(self, scope: Scope, headers: dict[bytes, bytes], receive: Receive) -> Operation:
        method = scope["method"]
        if method not in ("GET", "POST"):
            raise Refused("BAD_REQUEST", USAGE, 405)
        if method == "POST" and not headers.get(b"content-type", b"").lower().startswith(b"application/json"):
            raise Refused("BAD_REQUEST", "Send the header `Content-Type: application/json`.", 415)
        try:
            if method == "POST":
                given = orjson.loads(await self._body(receive))
            else:
                given = dict(parse_qsl(scope["query_string"].decode("latin-1")))
                given["variables"] = orjson.loads(given.get("variables", "null"))
        except orjson.JSONDecodeError as error:
            raise Refused("BAD_REQUEST", f"The request is not JSON: {error}. {USAGE}", 400) from None
        match isinstance(given, dict) and [given.get(key) for key in ("query", "variables", "operationName")]:
            case [str() as query, dict() | None as variables, str() | None as name]:
                return Operation(query, variables or {}, name or None, read_only=method == "GET")
        raise Refused("BAD_REQUEST", USAGE, 400)

    async def _body(self, receive: Receive) -> bytearray:
        body, limit = bytearray(), self._settings.limits.body_bytes
        while True:
            message = await receive()
            body += message.get("body", b"")
            if len(body) > limit:
                raise Refused("TOO_LARGE", f"The request is over the limit of {limit} bytes.", 413)
            if not message.get("more_body"):
                return body

    def _record(self, operation: Operation | None, response: dict[str, Any], seconds: float) -> None:
        label = operation.label if operation else "refused"
        codes = sorted({error["extensions"]["code"] for error in response.get("errors", ())})
        metrics.count_request(label, seconds, codes)
        if codes or seconds > SLOW_SECONDS or self._settings.log_requests:
            facts = {"operation": label, "seconds": round(seconds, 4), "errors": codes}
            log.log(logging.WARNING if codes else logging.INFO, "request", extra={"facts": facts})
