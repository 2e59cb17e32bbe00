import json

import pytest

from graphsvc.ranking.metrics import ACCURACY
from graphsvc_loaders.generator import generate
from tests.models.worlds import offline
from tests.support import cli

SIMPLE = ("--model", "popular", "--model", "ease")


def evaluate(settings, *arguments, status=0):
    return cli(settings, "evaluate", *arguments, status=status, GRAPHSVC_SENTENCE_MODEL="none")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("data"), users=60, posts=60, likes=600, timeline=0, brands=3)


def test_the_graph_and_its_folder_give_the_same_table_and_nothing_is_published(runtime, folder):
    cli(runtime.settings, "load", folder)
    from_graph = evaluate(runtime.settings, *SIMPLE, "--no-interests").stdout
    assert from_graph == evaluate(runtime.settings, folder, *SIMPLE, "--no-interests").stdout
    assert from_graph != evaluate(runtime.settings, *SIMPLE, "--no-interests", "--seed", 1).stdout
    assert from_graph.startswith("## Rankers, random split")
    assert runtime.published_version() is None


def test_json_holds_every_split_and_the_interests(folder, tmp_path):
    splits = ["random", "time", "new-posts", "new-users"]
    options = [word for split in splits for word in ("--split", split)]
    tables = json.loads(evaluate(offline(tmp_path), folder, *SIMPLE, *options, "--json").stdout)
    assert [table["title"] for table in tables[:4]] == [f"Rankers, {split} split" for split in splits]
    assert len(tables) > 4
    for table in tables[:4]:
        assert [row["Model"] for row in table["rows"]] == ["popular", "ease"]
        assert all(0 <= row[name] <= 1 for row in table["rows"] for name in (*ACCURACY, "Coverage@10"))
    assert tables[2]["rows"][0]["AUC"] == 0.5  # no new post has a like to count
    assert not any(tmp_path.iterdir())


def test_likes_alone_mark_the_models_that_need_content(folder, tmp_path):
    (tmp_path / "likes.csv").write_bytes((folder / "likes.csv").read_bytes())
    printed = evaluate(offline(tmp_path), tmp_path, *SIMPLE, "--model", "persic", "--no-interests", "--json")
    (table,) = json.loads(printed.stdout)
    assert [row["AUC"] is None for row in table["rows"]] == [False, False, True]


def test_an_empty_graph_says_what_to_load(runtime):
    assert "load a `likes` table" in evaluate(runtime.settings, status=1).stderr
