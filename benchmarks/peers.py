"""What a team would try before graphsvc. Each peer yields one scoring function for each of its settings."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
import scipy.sparse as sp
from implicit.als import AlternatingLeastSquares
from implicit.nearest_neighbours import BM25Recommender
from lightfm import LightFM
from sklearn.feature_extraction.text import TfidfVectorizer
from threadpoolctl import threadpool_limits

from graphsvc.domain.dataset import Dataset
from graphsvc.domain.matrices import Sparse, one_hot, unit_rows
from graphsvc.ranking.inputs import stated_block

EASE_POSTS = 12_000  # it inverts a dense matrix, so it gets the most liked posts only
Scores = Callable[[np.ndarray], np.ndarray]  # user rows -> (users, candidates)


@dataclass(frozen=True)
class Material:
    """The training data in the forms that the libraries take."""

    data: Dataset
    seed: int

    @cached_property
    def liked(self) -> sp.csr_matrix:
        return sp.csr_matrix(self.data.liked[:, : self.data.posts.candidates])

    @cached_property
    def tf_idf(self) -> Sparse:
        """Of every post; no columns if they share no words."""
        vectoriser = TfidfVectorizer(stop_words="english", sublinear_tf=True, min_df=2, dtype=np.float32)
        try:
            return Sparse(vectoriser.fit_transform(self.data.posts.text))
        except ValueError:
            return Sparse((len(self.data.posts.ids), 0), dtype=np.float32)

    @cached_property
    def post_words(self) -> Sparse:
        return self.tf_idf[: self.data.posts.candidates]

    @cached_property
    def user_words(self) -> Sparse:
        return unit_rows(self.data.authored @ self.tf_idf)


def popularity(material: Material) -> Iterator[Scores]:
    likes = material.liked.getnnz(axis=0)
    yield lambda users: np.tile(likes, (len(users), 1))


def tf_idf(material: Material) -> Iterator[Scores]:
    """A post's cosine with what the user liked, plus that with what they wrote."""
    posts = material.post_words
    if posts.nnz:
        liked = unit_rows(Sparse(material.liked) @ posts)
        for own in (0.3, 1, 3) if material.user_words.nnz else (0,):
            profile = liked + own * material.user_words
            yield lambda users, profile=profile: (profile[users] @ posts.T).toarray()


def ease(material: Material) -> Iterator[Scores]:
    likes = material.liked.getnnz(axis=0)
    kept = np.argsort(-likes)[: min(EASE_POSTS, np.count_nonzero(likes))]
    liked, widen = material.liked[:, kept], one_hot(kept, len(likes))
    together = (liked.T @ liked).toarray()
    for penalty in (10, 50, 250, 1000):
        weights = np.linalg.inv(together + np.diag(np.full(len(kept), penalty, np.float32)))
        weights /= -weights.diagonal().copy()
        yield lambda users, weights=weights: (liked[users] @ weights) @ widen


def bm25(material: Material) -> Iterator[Scores]:
    for neighbours, length_weight in product((100, 500), (0.3, 0.75)):
        model = BM25Recommender(neighbours, B=length_weight)
        model.fit(material.liked.astype(float), show_progress=False)
        yield lambda users, similar=model.similarity: (material.liked[users] @ similar).toarray()


def als(material: Material) -> Iterator[Scores]:
    for factors, (confidence, penalty) in product((16, 64, 256), ((2, 20), (10, 50), (40, 50))):
        with threadpool_limits(1, "blas"):
            model = AlternatingLeastSquares(factors, penalty, confidence, use_gpu=False, random_state=material.seed)
            model.fit(material.liked, show_progress=False)
        yield _dot(model.user_factors, model.item_factors)


def light_fm(material: Material) -> Iterator[Scores]:
    """With words, profiles and brands as features; with and without post ids; after each ten epochs."""
    data, liked = material.data, material.liked
    stated = stated_block(data.users.age, data.users.gender, data.users.traits, data.users.mbti)
    users = sp.hstack([_ids(liked.getnnz(axis=1)), material.user_words, Sparse(stated)], "csr", np.float32)
    content = [material.post_words, one_hot(data.posts.brand[: liked.shape[1]], len(data.brands))]
    for blocks in ([_ids(liked.getnnz(axis=0)), *content], content):
        posts = sp.csr_matrix(sp.hstack(blocks, dtype=np.float32))
        model = LightFM(64, loss="warp", random_state=material.seed)
        for _ in range(3 if posts.nnz else 0):
            model.fit_partial(liked, sp.csr_matrix(users), posts, epochs=10)
            yield _dot(users @ model.user_embeddings, posts @ model.item_embeddings, posts @ model.item_biases)


def _ids(likes: np.ndarray) -> Sparse:
    """An id feature for each row with a like; any other would stay at its random start."""
    return one_hot(np.where(likes > 0, np.arange(len(likes)), -1), len(likes))


def _dot(user_vectors: np.ndarray, post_vectors: np.ndarray, bias: np.ndarray | float = 0) -> Scores:
    return lambda users: user_vectors[users] @ post_vectors.T + bias


WARM, WITH_NEW_USERS, EVERY_TASK = {"warm"}, {"warm", "new-users"}, {"warm", "new-users", "new-posts"}
# Each with the tasks on which it has anything to go on.
PEERS = {
    "Popular": (popularity, WITH_NEW_USERS),
    "tf-idf": (tf_idf, EVERY_TASK),
    "EASE": (ease, WARM),
    "implicit BM25": (bm25, WARM),
    "implicit ALS": (als, WARM),
    "LightFM": (light_fm, EVERY_TASK),
}
