"""What all views owe: addresses, states, the keyboard, a phone's width, the key, and text that stays text."""

import pytest
from playwright.sync_api import expect

from tests.explorer.built.cast import AWKWARD_ID, KEY, MARKUP
from tests.explorer.visitor import PHONE

VIEWS = {"graph": "Graph", "user": "Users", "newcomer": "Newcomer", "brand": "Brands", "model": "Model"}


def test_each_view_has_an_address_that_survives_a_reload_and_going_back(visitor, page):
    page.goto(visitor.url)
    title = page.get_by_role("heading", level=1)
    expect(title).to_have_text("Graph")
    for view, heading in VIEWS.items():
        page.get_by_role("navigation", name="Views").get_by_role("link", name=view).click()
        expect(page).to_have_url(visitor.address(view))
        expect(title).to_have_text(heading)
        expect(page).to_have_title(f"{view.capitalize()} · graphsvc")
    page.reload()
    expect(title).to_have_text("Model")
    page.go_back()
    expect(title).to_have_text("Brands")


@pytest.mark.parametrize("view", VIEWS)
def test_a_view_shows_that_it_loads_then_that_it_failed_and_recovers(visitor, page, view):
    visitor.expect_fault("ERR_CONNECTION_REFUSED")
    held = []
    page.route("**/graphql", lambda route: held.append(route))
    with page.expect_request("**/graphql"):
        page.goto(visitor.address(view))
    expect(page.get_by_role("status", name="Loading").first).to_be_visible()
    while page.locator("[aria-busy]").count():
        while held:
            held.pop().abort("connectionrefused")
    expect(page.get_by_role("alert").first).to_contain_text("The server did not answer")

    page.unroute("**/graphql")
    while page.get_by_role("alert").count():
        page.get_by_role("button", name="Try again").first.click()
        visitor.settle()
    expect(page.locator(".node, .tiles a, .chips button, .figure").first).to_be_visible()


def test_input_that_the_server_refuses_is_explained(visitor, page):
    visitor.open("brand", id="b1")
    page.get_by_label("Draft", exact=True).fill("  ")
    page.get_by_role("button", name="Find its audience").click()
    expect(page.get_by_role("alert")).to_contain_text("Check what you entered")


def test_what_is_missing_is_named(visitor, page):
    for view, params, message in [
        ("nowhere", {}, "There is no such page"),
        ("user", {"id": "nobody"}, "No such user"),
        ("user", {"id": "blank"}, "No interests known"),
        ("user", {"id": "kid"}, "under the minimum age"),
        ("graph", {"topic": "nothing"}, "No such topic"),
        ("graph", {"user": "kid"}, "Not in the graph"),
        ("graph", {"user": "ann", "other": "nobody"}, "They cannot be compared"),
        ("brand", {"id": "nobody"}, "No such brand"),
        ("brand", {"id": AWKWARD_ID}, "Too few people to show"),
    ]:
        visitor.open(view, **params)
        expect(page.get_by_role("main")).to_contain_text(message)
        expect(page.get_by_role("alert")).to_have_count(0)


def test_the_keyboard_alone_searches_walks_the_graph_and_likes(visitor, page):
    visitor.open("graph", show="interests")
    visitor.tab_to(page.get_by_role("combobox"))
    page.keyboard.type("Generated user 1")
    options = page.get_by_role("option")
    expect(options).to_have_count(5)
    second = options.nth(1).locator("span").inner_text()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    panel = page.get_by_role("complementary").get_by_role("heading", level=2)
    expect(panel).to_have_text(second)

    visitor.open("graph", show="users", user="ann")
    visitor.tab_to(page.get_by_role("button", name="user Ann Archer"))
    page.keyboard.press("ArrowRight")
    neighbour = page.locator(".node:focus title").text_content()
    assert neighbour != "Ann Archer"
    page.keyboard.press("Enter")
    expect(panel).to_have_text(neighbour)

    visitor.open("user", id="typist")
    like = page.get_by_role("button", name="Like", exact=True).first
    visitor.tab_to(like)
    page.keyboard.press("Enter")
    expect(visitor.card("Latest likes")).to_contain_text("1 like in all")
    expect(like).to_be_focused()


def test_an_answer_that_arrives_after_leaving_breaks_nothing(visitor, page):
    visitor.open("graph", show="users", user="ann")
    held = []
    page.route("**/graphql", lambda route: held.append(route))
    with page.expect_request("**/graphql"):
        page.locator(".node").nth(1).click()
    visitor.open("start")
    with page.expect_response("**/graphql"):
        page.unroute("**/graphql")
    page.wait_for_timeout(300)
    assert visitor.faults() == []


def test_nothing_scrolls_sideways_on_a_phone(visitor, page):
    page.set_viewport_size(PHONE)
    for view, params in [
        *((view, {}) for view in VIEWS),
        ("graph", {"user": AWKWARD_ID, "other": "ann"}),
        ("user", {"id": "ann"}),
        ("user", {"id": AWKWARD_ID}),
        ("newcomer", {"by": "questionnaire"}),
        ("brand", {"id": "b1", "against": "b2"}),
        ("brand", {"id": AWKWARD_ID}),
    ]:
        visitor.open(view, **params)
        assert visitor.overflow() == 0, (view, params)


def test_markup_in_names_topics_and_posts_stays_text(visitor, page):
    dialogs = []
    page.once("dialog", lambda dialog: (dialogs.append(dialog.message), dialog.dismiss()))

    def shows_it_as_text(*selectors):
        for selector in selectors:
            expect(page.locator(selector).first).to_contain_text(MARKUP)
        expect(page.locator("main script, main img, a[href^='javascript']")).to_have_count(0)

    visitor.open("user")
    page.get_by_role("combobox").fill("<script>")
    shows_it_as_text("[role=option]")
    page.get_by_role("option").click()
    shows_it_as_text("h1", ".liked .text", ".liked .brand", ".bars a")
    page.get_by_role("link", name="See in the graph").click()
    shows_it_as_text(".node.user title", ".node.topic title", "aside h2")
    visitor.open("brand", id=AWKWARD_ID)
    shows_it_as_text("h1", ".heading p")
    visitor.open("user", id=MARKUP)
    shows_it_as_text(".state")
    assert dialogs == []


def test_the_key_is_asked_for_kept_in_the_tab_and_forgotten(stranger, page):
    stranger.expect_fault("status of 401")
    page.goto(stranger.address("user", id="ann"))
    box = page.get_by_label("API key", exact=True)
    expect(box).to_be_focused()
    page.keyboard.type("wrong\n")
    expect(page.get_by_role("alert")).to_have_text("That key was not accepted.")
    page.keyboard.type(f"{KEY}\n")
    expect(page.get_by_role("heading", level=1)).to_have_text("Ann Archer")
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text("Ann Archer")
    assert page.url == stranger.address("user", id="ann")
    assert page.evaluate("[localStorage.length, document.cookie]") == [0, ""]
    page.get_by_role("button", name="Forget key").click()
    expect(box).to_be_visible()
