"""One built graph and one server with a key, shared by this package. Tests change only users of their own."""

from dataclasses import replace

import pytest

from graphsvc.pipeline.build import build
from graphsvc.services.runtime import Runtime
from graphsvc_loaders.generator import generate
from graphsvc_loaders.ingest import load
from tests.api.serving import serving
from tests.conftest import emptied

KEY = "a-service-key-for-tests"


@pytest.fixture(scope="package")
def folder(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("data"), users=150, posts=80, likes=2000, timeline=600, brands=3)


@pytest.fixture(scope="package")
def built(neo4j_server, folder, tmp_path_factory):
    settings = replace(emptied(neo4j_server, tmp_path_factory.mktemp("home")), sentence_model=None)
    with Runtime(settings) as runtime:
        load(runtime.graph, folder)
        build(runtime, model="ease")
        yield runtime


@pytest.fixture(scope="package")
def server(built):
    variables = {"GRAPHSVC_CORS_ORIGINS": "https://app.example.com", "GRAPHSVC_LOG_REQUESTS": "1"}
    with serving(built.settings, GRAPHSVC_API_KEY=KEY, **variables) as running:
        yield running


@pytest.fixture(scope="package")
def unused_users(built):
    rows = built.graph.run_text(
        "MATCH (u:User) WHERE u.textFeatures IS NOT NULL AND (u)-[:SIMILAR_TO]-() AND (u)-[:AUTHORED]->() "
        "AND 2 < COUNT { (u)-[:LIKED]->() } < 40 AND u.id <> 'u1' RETURN u.id AS id ORDER BY id"
    )
    return iter(row["id"] for row in rows)


@pytest.fixture
def someone(unused_users):
    """A user with likes, posts and neighbours, whom no other test uses."""
    return next(unused_users)


@pytest.fixture
def another(unused_users):
    return next(unused_users)
