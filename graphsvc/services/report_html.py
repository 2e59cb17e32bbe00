"""A report as one page, with no script and nothing fetched from elsewhere."""

import base64
import io
import math
from datetime import UTC, datetime
from importlib.util import find_spec
from pathlib import Path

import jinja2

from graphsvc.insight.results import ConceptKind, Response, TraitResponses
from graphsvc.insight.statistics import FALSE_DISCOVERY_RATE, MIN_GROUP
from graphsvc.personality.scores import AXES
from graphsvc.services.report import Report

POLES = (
    ("Extravert", "Introvert"),
    ("Intuitive", "Sensing"),
    ("Thinking", "Feeling"),
    ("Judging", "Perceiving"),
)
AXIS_POLES = dict(zip(AXES, POLES, strict=True))
KINDS = {ConceptKind.TOPIC: "Topics", ConceptKind.LEXICON: "Kinds of words", ConceptKind.IMAGE: "Images"}
HIGHLIGHTS = 2  # for each side of a trait and kind of concept
NOTABLE_LIFT = 1.1
THUMBNAIL = (200, 200)


def render_report(report: Report) -> str:
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"trait": _trait_name, "count": "{:,}".format, "log2": math.log2, "times": _times}
    highlights = _highlights(report.responses)
    shown = {post.id for cells in highlights.values() for cell in cells for post in cell.examples}
    return pages.get_template("report.html").render(
        report=report,
        built=f"{datetime.fromtimestamp(report.built_at, UTC):%d %B %Y, %H:%M} UTC".lstrip("0"),
        kinds=KINDS,
        cells={(cell.trait, cell.concept): cell for cell in report.responses.cells},
        highlights=highlights,
        thumbnails={id_: _thumbnail(path) for id_, path in report.images.items() if path and id_ in shown},
        min_group=MIN_GROUP,
        false_discoveries=f"{FALSE_DISCOVERY_RATE:.0%}",
    )


def _highlights(responses: TraitResponses) -> dict[str, list[Response]]:
    """The surest findings, under the name of the group that responds."""
    groups: dict[str, list[Response]] = {}
    kinds = list(KINDS)
    for cell in sorted(
        (cell for cell in responses.findings if max(cell.lift, 1 / cell.lift) >= NOTABLE_LIFT),
        key=lambda cell: (responses.traits.index(cell.trait), cell.lift < 1, kinds.index(cell.concept.kind)),
    ):
        poles = AXIS_POLES.get(cell.trait, (f"High {cell.trait}", f"Low {cell.trait}"))
        cells = groups.setdefault(poles[cell.lift < 1], [])
        if sum(other.concept.kind is cell.concept.kind for other in cells) < HIGHLIGHTS:
            cells.append(cell)
    return groups


def _trait_name(trait: str) -> str:
    return f"{AXIS_POLES[trait][0]} ({trait[-1].upper()})" if trait in AXES else trait.capitalize()


def _times(lift: float) -> str:
    return f"{lift:.0f}" if lift >= 10 else f"{lift:.2f}"


def _thumbnail(path: str) -> str | None:
    """A data address; None without the `images` extra, or if the file has gone bad since the build."""
    if not find_spec("PIL"):
        return None
    from graphsvc.services.pictures import open_picture

    picture, buffer = open_picture(path, THUMBNAIL[0]), io.BytesIO()
    if isinstance(picture, str):
        return None
    picture.thumbnail(THUMBNAIL)
    picture.save(buffer, "JPEG", quality=80)
    return f"data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}"
