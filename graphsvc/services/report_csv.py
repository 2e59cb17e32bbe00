"""A report's figures as one table for spreadsheets."""

from collections.abc import Iterator
from typing import Any

from graphsvc.insight.results import Response, Segment, TraitGap
from graphsvc.services.report import Report

COLUMNS = (
    *("section", "baseline", "kind", "trait", "label", "users", "baseline_users", "value", "baseline_value"),
    *("measure", "effect", "low", "high", "q_value", "significant", "example_post_ids"),
)
FORMULA_STARTS = ("=", "+", "-", "@")


def report_rows(report: Report) -> Iterator[list[Any]]:
    for row in _records(report):
        yield [_cell(row.get(column)) for column in COLUMNS]


def _records(report: Report) -> Iterator[dict[str, Any]]:
    for section in report.audiences:
        profile, place = section.profile, {"section": section.title, "baseline": section.baseline}
        yield place | {"kind": "size", "users": profile.size, "baseline_users": profile.baseline_size}
        for gap in profile.traits:
            means = {"value": gap.mean, "baseline_value": gap.baseline_mean}
            yield place | {"kind": "trait", "trait": gap.trait, "users": gap.users} | means | _effect(gap)
        for kind, rows in (
            ("age", profile.ages),
            ("gender", profile.genders),
            ("interest", profile.interests),
        ):
            for row in rows:
                counts = {"users": row.users, "baseline_users": row.baseline_users}
                shares = {"value": row.share, "baseline_value": row.baseline_share}
                yield place | {"kind": kind, "label": row.label} | counts | shares | _effect(row)
    for cell in report.responses.cells:
        yield {
            "section": "What each trait responds to",
            "baseline": "users below the trait's average",
            "kind": cell.concept.kind.value,
            "trait": cell.trait,
            "label": cell.concept.label,
            "users": cell.users_above,
            "baseline_users": cell.users_below,
            "example_post_ids": "|".join(post.id for post in cell.examples),
        } | _effect(cell)


def _effect(row: TraitGap | Segment | Response) -> dict[str, Any]:
    measure, effect = ("difference", row.difference) if isinstance(row, TraitGap) else ("lift", row.lift)
    test = {"q_value": row.q_value, "significant": "true" if row.significant else "false"}
    return {"measure": measure, "effect": effect, "low": row.low, "high": row.high} | test


def _cell(value: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running users' text as a formula."""
    if isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS):
        return f"'{value}"
    return f"{value:.4g}" if isinstance(value, float) else value
