import pytest

from graphsvc.snapshot.versions import Manifest
from tests.api.calls import feed, give, ids

PROFILE = "size traits { trait difference low high qValue } ages { label lift } interests { label }"


def all_pages(server, path, selection="id", first=7):
    """`path` is a query with PAGE where the arguments go and NODES where the selection does."""
    query = "query($after: String) " + path.replace("PAGE", f"first: {first}, after: $after").replace(
        "NODES", f"{{ edges {{ node {{ {selection} }} }} pageInfo {{ hasNextPage endCursor }} }}"
    )
    nodes, after = [], None
    while True:
        page = server.data(query, after=after)
        while "edges" not in page:
            [page] = page.values()
        nodes += [edge["node"] for edge in page["edges"]]
        if not page["pageInfo"]["hasNextPage"]:
            return nodes
        after = page["pageInfo"]["endCursor"]


@pytest.mark.parametrize(
    ("path", "pattern"),
    [
        ("{ brands(PAGE) NODES }", "(n:Brand)"),
        ('{ users(search: "U14", PAGE) NODES }', "(n:User WHERE n.id CONTAINS 'u14')"),
        ("{ posts(PAGE) NODES }", "(n:BrandPost)"),
        ('{ brand(id: "b1") { posts(PAGE) NODES } }', "(:Brand {id: 'b1'})-[:PUBLISHED]->(n)"),
        ('{ user(id: "u1") { likes(PAGE) NODES } }', "(:User {id: 'u1'})-[:LIKED]->(n)"),
        ("{ clusters(PAGE) NODES }", "(n:Cluster)"),
    ],
)
def test_paging_gives_each_entry_once(server, built, path, pattern):
    expected = [row["id"] for row in built.graph.run_text(f"MATCH {pattern} RETURN n.id AS id")]
    assert expected
    assert sorted(node["id"] for node in all_pages(server, path)) == sorted(expected)


def test_the_latest_like_comes_first(server):
    for post in ("p3", "p1", "p2"):
        give(server, "like", "orderly", post)
    user = server.data('{ user(id: "orderly") { likeCount likes { edges { node { id } } } } }')["user"]
    assert (user["likeCount"], ids(user["likes"])) == (3, ["p2", "p1", "p3"])


def test_topics_lead_to_their_cluster_neighbours_and_users(server, someone):
    query = "query($id: ID!) { user(id: $id) { interests(first: 1) { topic { id label } } } }"
    mine = server.data(query, id=someone)["user"]["interests"][0]["topic"]
    answer = server.data(
        """query($id: ID!, $label: String!) {
          topics(search: $label) { edges { node { id } } }
          topic(id: $id) { similarTopics(first: 3) { topic { id } score }
            cluster { size topics(first: 100) { edges { node { id } } }
              expansion(first: 3) { topic { id } } } }
          neighbourhood(topicId: $id, depth: 2, limit: 30) {
            nodes { key kind label } edges { source target } } }""",
        **mine,
    )
    cluster, graph = answer["topic"]["cluster"], answer["neighbourhood"]
    assert mine["id"] in set(ids(answer["topics"])) & set(ids(cluster["topics"]))
    assert not {near["topic"]["id"] for near in cluster["expansion"]} & set(ids(cluster["topics"]))
    assert 1 < len(graph["nodes"]) <= 30
    assert {edge["source"] for edge in graph["edges"]} <= {node["key"] for node in graph["nodes"]}
    fans = all_pages(server, f'{{ topic(id: "{mine["id"]}") {{ interestedUsers(PAGE) NODES }} }}', "user { id }")
    assert [fan["user"]["id"] for fan in fans].count(someone) == 1


def test_a_comparison_agrees_with_the_list_of_neighbours(server, someone):
    parts = "score personality demographics topics"
    query = f"query($id: ID!) {{ user(id: $id) {{ similarUsers(first: 1) {{ user {{ id }} {parts} }} }} }}"
    [nearest] = server.data(query, id=someone)["user"]["similarUsers"]
    query = f"query($a: ID!, $b: ID!) {{ compareUsers(userId: $a, otherId: $b) {{ {parts} }} }}"
    compared = server.data(query, a=someone, b=nearest.pop("user")["id"])["compareUsers"]
    assert compared == pytest.approx(nearest, abs=1e-3)


def test_the_questionnaire_is_served_scored_and_stored(server):
    form = server.data("{ questionnaire { instructions choices items { number text } } }")["questionnaire"]
    assert (len(form["choices"]), len(form["items"])) == (5, 20)
    answers, scores = [5, 3, 3, 3, 3, 1, 3, 3, 3, 3] * 2, "{ name value source }"
    query = f"query($answers: [Int!]!) {{ questionnaire {{ score(answers: $answers) {scores} }} }}"
    scored = server.data(query, answers=answers)["questionnaire"]["score"]
    assert {"name": "extraversion", "value": 1.0, "source": "SUPPLIED"} in scored
    server.data(
        """mutation($answers: [Int!]!) { saveUser(user: {id: "asked"}) { id }
          submitQuestionnaire(userId: "asked", answers: $answers) { mbti } }""",
        answers=answers,
    )
    stored = server.data(f'{{ user(id: "asked") {{ personality {{ traits {scores} }} }} }}')
    assert stored["user"]["personality"]["traits"] == scored


def test_a_saved_profile_shapes_a_feed_and_keeps_what_is_left_out(server):
    save = """mutation($user: UserInput!) {
      saveUser(user: $user) { name age gender interests { topic { label } origin } } }"""
    server.data(save, user={"id": "saved", "name": "Sam", "age": 40, "gender": "F", "interests": ["Kite-Boats"]})
    assert server.data(save, user={"id": "saved", "name": None})["saveUser"] == {
        "name": None,
        "age": 40,
        "gender": "female",
        "interests": [{"topic": {"label": "Kite-Boats"}, "origin": "declared"}],
    }
    assert feed(server, "saved")["strategy"] == "PROFILE"


def test_a_newcomer_leaves_no_trace(server, built):
    count = "MATCH (n) RETURN count(n) AS nodes"
    before = built.graph.run_text(count)
    newcomer = server.data("""{ newcomer(profile: {age: 25, traits: {openness: 0.9},
        interests: ["unheard of"], text: "I love espresso"}) {
        recommendations { strategy } similarUsers(first: 3) { user { id age } } } }""")
    assert newcomer["newcomer"]["recommendations"]["strategy"] == "PROFILE"
    assert len(newcomer["newcomer"]["similarUsers"]) == 3
    assert built.graph.run_text(count) == before


def test_insight_is_served_for_brands_posts_and_drafts(server):
    answer = server.data(f"""{{
      brand(id: "b1") {{ audience {{ {PROFILE} }} rival: audience(competitorId: "b2") {{ {PROFILE} }}
        traitResponses {{ tests }} }}
      traitResponses(kinds: [TOPIC], concepts: 4) {{ traits concepts {{ kind label }}
        cells {{ trait concept {{ label }} lift examples {{ id text createdAt brand {{ name }} }} }} }}
      post(id: "p1") {{ likelyAudience(size: 30) {{
        users(first: 2) {{ user {{ id }} score }} profile {{ size }} }} }}
      draftAudience(text: "Fresh espresso") {{ profile {{ {PROFILE} }} }}
      compareDrafts(firstText: "Fresh espresso", secondText: "Fresh espresso", size: 30) {{
        sharedUsers preferFirst }}
    }}""")
    assert answer["brand"]["audience"]["size"] > 20
    assert {concept["kind"] for concept in answer["traitResponses"]["concepts"]} == {"TOPIC"}
    likely = answer["post"]["likelyAudience"]
    assert (len(likely["users"]), likely["profile"]["size"]) == (2, 30)
    assert answer["compareDrafts"] == {"sharedUsers": 30, "preferFirst": 0.5}


def test_scores_of_kept_versions_come_best_first(server, built):
    scored = Manifest("20200101-000000-0000", 0.0, "ease", scores={"popular": 0.25, "ease": 0.5})
    built.versions.save(scored, {})
    try:
        versions = server.data("{ status { versions { scores { model ndcg } } } }")["status"]["versions"]
    finally:
        built.versions.remove(scored.version)
    assert versions[-1]["scores"] == [{"model": "ease", "ndcg": 0.5}, {"model": "popular", "ndcg": 0.25}]


def test_status_tells_the_version_and_the_data(server, built):
    status = server.data("""{ status { served { version model createdAt notes scores { model ndcg } }
        versions { version } data { likes lacks } } }""")["status"]
    assert (status["served"]["version"], status["served"]["model"]) == (built.published_version(), "ease")
    assert status["served"]["notes"] == built.published().manifest.notes
    assert {"version": built.published_version()} in status["versions"]
    [stored] = built.graph.run_text("MATCH ()-[like:LIKED]->() RETURN count(like) AS likes")
    assert status["data"]["likes"] == stored["likes"]
    assert any("image" in lack for lack in status["data"]["lacks"])
