"""Picks the nouns and noun phrases of a corpus that could be someone's interest."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from graphsvc.interests.words import read
from graphsvc_loaders.topics_lexicon import (
    Role,
    everyday_frequency,
    is_filler,
    is_listed,
    is_verb,
    lemma,
    role,
)

MAX_TERMS = 2000
MAX_LANGUAGES = 4  # that are lemmatised: each has a dictionary to load
LEAST_COHESION = 0.35  # a phrase's normalised pointwise mutual information
DETERMINERS = frozenset(["a", "an", "the", "my", "your", "of", "for", "about", "love", "enjoy", "like", "go"])
CLOSERS = frozenset([".", ",", "!", "?", "\n", ")", "and", "or", "is", "was"])  # a verb would have an object


@dataclass(frozen=True)
class Term:
    label: str
    keyness: float  # the log of how much commoner it is here than in everyday language
    voices: int


class Corpus:
    """A sample of posts as words. A post's voice is its author, or the post itself if it has none."""

    def __init__(self, texts: Sequence[str], voices: np.ndarray) -> None:
        posts = [read(text) for text in texts]
        by_language: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for language, words in posts:
            by_language[language].update(words)
        self.counts: Counter[str] = sum(by_language.values(), Counter())
        ranked = sorted(by_language, key=lambda language: -by_language[language].total())
        main = [name for name in ranked[:MAX_LANGUAGES] if by_language[name].total() * 50 >= self.counts.total()]
        self.language = {word: max(main or ["en"], key=lambda name: by_language[name][word]) for word in self.counts}
        self.lemmas = {word: lemma(word, language) for word, language in self.language.items()}
        for word, base in self.lemmas.items():  # plurals that no dictionary has: "apis", "nfts"
            unlisted = base == word and word.endswith("s") and not word.endswith("ss") and not is_listed(word)
            if unlisted and len(word) > 3 and self.counts[word[:-1]] * 2 >= self.counts[word]:
                self.lemmas[word] = word[:-1]
        self.posts, self.voices = [words for _, words in posts], voices.tolist()

    def terms(self) -> dict[str, Term]:
        """The best terms, by their lemmas."""
        speakers = len(set(self.voices))
        least = 1 if speakers < 20 else 2 if speakers < 2000 else 4
        forms, voices = self._uses()
        totals: Counter[str] = Counter()
        for word, count in self.counts.items():
            totals[self.lemmas[word]] += count
        size = self.counts.total()
        phrases = {
            key: forms[key].total()
            for key in forms
            if " " in key and len(voices[key]) >= least and _is_phrase(key, forms[key].total(), totals, size)
        }
        alone = Counter({key: uses.total() for key, uses in forms.items() if " " not in key})
        for key, count in phrases.items():
            alone.subtract(dict.fromkeys(key.split(), count))
        singles = [key for key in forms if alone[key] * 4 > totals[key] and len(voices[key]) >= least]
        terms = {key: self._term(key, forms[key], len(voices[key]), size) for key in [*phrases, *singles]}
        ranked = sorted(terms, key=lambda key: (-terms[key].voices * max(terms[key].keyness, 0.5), key))
        return {key: terms[key] for key in ranked[:MAX_TERMS]}

    def _uses(self) -> tuple[dict[str, Counter[str]], dict[str, set[int]]]:
        """The spellings and the voices of every noun and of every pair of words that could be a phrase."""
        roles = self._roles()
        nouns = {word for word, part in roles.items() if part is Role.NOUN}
        heads = {word for word, part in roles.items() if part is not Role.MODIFIER}
        forms: defaultdict[str, Counter[str]] = defaultdict(Counter)
        voices: defaultdict[str, set[int]] = defaultdict(set)
        uses: Counter[tuple[str, int]] = Counter()
        for words, voice in zip(self.posts, self.voices, strict=True):
            uses.update([(word, voice) for word in words if word in nouns])
            uses.update([(f"{a} {b}", voice) for a, b in pairwise(words) if b in heads and a in roles])
        for (form, voice), count in uses.items():
            key = " ".join(map(self.lemmas.__getitem__, form.split()))
            forms[key][form] += count
            voices[key].add(voice)
        return forms, voices

    def _roles(self) -> dict[str, Role]:
        """The lexicon's roles, except that a verb which this corpus uses as a noun is one ("the grind")."""
        roles = {word: role(word, base, self.language[word]) for word, base in self.lemmas.items()}
        after = Counter(b for words in self.posts for a, b in pairwise(words) if a in DETERMINERS)
        closing = Counter(a for words in self.posts for a, b in pairwise([*words, "."]) if b in CLOSERS)
        size = self.counts.total()
        for word in [word for word, part in roles.items() if part is Role.GENERAL and is_verb(word)]:
            marked = self.counts[word] / size > 8 * everyday_frequency(word, "en")
            pastime = (
                word.endswith("ing")
                and everyday_frequency(word, "en") < 5e-5
                and closing[word] * 3 >= self.counts[word]
            )
            if not is_filler(word) and (pastime or (marked and after[word] * 5 >= self.counts[word])):
                roles[word] = Role.NOUN
            elif not word.endswith("ing") and after[word] * 8 < self.counts[word]:
                roles[word] = Role.NONE
        for word, base in self.lemmas.items():  # if "stouts" is common, "stout" is a noun
            if roles[word] is Role.NOUN and base in roles and self.counts[word] * 8 >= self.counts[base]:
                roles[base] = roles[base] if is_filler(base) or roles[base] is Role.NONE else Role.NOUN
        return {word: part for word, part in roles.items() if part is not Role.NONE}

    def _term(self, key: str, forms: Counter[str], voices: int, size: int) -> Term:
        """A term is spelled as its lemma, unless hardly anyone writes that ("united states")."""
        commonest = max(sorted(forms), key=forms.__getitem__)
        usual = [everyday_frequency(word, self.language[word]) for word in commonest.split()]
        expected = usual[0] if len(usual) == 1 else min(usual) / 30
        label = key if forms[key] * 10 >= forms.total() else commonest.removesuffix("'s")
        return Term(label, math.log(forms.total() / size / expected), voices)


def _is_phrase(key: str, count: int, totals: Counter[str], size: int) -> bool:
    first, second = key.split()
    if count < 2 or first == second or (is_filler(first) and is_filler(second)):
        return False
    cohesion = math.log(count * size / (totals[first] * totals[second])) / math.log(size / count)
    return cohesion >= LEAST_COHESION + (0.1 if is_filler(first) or is_filler(second) else 0)
