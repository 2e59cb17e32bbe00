"""One cell, as text or as a typed format holds it, into a value. A bad one raises BadInput."""

import ast
import math
import os
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any
from uuid import UUID

from graphsvc.domain.errors import BadInput
from graphsvc.domain.names import MAX_TEXT_CHARS, topic_id
from graphsvc.domain.values import NOT_GIVEN, checked_id, folded, shown

Parser = Callable[[Any], Any]
EXACT_DIGITS = 1e15  # spreadsheets keep fifteen
MAX_NUMBER = 1e30
BOOLEANS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "1.0", "x", "on", "wahr", "vrai", "verdadero"), True),
    **dict.fromkeys(("ja", "oui", "si", "sí", "sim"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "0.0", "off", "falsch", "faux", "falso"), False),
    **dict.fromkeys(("nein", "non", "não"), False),
}
SHEET_ERRORS = frozenset({"#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!"})
NUMBER = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?")
GROUPED = re.compile(r"-?\d{1,3}(?:( )\d{3}(?: \d{3})*(?:[.,]\d+)?|([.,])\d{3}(?:\2\d{3})*(?!\2)[.,]\d+)")
MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
SURROGATE = re.compile(r"[\ud800-\udfff]")
STRAY_BYTE = re.compile(r"[\udc80-\udcff]")  # how the decoder passes on a byte that it cannot read
SHA256 = re.compile(r"[0-9a-f]{64}")


class Verbatim(str):
    """Text that an export marked as exact, so it is neither trimmed nor normalised."""


def is_blank(cell: Any) -> bool:
    return cell is None or cell != cell or (isinstance(cell, str) and not cell.strip())


def keyword(cell: Any) -> str | None:
    """A cell that is no free text, folded. None for the usual spellings of a missing value."""
    if cell is None or (word := folded(str(cell))) in NOT_GIVEN:
        return None
    return word


def identifier(cell: Any) -> str | None:
    if type(cell) is str:
        if not (cell := cell.strip()):
            return None
        if cell in SHEET_ERRORS:
            raise BadInput(f"{cell} is a spreadsheet's error, not an id; mend the formula")
        return checked_id(cell if cell.isascii() else _decoded(cell))
    if isinstance(cell, Verbatim):
        return checked_id(str(cell))
    if is_blank(cell):
        return None
    if type(cell) is int or isinstance(cell, UUID):
        return checked_id(str(cell))
    if isinstance(cell, Decimal) or (isinstance(cell, float) and abs(cell) < EXACT_DIGITS):
        return str(int(cell)) if cell == int(cell) else str(cell)
    if isinstance(cell, float):
        raise BadInput(f"the id {cell:G} is a number too long to keep its digits; store this column as text")
    raise BadInput(f"{shown(cell)} is a {type(cell).__name__}, not an id; store this column as text")


def text(cell: Any) -> str | None:
    if isinstance(cell, Verbatim):
        return _decoded(str(cell))
    if is_blank(cell):
        return None
    if isinstance(cell, list | dict | bytes):
        raise BadInput(f"{shown(cell)} is a {type(cell).__name__}; give plain text")
    words = str(cell).replace("\0", "").strip()
    if len(words) > MAX_TEXT_CHARS:
        raise BadInput(f"the text has over {MAX_TEXT_CHARS:,} characters; shorten it, or close its quote")
    return (words if words.isascii() else unicodedata.normalize("NFC", _decoded(words))) or None


def number(cell: Any) -> float | None:
    """A lone comma is a decimal comma."""
    if (word := keyword(cell)) is None:
        return None
    word = word.replace("\u2212", "-")
    if match := GROUPED.fullmatch(word):
        word = word.replace(match[1] or match[2], "")
    if not NUMBER.fullmatch(word) or abs(value := float(word.replace(",", "."))) > MAX_NUMBER:
        raise BadInput(f"{shown(cell)} is not a number; write one such as 0.75")
    return value


def weight(cell: Any, decimal_comma: bool) -> float | None:
    if not decimal_comma and MAYBE_THOUSANDS.fullmatch(keyword(cell) or ""):
        raise BadInput(f"the comma in {shown(cell)} may mark decimals or thousands; write a point or nothing")
    if (value := number(cell)) is not None and value < 0:
        raise BadInput(f"{shown(cell)} is negative; a weight is 0 or more")
    return value


def trait(cell: Any, scale: tuple[float, float]) -> float | None:
    if (value := number(cell)) is None:
        return None
    low, high = scale
    if not low <= value <= high:
        raise BadInput(f"{value:g} is outside the scale {low:g} to {high:g}; state the scale, as in --trait-scale 1:5")
    return (value - low) / (high - low)


def boolean(cell: Any) -> bool | None:
    if (word := keyword(cell)) is None:
        return None
    if word not in BOOLEANS:
        raise BadInput(f"{shown(cell)} is neither true nor false; write one of those")
    return BOOLEANS[word]


def topic(cell: Any) -> str | None:
    """The label. It is None if nothing would remain of it as a topic's id."""
    label = text(cell)
    return label if label and (id_ := topic_id(label)) and checked_id(id_) else None


def list_of(parse: Parser) -> Parser:
    """For `a|b`, a list, or a list written as text by JSON or Python."""

    def parse_list(cell: Any) -> list | None:
        if is_blank(cell):
            return None
        if isinstance(cell, str):
            items: Any = cell.split("|")
            if cell.lstrip().startswith("["):
                with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
                    items = list(ast.literal_eval(cell.strip()))
            if isinstance(cell, Verbatim):
                items = [Verbatim(item) if isinstance(item, str) else item for item in items]
        else:
            items = cell if isinstance(cell, list) else [cell]
        return [value for value in map(parse, items) if value is not None] or None

    return parse_list


def says_missing(cell: Any) -> bool:
    return type(cell) is str and len(cell) < 8 and keyword(cell) is None


def unless_missing(parse: Parser) -> Parser:
    """For columns in which `NA` or `null` means no value. As an id or a text, they are what they say."""
    return lambda cell: None if says_missing(cell) else parse(cell)


def image(cell: Any, folder: Path) -> str | None:
    path = text(cell)
    if path is None or "://" in path or isinstance(cell, Verbatim):
        return path
    return os.path.normpath(folder / path.replace("\\", "/"))


def digest(cell: Any) -> str | None:
    if (word := keyword(cell)) is not None and not SHA256.fullmatch(word):
        raise BadInput(f"{shown(cell)} is not a SHA-256 hash; take this table from `graphsvc export`")
    return word


def component(cell: Any) -> float:
    with suppress(ValueError, TypeError, OverflowError):
        if math.isfinite(value := float(cell)) and abs(value) <= MAX_NUMBER:
            return value
    raise BadInput(f"{shown(cell)} is not a number; write a vector such as 0.1|0.7|0.2")


def _decoded(words: str) -> str:
    """Half an emoji, which cutting a text short leaves in JSON, becomes the replacement character."""
    if not SURROGATE.search(words):
        return words
    if STRAY_BYTE.search(words):
        raise BadInput("the text is not in UTF-8; save the file as UTF-8, or name its --encoding, as in cp1252")
    return SURROGATE.sub("\ufffd", words)
