"""One built graph of generated data. Tests that change it come last."""

import csv
import io
from functools import cache

import numpy as np
import pytest

from graphsvc.domain.errors import BadInput, NotFound
from graphsvc.domain.matrices import Sparse
from graphsvc.domain.names import TRAITS
from graphsvc.insight.responses import ResponseStudy
from graphsvc.insight.results import ConceptKind
from graphsvc.personality.scores import Source
from graphsvc.services.feeds import Feeds
from graphsvc.services.inferred_traits import write_inferred_traits
from graphsvc.services.insight import Insight
from graphsvc.services.insight_scope import Scope
from graphsvc.services.people import erase_user, set_opt_out
from graphsvc.services.posts import delete_post
from graphsvc.services.traits import personalities, save_questionnaire
from graphsvc.snapshot.versions import Manifest, Versions, new_version
from graphsvc_loaders.generator import generate
from graphsvc_loaders.generator.themes import THEMES
from tests.personality.pictures import draw
from tests.support import cli

HOSTILE = "=1+1<script>alert(1)</script>"
FOOTBALL, POETRY = "striker goal stadium league penalty derby", "poem verse sonnet stanza haiku rhyme"


def table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("data"), users=2000, posts=180, likes=24000, timeline=10000, brands=6)


@pytest.fixture(scope="module")
def runtime(module_runtime, folder, tmp_path_factory):
    """Posts about football show a star, and the rest a tree."""
    more = tmp_path_factory.mktemp("more")
    (more / "concepts.txt").write_text("bright star\nlone tree\n")
    draw("star", more / "picture.png")
    with (more / "posts.csv").open("w", newline="") as file:
        rows = [
            (post["post_id"], "picture.png", "[1, 0]" if "football" in post["tags"] else "[0, 1]")
            for post in table(folder / "posts.csv")
            if post["brand_id"]
        ]
        csv.writer(file).writerows([("post_id", "image", "image_vector"), *rows])
    (more / "brands.csv").write_text(f"brand_id,name\nb2,{HOSTILE}\nquiet,No fans\n")
    (more / "users.csv").write_text("user_id,age,openness\nminor,15,0.5\nblank,,\n")
    cli(module_runtime.settings, "load", folder, more)
    environment = {"GRAPHSVC_IMAGE_CONCEPTS": str(more / "concepts.txt"), "GRAPHSVC_SENTENCE_MODEL": "none"}
    cli(module_runtime.settings, "build", "--model", "popular", **environment)
    return module_runtime


@pytest.fixture(scope="module")
def insight(runtime):
    return Insight(runtime, Feeds(runtime))


@cache
def fans(folder, brand):
    posts = {post["post_id"] for post in table(folder / "posts.csv") if post["brand_id"] == brand}
    return {like["user_id"] for like in table(folder / "likes.csv") if like["post_id"] in posts}


def with_inferred_traits(runtime):
    rows = runtime.graph.run_text("MATCH (u:User) WHERE u.inferredExtraversion IS NOT NULL RETURN u ORDER BY u.id")
    return [row["u"] for row in rows]


def test_each_score_has_its_source_and_confidence(runtime):
    users = with_inferred_traits(runtime)
    told, untold = (next(user for user in users if ("extraversion" in user) is has) for has in (True, False))
    supplied, inferred, blank, *nobody = personalities(runtime, [told["id"], untold["id"], "blank", "minor", "x"])
    assert ("extraversion", told["extraversion"], Source.SUPPLIED, 1) in supplied.traits
    score = next(score for score in inferred.traits if score.name == "extraversion")
    assert score.source is Source.INFERRED
    assert score.value == pytest.approx(untold["inferredExtraversion"], abs=1e-4)
    assert 0.5 <= score.confidence < 1
    assert (blank.traits, blank.mbti, nobody) == ([], None, [None, None])


def test_a_brand_audience_matches_the_files(insight, folder):
    profile, users = insight.brand_audience("b2", "b3"), table(folder / "users.csv")
    assert (profile.size, profile.baseline_size) == (len(fans(folder, "b2")), len(fans(folder, "b3")))
    genders = [user["gender"] for user in users if user["user_id"] in fans(folder, "b2") and user["gender"]]
    women = next(row for row in profile.genders if row.label == "female")
    assert (women.users, women.share) == (genders.count("female"), genders.count("female") / len(genders))
    assert profile.interests[0].low > 1
    assert insight.brand_audience("b2").baseline_size == 2001
    assert insight.brand_audience("quiet").size is None
    assert insight.brand_audience("nope") is insight.brand_audience("b2", "nope") is None


def test_planted_effects_are_found(insight):
    responses = insight.trait_responses(concepts=50)
    found = {(cell.trait, cell.concept.label): cell for cell in responses.findings}
    pairs = {(TRAITS[theme.trait], theme.name): theme for theme in THEMES}
    planted = [(theme, found[pair]) for pair, theme in pairs.items() if pair in found]
    assert len(planted) >= len(THEMES) / 3
    assert all(np.sign(np.log(cell.lift)) == theme.lean for theme, cell in planted)
    assert all(cell.examples for _, cell in planted)
    assert found["extraversion", "bright star"].lift > 1
    assert {concept.kind for concept in responses.concepts} == set(ConceptKind)
    one_brand = insight.trait_responses("b2", [ConceptKind.TOPIC])
    assert {post.brand.id for cell in one_brand.findings for post in cell.examples} == {"b2"}


def test_shuffled_traits_give_no_findings(runtime):
    scope = Scope(runtime)
    for seed in range(5):
        shuffled = np.random.default_rng(seed).permutation(scope.people.scores)
        responses = ResponseStudy(shuffled, scope.liked(), scope.concepts(ConceptKind)).responses(20)
        assert responses.tests > 500
        assert responses.findings == []


def test_drafts_reach_the_people_who_like_their_subject(insight):
    compared = insight.compare_drafts(FOOTBALL, POETRY, size=60)
    assert len(compared.first.user_ids) == compared.first.profile.size == 60
    assert compared.shared_users == len(set(compared.first.user_ids) & set(compared.second.user_ids)) < 30
    assert next(gap for gap in compared.contrast.traits if gap.trait == "extraversion").difference > 0
    assert "minor" not in insight.likely_audience("p1", size=5000).user_ids
    assert insight.likely_audience(draft_text="qqqq").user_ids == []
    assert insight.compare_drafts(POETRY, POETRY).prefer_first == 0.5


def test_bad_questions_are_explained(insight):
    assert insight.likely_audience("nope") is None
    for arguments in (
        {},
        {"draft_text": " "},
        {"post_id": "p1", "size": 3},
        {"post_id": "p1", "interests": -1},
    ):
        with pytest.raises(BadInput):
            insight.likely_audience(**arguments)
    with pytest.raises(NotFound, match="no brand"):
        insight.likely_audience(draft_text=POETRY, brand_id="nope")


def test_a_report_is_self_contained_and_keeps_text_as_text(runtime, tmp_path):
    options = ("--brand", "b2", "--against", "b3", "--post", "p1", "--draft", HOSTILE, "--draft", POETRY)
    cli(runtime.settings, "report", *options, "--out", tmp_path / "r.html", "--csv", tmp_path / "r.csv")
    page, rows = (tmp_path / "r.html").read_text(encoding="utf-8"), table(tmp_path / "r.csv")
    assert "=1+1&lt;script&gt;" in page
    assert not any(outside in page for outside in ("<script", "<link", "://", "Generated user"))
    assert 'src="data:image/jpeg' in page
    assert {row["kind"] for row in rows} >= {"size", "trait", "age", "gender", "interest", "topic", "image"}
    assert "no brand 'nope'" in cli(runtime.settings, "report", "--brand", "nope", status=1).stderr


def test_formulas_stay_text_in_the_csv(runtime, tmp_path):
    runtime.graph.run_text("MATCH (t:Topic) SET t.label = $label", {"label": HOSTILE})
    result = cli(runtime.settings, "report", "--out", tmp_path / "r.html", "--csv", "-")
    assert f"'{HOSTILE}" in {row["label"] for row in csv.DictReader(io.StringIO(result.stdout))}
    assert "<script" not in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_the_questionnaire_counts_at_once(runtime):
    assert save_questionnaire(runtime, "blank", [3] * 20) == personalities(runtime, ["blank"])[0]
    assert {score[1:] for score in personalities(runtime, ["blank"])[0].traits} == {(0.5, Source.SUPPLIED, 1)}
    with pytest.raises(NotFound):
        save_questionnaire(runtime, "nope", [3] * 20)
    with pytest.raises(BadInput, match="too young"):
        save_questionnaire(runtime, "minor", [3] * 20)
    assert runtime.graph.run_text("MATCH (u:User {id: 'minor'}) RETURN u.neuroticism AS n") == [{"n": None}]


def test_opt_outs_erasures_and_deletions_count_at_once(runtime, insight, folder):
    before, published = insight.brand_audience("b2").size, runtime.published()
    shy, erased, *_ = (user["id"] for user in with_inferred_traits(runtime) if user["id"] in fans(folder, "b2"))
    example = insight.trait_responses().findings[0].examples[0].id
    set_opt_out(runtime, shy, True)
    erase_user(runtime, erased)
    assert insight.brand_audience("b2").size == before - 2
    assert not {shy, erased} & set(insight.likely_audience("p1", size=5000).user_ids)
    assert personalities(runtime, [shy, erased]) == [None, None]
    write_inferred_traits(runtime.graph, published)
    assert shy not in {user["id"] for user in with_inferred_traits(runtime)}
    set_opt_out(runtime, shy, False)
    assert all(score.source is Source.SUPPLIED for score in personalities(runtime, [shy])[0].traits)
    set_opt_out(runtime, shy, True)
    delete_post(runtime, example)
    assert example not in {post.id for cell in insight.trait_responses().findings for post in cell.examples}
    assert not Scope(runtime).liked()[:, [published.posts.row(example)]].nnz
    assert published.part("users/liked", Sparse)[:, [published.posts.row(example)]].nnz


def test_a_version_without_traits_or_images_clears_them(runtime, tmp_path):
    def holders():
        return [len(ids) for ids in runtime.graph.read("traits/holders")[0].values()]

    published, before = runtime.published(), holders()
    ids = {"users/ids": published.users, "posts/ids": published.posts}
    write_inferred_traits(runtime.graph, Versions(str(tmp_path)).save(Manifest(new_version(), 0, "popular"), ids))
    assert holders() == [0, 0, 0]
    assert with_inferred_traits(runtime) == []
    write_inferred_traits(runtime.graph, published)
    assert holders() == before != [0, 0, 0]
