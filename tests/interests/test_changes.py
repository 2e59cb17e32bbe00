"""What happens between builds, and when one version replaces another."""

from dataclasses import replace

import pytest

from graphsvc.domain.errors import NotBuilt
from graphsvc.domain.interests import GraphKind, Measure
from graphsvc.domain.profile import Profile
from graphsvc.services import topics
from graphsvc.services.interests import implicit_interests, interests
from graphsvc.services.neighbourhood import neighbourhood
from graphsvc.services.runtime import Runtime
from graphsvc.services.similar_users import similar_users
from tests.interests.world import PASTIMES, build, load_tables, publish, tables

DERIVED = """MATCH (a)-[edge]->(b) WHERE edge.version IS NOT NULL
RETURN a.id, type(edge), b.id, properties(edge) ORDER BY a.id, type(edge), b.id"""


@pytest.fixture
def built(runtime, tmp_path):
    load_tables(runtime, tmp_path / "first", **tables())
    build(runtime)
    return runtime


def neighbours(runtime, who, first=10):
    return [each.user_id for each in similar_users(runtime, [who], first)[0]]


@pytest.mark.parametrize("change", ["SET u.optedOut = true", "SET u.ageLow = 16", "DETACH DELETE u"])
def test_people_who_leave_vanish_from_every_answer_at_once(built, change):
    gone = neighbours(built, "u1")[:8]
    topic = interests(built, gone)[0][0].topic.id
    built.graph.run_text(f"MATCH (u:User) WHERE u.id IN $gone {change}", {"gone": gone})
    after = neighbours(built, "u1")
    assert len(after) == 10
    shown = after + neighbours(built, Profile(interests=(topic,)))
    shown += [each.user_id for each in topics.interested_users(built, topic)]
    shown += [node.id for node in neighbourhood(built, "u1", depth=3).nodes]
    shown += [node.id for node in neighbourhood(built, kind=GraphKind.USER_USER).nodes]
    assert not set(shown) & set(gone)
    assert not any(interests(built, gone) + implicit_interests(built, gone) + similar_users(built, gone))

    publish(built, built.published())
    assert not [row for row in built.graph.run_text(DERIVED) if {row["a.id"], row["b.id"]} & set(gone)]


def test_interests_loaded_since_the_build_count_and_move_no_one_else(built, tmp_path):
    before = similar_users(built, ["u1", "bare"]), implicit_interests(built, ["u1"])
    rows = [{"user_id": user, "topic": topic} for user in ("a", "bare") for topic in (*PASTIMES[2][:4], "Zeppelin")]
    load_tables(built, tmp_path / "second", interests=rows)
    assert "Zeppelin" in [each.topic.label for each in interests(built, ["a"])[0]]
    assert implicit_interests(built, ["a"])[0][0].topic.id in PASTIMES[2][4:]
    assert len(neighbours(built, "a")) == 10
    assert similar_users(built, ["bare"])[0] != before[0][1]
    assert (similar_users(built, ["u1"])[0], implicit_interests(built, ["u1"])) == (before[0][0], before[1])


def test_publishing_leaves_one_version_and_a_rollback_restores_the_old_one(built, tmp_path):
    first, before = built.published(), built.graph.run_text(DERIVED)
    publish(built, first)
    assert built.graph.run_text(DERIVED) == before
    posts = [{"post_id": f"z{n}", "author_id": f"u{n}", "text": "My zeppelin"} for n in range(3)]
    load_tables(built, tmp_path / "second", posts=posts)
    second = build(built, measure=Measure("paper", 1, 0, 0), neighbours=3)
    assert {row["properties(edge)"]["version"] for row in built.graph.run_text(DERIVED)} == {second.version}
    assert topics.search_topics(built, "zeppelin")
    assert all(each.score == each.personality for each in similar_users(built, ["u1"], 3)[0])
    publish(built, first)
    assert built.graph.run_text(DERIVED) == before
    assert not built.graph.run_text("MATCH (t:Topic {id: 'zeppelin'}) RETURN t")


def test_a_topic_listed_as_sensitive_after_the_build_is_hidden_at_once(built):
    with Runtime(replace(built.settings, sensitive_topics="espresso, latte")) as strict:
        assert [each.topic.id for each in interests(strict, ["lines"])[0]] == ["grinder"]
        assert "latte" not in [each.topic.id for each in implicit_interests(strict, ["lines"], 50)[0]]
        assert {each.origin for each in topics.interested_users(strict, "espresso")} == {"declared"}
        assert [node.id for node in neighbourhood(strict, topic_id="latte", kind=GraphKind.USER_TOPIC).nodes] == [
            "latte"
        ]


def test_before_a_build_declared_interests_are_served(runtime, tmp_path):
    load_tables(runtime, tmp_path / "data", interests=[{"user_id": "a", "topic": "Tea"}])
    assert interests(runtime, ["a"])[0][0].topic == topics.search_topics(runtime)[0] == ("tea", "Tea", None)
    assert [node.key for node in neighbourhood(runtime).nodes] == ["topic:tea", "user:a"]
    assert topics.search_clusters(runtime) == topics.similar_topics(runtime, "tea") == []
    with pytest.raises(NotBuilt):
        similar_users(runtime, ["a"])


@pytest.mark.parametrize(
    "rows",
    [{}, {"likes": [{"user_id": "a", "post_id": "p"}]}, {"interests": [{"user_id": "a", "topic": "Tea"}]}],
)
def test_a_build_on_next_to_nothing_answers_with_nothing(runtime, tmp_path, rows):
    if rows:
        load_tables(runtime, tmp_path / "data", **rows)
    build(runtime)
    people = ["a", Profile(30, "female", interests=("tea",), text="More tea")]
    assert not any(implicit_interests(runtime, people))
    assert not similar_users(runtime, people)[0]
    assert len(neighbourhood(runtime).nodes) == 2 * ("interests" in rows)
