import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphsvc.domain.errors import BadInput
from graphsvc.domain.names import TRAITS
from graphsvc.personality.masking import mask_types
from graphsvc.personality.questionnaire import ITEMS, score_answers
from graphsvc.personality.scores import Source, describe, supplied_scores
from graphsvc.personality.views import read_views
from graphsvc.text.lexicon import categories


def test_the_questionnaire_follows_the_published_key():
    key = {  # negative: reversed
        "openness": [5, -10, -15, -20],
        "conscientiousness": [3, -8, 13, -18],
        "extraversion": [1, -6, 11, -16],
        "agreeableness": [2, -7, 12, -17],
        "neuroticism": [4, -9, 14, -19],
    }
    for trait, numbers in key.items():
        answers = [3] * len(ITEMS)
        for number in numbers:
            answers[abs(number) - 1] = 5 if number > 0 else 1
        assert score_answers(answers) == dict.fromkeys(TRAITS, 0.5) | {trait: 1.0}


@given(st.lists(st.integers(1, 5), min_size=20, max_size=20))
def test_opposite_answers_give_opposite_scores(answers):
    scores, opposite = score_answers(answers), score_answers([6 - answer for answer in answers])
    assert all(0 <= scores[trait] == 1 - opposite[trait] <= 1 for trait in TRAITS)


@pytest.mark.parametrize(
    ("answers", "message"),
    [([3] * 19, "19 answers"), ([3] * 19 + [6], "item 20 is 6"), ([2.5] + [3] * 19, "item 1 is 2.5")],
)
def test_bad_answers_are_named(answers, message):
    with pytest.raises(BadInput, match=message):
        score_answers(answers)


def test_supplied_scores_beat_inferred_ones():
    supplied = supplied_scores(np.array([[0.9, *[np.nan] * 4]]), [None])[0]
    inferred = np.array([0.1, 0.4, np.nan, np.nan, np.nan, 0.8, 0.3, np.nan, np.nan])
    personality = describe(supplied, inferred, np.full(9, 0.7))
    assert personality.traits == [
        ("openness", 0.9, Source.SUPPLIED, 1.0),
        ("conscientiousness", 0.4, Source.INFERRED, 0.7),
    ]
    assert personality.mbti == "ESXX"


def test_type_words_are_masked_and_their_lookalikes_are_not():
    text = "As an INTJ-A, my Ni likes ENFP's and xNTPs; Introverted NFs too. 私はINFPです infj_girl"
    assert mask_types(text) == "As an , my likes and ; too. 私は です _girl"
    assert mask_types("nice tea, an introduction to fine sets") == "nice tea, an introduction to fine sets"


@given(st.lists(st.text(max_size=60), max_size=4), st.sampled_from(["INTJ", "esfps", "Te", "ＥＮＦＰ"]))
def test_a_type_word_changes_no_view(posts, word):
    plain, told = read_views([[*posts, "I am here"]]), read_views([[*posts, f"I am {word} here"]])
    assert (plain.words != told.words).nnz == (plain.characters != told.characters).nnz == 0
    assert np.array_equal(plain.style, told.style)


def test_the_lexicon_is_counted_exactly():
    style = read_views([["I think my dog and I agree"], [], ["猫が好きです"]]).style
    assert style[:, list(categories()).index("first_person_singular")].tolist() == [3, 0, 0]
    assert not style[2, : len(categories())].any()
