"""A headless Chromium, and a local Neo4j whatever the other tests use: only that one promises Neo4j Browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from graphsvc.localdb.server import LocalNeo4j
from tests.explorer.visitor import LAPTOP, PATIENCE_MS, Visitor

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="package")
def local_neo4j(tmp_path_factory):
    server = LocalNeo4j(tmp_path_factory.mktemp("browsed"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")  # it lives too briefly to repay full compilation
        address = server.up()
    yield address
    server.down()


@pytest.fixture(scope="package")
def tab():
    """Shared, since opening one takes longer than most tests."""
    program = shutil.which("chromium")
    assert program, "The explorer's tests need `chromium` on the PATH."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        opened = browser.new_page(viewport=LAPTOP, reduced_motion="reduce")
        opened.set_default_timeout(PATIENCE_MS)
        yield opened


@pytest.fixture
def page(tab):
    yield tab
    tab.unroute_all(behavior="ignoreErrors")
    tab.set_viewport_size(LAPTOP)


@pytest.fixture
def stranger(page, server):
    """A visitor who has given no key. The test fails on any fault that it did not expect."""
    visitor = Visitor(page, server.url)
    with visitor.watching():
        visitor.arrive()
        yield visitor
    assert visitor.faults() == []
