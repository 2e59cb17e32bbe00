"""Times in their usual spellings, into microseconds since the epoch."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, tzinfo
from decimal import Decimal
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

from graphsvc.domain.errors import BadInput
from graphsvc.domain.values import shown
from graphsvc_loaders.readers.cells import keyword
from graphsvc_loaders.readers.options import LoadOptions

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MICROSECOND = timedelta(microseconds=1)
MICROS = 1_000_000
EPOCH_SECONDS = (10**8, 5 * 10**9)  # 1973 to 2128: narrow enough to tell the units apart
NUMERIC = re.compile(r"\d+(?:\.\d+)?(?:e\+?\d\d?)?")
COMPACT = re.compile(r"((?:19|20)\d\d[01]\d[0-3]\d)(\d{4}|\d{6})?")
YEAR_LAST = re.compile(r"(?:[a-z]+,? )?(\d\d?) ?([/.-]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?!\d)(.*)")
CLEAR_ORDER = re.compile(r"^\d{4}[-/.]|JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC")
ZONE_PREFIX = re.compile(r"(?:GMT|UTC)(?=[+-]\d)|\([A-Z ]+\)$")  # dateutil reads GMT+2 as two hours behind
ZONE_HOURS = {"UTC": 0, "GMT": 0, "Z": 0, "CET": 1, "CEST": 2, "JST": 9}
ZONE_HOURS |= {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}


def zone_named(name: str) -> tzinfo:
    try:
        return UTC if name == "UTC" else ZoneInfo(name)
    except (KeyError, ValueError, OSError) as error:
        raise BadInput(f"--timezone {shown(name)} is unknown; give a name such as Europe/Paris.") from error


class TimeColumn:
    """Parses one column. `whole_column` is read only if a date such as 03/04/2026 needs the others."""

    def __init__(self, options: LoadOptions, whole_column: Callable[[], Iterable[Any]] = tuple) -> None:
        self._zone, self._stated_order = zone_named(options.timezone), options.date_order
        self._whole_column = whole_column

    def __call__(self, cell: Any) -> int | None:
        try:
            is_iso = type(cell) is str and cell[4:5] == "-" and cell[10:11] in "T "
            moment = datetime.fromisoformat(cell) if is_iso else None
        except ValueError:
            moment = None
        try:
            if moment is None and (moment := self._spelled(cell)) is None:
                return None
            if moment.tzinfo is not UTC:
                moment = (moment if moment.tzinfo else moment.replace(tzinfo=self._zone)).astimezone(UTC)
        except (ValueError, ArithmeticError) as error:
            raise BadInput(f"{shown(cell)} is not a time; write one such as 2026-03-31T14:00:00Z") from error
        return (moment - EPOCH) // MICROSECOND

    def _spelled(self, cell: Any) -> datetime | None:
        if isinstance(cell, datetime):
            return cell
        if isinstance(cell, date):
            return datetime(cell.year, cell.month, cell.day)
        if (word := keyword(cell)) is None:
            return None
        if NUMERIC.fullmatch(word):
            return _from_number(word)
        if match := YEAR_LAST.fullmatch(word):
            first, mark, second, year, rest = match.groups()
            day, month = (first, second) if self._day_first(int(first), mark, int(second)) else (second, first)
            century = "" if len(year) == 4 else "20" if year < "69" else "19"
            word = f"{date(int(century + year), int(month), int(day))}{rest}"
        with suppress(ValueError):
            if word[4:5] == "-" and word[10:11] in "t ":
                return datetime.fromisoformat(word.upper())
        return _from_words(word.upper())

    def _day_first(self, first: int, mark: str, second: int) -> bool:
        if self._stated_order:
            return self._stated_order == "dmy"
        if first > 12 or second > 12 or first == second:
            return first > 12
        if len(self._orders_seen) == 1:
            return "dmy" in self._orders_seen
        if mark == "." and not self._orders_seen:
            return True
        raise BadInput(f"{first:02}{mark}{second:02} could be day first or month first; give --date-order dmy or mdy")

    @cached_property
    def _orders_seen(self) -> set[str]:
        orders = set()
        for cell in self._whole_column():
            if match := YEAR_LAST.fullmatch(keyword(cell) or ""):
                first, second = int(match[1]), int(match[3])
                if min(first, second) <= 12 < max(first, second) <= 31:
                    orders.add("dmy" if first > 12 else "mdy")
        return orders


def _from_number(word: str) -> datetime:
    if match := COMPACT.fullmatch(word):
        return datetime.fromisoformat(f"{match[1]}T{match[2] or '00'}")
    value = int(word) if word.isdecimal() else Decimal(word)
    for per_second in (1, 10**3, 10**6, 10**9):
        if EPOCH_SECONDS[0] * per_second <= value < EPOCH_SECONDS[1] * per_second:
            return EPOCH + int(value * MICROS // per_second) * MICROSECOND
    raise BadInput(
        f"{shown(word)} is not an epoch time; if it is a spreadsheet's day number, format the column as dates"
    )


def _from_words(word: str) -> datetime:
    from dateutil import parser

    def offset(name: str | None, seconds: int | None) -> int | None:
        if name and seconds is None and name not in ZONE_HOURS:
            raise BadInput(f"the time zone {shown(name)} is unclear; write an offset such as +01:00")
        return ZONE_HOURS[name] * 3600 if name and seconds is None else seconds

    word = ZONE_PREFIX.sub("", word[:100])
    if not CLEAR_ORDER.search(word):
        raise ValueError("the day and the month could be either way round")
    one, other = (parser.parse(word, default=datetime(n, n, n), tzinfos=offset) for n in (1, 3))
    if one != other:
        raise ValueError("the day, month or year is missing")
    return one
