"""What a client is told when something fails. Only messages that were written for clients get out."""

import logging
import secrets
from typing import Any

from graphql import GraphQLError

from graphsvc.domain.errors import BadInput, GraphsvcError

log = logging.getLogger(__name__)


class Refused(GraphsvcError):
    """A request that the API itself turns down."""

    def __init__(self, code: str, message: str, status: int = 200) -> None:
        super().__init__(message)
        self.code, self.status = code, status


def describe(error: Exception, trusted: bool = True) -> dict[str, Any]:
    """An entry of `errors`. An operator's cures name hosts and folders, so only trusted callers get them."""
    place: dict[str, Any] = {}
    cause: Exception | None = error
    if isinstance(error, GraphQLError):
        place = dict(error.formatted)
        if error.path is None:
            return place | {"extensions": {"code": "BAD_QUERY"}}
        cause = error.original_error
    if isinstance(cause, GraphsvcError):
        plain = trusted or isinstance(cause, BadInput | Refused)
        message = str(cause) if plain else "The service cannot answer this now. Try again later."
        return place | {"message": message, "extensions": {"code": cause.code}}
    if cause is None:  # graphql-core's own complaint about an argument
        return place | {"extensions": {"code": BadInput.code}}
    incident = secrets.token_hex(6)
    log.error("internal error", exc_info=cause, extra={"facts": {"incident": incident}})
    message = f"Internal error. The server's log has it as incident {incident}."
    return place | {"message": message, "extensions": {"code": "INTERNAL"}}
