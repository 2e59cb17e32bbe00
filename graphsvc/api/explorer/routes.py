"""The explorer's pages."""

from starlette.responses import PlainTextResponse
from starlette.routing import BaseRoute, Route


def routes() -> list[BaseRoute]:
    return [Route("/", PlainTextResponse("graphsvc is running. Send GraphQL queries to /graphql.\n"))]
