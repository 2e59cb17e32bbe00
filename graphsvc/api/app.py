"""One worker's web application."""

import gc
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from prometheus_client import CONTENT_TYPE_LATEST
from starlette.applications import Starlette
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from graphsvc.api import metrics
from graphsvc.api.context import Services
from graphsvc.api.endpoint import Endpoint
from graphsvc.api.errors import Refused, describe
from graphsvc.api.explorer.routes import routes as explorer_routes
from graphsvc.api.settings import ApiSettings
from graphsvc.api.tokens import Credentials
from graphsvc.domain.errors import GraphsvcError
from graphsvc.domain.settings import Settings
from graphsvc.services.runtime import Runtime

log = logging.getLogger(__name__)


def create_app(settings: Settings, api: ApiSettings) -> ASGIApp:
    runtime = Runtime(settings, patience=api.limits.seconds)
    services = Services(runtime, Credentials(settings.api_key, api.token_secret))
    graphql = Endpoint(services, api)

    def is_trusted(request: Request) -> bool:
        try:
            return graphql.identify(dict(request.scope["headers"])) is None
        except Refused:
            return False

    async def healthz(_: Request) -> Response:
        return JSONResponse({"alive": True})

    async def readyz(request: Request) -> Response:
        try:
            manifest = await services.ready()
        except GraphsvcError as error:
            return JSONResponse({"ready": False, "errors": [describe(error, is_trusted(request))]}, 503)
        return JSONResponse({"ready": True, "version": manifest and manifest.version})

    async def scrape(request: Request) -> Response:
        if not is_trusted(request):
            advice = "Metrics need the API key, or a request to localhost where there is none.\n"
            return Response(advice, 401, {"WWW-Authenticate": "Bearer"}, "text/plain")
        try:
            text = metrics.exposition(True, await services.ready())
        except GraphsvcError:
            text = metrics.exposition(False, None)
        return Response(text, media_type=CONTENT_TYPE_LATEST)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        await services.warm_up()
        gc.freeze()  # the collector need not walk the schema and the catalogue again and again
        log.info("worker started")
        yield
        services.close()
        log.info("worker stopped")

    probes = [Route("/healthz", healthz), Route("/readyz", readyz), Route("/metrics", scrape)]
    pages = Starlette(routes=[*probes, *explorer_routes()], lifespan=lifespan)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        wanted = graphql if scope["type"] == "http" and scope["path"] in ("/graphql", "/graphql/") else pages
        await wanted(scope, receive, send)

    if not api.cors_origins:
        return app
    return CORSMiddleware(app, api.cors_origins, ["GET", "POST"], ["Authorization", "Content-Type"])
