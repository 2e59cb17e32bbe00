from dataclasses import replace

import pytest

from graphsvc.pipeline.build import build
from graphsvc_loaders.generator import generate
from graphsvc_loaders.ingest import load


@pytest.fixture(scope="module")
def built(module_runtime, tmp_path_factory):
    """A small graph with one published version."""
    module_runtime.settings = replace(module_runtime.settings, sentence_model=None)
    folder = generate(tmp_path_factory.mktemp("data"), users=40, posts=30, likes=300, timeline=120, brands=3)
    load(module_runtime.graph, folder)
    build(module_runtime, model="ease")
    return module_runtime
