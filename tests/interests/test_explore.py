"""The queries for Neo4j Browser run, and say what the API's services say."""

import pytest

from graphsvc.domain.interests import GraphKind
from graphsvc.services import topics
from graphsvc.services.interests import interests
from graphsvc.services.neighbourhood import neighbourhood
from graphsvc.services.similar_users import compare_users, similar_users
from graphsvc_cypher import ROOT
from tests.interests.world import PASTIMES

USER, OTHER, TOPIC = "u0", "u6", "espresso"


def user_graph(world, rows):
    for row in rows[:10]:
        assert compare_users(world, row["u"]["id"], row["other"]["id"]).score == pytest.approx(
            row["s"]["score"], abs=1e-5
        )


def topic_graph(world, rows):
    start = rows[0]["t"]["id"]
    near = neighbourhood(world, topic_id=start, kind=GraphKind.TOPIC_TOPIC).nodes[1:]
    assert {row["other"]["id"] for row in rows if row["t"]["id"] == start} == {node.id for node in near}


def user_topic_graph(world, rows):
    users = list({row["u"]["id"] for row in rows})
    found = zip(users, interests(world, users), strict=True)
    assert {(row["u"]["id"], row["t"]["id"]) for row in rows} == {(u, i.topic.id) for u, own in found for i in own}


def topic_followers(world, rows):
    expected = topics.interested_users(world, TOPIC, 100)
    assert [(row["u"]["id"], row["i"]["weight"], row["i"]["origin"]) for row in rows] == expected


def user_interests(world, rows):
    expected = [(each.topic.id, each.weight) for each in interests(world, [USER])[0]]
    assert [(row["t"]["id"], row["i"]["weight"]) for row in rows] == expected


def two_users(world, rows):
    assert set(rows[0]["shared"]) == {topic.id for topic in compare_users(world, USER, OTHER).shared} != set()


def similar_users_(world, rows):
    assert [tuple(row.values()) for row in rows] == similar_users(world, [USER])[0]


def similar_topics(world, rows):
    expected = {each.topic.id: each.score for each in topics.similar_topics(world, TOPIC)}
    assert {row["topic"]: row["score"] for row in rows} == expected


def clusters(world, rows):
    assert {(row["cluster"], row["label"], row["size"]) for row in rows} == set(topics.search_clusters(world))


def user_clusters(world, rows):
    expected = {each.topic.id: each.topic.cluster.id for each in interests(world, [USER])[0]}
    assert {topic: row["cluster"] for row in rows for topic in row["topics"]} == expected


def cluster_bridges(world, rows):
    near = {each.topic.id: each.topic.cluster.id for each in topics.similar_topics(world, rows[0]["topic"])}
    assert near[rows[0]["neighbour"]] == rows[0]["otherCluster"] != rows[0]["cluster"]


def posts_about(world, rows):
    assert all(any(word in row["text"] for word in PASTIMES[0]) for row in rows)


CHECKS = [
    user_graph,
    topic_graph,
    user_topic_graph,
    topic_followers,
    user_interests,
    two_users,
    similar_users_,
    similar_topics,
    clusters,
    user_clusters,
    cluster_bridges,
    posts_about,
]


@pytest.mark.parametrize(
    ("path", "check"),
    [pytest.param(*pair, id=pair[0].stem) for pair in zip(sorted((ROOT / "explore").iterdir()), CHECKS, strict=True)],
)
def test_query(world, path, check):
    rows = world.graph.run_text(path.read_text(), {"user": USER, "other": OTHER, "topic": TOPIC})
    assert rows
    check(world, rows)
