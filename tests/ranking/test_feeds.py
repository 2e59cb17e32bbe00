"""Feeds from the blend, through GraphQL and the command line. Tests change only users and posts of their own."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from graphsvc.domain.feed import FeedOptions
from graphsvc.pipeline.build import build
from graphsvc.services.feeds import Feeds
from graphsvc_loaders.ingest import load
from tests.api.calls import add_post, check_paging_while_liking, give, ids
from tests.api.serving import serving
from tests.input.files import write
from tests.models.worlds import THEMES, WORDS
from tests.support import cli

USERS, POSTS, THEME_COUNT = 160, 140, len(THEMES)  # more posts than the blend's shortlist holds
FEED = """query($id: ID!, $first: Int = 10, $after: String, $filter: FeedFilter, $cap: Int, $diversity: Float = 0,
    $model: String = "blend") {
  recommendations(userId: $id, first: $first, after: $after, filter: $filter, maxPerBrand: $cap,
      diversity: $diversity, model: $model) {
    strategy pageInfo { endCursor hasNextPage }
    edges { score node { id brand { id } } reasons { signal text share post { id } } } } }"""


def theme(id_):
    """Of a user or post of the first load. Each theme has a brand and a tag of its own."""
    return int(id_[1:]) % THEME_COUNT


def age_in_days(post):
    return int(post[1:]) + 0.5


@pytest.fixture(scope="module")
def liked():
    rng, by_user = np.random.default_rng(0), {}
    for user in range(USERS):
        posts = rng.choice(range(user % THEME_COUNT, POSTS, THEME_COUNT), 7, replace=False)
        by_user[f"u{user}"] = {f"p{post}" for post in posts}
    return by_user


@pytest.fixture(scope="module")
def built(module_runtime, liked, tmp_path_factory):
    posts = [
        {
            "post_id": post,
            "text": f"{THEMES[theme(post)].replace(' ', ', ')}, {WORDS[number % len(WORDS)]}",
            "brand_id": f"b{theme(post)}",
            "author_id": f"u{USERS - 1 - number % 8}",
            "tags": f"tag{theme(post)}",
            "created_at": (datetime.now(UTC) - timedelta(age_in_days(post))).isoformat(),
        }
        for number, post in enumerate(f"p{number}" for number in range(POSTS))
    ]
    likes = [{"user_id": user, "post_id": post} for user in liked for post in sorted(liked[user])]
    users = [{"user_id": user, "name": f"Person {user}"} for user in liked]
    users[8] |= dict.fromkeys(("openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism"), 0.5)
    module_runtime.settings = replace(module_runtime.settings, sentence_model=None)
    folder = write(tmp_path_factory.mktemp("data"), posts_jsonl=posts, likes_jsonl=likes, users_jsonl=users)
    load(module_runtime.graph, folder)
    build(module_runtime)
    return module_runtime


@pytest.fixture(scope="module")
def server(built):
    with serving(built.settings) as running:
        yield running


def feed(server, user, **options):
    return server.data(FEED, id=user, **options)["recommendations"]


def scores(page):
    return {edge["node"]["id"]: edge["score"] for edge in page["edges"]}


def brands(page):
    return Counter(edge["node"]["brand"]["id"] for edge in page["edges"])


def recommend(built, *arguments, **env):
    return list(csv.DictReader(io.StringIO(cli(built.settings, "recommend", *arguments, **env).stdout)))


def test_feeds_follow_the_planted_taste(built, liked):
    rows = recommend(built, "--all", "-k", 5)
    assert Counter(row["user_id"] for row in rows) == dict.fromkeys(liked, 5)
    assert not any(row["post_id"] in liked[row["user_id"]] for row in rows)
    assert np.mean([theme(row["post_id"]) == theme(row["user_id"]) for row in rows]) > 0.9


@pytest.mark.parametrize("model", [None, "blend", "graph", "ease"])
def test_the_command_and_graphql_give_the_same_list(built, server, model):
    choice = ("--model", model) if model else ()
    everyone = recommend(built, "--all", *choice)
    for user in ("u1", "u8", f"u{USERS - 1}"):
        served = scores(feed(server, user, model=model))
        for rows in (recommend(built, "--user", user, *choice), [row for row in everyone if row["user_id"] == user]):
            assert [(row["post_id"], int(row["rank"])) for row in rows] == list(zip(served, range(1, 11), strict=True))
            assert [float(row["score"]) for row in rows] == pytest.approx(list(served.values()), abs=1e-3)


@pytest.mark.parametrize(
    ("only", "passes"),
    [
        ({"brandIds": ["b2"]}, lambda post: theme(post) == 2),
        ({"topicIds": ["Tag3"]}, lambda post: theme(post) == 3),
        ({"topicIds": ["guitar", "tulip"]}, lambda post: theme(post) >= 2),
        ({"maxAgeDays": 14}, lambda post: age_in_days(post) < 14),
        ({"brandIds": ["b0", "b2"], "maxAgeDays": 9}, lambda post: theme(post) in (0, 2) and age_in_days(post) < 9),
        ({"brandIds": ["unheard-of"]}, lambda post: False),
        ({"topicIds": []}, lambda post: False),
    ],
    ids=["brand", "tag", "mined topics", "age", "brand and age", "unknown brand", "no topic"],
)
def test_filters_apply_before_the_best_are_chosen(server, liked, only, passes):
    passing = set(filter(passes, (f"p{number}" for number in range(POSTS)))) - liked["u1"]
    only = only | {"postIds": [f"p{number}" for number in range(POSTS)]}  # other tests add posts
    everything = ids(feed(server, "u1", first=100, filter=only))
    assert sorted(everything) == sorted(passing)
    assert ids(feed(server, "u1", first=4, filter=only)) == everything[:4]


def test_pages_join_into_one_list_that_runs_past_the_shortlist(built, server):
    whole, paged, after = (
        [row["post_id"] for row in recommend(built, "--user", "u2", "-k", 999, "--model", "blend")],
        [],
        None,
    )
    while True:
        page = feed(server, "u2", first=45, after=after)
        paged, after = paged + ids(page), page["pageInfo"]["endCursor"]
        if not page["pageInfo"]["hasNextPage"]:
            break
    assert len(set(paged)) == len(paged) >= POSTS - 7
    assert paged == whole


def test_a_cap_keeps_the_best_of_each_brand(server):
    only = {"brandIds": ["b0", "b1", "b2"]}
    plain, capped = feed(server, "u1", first=100, filter=only), feed(server, "u1", first=5, cap=2, filter=only)
    seen, expected = Counter(), []
    for post in ids(plain):
        seen[theme(post)] += 1
        expected += [post] * (seen[theme(post)] <= 2)
    assert ids(capped) == expected[:5]
    assert brands(feed(server, "u1", cap=2, filter=only)) == dict.fromkeys(only["brandIds"], 2)


def test_diversity_spreads_a_page_and_keeps_its_best_post(server):
    plain, varied = feed(server, "u1"), feed(server, "u1", diversity=0.9)
    assert ids(varied)[0] == ids(plain)[0]
    assert len(set(ids(varied))) == 10
    assert len(brands(varied)) > len(brands(plain))


def test_a_dismissed_post_leaves_only_that_user_s_feed(built, server):
    best, others = ids(feed(server, "u3"))[0], feed(server, "u7")
    assert give(server, "dismiss", "u3", best)
    assert ids(feed(server, "u3", filter={"postIds": [best]})) == []
    assert best not in [row["post_id"] for row in recommend(built, "--user", "u3", "-k", 999)]
    assert feed(server, "u7") == others


@pytest.mark.parametrize("model", ["blend", "graph", "ease"])
def test_reasons_are_shares_that_name_only_the_user_s_own_likes(server, liked, model):
    edges = feed(server, "u5", model=model)["edges"]
    for edge in edges:
        shares = [reason["share"] for reason in edge["reasons"]]
        assert shares == sorted(shares, reverse=True)
        assert 0 < sum(shares) < 1.001
    reasons = [reason for edge in edges for reason in edge["reasons"]]
    named = {reason["post"]["id"] for reason in reasons if reason["post"]}
    assert set() < named <= liked["u5"]
    assert not any(re.search(r"Person|\bu\d", reason["text"]) for reason in reasons)


def test_the_like_that_a_reason_names_is_the_one_that_lifts_the_score(server):
    for post in ("p0", "p1"):
        give(server, "like", "torn", post)
    [edge] = feed(server, "torn", first=1, model="ease")["edges"]
    post, named = edge["node"]["id"], edge["reasons"][0]["post"]["id"]
    assert theme(named) == theme(post)
    give(server, "unlike", "torn", named)
    assert scores(feed(server, "torn", model="ease", filter={"postIds": [post]}))[post] < edge["score"] / 2


def test_a_first_like_turns_a_stranger_s_feed_to_its_theme(server):
    before = feed(server, "first-timer")
    assert before["strategy"] == "POPULAR"
    assert not any(reason["post"] for edge in before["edges"] for reason in edge["reasons"])
    give(server, "like", "first-timer", "p2")
    after = feed(server, "first-timer")
    assert after["strategy"] == "PERSONALISED"
    assert brands(after)["b2"] >= 8 > brands(before)["b2"]


def test_a_user_loaded_with_a_new_word_is_a_newcomer_and_moves_no_one(built, server, tmp_path):
    before = scores(feed(server, "u6"))
    words = [{"post_id": "diary", "author_id": "a", "text": "My zeppelin"}]
    load(built.graph, write(tmp_path, posts_jsonl=words, interests_csv="user_id,topic\na,zeppelin\n"))
    restarted = Feeds(built)
    old, new = restarted.pages([(viewer, FeedOptions(model="blend")) for viewer in restarted.viewers(["u6", "a"])])
    assert {post.id: score for post, score in old.items} == pytest.approx(before, abs=1e-3)
    assert new.strategy.name in ("PROFILE", "POPULAR")
    assert np.isfinite([score for _, score in new.items]).tolist() == [True] * 10


def test_among_ranks_only_the_listed_posts(built, liked, tmp_path):
    free = [post for post in (f"p{number}" for number in range(20, 40)) if post not in liked["u1"]]
    among = write(tmp_path, among_csv="\n".join(["post_id", *free, *liked["u1"], "unheard-of"])) / "among.csv"
    ranked = [row["post_id"] for row in recommend(built, "--user", "u1", "-k", 99, "--among", among)]
    assert sorted(ranked) == free
    assert theme(ranked[0]) == 1


def test_a_loaded_post_is_offered_without_a_build_and_ranked_by_its_words(built, server, tmp_path):
    fresh = [{"post_id": f"fresh{number}", "text": text, "brand_id": "young"} for number, text in enumerate(THEMES)]
    load(built.graph, write(tmp_path, posts_jsonl=fresh))
    for number in range(THEME_COUNT):
        page = feed(server, f"u{12 + number}", filter={"brandIds": ["young"]})
        assert (ids(page)[0], len(ids(page))) == (f"fresh{number}", THEME_COUNT)
    add_post(server, id="wordless", brandId="young")
    assert "wordless" in ids(feed(server, "u12", first=100, filter={"brandIds": ["young"]}))


def test_pages_neither_repeat_nor_skip_while_the_user_likes(server):
    check_paging_while_liking(server, "u9", "six")


def test_a_model_that_the_version_lacks_is_trained_beside_it(built, server):
    version = built.published_version()
    code, message = server.error(FEED, id="u1", model="persic")
    assert (code, "graphsvc train --model persic" in message) == ("NOT_FOUND", True)
    arguments = ("--user", "u1", "--model", "persic")
    first, again = (recommend(built, *arguments, GRAPHSVC_SENTENCE_MODEL="none") for _ in range(2))
    assert first == again
    assert len(first) == 10
    assert (built.published_version(), len(built.versions.manifests())) == (version, 2)
