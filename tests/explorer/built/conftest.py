"""One built graph and one server with a key. Tests change only users of their own."""

import csv
from dataclasses import replace

import pytest

from graphsvc.pipeline.build import build
from graphsvc.services.runtime import Runtime
from graphsvc_loaders.generator import generate
from graphsvc_loaders.ingest import load
from tests.api.serving import serving
from tests.conftest import emptied
from tests.explorer.built.cast import KEY, ROWS


@pytest.fixture(scope="package")
def server(local_neo4j, tmp_path_factory):
    folder = generate(tmp_path_factory.mktemp("data"), users=100, posts=60, likes=900, timeline=0, brands=3)
    for table, rows in ROWS.items():
        _extend(folder / f"{table}.csv", rows)
    settings = replace(emptied(local_neo4j.connection, tmp_path_factory.mktemp("home")), sentence_model=None)
    with Runtime(settings) as runtime:
        load(runtime.graph, folder).raise_if_rejected()
        build(runtime, model="ease")
    with serving(settings, GRAPHSVC_API_KEY=KEY) as running:
        yield running


@pytest.fixture
def visitor(stranger):
    """One who has given the key."""
    stranger.page.evaluate("(key) => sessionStorage.setItem('graphsvc.key', key)", KEY)
    return stranger


def _extend(path, rows):
    with path.open(newline="") as file:
        rows = [*csv.DictReader(file), *rows]
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(column for row in rows for column in row)))
        writer.writeheader()
        writer.writerows(rows)
