"""A post's words, without links, mentions and code, and with hashtags split."""

import html
import re
import unicodedata
from collections import Counter, defaultdict
from functools import cache
from itertools import chain

import stopwordsiso

from graphsvc.text.terms import LINK

BREAK = "."  # stands for punctuation and dropped words; no phrase crosses one
MAX_CHARS = 5000
NOISE = re.compile(rf"{LINK.pattern}|@[\w.@]+|`[^`\n]*`|</?[a-z][^<>]{{0,200}}>|\\[a-zA-Z]+")
HASHTAG = re.compile(r"#(\w+)")
HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# Japanese has no spaces, but its nouns are mostly runs of katakana or of kanji; hiragana carries the grammar.
JAPANESE_RUN = re.compile("[\u30a1-\u30fa\u30fc]+|[\u3400-\u9fff\u3005]+")
HIRAGANA = re.compile("[\u3040-\u309f]+")
LETTER = r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff])"  # with the vowel signs of Indic scripts
TOKEN = re.compile(rf"{LETTER}+(?:['.]{LETTER}+)*|[^\w \t-]")
ASCII_TOKEN = re.compile(r"[a-z0-9]+(?:['.][a-z0-9]+)*|[^\w \t-]")
# The English list is broad; these may well be what someone cares about.
NOT_STOP_WORDS = {"ai", "ml", "tv", "uk", "web", "computer", "novel", "mug", "fire", "open", "home", "ring"}


def words(text: str) -> list[str]:
    """Lower-case words and punctuation, in order."""
    text = NOISE.sub(f" {BREAK} ", html.unescape(text[:MAX_CHARS]))
    if "#" in text:
        text = HASHTAG.sub(lambda tag: f" {BREAK} {HUMP.sub(' ', tag[1])} {BREAK} ", text)
    if text.isascii():
        return ASCII_TOKEN.findall(text.lower())
    text = unicodedata.normalize("NFKC", text).replace("’", "'")
    text = JAPANESE_RUN.sub(rf" {BREAK} \g<0> {BREAK} ", HIRAGANA.sub(f" {BREAK} ", text))
    return TOKEN.findall(text.lower())


def read(text: str) -> tuple[str, list[str]]:
    """The language and the words. In a language other than English, its stop words become breaks."""
    found = words(text)
    language = _language(set(found))
    if language == "en":
        return language, found
    stop = stop_words(language)
    return language, [BREAK if word in stop else word for word in found]


@cache
def stop_words(language: str) -> frozenset[str]:
    return frozenset(stopwordsiso.stopwords(language) - (NOT_STOP_WORDS if language == "en" else set()))


@cache
def foreign_stop_words() -> dict[str, list[str]]:
    """The languages, other than English, in which each word is a stop word."""
    languages = defaultdict(list)
    for language in sorted(stopwordsiso.langs() - {"en"}):
        for word in filter(str.isalpha, stop_words(language)):
            languages[word].append(language)
    return dict(languages)


def _language(distinct: set[str]) -> str:
    """The language whose stop words the text uses most. English wins a tie, and one word is no evidence."""
    languages, english = foreign_stop_words(), distinct & stop_words("en")
    foreign = [word for word in distinct if word in languages]
    if len(foreign) <= max(len(english), 1):
        return "en"
    votes = Counter(chain.from_iterable(map(languages.__getitem__, foreign)))
    best = max(sorted(votes), key=votes.__getitem__)
    return best if votes[best] > max(len(english), 1) else "en"
