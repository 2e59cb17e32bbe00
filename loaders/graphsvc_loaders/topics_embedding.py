"""Vectors for topics: from a pretrained encoder, from co-interest, from both, or from fastText."""

import numpy as np

from graphsvc.domain.errors import BadInput
from graphsvc.domain.matrices import Sparse, entry_rows, keep_top, links, unit_rows, with_values
from graphsvc.interests.words import words
from graphsvc.text.sentences import EncoderUnavailable, sentence_encoder
from graphsvc_loaders.draft import Draft
from graphsvc_loaders.topics import Topics

EMBEDDINGS = ("combined", "co-interest", "sentence", "fasttext")
WIDTH = 64
CO_INTEREST_WIDTH = 32
MAX_DOCUMENTS, MAX_DOCUMENT_TOPICS = 50_000, 50
MEANING_SHARE = 0.25  # of a combined vector


def embed_topics(
    topics: Topics, rows: np.ndarray, meanings: np.ndarray | None, embedding: str, seed: int
) -> np.ndarray:
    """(rows, at most WIDTH) unit vectors. Without `meanings`, co-interest stands in for them."""
    if embedding not in EMBEDDINGS:
        raise BadInput(f"There is no topic embedding {embedding!r}: use one of {', '.join(EMBEDDINGS)}.")
    if len(rows) < 2:
        return np.ones((len(rows), 1), np.float32)
    if embedding == "fasttext":
        return _reduced(_fasttext(topics, [topics.labels[row] for row in rows], seed))
    if meanings is not None and embedding == "sentence":
        return _reduced(meanings)
    company = _co_interest(topics.documents[:, rows], seed)
    if meanings is None or embedding == "co-interest":
        return company
    return _reduced(np.hstack([_reduced(meanings) * MEANING_SHARE**0.5, company * (1 - MEANING_SHARE) ** 0.5]))


def topic_meanings(draft: Draft, labels: list[str]) -> np.ndarray | None:
    """The labels' sentence vectors, less what they all share. None without an encoder."""
    if draft.settings.sentence_model is None or len(labels) < 2:
        return None
    try:
        encoder = sentence_encoder(draft.settings.sentence_model)
    except EncoderUnavailable as error:
        draft.left_out(f"Topics are placed by co-interest alone. {error}")
        return None
    vectors = encoder.encode([label.replace("-", " ") for label in labels])
    return unit_rows(vectors - vectors.mean(axis=0))


def _co_interest(documents: Sparse, seed: int) -> np.ndarray:
    """The leading directions of the positive pointwise mutual information of topics in documents."""
    from sklearn.utils.extmath import randomized_svd

    sample = np.random.default_rng(seed).permutation(np.flatnonzero(np.diff(documents.indptr)))
    kept = keep_top(documents[sample[:MAX_DOCUMENTS]], MAX_DOCUMENT_TOPICS)
    present = unit_rows(with_values(kept, np.ones(kept.nnz)))
    pairs = (present.T @ present).tocsr()
    rows, totals = entry_rows(pairs), pairs.sum(axis=1)
    information = np.log(pairs.data * totals.sum() / (totals[rows] * totals[pairs.indices]))
    positive = links(np.where(information > 0, rows, -1), pairs.indices, pairs.shape, information)
    vectors, sizes, _ = randomized_svd(unit_rows(positive), CO_INTEREST_WIDTH, n_iter=3, random_state=seed)
    return unit_rows(vectors * sizes).astype(np.float32)


def _fasttext(topics: Topics, labels: list[str], seed: int) -> np.ndarray:
    """Skip-gram (Eq. 1) on the corpus's lemmas. A phrase is the mean of its words."""
    from gensim.models import FastText

    lemmas = topics.corpus.lemmas
    spelled = [[lemmas.get(word, word) for word in words(label)] or [label] for label in labels]
    posts = [[lemmas[word] for word in post if word[0].isalnum()] for post in topics.corpus.posts]
    model = FastText(posts + spelled * 2, sg=1, vector_size=60, min_count=2, bucket=50_000, workers=1, seed=seed)
    return unit_rows(np.array([model.wv[label].mean(axis=0) for label in spelled]))


def _reduced(vectors: np.ndarray) -> np.ndarray:
    """The leading principal components, so that what all topics share is no similarity."""
    centred = vectors - vectors.mean(axis=0)
    _, directions = np.linalg.eigh(centred.T @ centred)
    return unit_rows(centred @ directions[:, -WIDTH:]).astype(np.float32)
