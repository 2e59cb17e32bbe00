from dataclasses import replace

import numpy as np
import pytest

from graphsvc.domain.assembly import PostRow, UserRow, assemble
from graphsvc.ranking.inputs import stated_block, take
from graphsvc.ranking.signals import LIKES, Signals
from graphsvc_gnn.cohorts import fit_cohorts
from graphsvc_gnn.training import train
from tests.models.worlds import evidence_from

POSTS = np.arange(40)[None]
GENDERS = "female", "male"
EVEN = POSTS[0] % 2 == 0


def audience(home, effect, seed=0):
    """The first gender likes even posts `effect` more than everyone does, and odd ones as much less."""
    rng, users = np.random.default_rng(seed), []
    for user in range(600):
        chances = 0.25 * (1 + effect * np.where(EVEN, 1, -1) * (-1) ** user)
        likes = [(f"p{post:02}", None) for post in np.flatnonzero(rng.random(len(EVEN)) < chances)]
        users.append(UserRow(f"u{user:03}", gender=GENDERS[user % 2], traits=rng.random(5).tolist(), likes=likes))
    return evidence_from(assemble(users, [PostRow(f"p{post:02}") for post in POSTS[0]], {}), home)


def ratios(evidence, gender):
    stated = stated_block(np.array([np.nan]), [gender], np.full((1, 5), np.nan), [None])
    return fit_cohorts(evidence.people).ratios(stated, POSTS)[0]


def lean(evidence, gender):
    """Towards the even posts."""
    found = ratios(evidence, gender)
    return (found[EVEN].mean() - found[~EVEN].mean()) / 2


@pytest.mark.parametrize("seed", range(3))
def test_a_planted_effect_is_found_a_little_shrunk(tmp_path, seed):
    evidence = audience(tmp_path, 0.4, seed)
    assert 0.3 < lean(evidence, "female") < 0.43
    assert 0.3 < -lean(evidence, "male") < 0.43


@pytest.mark.parametrize("seed", range(3))
def test_profiles_that_say_nothing_hardly_move_the_counts(tmp_path, seed):
    assert ratios(audience(tmp_path, 0, seed), "female").std() < 0.04  # unshrunk rates would stray by 0.07


def test_someone_who_states_nothing_is_usual(tmp_path):
    assert (ratios(audience(tmp_path, 0.4), None) == 1).all()


def test_the_blend_counts_among_a_cohort_only_for_those_with_no_history(tmp_path):
    evidence = audience(tmp_path, 0.4)
    sources = train("blend", evidence).rankers["blend"].sources
    signals, known = Signals(sources, evidence.items), take(evidence.people, np.array([0]))
    nothing = type(known.liked)(known.liked.shape, dtype=np.float32)

    def counted(person):
        return np.expm1(signals.features(person, signals.wide(person), POSTS)[0, :, LIKES])

    np.testing.assert_allclose(counted(known), sources.tallies.likes, rtol=1e-4)
    share = counted(replace(known, liked=nothing, recent=nothing)) / sources.tallies.likes
    assert share[EVEN].min() > 1 > share[~EVEN].max()
