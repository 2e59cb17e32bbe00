import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from graphsvc.domain.matrices import Sparse, links, one_hot
from graphsvc.insight.audience import profile_audience
from graphsvc.insight.census import Census, Facet, Population
from graphsvc.insight.responses import PostConcepts, ResponseStudy
from graphsvc.insight.results import Concept, ConceptKind
from graphsvc.insight.statistics import Comparison, q_values

USERS, POSTS = 800, 200
CONCEPTS = PostConcepts(
    [Concept(ConceptKind.TOPIC, f"c{number}") for number in range(20)], one_hot(np.arange(POSTS) % 20, 20)
)
ROWS = np.arange(USERS)


def likes(chances, seed=0):
    return Sparse((np.random.default_rng(seed).random((USERS, POSTS)) < chances).astype(np.float32))


def scores(seed=1):
    return np.random.default_rng(seed).random((USERS, 9))


def findings(traits, liked):
    return ResponseStudy(traits, liked, CONCEPTS).responses(20).findings


@given(st.lists(st.floats(0, 1), min_size=1, max_size=30))
def test_q_values_agree_with_scipy(p):
    assert q_values(np.array(p)) == pytest.approx(stats.false_discovery_control(p, method="by"))


def test_separate_groups_agree_with_textbook_intervals():
    values, first = scores(), ROWS < 300
    welch = stats.ttest_ind(values[first], values[~first], equal_var=False).confidence_interval()
    assert Comparison(values, first, ~first).difference().low == pytest.approx(welch.low, abs=3e-4)
    has = values[:, :1] < 0.2
    risk = stats.contingency.relative_risk(has[first].sum(), 300, has[~first].sum(), 500)
    lift = Comparison(Sparse(has), first, ~first).lift().at(0)
    assert lift == pytest.approx((risk.relative_risk, *risk.confidence_interval()), rel=1e-3)


@pytest.mark.parametrize("second", [ROWS >= 0, (ROWS > 100) & (ROWS < 500)], ids=["everyone", "overlapping"])
def test_intervals_cover_the_truth_when_groups_overlap(second):
    values = Sparse(np.random.default_rng(0).random((USERS, 2000)) < 0.2)
    groups = Comparison(values, ROWS < 300, second)
    for estimate, truth in ((groups.lift(), 1), (groups.difference(), 0)):
        assert np.mean((estimate.low < truth) & (truth < estimate.high)) == pytest.approx(0.95, abs=0.015)
        assert np.mean(estimate.p < 0.05) < 0.06


@given(st.lists(st.tuples(st.sampled_from([0, 0.25, 1]), st.booleans(), st.booleans()), min_size=1, max_size=20))
def test_estimates_are_always_finite_and_ordered(rows):
    values, first, second = map(np.array, zip(*rows, strict=True))
    groups = Comparison(values[:, None].astype(float), first, second)
    for estimate in (groups.lift(), groups.difference()):
        value, low, high = estimate.at(0)
        assert -np.inf < low <= value <= high < np.inf
        assert 0 <= estimate.p[0] <= 1


def test_a_planted_response_is_found_with_its_posts():
    traits, chances = scores(), np.full((USERS, POSTS), 0.05)
    chances[traits[:, 2] > 0.5, 3::20] = 0.12
    study = ResponseStudy(traits, likes(chances), CONCEPTS)
    (found,) = study.responses(20).findings
    assert (found.trait, found.concept.label) == ("extraversion", "c3")
    assert 1 < found.low < found.lift == pytest.approx(2.25, rel=0.2)
    assert found.users == found.users_above + found.users_below
    assert [post % 20 for post in study.examples([found], 3)[0]] == [3, 3, 3]


def test_the_heat_map_has_room_for_every_trait_and_no_twin_concepts():
    traits, chances = scores(), np.full((USERS, POSTS), 0.04)
    for trait, concept, chance in ((0, 1, 0.3), (0, 2, 0.3), (1, 3, 0.1)):
        chances[traits[:, trait] > 0.5, concept::20] = chance
    twins = PostConcepts(CONCEPTS.concepts * 2, CONCEPTS.strength[:, [*range(20)] * 2])
    responses = ResponseStudy(traits, likes(chances), twins).responses(2)
    assert "c3" in [concept.label for concept in responses.concepts]
    assert responses.tests == 9 * 20


def test_a_lift_at_its_ceiling_still_has_an_interval():
    _, low, high = Comparison(Sparse(ROWS[:, None] < 12), ROWS < 400, ROWS >= 0).lift().at(0)
    assert low < 1.7 < 2 < high


def test_liking_more_of_everything_is_no_response():
    traits = scores()
    assert findings(traits, likes(np.where(traits[:, :1] > 0.5, 0.2, 0.03))) == []


def test_a_few_keen_users_are_no_response():
    traits, chances = scores(), np.full((USERS, POSTS), 0.01)
    chances[np.argsort(traits[:, 0])[-6:], 3::20] = 1
    assert findings(traits, likes(chances)) == []


def test_shuffled_traits_rarely_give_a_finding_even_when_lopsided():
    liked = likes(np.random.default_rng(5).gamma(0.3, 0.05, (USERS, 20)).repeat(10, axis=0).reshape(USERS, POSTS))
    assert sum(bool(findings((scores(seed) < 0.1).astype(float), liked)) for seed in range(1, 41)) <= 2


def test_small_groups_are_suppressed():
    genders = ["other"] * 3 + ["female", "male"] * 398 + [""]
    traits = np.where(ROWS[:, None] < 9, scores(), np.nan)
    census = Census(np.full(USERS, np.nan), genders, traits)
    people = Population(census, traits * np.nan, Facet.of([], links([], [], (USERS, 0))))
    profile = profile_audience(people, ROWS < 100, ROWS >= 0, 10)
    assert [row.label for row in profile.genders] == ["female", "male"]
    assert profile.traits == profile.ages == []
    tiny = profile_audience(people, ROWS < 9, ROWS >= 0, 10)
    assert (tiny.size, tiny.genders) == (None, [])
    assert "fewer than 10" in tiny.notes[0]
    assert ResponseStudy(traits, likes(0.1), CONCEPTS).responses(20).cells == []
