import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import pearsonr

from graphsvc.domain.errors import BadInput
from graphsvc.domain.interests import Measure
from graphsvc.domain.matrices import Sparse, links
from graphsvc.domain.profile import Profile
from graphsvc.similarity.cells import Cells
from graphsvc.similarity.plan import Exact, nearest, plan
from graphsvc.similarity.profiles import Profiles
from graphsvc.similarity.scores import combine, pair_parts
from graphsvc.similarity.search import THRESHOLD, Index, by_pattern, split
from graphsvc.similarity.shelves import Shelves
from graphsvc.similarity.space import Space

# The paper's Tables 6 to 9 for each pair of its six users, from (1, 2) to (5, 6). Two cells are misprinted
# on one side of the diagonal, Table 8's (4, 1) and Table 9's (2, 6); these are from the other side.
TABLES = [
    (0.989397, 0.999999, 0.857143, 92.591937),
    (0.98959, 0.999133, 0.169031, 58.104612),
    (0.798963, 0.999133, 0.104828, 50.128816),
    (0.995085, 0.999133, 0.0, 49.790427),
    (0.368327, 0.999383, 0.0, 34.146484),
    (0.989676, 0.999201, 0.169031, 58.113528),
    (0.801039, 0.999201, 0.0, 44.946074),
    (0.976672, 0.999201, 0.0, 49.336891),
    (0.349782, 0.999323, 0.0, 33.676882),
    (0.861633, 1.0, 0.248069, 58.944294),
    (0.970762, 1.0, 0.129099, 55.724032),
    (0.451998, 0.997054, 0.2, 46.005403),
    (0.753588, 1.0, 0.240192, 55.849316),
    (0.83495, 0.997054, 0.0, 45.579209),
    (0.320103, 0.997054, 0.0, 32.708021),
]
PAPER = Measure("paper")
PROFILES = st.builds(
    Profile,
    st.none() | st.integers(18, 120),
    st.sampled_from([None, "female", "male", "other"]),
    st.tuples(*[st.none() | st.floats(0, 1, width=32)] * 5),
    st.sampled_from([None, "ENTJ", "ISFP"]),
)


def vectors(profiles, interests, measure):
    columns, interests = Profiles.of_people(profiles), Sparse(np.array(interests, np.float32))
    return Space.fit(columns, interests).people(columns, interests, measure)


def all_parts(people):
    left, right = np.divmod(np.arange(len(people) ** 2), len(people))
    return pair_parts(people.take(left), people.take(right)).reshape(len(people), len(people), 3)


def crowd(size, without_topics=0):
    """People in 12 circles of 15 topics each; some lack an age."""
    rng = np.random.default_rng(0)
    topics = rng.integers(12, size=(size, 1)) * 15 + rng.integers(15, size=(size, 5))
    topics[: int(size * without_topics)] = -1
    interests = links(np.arange(size).repeat(5), topics.ravel(), (size, 180))
    age = np.where(rng.random(size) < 0.1, np.nan, rng.integers(18, 70, size))
    profiles = Profiles(age, rng.choice(["female", "male"], size).tolist(), rng.random((size, 5)))
    return Space.fit(profiles, interests).people(profiles, interests, Measure())


def test_the_papers_measure_reproduces_its_table_9():
    table = np.array(TABLES)
    assert 100 * combine(table[:, :3], PAPER) == pytest.approx(table[:, 3], abs=0.23)


def test_the_papers_parts_are_pearson_and_cosines():
    one, other = (0.9, 0.2, 0.5, 0.4, 0.1), (0.3, 0.3, 0.8, 0.6, 0.2)
    people = vectors([Profile(24, "male", one), Profile(31, "female", other)], [[1, 0.5, 0], [0.2, 0, 0]], PAPER)
    expected = [pearsonr(one, other).statistic, 24 / np.hypot(24, 1), 0.5**0.5]
    assert all_parts(people)[0, 1] == pytest.approx(expected, abs=1e-5)


def test_the_default_tells_apart_what_the_papers_measure_cannot():
    low, high = (0.1, 0.2, 0.1, 0.2, 0.1), (0.8, 0.9, 0.8, 0.9, 0.8)
    profiles = [Profile(20, "female", low), Profile(70, "female", high), Profile(28, "female", low)]
    assert all_parts(vectors(profiles, [[1]] * 3, PAPER))[0, 1] == pytest.approx(1)
    parts = all_parts(vectors(profiles, [[1]] * 3, Measure()))
    assert parts[0, 1, 0] < 0.3
    assert parts[0, 1:, 1] == pytest.approx([0.5, (1 + np.exp(-0.5)) / 2], abs=0.01)


@given(
    st.lists(
        st.tuples(PROFILES, st.lists(st.sampled_from([0, 0.3, 1]), min_size=4, max_size=4)),
        min_size=2,
        max_size=9,
    ),
    st.sampled_from([Measure(), PAPER, Measure("default", 3, 1, 0)]),
)
def test_scores_are_symmetric_and_bounded_and_the_search_finds_the_best(population, measure):
    people = vectors(*zip(*population, strict=True), measure)
    scores = combine(all_parts(people), measure)
    assert scores == pytest.approx(scores.T, abs=1e-5, nan_ok=True)
    assert not (np.abs(scores) > 1 + 1e-6).any()
    np.fill_diagonal(scores, np.nan)
    expected = -np.sort(-np.fmax(scores, THRESHOLD))[:, :1]
    assert Index.of(people, measure).nearest(people, np.arange(len(people)), 1)[1] == pytest.approx(expected, abs=1e-4)


def test_small_tiles_find_what_one_large_tile_finds():
    people, everyone = crowd(2500), np.arange(2500)
    rows, scores = Index.of(people, Measure(), split(by_pattern(people))).nearest(people, everyone, 10)
    assert scores == pytest.approx(Index.of(people, Measure()).nearest(people, everyone, 10)[1], abs=1e-5)
    assert combine(pair_parts(people, people.take(rows[:, 9])), Measure()) == pytest.approx(scores[:, 9], abs=1e-5)
    assert not (rows == everyone[:, None]).any()


def test_someone_in_several_tiles_is_found_once():
    people, everyone = crowd(900), np.arange(900)
    exact = Index.of(people, Measure())
    overlapping = exact.regrouped(
        people, [part for rows in by_pattern(people) for part in (rows[::2], rows, rows[:50])]
    )
    assert (overlapping.nearest(people, everyone, 10)[0] == exact.nearest(people, everyone, 10)[0]).all()


@pytest.mark.parametrize(
    ("measure", "without_topics", "searches"),
    [
        (Measure(), 0, [Shelves]),
        (Measure(), 0.02, [Shelves, Exact]),
        (Measure(), 0.4, [Shelves, Cells]),
        (Measure(), 1, [Cells]),
        (Measure("default", 1, 1, 0), 0, [Cells]),
    ],
)
def test_a_large_population_is_searched_in_part_and_keeps_its_recall(monkeypatch, measure, without_topics, searches):
    monkeypatch.setattr("graphsvc.similarity.plan.EXACT_PAIRS", 3000**2)
    people = crowd(12_000, without_topics)
    legs = plan(people, measure, 10, np.random.default_rng(0))
    assert [type(leg.search) for leg in legs] == searches
    assert sorted(np.concatenate([leg.seekers for leg in legs])) == list(range(len(people)))
    for leg in legs:
        sample = leg.seekers[:400]
        found, _ = nearest(people, leg.search, sample, 10)
        exact, _ = Index.of(people, measure).nearest(people.take(sample), sample, 10)
        recall = (found[:, :, None] == exact[:, None]).any(axis=1).mean()
        assert recall >= 0.95
        assert (leg.recall or 1) == pytest.approx(recall, abs=0.02)
        if leg.recall:
            met = leg.search.probes(people.take(sample)).sign() @ [len(tile.rows) for tile in leg.search.index.tiles]
            assert met.mean() < len(people) * 0.6


def test_someone_known_only_by_gender_is_not_everyones_best_match():
    interests = [[1, n % 2, n % 3] for n in range(60)] + [[0, 0, 0]]
    people = vectors([Profile(20 + n, "male") for n in range(60)] + [Profile(gender="male")], interests, Measure())
    rows, _ = Index.of(people, Measure()).nearest(people, np.arange(61), 10)
    assert 60 not in rows
    assert (rows >= 0).all()


@pytest.mark.parametrize("weights", [(0, 0, 0), (-1, 1, 1), (1, float("nan"), 1), (1, 1, float("inf"))])
def test_bad_weights_are_refused(weights):
    with pytest.raises(BadInput, match="weights"):
        Measure("default", *weights)
