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
    yield server.up()
    server.down()


@pytest.fixture(scope="package")
def browser():
    program = shutil.which("chromium")
    assert program, "The explorer's tests need `chromium` on the PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    with browser.new_context(viewport=LAPTOP, reduced_motion="reduce") as context:
        context.set_default_timeout(PATIENCE_MS)
        yield context.new_page()


@pytest.fixture
def stranger(page, server):
    """A visitor who has given no key. The test fails on any fault that it did not expect."""
    visitor = Visitor(page, server.url)
    yield visitor
    assert visitor.faults() == []
