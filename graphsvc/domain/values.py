"""Ids and profile values as people write them, into the one form that the graph stores."""

import re
import unicodedata
from typing import NamedTuple

from graphsvc.domain.errors import BadInput
from graphsvc.domain.names import MAX_ID_BYTES

MAX_AGE = 125
OPEN_BAND_YEARS = 10  # an open band such as `65+` counts as ten years wide when a midpoint is needed
NOT_GIVEN = frozenset({"", "-", "--", "?", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "\\n", "<na>"})
WITHHELD = NOT_GIVEN | {"u", "unknown", "unspecified", "not specified", "undisclosed", "prefer not to say"}
GENDERS = {
    **dict.fromkeys(("f", "w", "fem", "woman", "women", "girl", "femme", "weiblich", "mujer"), "female"),
    **dict.fromkeys(("femenino", "feminino", "féminin", "女", "女性"), "female"),
    **dict.fromkeys(("m", "man", "men", "boy", "homme", "männlich", "hombre"), "male"),
    **dict.fromkeys(("masculino", "masculin", "男", "男性"), "male"),
    **dict.fromkeys(("nb", "enby", "nonbinary", "non binary"), "non-binary"),
}
ROUNDED_ID = re.compile(r"\d(?:[.,]\d+[eE]\+?|[eE]\+)\d+")
CONTROL = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
MBTI = re.compile(r"([ei][ns][tf][jp])(?:[- ]?[at])?")
YEARS = re.compile(r"\s*(?:years?|yrs?|y/?o|y)\b(?: old)?")
AGE_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:e[+-]?\d+)?")
CLOSED_BAND = re.compile(r"(\d{1,3})\s*(?:[-–—~_]|to|\.\.)\s*(\d{1,3})")
DECADE = re.compile(r"(\d0)'?s")
BAND_ABOVE = re.compile(r"(?:>=?|≥|over|above)\s*(\d{1,3})|(\d{1,3})\s*(?:\+|-|(?:and|or) (?:over|older|above|up))")
BAND_BELOW = re.compile(r"(?:<=?|≤|under|below)\s*(\d\d)|(\d\d) (?:and|or) (?:under|younger|below)|-(\d[479])")


class Age(NamedTuple):
    age: float  # a band's midpoint
    low: float  # the least that it could be
    band: str | None = None


def shown(value: object) -> str:
    """A value for a message: short, and with nothing that a terminal would act on."""
    text = str(value)
    return repr(text if len(text) <= 40 else text[:37] + "...")


def folded(text: str) -> str:
    """A keyword without its letter case, width, padding or closing period."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")


def checked_id(id_: str) -> str:
    """The id unchanged, if the graph can hold it."""
    if id_.isalnum() and len(id_) * 4 <= MAX_ID_BYTES:
        return id_
    if not id_.strip():
        raise BadInput("an id is empty; give it a value")
    if CONTROL.search(id_):
        raise BadInput(f"the id {shown(id_)} holds a control character or a stray byte; remove it")
    if len(id_.encode()) > MAX_ID_BYTES:
        raise BadInput(f"the id {shown(id_)} is longer than {MAX_ID_BYTES} bytes; use a shorter one")
    if ROUNDED_ID.fullmatch(id_):
        raise BadInput(
            f"the id {shown(id_)} is in exponent form, so a spreadsheet has rounded its digits away; "
            "save the source again with this column formatted as text"
        )
    return id_


def parse_gender(text: str) -> str | None:
    """`female`, `male`, or the person's own word in lower case. None if withheld."""
    word = folded(text)
    if word in WITHHELD:
        return None
    if len(word) > 100 or CONTROL.search(word):
        raise BadInput(f"{shown(text)} is not a gender; write a word such as female, male or non-binary")
    return GENDERS.get(word, word)


def parse_mbti(text: str) -> str | None:
    """Four capitals; the `-A` or `-T` that some tests append is dropped."""
    word = folded(text)
    if word in WITHHELD:
        return None
    if not (match := MBTI.fullmatch(word)):
        raise BadInput(f"{shown(text)} is not an MBTI type; write four letters such as INTJ")
    return match[1].upper()


def parse_age(value: str | float) -> Age | None:
    """A number of years, or a band such as `20-29`, `30s`, `65+` or `under 18`."""
    word = YEARS.sub("", folded(str(value)))
    if word in WITHHELD:
        return None
    if AGE_NUMBER.fullmatch(word):
        years = float(word.replace(",", "."))
        if years <= MAX_AGE:
            return Age(years, years)
    elif (ends := _band(word)) and ends[0] <= min(ends[1], MAX_AGE):
        low, high = ends
        if high <= MAX_AGE:
            middle = ((low or max(high - OPEN_BAND_YEARS, 0)) + high) / 2
            return Age(middle, float(low), word)
    raise BadInput(f"{shown(value)} is not an age; write years up to {MAX_AGE}, or a band such as 20-29")


def _band(word: str) -> tuple[int, int] | None:
    if match := CLOSED_BAND.fullmatch(word):
        return int(match[1]), int(match[2])
    if match := DECADE.fullmatch(word):
        return int(match[1]), int(match[1]) + 9
    if match := BAND_ABOVE.fullmatch(word):
        low = int(match[1] or match[2])
        return low, min(low + OPEN_BAND_YEARS, MAX_AGE)
    if match := BAND_BELOW.fullmatch(word):
        return 0, int(match[1] or match[2] or match[3])
    return None
