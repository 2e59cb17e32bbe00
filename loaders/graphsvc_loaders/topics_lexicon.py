"""What word lists say about a word: its lemma, its part of speech and how common it is."""

from enum import Enum
from functools import cache
from pathlib import Path

import simplemma
import wordfreq
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from graphsvc.interests.words import foreign_stop_words, stop_words
from graphsvc.text.lexicon import package_text

RAREST = 5e-7  # stands for the frequency of a word that is in no list
MAX_LETTERS = 30


class Role(Enum):
    NONE = 0
    MODIFIER = 1  # may start a phrase: "neural"
    GENERAL = 2  # may start or end one: "learning", "system"
    NOUN = 3  # may also stand alone


def lemma(word: str, language: str) -> str:
    """In English only plurals are folded, since `mining` is not `mine`."""
    if language not in SUPPORTED_LANGUAGES or not word.isalpha():
        return word.removesuffix("'s")
    if language == "en" and not (word.endswith("s") and len(word) > 3):
        return word
    base = simplemma.lemmatize(word, language).lower()
    return base if base[:2] == word[:2] and base.isalpha() else word


def role(word: str, base: str, language: str) -> Role:
    chatter, general = _filler()
    if not _is_wordlike(base) or base in chatter or word in chatter:
        return Role.NONE
    tag = _tags().get(word)
    if stop_words("en") & {word, base}:
        return Role.GENERAL if tag in ("NN", "NNS") and len(base) > 3 else Role.NONE
    if language != "en":
        return Role.NONE if base in stop_words(language) else Role.NOUN
    if tag is None and word.endswith(("ly", "ed", "ize", "ise")):
        return Role.NONE
    if tag in (None, "FW") and word in foreign_stop_words() and _is_foreign(word):
        return Role.NONE
    if tag in ("JJ", "VBN") or (tag is None and word.endswith(("ional", "ical", "ive", "ous", "able"))):
        return Role.MODIFIER
    if is_verb(word) and tag != "VBD":
        return Role.GENERAL
    if tag is not None and not tag.startswith(("NN", "FW")):
        return Role.NONE
    return Role.GENERAL if base in general or word in general else Role.NOUN


def is_listed(word: str) -> bool:
    return word in _tags()


def is_filler(word: str) -> bool:
    return word in stop_words("en") or any(word in group for group in _filler())


def is_verb(word: str) -> bool:
    return _tags().get(word, "VBG" if word.endswith("ing") else "").startswith("VB")


def everyday_frequency(word: str, language: str) -> float:
    """The word's share of ordinary text."""
    return _frequencies(language).get(word, RAREST)


def _is_wordlike(word: str) -> bool:
    letters = sum(not character.isdigit() for character in word)
    shortest = 3 if word.isascii() and word not in ("ai", "ml", "tv", "uk", "vr", "3d", "f1") else 2
    return shortest <= len(word) <= MAX_LETTERS and 2 * letters >= len(word) and not set(word) & set("'.")


def _is_foreign(word: str) -> bool:
    """Whether a word is a stop word of a language in which it is far commoner than in English."""
    languages = foreign_stop_words()[word]
    return len(languages) > 3 or any(
        everyday_frequency(word, language) > 30 * everyday_frequency(word, "en")
        for language in set(languages) & {"de", "es", "fr", "it", "nl", "pt", "ru"}
    )


@cache
def _frequencies(language: str) -> dict[str, float]:
    listed = language in wordfreq.available_languages("small")
    return wordfreq.get_frequency_dict(language, "small") if listed else {}


@cache
def _tags() -> dict[str, str]:
    """The usual Penn Treebank tag of each English word, from Brill's lexicon as TextBlob ships it."""
    table = package_text("textblob", "textblob/en/en-lexicon.txt")
    return dict(line.split()[:2] for line in table.splitlines() if line[:1].islower())


@cache
def _filler() -> list[frozenset[str]]:
    groups = Path(__file__).with_name("topics_filler.txt").read_text(encoding="utf-8").split("\n\n")[1:]
    return [frozenset(group.partition("\n")[2].split()) for group in groups]
