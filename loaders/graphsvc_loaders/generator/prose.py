"""The words of generated posts. None holds a double quote, so each is a safe CSV cell inside quotes."""

from itertools import product

import numpy as np

from graphsvc_loaders.generator.draws import chance, strings, zipf
from graphsvc_loaders.generator.themes import THEMES

# `{0}` is the theme; `{1}` and `{2}` are two of its words.
OWN_SENTENCES = (
    "More {0} this week, mostly the {1} and the {2}.",
    "Thinking about {0} again, and about that {1}.",
    "Spent the morning on the {1}, then the {2}.",
    "Any tips on the {1}? Still new to {0}.",
    "The {1} was good, but the {2} was even better.",
    "Finally tried the {1} after all that talk about {0}.",
    "Nothing beats {0} when the {1} is just right.",
    "Back to the {1} today, with the {2} next.",
)
LIVELY_OFFERS = (
    "Big news for {0} fans: our new {1} is here! Bring your friends and celebrate the {2}!",
    "Join the {0} party! Amazing {1}, exciting {2} and fun for everyone!",
    "Wow, look at that {1}! Come and share the {2} with the whole {0} crowd!",
)
CALM_OFFERS = (
    "A quiet guide to {0}: how to choose the {1} and look after the {2}.",
    "Notes on {0}. A closer look at the {1}, and why the {2} matters.",
    "Take your time with {0}: the {1} and the {2}, explained simply.",
)
# For each trait in order: the remarks of low scorers, then of high scorers.
REMARKS = (
    (
        ("Same as usual, and that suits me.", "Keeping it plain and simple.", "No need to change a thing."),
        ("I wonder what else is possible.", "Such a strange, beautiful idea.", "Curious to explore further."),
    ),
    (
        ("Forgot again, oh well lol.", "Whatever, maybe later.", "Kinda just winging it."),
        ("All done, right on schedule.", "Carefully planned and prepared.", "Finished it ahead of time."),
    ),
    (
        ("Nice to be alone for a while.", "Quietly, by myself.", "Staying in, I think."),
        ("We had so much fun together!", "Who is coming with us?!", "Cannot wait to see you all!"),
    ),
    (
        ("Frankly, most of them are wrong.", "What a stupid fuss.", "Do not argue with me."),
        ("Thank you all, so kind.", "Always glad to help.", "Grateful for you, truly."),
    ),
    (
        ("Feeling calm and relaxed.", "No trouble at all.", "It will be fine."),
        ("I am so worried I got it wrong.", "I feel nervous and tired.", "Ugh, why me."),
    ),
)
REMARK_SHARE, REMARK_PULL = 0.7, 1.2
SYLLABLES = [start + end for start, end in product("bdfgklmnprstvz", ("a", "el", "i", "on", "u", "ex"))]
RARE_WORDS, RARE_SHARE = 400_000, 0.35


class Prose:
    def __init__(self) -> None:
        self._own, self._offers = _rendered(OWN_SENTENCES), _rendered(CALM_OFFERS + LIVELY_OFFERS)
        self._remarks = " " + np.array(REMARKS, object)
        self._words = np.array([theme.words for theme in THEMES], object)
        self._names = strings(theme.name for theme in THEMES)

    def timeline(self, rng: np.random.Generator, theme: np.ndarray, traits: np.ndarray) -> np.ndarray:
        """`traits` are the authors' standard scores, (posts, 5)."""
        size = len(theme)
        text = self._own[theme, rng.integers(len(OWN_SENTENCES), size=size), *self._word_pairs(rng, size)]
        trait = rng.integers(5, size=size)
        high = rng.random(size) < chance(REMARK_PULL * traits[np.arange(size), trait])
        remarks = self._remarks[trait, high.astype(int), rng.integers(3, size=size)]
        return _with_rare_words(rng, text + np.where(rng.random(size) < REMARK_SHARE, remarks, ""), theme)

    def offers(self, rng: np.random.Generator, theme: np.ndarray, lively: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Brands' posts, and their tags."""
        form = rng.integers(len(CALM_OFFERS), size=len(theme)) + len(CALM_OFFERS) * lively
        first, second = self._word_pairs(rng, len(theme))
        text = _with_rare_words(rng, self._offers[theme, form, first, second], theme)
        return text, self._names[theme] + "|" + self._words[theme, first]

    def _word_pairs(self, rng: np.random.Generator, size: int) -> tuple[np.ndarray, np.ndarray]:
        words = self._words.shape[1]
        first, second = zipf(rng, words, size), zipf(rng, words - 1, size)
        return first, second + (second >= first)


def _rendered(forms: tuple[str, ...]) -> np.ndarray:
    """Every sentence, by theme, form and two words."""
    words = len(THEMES[0].words)
    sentences = strings(
        form.format(theme.name, *pair) for theme in THEMES for form in forms for pair in product(theme.words, repeat=2)
    )
    return sentences.reshape(len(THEMES), len(forms), words, words)


def _with_rare_words(rng: np.random.Generator, text: np.ndarray, theme: np.ndarray) -> np.ndarray:
    """Coined hashtags stand in for the product names and slang that give real text its long tail."""
    rows = np.flatnonzero(rng.random(len(text)) < RARE_SHARE)
    syllables, base = strings(SYLLABLES), len(SYLLABLES)
    code = (zipf(rng, RARE_WORDS, len(rows)) * len(THEMES) + theme[rows]) * 7919 % base**3
    text[rows] += " #" + syllables[code % base] + syllables[code // base % base] + syllables[code // base**2]
    return text
