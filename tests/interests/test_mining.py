from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphsvc.domain.assembly import PostRow, UserRow, assemble
from graphsvc.domain.errors import BadInput
from graphsvc.interests.matcher import Matcher
from graphsvc.interests.sensitive import sensitive_mask
from graphsvc.interests.words import words
from graphsvc_loaders.draft import Draft
from graphsvc_loaders.interests import add_interests
from graphsvc_loaders.topics_clusters import elbow
from graphsvc_loaders.topics_embedding import EMBEDDINGS
from tests.interests.world import OFFLINE, PASTIMES, drafted, mined, tables


def interests_of(*texts, **options):
    """Each text is one user's only post."""
    posts = [PostRow(f"p{n}", False, text, author=f"u{n}") for n, text in enumerate(texts)]
    return [set(found) for found in mined([UserRow(post.author) for post in posts], posts, **options).values()]


def society():
    posts = [
        PostRow(row["post_id"], "brand_id" in row, row["text"], author=row.get("author_id"))
        for row in tables()["posts"]
    ]
    return [UserRow(author) for author in {post.author for post in posts} - {None}], posts


def test_links_mentions_and_code_go_and_hashtags_are_split():
    found = words("@acme Loving #TrailRunning &amp; #cold_brew `x = 1` https://t.co/abc")
    assert [word for word in found if word.isalpha()] == ["loving", "trail", "running", "cold", "brew"]


def test_topics_are_nouns_and_phrases_and_never_filler():
    text = "Thanks for the question! I use neural networks, really. A neural network is a good example of AI."
    assert interests_of(text, "I love hiking. And espresso, thanks.") == [
        {"neural network", "ai"},
        {"hiking", "espresso"},
    ]


def test_plurals_and_declared_topics_join_one_topic():
    users = [UserRow("a", interests=[("trail shoes", 1.0)]), UserRow("b")]
    posts = [PostRow("p", False, "My first trail shoe", author="b")]
    assert mined(users, posts, {"trail shoes": "Trail-Shoes"}) == {"a": ["trail shoes"], "b": ["trail shoes"]}


@pytest.mark.parametrize(
    ("text", "noun", "stop_words"),
    [
        (
            "Pero el fútbol es para todos, porque hay que jugar con los otros",
            "fútbol",
            "pero para todos porque hay que los",
        ),
        (
            "Das war nicht die Gitarre, aber ich bin auch mit der Gitarre hier",
            "gitarre",
            "das war nicht die aber bin mit",
        ),
        (
            "Je suis avec son fromage, car il est dans une cave pour nous",
            "fromage",
            "suis avec son car dans une pour",
        ),
        ("Это только футбол, потому что он был очень нужен", "футбол", "это только потому что был очень"),
        ("私はカフェが好きです。それもカフェですね", "カフェ", "それ です"),
    ],
)
def test_another_language_yields_nouns_and_not_its_stop_words(text, noun, stop_words):
    *_, found = interests_of("The war, my car and my son", "A bin for the hay and the die", text)
    assert noun in found
    assert not {word for topic in found for word in topic.split()} & set(stop_words.split())


@given(st.text())
def test_any_text_is_read_and_a_topic_after_it_is_found(text):
    evidence = Matcher({}, {"zeppelin": 0}, 1).evidence([text, text + " \n>\n zeppelin"]).toarray()
    assert np.isfinite(evidence).all()
    assert evidence[1, 0] > 0


def test_likes_change_only_the_interests_of_those_who_write_little():
    users, posts = society()
    before = drafted(assemble(users, posts, {})).parts
    after = drafted(assemble([user._replace(likes=[("p2", None)]) for user in users], posts, {})).parts
    changed = (before["users/interests"] != after["users/interests"]).sum(axis=1) > 0
    assert changed.tolist() == after["users/interests_from_likes"].tolist()
    assert before["users/interests_from_likes"].tolist() == after["users/interests_from_likes"].tolist()
    assert 0 < changed.sum() < 10
    assert (before["posts/topics"] != after["posts/topics"]).nnz == 0


@pytest.mark.parametrize("embedding", EMBEDDINGS)
def test_every_embedding_repeats_exactly_and_co_interest_finds_the_pastimes(embedding):
    drafts = [Draft(assemble(*society(), {}), OFFLINE) for _ in range(2)]
    for draft in drafts:
        add_interests(draft, embedding)
    first, second = (draft.parts["topics/graph"] for draft in drafts)
    assert np.array_equal(first.vectors, second.vectors)
    if embedding != "fasttext":  # which needs far more text
        clusters = [{first.cluster_of[row] for row in drafts[0].parts["topics/ids"].rows(each)} for each in PASTIMES]
        assert list(map(len, clusters)) == [1, 1, 1]
        assert len(set.union(*clusters)) == 3


def test_the_elbow_is_where_inertia_stops_falling_fast():
    assert elbow(np.arange(1, 8), np.array([100, 60, 20, 18, 17, 16, 15])) == 2


def test_the_sensitive_list_matches_words_and_can_be_extended_or_turned_off(tmp_path):
    topics = ["breast cancer", "elections", "bisexuality", "painting", "trumpet", "essex", "poker"]
    (tmp_path / "own.txt").write_text("# ours\nPoker\n")
    assert sensitive_mask(topics, None).tolist() == [True] * 3 + [False] * 4
    for setting in (str(tmp_path / "own.txt"), "poker", "poker, dice"):
        assert sensitive_mask(topics, setting).tolist() == [True] * 3 + [False] * 3 + [True]
    assert sensitive_mask(topics, "off")[0]
    assert interests_of("My diabetes", settings=replace(OFFLINE, sensitive_topics="none")) == [{"diabetes"}]
    with pytest.raises(BadInput, match="GRAPHSVC_SENSITIVE_TOPICS"):
        sensitive_mask(topics, str(tmp_path / "missing.txt"))
