"""A server with no key, no data and no build."""

import pytest
from playwright.sync_api import expect

from tests.api.serving import serving
from tests.conftest import emptied


@pytest.fixture(scope="module")
def server(local_neo4j, tmp_path_factory):
    with serving(emptied(local_neo4j.connection, tmp_path_factory.mktemp("home"))) as running:
        yield running


def test_every_view_says_what_to_do(stranger, page):
    for view, message in [
        ("graph", "Nothing to draw yet"),
        ("user", "No users yet"),
        ("brand", "No brands yet"),
        ("model", "Nothing is built yet"),
        ("newcomer", "Their feed will appear here"),
    ]:
        stranger.open(view)
        expect(page.get_by_role("main")).to_contain_text(message)
        expect(page.get_by_role("alert")).to_have_count(0)
    page.get_by_role("button", name="Show the feed").click()
    expect(stranger.card("Their first feed")).to_contain_text("Nothing to recommend")


def test_a_console_error_and_a_request_elsewhere_count_as_faults(stranger, page):
    """Every other test leans on this. The request is answered inside the browser, and goes nowhere."""
    elsewhere = "http://elsewhere.invalid/"
    stranger.open("model")
    page.evaluate("console.error('broken')")
    page.route(elsewhere, lambda route: route.fulfill(body=""))
    page.goto(elsewhere)
    assert stranger.faults() == ["broken", f"A request left the server: {elsewhere}"]
    stranger.expect_fault("broken|elsewhere")
