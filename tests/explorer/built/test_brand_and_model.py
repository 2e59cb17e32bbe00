"""The brand and model views."""

from playwright.sync_api import expect


def test_a_brand_is_set_against_everyone_or_a_competitor(visitor, page, server):
    visitor.open("brand")
    page.get_by_role("link", name="Generated brand 1").first.click()
    visitor.settle()
    assert page.url == visitor.address("brand", id="b1")
    size = server.data('{ brand(id: "b1") { audience { size } } }')["brand"]["audience"]["size"]
    audience = visitor.card("Audience")
    expect(audience).to_contain_text(f"Generated brand 1 ({size} users)")
    expect(audience).to_contain_text("Everyone (")
    expect(audience.get_by_role("heading", name="Distinctive interests")).to_be_visible()

    visitor.search("Compare with a competitor", "brand 2", "Generated brand 2")
    assert page.url == visitor.address("brand", id="b1", against="b2")
    expect(audience).to_contain_text("Generated brand 2 (")


def test_the_heat_map_gives_examples_and_is_crossed_by_arrow_keys(visitor, page):
    visitor.open("brand")
    chosen, story = page.locator(".heat [aria-pressed=true]"), page.locator(".story")
    expect(story).to_contain_text("Users high in openness give more of their likes")
    expect(story.locator("blockquote").first).to_contain_text("astronomy")
    visitor.tab_to(chosen)
    for key in ["ArrowLeft"] * 9 + ["ArrowRight", "Enter"]:
        page.keyboard.press(key)
    expect(chosen).to_be_focused()
    assert chosen.evaluate("(button) => button.closest('td').cellIndex") == 2
    expect(story.get_by_role("heading").first).to_contain_text(page.locator(".heat th[scope=col]").nth(1).inner_text())
    expect(story.locator(".figure strong")).to_have_text(chosen.inner_text())


def test_a_draft_finds_an_audience_and_two_are_compared(visitor, page):
    visitor.open("brand", id="b1")
    box = visitor.card("Try a draft")
    box.get_by_label("Draft").fill("A new bike for cycling fans")
    box.get_by_role("button").click()
    expect(box).to_contain_text("Likely audience (")
    expect(box.locator(".chips a")).to_have_count(8)
    box.get_by_label("Alternative").fill("A quiet evening of poetry")
    box.get_by_role("button").click()
    expect(box).to_contain_text("would prefer the alternative")


def test_the_model_view_shows_the_version_and_the_data(visitor, server):
    visitor.open("model")
    status = server.data("{ status { served { version } data { users lacks } } }")["status"]
    served = visitor.card("Being served")
    expect(served).to_contain_text(status["served"]["version"])
    expect(served).to_contain_text("easeranker")
    expect(visitor.card("What the data holds").locator(".figure").first).to_have_text(f"{status['data']['users']}users")
    expect(visitor.card("What it lacks").get_by_role("listitem")).to_have_text(status["data"]["lacks"])


def test_the_model_view_sets_its_score_against_the_baselines(visitor):
    scores = [{"model": "ease", "ndcg": 0.3}, {"model": "popular", "ndcg": 0.12}]
    visitor.amend("query Model", lambda data: data["status"]["served"].update(scores=scores))
    visitor.open("model")
    served = visitor.card("Being served")
    expect(served.locator(".value")).to_have_text(["0.300", "0.120"])
    expect(served.locator(".bars li").first).to_contain_text("Serving")
    expect(served).to_contain_text("2.50×the score of popular posts")
