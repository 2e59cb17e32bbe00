"""The graph view: the interest-mining paper's four scenarios."""

import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.explorer.visitor import PHONE


def details(page):
    return page.get_by_role("complementary", name="Details")


def drawn(page, kind):
    return page.locator(f".node.{kind}")


@pytest.mark.parametrize(
    ("link", "show", "kinds"),
    [
        ("Topics", "topics", {"topic"}),
        ("Users", "users", {"user"}),
        ("Users and topics", "interests", {"user", "topic"}),
    ],
)
def test_each_kind_of_link_has_an_address_and_a_readable_picture(visitor, page, link, show, kinds):
    visitor.open("graph")
    page.get_by_role("link", name=link, exact=True).click()
    visitor.settle()
    assert page.url == visitor.address("graph", show=show)
    assert {kind for kind in ("user", "topic") if drawn(page, kind).count()} == kinds
    assert page.locator(".edges path:not(.weak)").count() > 10
    labels = page.locator(".node text").evaluate_all("(all) => all.map((text) => text.getBoundingClientRect())")
    assert [pair for pair in combinations(labels, 2) if _overlap(*pair)] == []


def _overlap(a, b):
    return a["left"] < b["right"] and b["left"] < a["right"] and a["top"] < b["bottom"] and b["top"] < a["bottom"]


def test_topics_are_coloured_by_cluster(visitor, page):
    visitor.open("graph")
    pairs = drawn(page, "topic").evaluate_all(
        """(all) => all.map((node) => [
          node.querySelector("title").textContent.split("Cluster: ")[1] ?? null,
          getComputedStyle(node.querySelector(".shape")).fill])"""
    )
    clusters, colours = zip(*pairs, strict=True)
    assert len(set(map(tuple, pairs))) == len(set(clusters)) == len(set(colours)) > 1


def test_a_topic_found_by_typing_shows_who_cares_about_it(visitor, page, server):
    visitor.open("graph", show="interests")
    visitor.search("Search topics and users", "cycl", "cycling")
    assert page.url == visitor.address("graph", show="interests", topic="cycling")
    keenest = server.data('{ topic(id: "cycling") { interestedUsers(first: 1) { edges { node { user { name } } } } } }')
    expect(details(page)).to_contain_text(keenest["topic"]["interestedUsers"]["edges"][0]["node"]["user"]["name"])
    expect(page.get_by_role("button", name="topic cycling", exact=True)).to_have_attribute("aria-pressed", "true")
    assert drawn(page, "user").count() > 1


def test_a_user_shows_their_interests_and_two_show_what_they_share(visitor, page, server):
    visitor.open("graph")
    visitor.search("Search topics and users", "archer", "Ann Archer")
    expect(details(page).get_by_role("link", name="tennis")).to_be_visible()
    expect(page.get_by_role("button", name="topic tennis")).to_be_visible()

    visitor.search("Compare with another user", "baker", "Bob Baker")
    assert page.url == visitor.address("graph", user="ann", other="bob")
    score = server.data('{ compareUsers(userId: "ann", otherId: "bob") { score } }')["compareUsers"]["score"]
    expect(details(page).locator(".figure strong")).to_have_text(f"{score:.0%}")
    expect(details(page).locator(".chips a")).to_have_text(["cycling"])
    expect(page.locator(".node[aria-pressed=true] text")).to_have_text(["Ann Archer", "Bob Baker"])


def test_a_click_expands_a_node_and_the_picture_stays_bounded(visitor, page):
    page.set_viewport_size(PHONE)
    visitor.open("graph", show="users", user="ann")
    seen, sizes = set(), []
    for _ in range(6):
        node = drawn(page, "user").last
        name = node.locator("title").text_content()
        node.click()
        visitor.settle()
        expect(details(page).get_by_role("heading", level=2)).to_have_text(name)
        labels = page.locator(".node title").all_text_contents()
        assert name in labels
        seen.update(labels)
        sizes.append(len(labels))
    assert max(sizes) <= 20 < len(seen)


def test_a_search_that_finds_nothing_says_so(visitor, page):
    visitor.open("graph")
    page.get_by_role("combobox").fill("zzzz")
    expect(page.locator(".matches")).to_have_text(re.compile("Nothing matches “zzzz”"))
