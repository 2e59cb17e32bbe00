"""A person's writing, seen three ways: by its words, by its characters, and by its lexicon and style."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from zlib import crc32

import numpy as np
import scipy.sparse as sp

from graphsvc.domain.matrices import Sparse, entry_rows, links
from graphsvc.personality.masking import mask_types
from graphsvc.text.lexicon import categories
from graphsvc.text.terms import LINK, UNSPACED_RUN, tokens

MIN_WORDS = 30  # below this the model abstains
MAX_CHARS = 30_000
HASH_BITS = 20
MIXER = np.uint32(0x9E3779B1)
MARKS = "!?.,:;'\"()-*/@#~\n"
CHARACTER_CLASSES = ("Lu", "Lo", "Lm", "Nd", "Po", "Sm", "So", "Zs")  # Unicode: capitals, digits, emoji, ...
CLASSED_BLOCKS = (range(0x500), range(0x2000, 0x3100), range(0xFF00, 0xFFF0), range(0x1F300, 0x1F650))


@dataclass(frozen=True)
class Views:
    """A row for each person. A saved model depends on these layouts: change its FORMAT with them."""

    length: np.ndarray  # in words
    words: Sparse  # hashed counts of words and pairs of words
    characters: Sparse  # hashed counts of runs of one to five characters
    style: np.ndarray  # counts of lexicon categories, marks and classes of character

    def rows(self, rows: np.ndarray) -> "Views":
        return Views(self.length[rows], self.words[rows], self.characters[rows], self.style[rows])

    @classmethod
    def joined(cls, parts: Sequence["Views"]) -> "Views":
        return cls(
            np.concatenate([part.length for part in parts]),
            sp.vstack([part.words for part in parts], format="csr"),
            sp.vstack([part.characters for part in parts], format="csr"),
            np.vstack([part.style for part in parts]),
        )


def read_views(timelines: Sequence[Sequence[str]]) -> Views:
    """`timelines` has each person's posts, newest first; at least one person."""
    texts = [_document(posts) for posts in timelines]
    words = [_word_codes(tokens(text)) for text in texts]
    characters = [_code_points(text) for text in texts]
    # Where a character is a syllable or a word, runs of more than three are too rare to learn from.
    letters = (_code_points((text if text.isascii() else UNSPACED_RUN.sub("_", text)).lower()) for text in texts)
    lexicon, classes = _style_groups()
    return Views(
        np.array([len(codes) for codes in words]),
        _counted(_runs(codes, 1, 2) for codes in words),
        _counted([*_runs(short, 1, 3), *_runs(long, 4, 5)] for short, long in zip(characters, letters, strict=True)),
        np.hstack([lexicon.counts(words), classes.counts(characters)]),
    )


class _Groups:
    """Sets of codes, such as the words of each lexicon category."""

    def __init__(self, groups: Sequence[np.ndarray]) -> None:
        self._codes, rows = np.unique(np.concatenate(groups), return_inverse=True)
        columns = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        self._members = links(rows, columns, (len(self._codes), len(groups)))

    def counts(self, people: Sequence[np.ndarray]) -> np.ndarray:
        """(people, groups)"""
        found = _counted(([codes] for codes in people), width=2**31)
        places = np.searchsorted(self._codes[:-1], found.indices)
        places[self._codes[places] != found.indices] = -1
        known = links(entry_rows(found), places, (len(people), len(self._codes)), found.data)
        return (known @ self._members).toarray()


def _document(posts: Sequence[str]) -> str:
    """A post that is repeated counts once."""
    kept, room = [], MAX_CHARS
    for post in dict.fromkeys(posts):
        if room > 0:
            kept.append(mask_types(LINK.sub("§", unicodedata.normalize("NFKC", post)))[:room])
            room -= len(kept[-1])
    return "\n".join(kept)


def _word_codes(words: Iterable[str]) -> np.ndarray:
    return np.fromiter(map(crc32, map(str.encode, words)), np.uint32) >> 1


def _code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)


def _runs(codes: np.ndarray, shortest: int, longest: int) -> Iterator[np.ndarray]:
    """For each length, the column of every run of that many codes."""
    hashes = np.ones(len(codes) + 1, np.uint32)
    for length in range(1, longest + 1):
        hashes = (hashes[:-1] + codes[length - 1 :]) * MIXER
        hashes ^= hashes >> 15
        hashes *= MIXER
        if length >= shortest:
            yield hashes >> (32 - HASH_BITS)


def _counted(people: Iterable[Iterable[np.ndarray]], width: int = 2**HASH_BITS) -> Sparse:
    found = [np.unique(np.concatenate(list(runs)), return_counts=True) for runs in people]
    columns, counts = zip(*found, strict=True)
    starts = np.cumsum([0, *map(len, columns)], dtype=np.int32)
    values = np.concatenate(counts, dtype=np.float32)
    return Sparse((values, np.concatenate(columns).view(np.int32), starts), (len(found), width))


@cache
def _style_groups() -> tuple[_Groups, _Groups]:
    """The lexicon's categories; and marks, with classes of character."""
    classes = dict.fromkeys(CHARACTER_CLASSES, "")
    for character in map(chr, chain(*CLASSED_BLOCKS)):
        if (name := unicodedata.category(character)) in classes:
            classes[name] += character
    lexicon = [_word_codes(set(words)) for words in categories().values()]
    return _Groups(lexicon), _Groups([_code_points(group) for group in (*MARKS, *classes.values())])
