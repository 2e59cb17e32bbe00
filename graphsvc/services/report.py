"""Gathers what a report shows. It names no user."""

from collections.abc import Sequence
from dataclasses import dataclass

from graphsvc.domain.errors import NotFound
from graphsvc.insight.results import AudienceProfile, ConceptKind, TraitResponses
from graphsvc.services.feeds import Feeds
from graphsvc.services.insight import Insight
from graphsvc.services.runtime import Runtime

OVERVIEW_BRANDS = 6
INTERESTS, CONCEPTS = 10, 12


@dataclass(frozen=True)
class Section:
    title: str
    baseline: str
    profile: AudienceProfile
    quote: str = ""  # the text of a post or draft
    summary: str = ""


@dataclass(frozen=True)
class Report:
    title: str
    version: str
    built_at: float
    audiences: list[Section]
    responses: TraitResponses
    images: dict[str, str]  # the files of example posts, by post id


def gather_report(
    runtime: Runtime,
    brand_id: str | None = None,
    competitor_id: str | None = None,
    post_id: str | None = None,
    drafts: Sequence[str] = (),
) -> Report:
    manifest, insight = runtime.published().manifest, Insight(runtime, Feeds(runtime))
    asked = [id_ for id_ in (brand_id, competitor_id) if id_ is not None]
    rows = runtime.graph.read("insight/brands", ids=asked, limit=OVERVIEW_BRANDS)
    names = {row["id"]: row["name"] for row in rows}
    responses = insight.trait_responses(brand_id, concepts=CONCEPTS)
    if responses is None or not names.keys() >= set(asked):
        unknown = next((id_ for id_ in asked if id_ not in names), brand_id)
        raise NotFound(f"There is no brand {unknown!r}: give a brand_id as it was loaded.")
    baseline = "everyone" if competitor_id is None else f"the audience of {names[competitor_id]}"
    sections = _post_sections(runtime, insight, post_id) + _draft_sections(insight, drafts, brand_id)
    for id_ in asked[:1] or ([] if sections else list(names)):
        if profile := insight.brand_audience(id_, competitor_id, INTERESTS):
            sections.append(Section(f"Who likes {names[id_]}", baseline, profile))
    pictured = {
        post.id for cell in responses.findings if cell.concept.kind is ConceptKind.IMAGE for post in cell.examples
    }
    images = {row["id"]: row["image"] for row in runtime.graph.read("insight/posts", ids=list(pictured))}
    title = "All brands" if brand_id is None else names[brand_id]
    return Report(title, manifest.version, manifest.created_at, sections, responses, images)


def _post_sections(runtime: Runtime, insight: Insight, post_id: str | None) -> list[Section]:
    if post_id is None:
        return []
    likely, posts = (
        insight.likely_audience(post_id, interests=INTERESTS),
        runtime.graph.read("insight/posts", ids=[post_id]),
    )
    if likely is None or not posts:
        raise NotFound(f"There is no candidate post {post_id!r}: give a post_id as it was loaded.")
    return [Section(f"Likeliest audience of post {post_id}", "everyone", likely.profile, posts[0]["text"] or "")]


def _draft_sections(insight: Insight, drafts: Sequence[str], brand_id: str | None) -> list[Section]:
    if not drafts:
        return []
    if len(drafts) == 1:
        likely = insight.likely_audience(None, drafts[0], brand_id, interests=INTERESTS)
        assert likely is not None
        return [Section("Likeliest audience of the draft", "everyone", likely.profile, drafts[0])]
    compared = insight.compare_drafts(drafts[0], drafts[1], brand_id, interests=INTERESTS)
    summary = (
        f"Draft A scores higher for {compared.prefer_first:.0%} of all users. "
        f"The two audiences share {compared.shared_users:,} people."
    )
    return [
        Section("Likeliest audience of draft A", "everyone", compared.first.profile, drafts[0]),
        Section("Likeliest audience of draft B", "everyone", compared.second.profile, drafts[1]),
        Section("Draft A against draft B", "the audience of draft B", compared.contrast, summary=summary),
    ]
