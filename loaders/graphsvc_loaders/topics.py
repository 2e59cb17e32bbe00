"""Learns a corpus's topics, and joins them with declared interests and tags. Likes play no part."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import scipy.sparse as sp

from graphsvc.domain.dataset import Dataset
from graphsvc.domain.matrices import Sparse, entry_rows, links
from graphsvc.domain.names import topic_id
from graphsvc.domain.vocabulary import UNKNOWN, Vocabulary
from graphsvc.domain.workers import chunked
from graphsvc.interests.matcher import Matcher
from graphsvc.interests.mining import TAG_EVIDENCE, Miner
from graphsvc.interests.words import words
from graphsvc_loaders.draft import Draft
from graphsvc_loaders.topics_lexicon import is_filler, lemma
from graphsvc_loaders.topics_terms import Corpus, Term
from graphsvc_loaders.topics_themes import fit_themes

SAMPLE_POSTS = 40_000
CHUNK = 20_000
STATED_KEYNESS = 6.0  # someone chose this topic, so it is no filler
MAX_TERM_WORDS = 5


@dataclass(frozen=True)
class Topics:
    ids: Vocabulary  # the dataset's own topics come first, in their order
    labels: list[str]
    miner: Miner
    evidence: Sparse  # (posts, topics), from text and tags
    documents: Sparse  # (users + candidates, topics): what is mentioned or declared together
    corpus: Corpus

    def widened(self, matrix: Sparse) -> Sparse:
        """A matrix over the dataset's topics, as one over all of them."""
        return _widened(matrix, len(self.ids))


def learn_topics(draft: Draft, name_stated: bool = True) -> Topics:
    """Without `name_stated`, a declared topic or tag is found in text only if mining picks it by itself."""
    data = draft.data
    corpus = _sample(data, draft.seed)
    terms = corpus.terms()
    ids, labels, matcher = _join(data, corpus, terms)
    if not name_stated:
        matcher = replace(matcher, terms={key: matcher.terms[key] for key in terms})
    chunks = chunked(data.posts.text, CHUNK) or [[]]
    mentions = sp.vstack(list(draft.workers.map(_evidence, chunks, matcher)), format="csr")
    evidence = mentions + TAG_EVIDENCE * _widened(data.tags, len(ids))
    own = data.authored @ evidence + TAG_EVIDENCE * _widened(data.declared > 0, len(ids))
    documents = sp.vstack([own, evidence[: data.posts.candidates]], format="csr")
    keyness = np.full(len(ids), STATED_KEYNESS)
    for key, term in terms.items():
        if matcher.terms[key] >= len(data.topics) * name_stated:
            keyness[matcher.terms[key]] = term.keyness
    themes = fit_themes(documents if evidence.nnz else documents[:0], draft.seed)
    miner = Miner(matcher, themes, _quality(keyness, themes, evidence))
    return Topics(ids, labels, miner, evidence, documents, corpus)


def _sample(data: Dataset, seed: int) -> Corpus:
    """Candidates have first claim on half of the sample."""
    posts, rng = data.posts, np.random.default_rng(seed)
    rows = rng.permutation(np.flatnonzero([bool(text) for text in posts.text]))
    first = rows[rows < posts.candidates][: SAMPLE_POSTS // 2]
    rows = np.sort(np.concatenate([first, rows[~np.isin(rows, first)]])[:SAMPLE_POSTS])
    voices = np.where(posts.author[rows] == UNKNOWN, -1 - rows, posts.author[rows])
    return Corpus([posts.text[row] for row in rows], voices)


def _join(data: Dataset, corpus: Corpus, terms: dict[str, Term]) -> tuple[Vocabulary, list[str], Matcher]:
    """A mined term with the lemmas of a declared topic or tag is that topic."""
    rows, labels = dict(data.topics.index), list(data.topic_labels)
    lemmas = dict(corpus.lemmas)
    keys: dict[str, int] = {}
    for row, stated in enumerate(data.topics):
        spelled = words(stated)
        if 0 < len(spelled) <= MAX_TERM_WORDS and not all(is_filler(word) or len(word) < 2 for word in spelled):
            lemmas |= {word: lemma(word, "en") for word in spelled if word not in lemmas}
            keys.setdefault(" ".join(lemmas[word] for word in spelled), row)
    for key, term in sorted(terms.items()):
        if key not in keys:
            keys[key] = rows.setdefault(topic_id(term.label), len(rows))
            labels += [term.label] * (len(rows) - len(labels))
    needed = {word for key in keys for word in key.split()}
    plurals = {f"{word}s": word for word in sorted(needed) if lemma(f"{word}s", "en") == word}
    inflected = {word: base for word, base in (plurals | lemmas).items() if word != base and base in needed}
    return Vocabulary(list(rows)), labels, Matcher(inflected, keys, len(rows))


def _evidence(texts: Sequence[str], matcher: Matcher) -> Sparse:
    return matcher.evidence(texts)


def _widened(matrix: Sparse, width: int) -> Sparse:
    return links(entry_rows(matrix), matrix.indices, (matrix.shape[0], width), matrix.data)


def _quality(keyness: np.ndarray, themes: np.ndarray, evidence: Sparse) -> np.ndarray:
    """High for a term that is rare in everyday language, belongs to few themes and is not in every post."""
    shares = themes / themes.sum(axis=1, keepdims=True)
    spread = -(shares * np.log(shares)).sum(axis=1) / np.log(max(themes.shape[1], 2))
    posts = np.count_nonzero(np.diff(evidence.indptr))
    everywhere = np.bincount(evidence.indices, minlength=len(keyness)) / (posts + 20)
    return ((1 + keyness.clip(0, STATED_KEYNESS)) * (1.1 - spread) * (1 - everywhere) ** 2).astype(np.float32)
