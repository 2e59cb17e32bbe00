"""LDA over users' posts. Its topics are called themes here, since a topic is a term."""

import numpy as np

from graphsvc.domain.matrices import Sparse, keep_top

MAX_DOCUMENTS, MAX_DOCUMENT_TOPICS = 3000, 60
MAX_THEMES = 24


def fit_themes(documents: Sparse, seed: int) -> np.ndarray:
    """(topics, themes): each theme's distribution over the topics, from a bounded sample of documents."""
    usable = np.flatnonzero(np.diff(documents.indptr) > 1)
    count = min(MAX_THEMES, round(len(usable) ** 0.5 / 2))
    if count < 2:
        return np.ones((documents.shape[1], 1), np.float32)
    from gensim.matutils import Sparse2Corpus
    from gensim.models import LdaModel

    used = np.unique(documents.indices)
    sample = keep_top(documents[np.random.default_rng(seed).permutation(usable)[:MAX_DOCUMENTS]], MAX_DOCUMENT_TOPICS)
    model = LdaModel(
        list(Sparse2Corpus(sample[:, used].log1p() * 2, documents_columns=False)),
        num_topics=count,
        id2word=dict(enumerate(map(str, used))),
        chunksize=500,
        passes=min(8, 2 * MAX_DOCUMENTS // sample.shape[0]),
        iterations=15,
        eval_every=None,
        random_state=seed,
    )
    # One pass over every document places the terms that the sample missed.
    chances = model.get_topics().T
    mixtures = documents[:, used].log1p() @ (chances / chances.sum(axis=1, keepdims=True))
    mixtures = (mixtures / np.maximum(mixtures.max(axis=1, keepdims=True), 1e-12)) ** 4
    mixtures /= np.maximum(mixtures.sum(axis=1, keepdims=True), 1e-12)
    themes = documents.log1p().T @ mixtures + 1e-3
    return (themes / themes.sum(axis=0)).astype(np.float32)
