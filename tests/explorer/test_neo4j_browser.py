"""Neo4j Browser, at the address that `graphsvc db up` prints."""

from playwright.sync_api import expect

from graphsvc.services.runtime import Runtime
from graphsvc_loaders.generator import generate
from graphsvc_loaders.ingest import load
from tests.conftest import emptied


def test_browser_logs_in_and_draws_a_query(page, local_neo4j, tmp_path):
    with Runtime(emptied(local_neo4j.connection, tmp_path / "home")) as runtime:
        load(runtime.graph, generate(tmp_path / "data", users=5, posts=4, likes=6, timeline=0, brands=1))
    page.route(lambda url: not url.startswith("http://127.0.0.1:"), lambda route: route.abort())  # its news and fonts
    page.goto(local_neo4j.browser)
    page.locator("input[type=password]").fill(local_neo4j.password)
    page.keyboard.press("Enter")
    expect(page.get_by_text("You are connected as user")).to_be_visible()
    expect(page.get_by_text("Getting started with Neo4j Browser")).to_be_visible()  # the last thing that it opens
    page.locator(".monaco-editor").first.click()
    page.keyboard.insert_text("MATCH (u:User)-[l:LIKED]->(p:Post) RETURN u, l, p")
    page.keyboard.press("Control+Enter")
    expect(page.locator("svg .relationship")).to_have_count(6)
    expect(page.locator("svg .node").first).to_be_visible()
