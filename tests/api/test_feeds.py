from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.api.calls import (
    ADD_POST,
    DELETE_POST,
    FEED,
    add_post,
    check_paging_while_liking,
    feed,
    give,
    ids,
)

HOSTILE = ["<script>alert(1)</script>", "=1+1", "'}) DETACH DELETE n //", 'a "quoted" \\ line\nand 🙂']


def test_the_documented_core_runs_as_written(server, built):
    user = server.data("""{ user(id: "u1") {
        recommendations(first: 10, after: null, filter: {brandIds: ["b1"]}) {
          strategy modelVersion
          edges { cursor score node { id text brand { id name } } }
          pageInfo { hasNextPage endCursor } }
        interests(first: 10) { topic { id label } weight }
        implicitInterests(first: 10) { topic { id label cluster { id label } } score because { id label } }
        similarUsers(first: 10) { user { id } score personality demographics topics } } }""")["user"]
    page = user["recommendations"]
    assert (page["strategy"], page["modelVersion"]) == ("PERSONALISED", built.published_version())
    assert {edge["node"]["brand"]["id"] for edge in page["edges"]} == {"b1"}
    assert all(user[name] for name in ("interests", "implicitInterests", "similarUsers"))

    newcomer = server.data("""{ newcomer(profile: {age: 31, gender: "female", interests: ["coffee"]}) {
        recommendations(first: 10) { edges { node { id } } }
        implicitInterests(first: 10) { topic { label } } } }""")["newcomer"]
    assert len(newcomer["recommendations"]["edges"]) == 10
    assert newcomer["implicitInterests"]


def test_feedback_changes_the_very_next_answer(server, someone):
    before = ids(feed(server, someone))
    assert [give(server, "like", someone, before[0]) for _ in range(2)] == [True, False]
    assert before[0] not in ids(feed(server, someone, first=100))
    assert [give(server, "unlike", someone, before[0]) for _ in range(2)] == [True, False]
    assert ids(feed(server, someone)) == before
    assert give(server, "dismiss", someone, before[1])
    assert before[1] not in ids(feed(server, someone, first=100))


def test_unknown_ids_give_null_but_a_stranger_gets_a_feed(server):
    lookups = server.data("""{ user(id: "?") { id } post(id: "?") { id } brand(id: "?") { id }
        topic(id: "?") { id } cluster(id: "?") { id } similarPosts(postId: "?") { score }
        compareUsers(userId: "u1", otherId: "?") { score } neighbourhood(userId: "?") { truncated } }""")
    changes = server.data("""mutation { like(userId: "?", postId: "?") { changed } deletePost(id: "?") { id }
        unlike(userId: "?", postId: "p1") { changed } dismiss(userId: "u1", postId: "?") { changed }
        setOptOut(userId: "?", optedOut: true) { id } eraseUser(id: "?") { id } }""")
    assert set((lookups | changes).values()) == {None}
    page = feed(server, "stranger")
    assert (page["strategy"], len(page["edges"])) == ("POPULAR", 10)
    assert give(server, "like", "stranger", "p1")
    assert feed(server, "stranger")["strategy"] == "PERSONALISED"


def test_a_new_post_is_offered_at_once_but_not_to_its_author(server, someone, another):
    only = {"filter": {"brandIds": ["fresh-brand"]}}
    add_post(server, id="fresh", text="New trail shoes", brandId="fresh-brand", authorId=another, tags=["Trail"])
    server.data('mutation { saveBrand(brand: {id: "fresh-brand", name: "Fresh"}) { id } }')
    [edge] = feed(server, someone, **only)["edges"]
    assert edge["node"] == {
        "id": "fresh",
        "text": "New trail shoes",
        "brand": {"id": "fresh-brand", "name": "Fresh"},
    }
    assert ids(feed(server, another, **only)) == []
    assert server.data(DELETE_POST, id="fresh") == {"deletePost": {"id": "fresh"}}
    assert ids(feed(server, someone, **only)) == []
    add_post(server, id="fresh", text="Again", brandId="fresh-brand")
    assert ids(feed(server, another, **only)) == ["fresh"]


def test_adding_a_post_again_changes_only_what_is_given(server, someone):
    assert not add_post(server, id="diary", text="One", authorId=someone, createdAt="2026-01-02T00:30:00+02:00")[
        "candidate"
    ]
    assert add_post(server, id="diary", brandId="b2", tags=["Tea Time", "tea-time"])["candidate"]
    post = server.data('{ post(id: "diary") { text createdAt tags author { id } brand { id } } }')["post"]
    assert post == {
        "text": "One",
        "createdAt": "2026-01-01T22:30:00+00:00",
        "tags": ["Tea Time"],
        "author": {"id": someone},
        "brand": {"id": "b2"},
    }


def test_pages_neither_repeat_nor_skip_while_the_user_likes(server, someone):
    check_paging_while_liking(server, someone, "six")


def test_concurrent_and_aliased_requests_each_get_their_own_answer(server):
    users = ids(server.data("{ users(first: 24) { edges { node { id } } } }")["users"])
    selection = "{ id recommendations(first: 3) { edges { node { id } } } }"

    def inline(user):
        return server.data(f'{{ user(id: "{user}") {selection} }}')["user"]

    alone = [inline(user) for user in users]
    assert [answer["id"] for answer in alone] == users
    assert len({str(answer["recommendations"]) for answer in alone}) > 5
    with ThreadPoolExecutor(12) as pool:
        assert list(pool.map(inline, users)) == alone
    aliased = " ".join(f'a{place}: user(id: "{user}") {selection}' for place, user in enumerate(users))
    assert list(server.data(f"{{ {aliased} }}").values()) == alone


def test_concurrent_likes_make_one_user_and_one_edge_each(server, built):
    pairs = [(f"crowd{user}", f"p{post}") for user in range(3) for post in (1, 2, 3) for _ in range(6)]
    with ThreadPoolExecutor(16) as pool:
        changed = list(pool.map(lambda pair: give(server, "like", *pair), pairs))
    edges = built.graph.run_text("MATCH (u:User)-[:LIKED]->(p) WHERE u.id STARTS WITH 'crowd' RETURN u.id, p.id")
    assert sum(changed) == len(edges) == 9


@pytest.mark.parametrize("text", HOSTILE)
def test_text_stays_text(server, text):
    id_ = text.replace("\n", " ")
    add_post(server, id=id_, text=text, brandId=id_)
    [edge] = feed(server, "u1", filter={"brandIds": [id_]})["edges"]
    assert (edge["node"]["id"], edge["node"]["text"]) == (id_, text)
    found = server.data("query($text: String!) { posts(search: $text) { edges { node { id } } } }", text=text)
    assert ids(found["posts"]) == [id_]
    assert "script" not in server.log()


def test_long_numeric_ids_stay_exact(server):
    for id_ in ("1800000000000000001", "1800000000000000002", "007"):
        add_post(server, id=id_, text=id_, candidate=False)
        assert server.data(f'{{ post(id: "{id_}") {{ id text }} }}')["post"] == {"id": id_, "text": id_}


def test_reasons_and_similar_posts_come_with_a_feed(server, someone):
    edges = server.data(
        """query($id: ID!) { user(id: $id) { recommendations(first: 3, maxPerBrand: 1, diversity: 0.5) {
          edges { reasons { signal text share post { id } }
            node { id brand { id } similarPosts(first: 2) { post { id } } }
        } } } }""",
        id=someone,
    )["user"]["recommendations"]["edges"]
    assert len({edge["node"]["brand"]["id"] for edge in edges}) == 3
    assert any(edge["reasons"] for edge in edges)
    assert len(edges[0]["node"]["similarPosts"]) == 2


@pytest.mark.parametrize(
    ("query", "variables", "named"),
    [
        (FEED, {"id": "u1", "after": "nonsense"}, "cursor"),
        (FEED, {"id": "u1", "first": -1}, "first"),
        (FEED, {"id": "u1", "first": 101}, "first"),
        ('{ users(after: "é") { edges { cursor } } }', {}, "cursor"),
        ('{ recommendations(userId: "u1", diversity: 3) { strategy } }', {}, "diversity"),
        (ADD_POST, {"post": {"id": " "}}, "empty"),
        (ADD_POST, {"post": {"id": "x" * 9000}}, "longer"),
        ("{ newcomer(profile: {age: -3}) { __typename } }", {}, "age"),
        ("{ newcomer(profile: {traits: {openness: 4}}) { __typename } }", {}, "openness"),
        ("{ newcomer(profile: {answers: [1, 2]}) { __typename } }", {}, "answers"),
    ],
)
def test_bad_input_is_named(server, query, variables, named):
    code, message = server.error(query, **variables)
    assert code == "BAD_INPUT"
    assert named in message


def test_workers_do_not_load_torch(server):
    feed(server, "u1")
    workers = psutil.Process(server.process.pid).children()
    libraries = [region.path for worker in workers for region in worker.memory_maps()]
    assert any("numpy" in path for path in libraries)
    assert not any("torch" in path for path in libraries)
