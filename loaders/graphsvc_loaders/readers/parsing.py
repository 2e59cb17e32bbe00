"""A source's cells into checked values, with each bad row rejected and each good one kept."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from graphsvc.domain.errors import BadInput
from graphsvc.domain.names import TRAITS
from graphsvc.domain.settings import Settings
from graphsvc.domain.values import parse_age, parse_gender, parse_mbti
from graphsvc_loaders.readers import cells
from graphsvc_loaders.readers.batch import Batch
from graphsvc_loaders.readers.cells import Parser, Verbatim
from graphsvc_loaders.readers.report import FileReport
from graphsvc_loaders.readers.source import Source
from graphsvc_loaders.readers.tables import ESCAPED, EVENTS, TABLES
from graphsvc_loaders.readers.times import TimeColumn

LAYOUTS = TABLES | EVENTS
RETWEET = re.compile(r"RT @[\w.-]+:")


def parsed(source: Source, report: FileReport) -> Iterator[Batch]:
    parsers = _parsers(source)
    for raw in source.batches(report):
        report.read += len(raw)
        batch, faults = _parse(_unescaped(raw), parsers)
        if "rating" in batch.columns:
            _check_ratings(batch, source.options.min_rating, faults)
        for row in sorted(faults):
            report.reject(batch.lines[row], faults[row])
        batches = []
        if faults:
            batches.append(_protections(batch, faults))
            batch = batch.where(row not in faults for row in range(len(batch)))
        if "rating" in batch.columns:
            liked = batch.where(rating >= source.options.min_rating for rating in batch["rating"])
            report.skip("rated below --min-rating", len(batch) - len(liked))
            batch = liked
        batches += _without_retweets(batch, report) if batch.table == "posts" else [batch]
        yield from filter(len, batches)


def _parsers(source: Source) -> dict[str, Parser]:
    def all_times() -> Iterator[Any]:
        return (cell for batch in source.batches(FileReport("")) for cell in batch["created_at"])

    def worded(parse: Parser) -> Parser:
        return lambda cell: None if (words := cells.text(cell)) is None else parse(words)

    ids = ("user_id", "brand_id", "post_id", "author_id", "about_post_id", "record")
    return {
        **dict.fromkeys(ids, cells.identifier),
        **dict.fromkeys(("name", "industry", "text"), cells.text),
        "url": cells.unless_missing(cells.text),
        **dict.fromkeys(("opted_out", "candidate"), cells.boolean),
        **dict.fromkeys(TRAITS, partial(cells.trait, scale=source.options.trait_scale)),
        "age": worded(parse_age),
        "gender": worded(parse_gender),
        "mbti": worded(parse_mbti),
        "created_at": TimeColumn(source.options, all_times),
        "image": cells.unless_missing(partial(cells.image, folder=source.path.parent.resolve())),
        "image_vector": cells.unless_missing(cells.list_of(cells.component)),
        "tags": cells.unless_missing(cells.list_of(cells.topic)),
        "topic": cells.topic,
        "weight": partial(cells.weight, decimal_comma=source.decimal_comma),
        "rating": cells.number,
        "records": cells.list_of(cells.identifier),
        "hash": cells.digest,
    }


def _unescaped(raw: Batch) -> Batch:
    if ESCAPED not in raw.columns:
        return raw
    columns: dict[str, Any] = {name: list(values) for name, values in raw.columns.items() if name != ESCAPED}
    for row, names in enumerate(raw[ESCAPED]):
        for name in names.split("|") if isinstance(names, str) else ():
            if name in columns and isinstance(cell := columns[name][row], str):
                columns[name][row] = Verbatim(cell.removeprefix("'"))
    return Batch(raw.table, raw.lines, columns)


def _parse(raw: Batch, parsers: dict[str, Parser]) -> tuple[Batch, dict[int, str]]:
    """Also gives the first fault of each bad row."""
    faults: dict[int, str] = {}
    columns: dict[str, Sequence[Any]] = {}
    for name, values in raw.columns.items():
        try:
            columns[name] = list(map(parsers[name], values))
        except BadInput:
            columns[name] = list(_one_by_one(name, values, parsers[name], faults))
    batch = Batch(raw.table, raw.lines, columns)
    for name in LAYOUTS[raw.table].required:
        if None in batch[name]:
            for row, value in enumerate(batch[name]):
                if value is None:
                    faults.setdefault(row, f"{name} is empty; every row needs one")
    return batch, faults


def _one_by_one(name: str, values: Sequence[Any], parse: Parser, faults: dict[int, str]) -> Iterator[Any]:
    for row, cell in enumerate(values):
        try:
            yield parse(cell)
        except BadInput as error:
            faults.setdefault(row, f"{name}: {error}")
            yield None


def _check_ratings(batch: Batch, least: float | None, faults: dict[int, str]) -> None:
    for row, rating in enumerate(batch["rating"]):
        if least is None:
            faults.setdefault(row, "there are ratings; say which count as a like, as in --min-rating 4")
        elif rating is None:
            faults.setdefault(row, "rating is empty, so this may or may not be a like; fill it in")


def _protections(batch: Batch, faults: dict[int, str]) -> Batch:
    """An opt-out or a minor's age holds even when the rest of its row is rejected."""
    ids, opted_out = batch["user_id"], batch["opted_out"]
    ages = [age if age and age.low < Settings.min_profiling_age else None for age in batch["age"]]
    rows = [row for row in sorted(faults) if ids[row] and (opted_out[row] or ages[row])]
    given = [{"user_id": ids[row], "opted_out": opted_out[row], "age": ages[row]} for row in rows]
    return Batch.of("users", [batch.lines[row] for row in rows], given)


def _without_retweets(posts: Batch, report: FileReport) -> list[Batch]:
    """A retweet is a like of the original; its words are not the user's own."""
    marks = [
        bool(text and author and not brand and not candidate and RETWEET.match(text))
        for text, author, brand, candidate in zip(
            posts["text"], posts["author_id"], posts["brand_id"], posts["candidate"], strict=True
        )
    ]
    if not any(marks):
        return [posts]
    retweets = posts.where(marks)
    known = retweets.where(retweets["about_post_id"])
    report.skip("retweets with no about_post_id", len(retweets) - len(known))
    likes = {
        "user_id": known["author_id"],
        "post_id": known["about_post_id"],
        "created_at": known["created_at"],
    }
    return [posts.where(not mark for mark in marks), Batch("likes", known.lines, likes)]
