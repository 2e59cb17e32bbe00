"""Each way of fitting EASE, against Steck's closed form."""

import numpy as np
import pytest

from graphsvc.domain.matrices import Sparse
from graphsvc_gnn import item_models
from graphsvc_gnn.item_models import ease_weights

PENALTY = 5.0


def closed_form(likes):
    precision = np.linalg.inv(likes.T @ likes + PENALTY * np.eye(likes.shape[1]))
    return np.eye(likes.shape[1]) - precision / np.diag(precision)


def fitted(likes):
    return ease_weights(Sparse(likes.astype(np.float32)), PENALTY).toarray()


def random_likes(users, posts):
    """With a post that nobody likes, a user with no like and two with one."""
    likes = (np.random.default_rng(0).random((users, posts)) < 0.25).astype(float)
    likes[:, 0] = likes[:3] = 0
    likes[1:3, 4] = 1
    return likes


@pytest.mark.parametrize(("users", "posts"), [(80, 30), (15, 60)], ids=["through posts", "through users"])
def test_it_is_exact_while_either_side_is_small(monkeypatch, users, posts):
    monkeypatch.setattr(item_models, "EXACT_SIDE", min(users, posts))
    likes = random_likes(users, posts)
    np.testing.assert_allclose(fitted(likes), closed_form(likes), atol=1e-5)


def test_blocks_are_exact_where_a_block_s_neighbours_fit_beside_it(monkeypatch):
    monkeypatch.setattr(item_models, "EXACT_SIDE", 20)
    pair = np.array([[1, 1], [1, 1], [1, 0]], float)
    likes = np.kron(np.eye(30), pair)
    np.testing.assert_allclose(fitted(likes), closed_form(likes), atol=1e-5)


def test_blocks_are_near_the_closed_form_otherwise(monkeypatch):
    monkeypatch.setattr(item_models, "EXACT_SIDE", 45)
    likes = random_likes(300, 60)
    weights = fitted(likes)
    assert not weights.diagonal().any()
    assert 0.8 < np.corrcoef(weights.ravel(), closed_form(likes).ravel())[0, 1] < 0.9999


def test_pruning_keeps_each_post_s_strongest_weights(monkeypatch):
    monkeypatch.setattr(item_models, "KEPT_WEIGHTS", 0)
    monkeypatch.setattr(item_models, "MIN_NEIGHBOURS", 5)
    likes = random_likes(80, 30)
    whole = closed_form(likes)
    strongest = np.abs(whole) >= np.sort(np.abs(whole), axis=0)[-5]
    np.testing.assert_allclose(fitted(likes), whole * strongest, atol=1e-5)


@pytest.mark.parametrize("likes", [np.zeros((3, 4)), np.eye(4)], ids=["no likes", "one each"])
def test_without_likes_in_common_there_are_no_weights(likes):
    assert fitted(likes).tolist() == np.zeros((4, 4)).tolist()
