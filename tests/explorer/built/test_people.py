"""The user and newcomer views."""

import pytest
from playwright.sync_api import expect

NEWCOMER = "query($profile: ProfileInput) { newcomer(profile: $profile) { recommendations { edges { node { id } } } } }"


def feed(page):
    return page.locator(".feed > li").evaluate_all("(all) => all.map((item) => item.dataset.post)")


def newcomer_feed(server, **profile):
    edges = server.data(NEWCOMER, profile=profile)["newcomer"]["recommendations"]["edges"]
    return [edge["node"]["id"] for edge in edges]


def test_a_user_has_traits_interests_neighbours_and_a_feed_with_reasons(visitor, page):
    visitor.open("user")
    visitor.search("Search users", "ann", "Ann Archer")
    assert page.url == visitor.address("user", id="ann")
    expect(visitor.card("Personality").get_by_role("listitem").first).to_have_text("Opennesssupplied0.90")
    expect(visitor.card("Personality")).to_contain_text("INTJ")
    expect(visitor.card("Explicit interests").get_by_role("link")).to_have_text(["cycling", "tennis"])
    expect(visitor.card("Implicit interests").get_by_role("listitem").first).to_contain_text("from ")
    expect(visitor.card("Similar users").get_by_role("link", name="Compare with")).to_have_count(6)
    expect(page.locator(".feed > li:has(.reasons li)")).to_have_count(10)
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".feed > li")).to_have_count(20)


def test_an_inferred_trait_shows_its_confidence(visitor):
    trait = {"name": "openness", "value": 0.7, "source": "INFERRED", "confidence": 0.64}
    visitor.amend("personality {", lambda data: data["user"].update(personality={"traits": [trait]}))
    visitor.open("user", id="bob")
    expect(visitor.card("Personality").get_by_role("listitem")).to_have_text(["Opennessinferred, 64% confident0.70"])


def test_a_like_changes_the_feed_and_can_be_undone(visitor, page, server):
    visitor.open("user", id="clicker")
    before = feed(page)
    page.get_by_role("button", name="Like", exact=True).nth(3).click()
    expect(visitor.card("Latest likes")).to_contain_text("1 like in all")
    visitor.settle()
    assert before[3] not in feed(page)
    assert feed(page)[:9] != before[:3] + before[4:]
    expect(page.locator(".strategy")).to_contain_text("Personalised")
    stored = server.data('{ user(id: "clicker") { likes { edges { node { id } } } } }')
    assert stored["user"]["likes"]["edges"] == [{"node": {"id": before[3]}}]

    page.get_by_role("button", name="Undo").click()
    expect(visitor.card("Latest likes")).to_contain_text("No likes yet")
    visitor.settle()
    assert feed(page) == before


def test_the_short_form_gives_a_feed(visitor, page, server):
    visitor.open("newcomer")
    page.get_by_label("Interests").fill("cycling, poetry")
    page.get_by_label("Age").fill("29")
    page.get_by_label("MBTI type").select_option("ENFP")
    page.get_by_role("button", name="Show the feed").click()
    visitor.settle()
    assert feed(page) == newcomer_feed(server, interests=["cycling", "poetry"], age=29, mbti="ENFP")
    assert feed(page) != newcomer_feed(server)
    expect(visitor.card("They may also enjoy").get_by_role("link").first).to_be_visible()


def test_the_questionnaire_gives_traits_and_a_feed_by_keyboard(visitor, page, server):
    visitor.open("newcomer", by="questionnaire")
    visitor.tab_to(page.get_by_role("radio").first)
    answers = [number % 3 + 1 for number in range(20)]
    for answer in answers:
        for key in ["Space", *["ArrowRight"] * (answer - 1), "Tab"]:
            page.keyboard.press(key)
    expect(page.get_by_text("20 of 20 answered")).to_be_visible()
    page.keyboard.press("Enter")
    visitor.settle()
    assert feed(page) == newcomer_feed(server, answers=answers)
    scores = server.data("query($a: [Int!]!) { questionnaire { score(answers: $a) { value } } }", a=answers)
    shown = visitor.card("Their personality").locator(".value").all_inner_texts()
    assert [float(text) for text in shown] == pytest.approx(
        [s["value"] for s in scores["questionnaire"]["score"]], abs=0.006
    )
