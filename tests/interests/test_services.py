import csv
import io
import math

import pytest

from graphsvc.domain.errors import BadInput
from graphsvc.domain.interests import GraphKind, Measure
from graphsvc.domain.matrices import Sparse
from graphsvc.domain.profile import Profile
from graphsvc.domain.vocabulary import Vocabulary
from graphsvc.services import topics
from graphsvc.services.interests import implicit_interests, interests
from graphsvc.services.neighbourhood import neighbourhood
from graphsvc.services.similar_users import compare_users, similar_users
from tests.interests.world import PASTIMES, USERS, pastime
from tests.support import cli

EVERYONE = [f"u{n}" for n in range(USERS)]


def ids(results):
    return [result.topic.id for result in results]


def test_mined_interests_are_what_each_user_writes_about(world):
    for user, found in zip(EVERYONE, interests(world, EVERYONE), strict=True):
        mined = {each.topic.id.removesuffix("s") for each in found if each.origin == "mined"}
        assert len(mined) >= 3
        assert mined <= set(pastime(user))


def test_someone_who_only_likes_gets_the_topics_of_those_posts(world):
    assert set() < set(ids(interests(world, ["liker"])[0])) <= set(PASTIMES[2])


def test_an_emoji_or_a_link_gives_no_interests_and_no_neighbours(world):
    emoji, link, lines = interests(world, ["emoji", "link", "lines"])
    assert (emoji, link, set(ids(lines))) == ([], [], {"espresso", "grinder"})
    assert similar_users(world, ["emoji", "link"]) == [[], []]


@pytest.mark.parametrize("service", [interests, implicit_interests, similar_users])
def test_unknown_users_give_none_and_protected_people_nothing(world, service):
    *hidden, ordinary = service(world, ["nobody", "minor", "private", Profile(15, interests=("latte",)), "u1"])
    assert hidden == [None, [], [], []]
    assert ordinary


def test_sensitive_topics_may_be_declared_but_are_never_inferred(world):
    assert ids(interests(world, ["patient"])[0]) == ["espresso"]
    assert ids(interests(world, [Profile(text="Diabetes and a latte")])[0]) == ["latte"]
    assert "religion" in ids(interests(world, ["bare"])[0])
    for found in implicit_interests(world, [*EVERYONE, "flat", Profile()], first=100):
        assert not {"religion", "diabetes"} & set(ids(found))


def test_implicit_interests_are_new_related_and_explained(world):
    users = EVERYONE[4:]
    for user, own, found in zip(users, interests(world, users), implicit_interests(world, users, 2), strict=True):
        assert len(found) == 2
        assert not set(ids(own)) & set(ids(found))
        assert found[0].topic.id.removesuffix("s") in pastime(user)
        assert set() < {topic.id for topic in found[0].because} <= set(ids(own))


def test_a_newcomer_is_served_from_any_part_of_a_profile_and_nothing_is_stored(world):
    count = "RETURN COUNT { () } + COUNT { ()-->() } AS size"
    before = world.graph.run_text(count)
    for profile in (
        Profile(interests=("Marathons",)),
        Profile(text="Off to the #Treadmill"),
        Profile(age=53),
    ):
        assert implicit_interests(world, [profile], 1)[0][0].topic.id in PASTIMES[2]
        assert pastime(similar_users(world, [profile], 1)[0][0].user_id) is PASTIMES[2]
    assert len(implicit_interests(world, [Profile()])[0]) == 10
    assert world.graph.run_text(count) == before


def test_stored_neighbours_agree_with_a_search_and_with_a_comparison(world):
    for user, stored, searched in zip(
        EVERYONE, similar_users(world, EVERYONE), similar_users(world, EVERYONE, 15), strict=True
    ):
        assert (len(stored), len(searched)) == (10, 15)
        assert [each.score for each in stored] == pytest.approx([each.score for each in searched[:10]], abs=1e-5)
        assert compare_users(world, user, stored[0].user_id)[1:] == pytest.approx(stored[0][1:], abs=1e-5)


def test_weights_and_measure_can_be_set(world):
    by_age = similar_users(world, ["u1"], measure=Measure("default", 0, 1, 0))[0]
    assert [each.score for each in by_age] == [each.demographics for each in by_age]
    assert min(each.demographics for each in similar_users(world, ["u1"], measure=Measure("paper"))[0]) > 0.99


def test_an_undefined_part_is_null_and_left_out_of_the_sum(world):
    pair = compare_users(world, "flat", "bare")
    assert (pair.personality, pair.demographics, pair.score) == (None, None, pair.topics)
    assert [topic.label for topic in pair.shared] == ["Espresso"]
    assert compare_users(world, "flat", "u0", Measure("paper")).personality is None
    pair = compare_users(world, "flat", "u0")
    assert pair.score == pytest.approx((pair.personality + 2 * pair.topics) / 3, abs=1e-5)
    for found in similar_users(world, ["flat", "bare"]) + implicit_interests(world, ["flat", "bare"]):
        assert found
        assert all(math.isfinite(each.score) for each in found)
    assert compare_users(world, "u0", "nobody") is None
    assert compare_users(world, "flat", "minor") == ([], None, None, None, None)


def test_topics_are_searched_and_paged(world):
    everything = topics.search_topics(world, first=100)
    assert topics.search_topics(world, first=5) + topics.search_topics(world, first=95, offset=5) == everything
    assert [topic.label for topic in topics.search_topics(world, "NEURAL")] == ["Neural-Networks"]
    assert [topic.label for topic in topics.search_topics(world, "'}) detach")] == ["'}) DETACH DELETE n //"]
    assert [topic and topic.id for topic in topics.topics_by_id(world, ["Latte", "nothing"])] == [
        "latte",
        None,
    ]
    with pytest.raises(BadInput, match="negative"):
        topics.search_topics(world, offset=-1)


def test_clusters_follow_the_pastimes(world):
    cluster = topics.topics_by_id(world, ["marathon"])[0].cluster
    assert topics.search_clusters(world, "marathon") == [topics.cluster_by_id(world, cluster.id)] == [cluster]
    assert {topic.id for topic in topics.cluster_topics(world, cluster.id)} == set(PASTIMES[2])
    assert set(cluster.label.split(", ")) <= set(PASTIMES[2])
    assert set(ids(topics.similar_topics(world, "marathon", 7))) == set(PASTIMES[2]) - {"marathon"}
    coffee = topics.topics_by_id(world, ["latte"])[0].cluster
    assert set() < set(ids(topics.cluster_expansion(world, coffee.id))) - set(PASTIMES[0])
    assert topics.cluster_by_id(world, "c999") is None


def test_new_posts_get_the_topics_that_the_build_would_give(world):
    snapshot = world.published()
    text = world.graph.run_text("MATCH (p:Post {id: 'p1'}) RETURN p.text AS text")[0]["text"]
    built = snapshot.part("posts/topics", Sparse)[snapshot.posts.rows(["p1", "tagged"])]
    fresh = topics.post_topics(snapshot, [text, "New in the shop"], [[], ["neural networks", "unheard of"]])
    assert fresh.toarray() == pytest.approx(built.toarray())
    row = topics.profile_topics(snapshot, Profile(interests=("neural network",)))
    assert row.indices.tolist() == [snapshot.part("topics/ids", Vocabulary).row("neural networks")]


@pytest.mark.parametrize(
    ("kind", "ends"),
    [
        (GraphKind.USER_USER, {("user", "user")}),
        (GraphKind.TOPIC_TOPIC, {("topic", "topic")}),
        (GraphKind.USER_TOPIC, {("user", "topic")}),
        (GraphKind.ALL, {("user", "user"), ("topic", "topic"), ("user", "topic")}),
    ],
)
def test_an_overview_is_bounded_and_has_only_its_kind_of_edges(world, kind, ends):
    found = neighbourhood(world, kind=kind, depth=2, limit=25)
    kinds = {node.key: node.kind for node in found.nodes}
    assert 5 < len(kinds) <= 25
    assert {(kinds[edge.source], kinds[edge.target]) for edge in found.edges} == ends


def test_a_neighbourhood_grows_from_its_start(world):
    near = neighbourhood(world, "u1", kind=GraphKind.USER_TOPIC)
    assert [node.id for node in near.nodes] == ["u1", *ids(interests(world, ["u1"])[0])]
    assert not near.truncated
    assert neighbourhood(world, "u1", depth=3, limit=12).truncated
    assert "user:minor" not in {node.key for node in neighbourhood(world, topic_id="Espresso").nodes}
    assert neighbourhood(world, "minor") is neighbourhood(world, topic_id="nothing") is None
    with pytest.raises(BadInput, match="depth"):
        neighbourhood(world, "u1", depth=4)


def table(world, *arguments):
    return list(csv.DictReader(io.StringIO(cli(world.settings, *arguments).stdout)))


def test_the_interests_command(world):
    assert table(world, "interests", "--user", "flat") == [
        {"user_id": "flat", "topic": "Espresso", "rank": "1", "score": "1"}
    ]
    rows = table(world, "interests", "--all", "--implicit", "-k", 2)
    expected = [each.topic.label for each in implicit_interests(world, ["u7"], 2)[0]]
    assert [row["topic"] for row in rows if row["user_id"] == "u7"] == expected
    assert {row["user_id"] for row in rows} & {"emoji", "minor", "private"} == {"emoji"}
    assert "no user 'nobody'" in cli(world.settings, "interests", "--user", "nobody", status=1).stderr


def test_the_similar_command(world):
    rows = [row for row in table(world, "similar", "--all", "-k", 3) if row["user_id"] == "u7"]
    assert list(rows[0]) == ["user_id", "other_id", "rank", "score"]
    assert [row["other_id"] for row in rows] == [each.user_id for each in similar_users(world, ["u7"], 3)[0]]
    best = table(world, "similar", "--user", "u7", "--weights", 1, 0, 0, "--parts")[0]
    assert best["score"] == best["personality"]
    assert "above zero" in cli(world.settings, "similar", "--all", "--weights", 0, 0, 0, status=1).stderr
