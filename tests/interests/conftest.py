import pytest

from tests.interests.world import build, load_tables, tables


@pytest.fixture(scope="module")
def world(module_runtime, tmp_path_factory):
    """The small society, loaded and built."""
    load_tables(module_runtime, tmp_path_factory.mktemp("world") / "data", **tables())
    build(module_runtime)
    return module_runtime
