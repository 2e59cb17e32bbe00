"""Fits the text encoder and applies it to posts and timelines."""

import numpy as np
import scipy.sparse as sp

from graphsvc.domain.matrices import Sparse, keep_top, links, row_blocks, unit_rows
from graphsvc.domain.vocabulary import Vocabulary
from graphsvc.ranking.evidence import USER_TERMS, Replies
from graphsvc.text.encoder import TextEncoder, TextFeatures, tf_idf
from graphsvc.text.lexicon import category_matrix
from graphsvc.text.sentences import EncoderUnavailable, sentence_encoder
from graphsvc.text.terms import count_terms
from graphsvc_loaders.draft import Draft

LSA_DIMENSIONS = 100
MEANING_DIMENSIONS = 128
MAX_TERMS = 50_000
MAX_FIT_ROWS = 10_000


def add_text_features(draft: Draft) -> None:
    data, candidates = draft.data, draft.data.posts.candidates
    rng = np.random.default_rng(draft.seed)
    terms, counts, idf = _count(draft)
    words = tf_idf(counts, idf)
    if not words.nnz:
        draft.left_out("No text features: posts need a `text` column, with words that several of them share.")

    own, like_rows = _timelines(draft)
    sample = _some(own[np.diff(own.indptr) > 0], rng)
    documents = sp.vstack([_some(words[:candidates], rng), unit_rows(sample @ words)], format="csr")
    sentence_model, sentences = _sentences(draft)
    present = sentences[sentences.any(axis=1)]
    mean = present.sum(axis=0) / max(len(present), 1)
    encoder = TextEncoder(
        terms,
        idf,
        _axes(documents, LSA_DIMENSIONS, draft.seed),
        category_matrix(terms) if len(terms) else Sparse((0, 0), dtype=np.float32),
        sentence_model,
        mean,
        _axes(_some(present, rng) - mean, MEANING_DIMENSIONS, draft.seed),
    )
    draft.parts["text/encoder"] = encoder
    draft.parts["posts/text"] = encoder.features(words[:candidates], counts[:candidates])
    if sentence_model:
        draft.parts["posts/meaning"] = sentences
    read = own + sp.hstack([Sparse((own.shape[0], candidates)), data.liked[:, candidates:]], dtype=np.float32)
    other_text = _user_features(encoder, read, words, counts)
    weight = np.sqrt(read.sum(axis=1), dtype=np.float32)
    draft.replies = Replies(like_rows @ words, like_rows.sum(axis=1) > 0, other_text, weight)
    same = not (read != data.authored).nnz
    draft.timelines = other_text if same else _user_features(encoder, data.authored, words, counts)


def _count(draft: Draft) -> tuple[Vocabulary, Sparse, np.ndarray]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    every_term, counts = count_terms(draft.data.posts.text, draft.workers)
    frequency = np.bincount(counts.indices, minlength=len(every_term))
    kept = np.sort(np.argsort(-frequency, kind="stable")[: min(MAX_TERMS, (frequency > 1).sum())])
    terms = Vocabulary([every_term[row] for row in kept])
    written = np.count_nonzero(np.diff(counts.indptr))
    idf = 1 + np.log((1 + written) / (1 + frequency[kept]))
    idf[[row for row, term in enumerate(terms) if term in ENGLISH_STOP_WORDS or len(term) == 1]] = 0
    return terms, counts[:, kept], idf.astype(np.float32)


def _timelines(draft: Draft) -> tuple[Sparse, Sparse]:
    """Each user's posts, and apart from them each like's replies, which must be hidden along with it."""
    data, posts = draft.data, draft.data.posts
    is_reply = data.replies_to(data.likes.where(data.likes.post < posts.candidates))
    rows, width = np.arange(len(posts.ids)), np.int64(len(posts.ids))
    like = np.searchsorted(data.likes.user * width + data.likes.post, posts.author * width + posts.reply_to)
    return (
        links(np.where(is_reply, -1, posts.author), rows, data.liked.shape),
        links(np.where(is_reply, like, -1), rows, (len(data.likes), len(rows))),
    )


def _user_features(encoder: TextEncoder, read: Sparse, words: Sparse, counts: Sparse) -> TextFeatures:
    users = read.shape[0]
    if not read.nnz or not users:
        nothing = np.zeros((users, 0), np.float32)
        return TextFeatures(Sparse((users, words.shape[1]), dtype=np.float32), nothing, nothing)
    blocks = [encoder.features(read[rows] @ words, read[rows] @ counts) for rows in row_blocks(users, 400)]
    return TextFeatures(
        sp.vstack([keep_top(block.words, USER_TERMS) for block in blocks], format="csr"),
        np.vstack([block.lsa for block in blocks]),
        np.vstack([block.lexicon for block in blocks]),
    )


def _sentences(draft: Draft) -> tuple[str | None, np.ndarray]:
    model, texts = draft.settings.sentence_model, draft.data.posts.text[: draft.data.posts.candidates]
    if model and any(texts):
        try:
            return model, sentence_encoder(model).encode(texts)
        except EncoderUnavailable as error:
            draft.left_out(f"No sentence vectors. {error}")
    return None, np.zeros((len(texts), 0), np.float32)


def _some(rows: Sparse | np.ndarray, rng: np.random.Generator) -> Sparse:
    return rows[np.sort(rng.permutation(rows.shape[0])[:MAX_FIT_ROWS])]


def _axes(rows: Sparse | np.ndarray, dimensions: int, seed: int) -> np.ndarray:
    """(columns, dimensions) leading singular vectors; those that the data cannot support are zero."""
    from sklearn.utils.extmath import randomized_svd

    if 0 in rows.shape:
        return np.zeros((rows.shape[1], 0), np.float32)
    _, strengths, found = randomized_svd(rows, min(dimensions, *rows.shape), n_iter=3, random_state=seed)
    axes = np.zeros((rows.shape[1], dimensions), np.float32)
    axes[:, : len(found)] = found.T * (strengths > 1e-4)
    return axes
