import csv

from hypothesis import given, settings
from hypothesis import strategies as st

from graphsvc.services.feedback import give_feedback
from graphsvc.services.people import erase_user, set_opt_out
from graphsvc.services.posts import NewPost, add_post, delete_post
from graphsvc_loaders.export import export
from graphsvc_loaders.generator import generate
from graphsvc_loaders.ingest import load
from tests.input.files import candidates, commit, contents, likes, liking, values, wipe, write
from tests.support import cli

AWKWARD = [
    "<script>alert(1)</script>",
    "=1+1",
    "'=1+1",
    "'}) DETACH DELETE n //",
    "@you",
    " -1 ",
    "a\r\nb",
    "NA",
    "",
]


def round_trip(graph, folder):
    before = contents(graph)
    export(graph, folder)
    wipe(graph)
    assert load(graph, folder).rejected == 0
    return contents(graph), before


def used_graph(runtime, folder):
    generate(folder, 12, 10, 40, 10, 2)
    write(
        folder,
        users_jsonl=[{"user_id": "=cmd", "age": "-19", "name": "+1"}, {"user_id": "NA", "age": "65+"}],
        posts_jsonl=[{"post_id": "x", "image": "a.png", "image_vector": [-0.1, 1e-9], "about_post_id": "unseen"}],
        sky_jsonl=[commit("did:u", "like", key, liking(post)) for key, post in [("1", "p1"), ("2", "p2")]],
    )
    load(runtime.graph, folder)


def use(runtime, folder):
    load(runtime.graph, write(folder, sky_jsonl=[commit("did:u", "like", "2")]))
    give_feedback(runtime, "like", "u1", "x")
    give_feedback(runtime, "unlike", *likes(runtime.graph)[-1])
    give_feedback(runtime, "dismiss", "u2", "x")
    set_opt_out(runtime, "u3", True)
    erase_user(runtime, "u4")
    delete_post(runtime, "p5")


def test_export_then_load_gives_the_same_graph(runtime, tmp_path):
    used_graph(runtime, tmp_path / "data")
    use(runtime, tmp_path / "later")
    after, before = round_trip(runtime.graph, tmp_path / "out")
    assert after == before
    load(runtime.graph, tmp_path / "data")
    assert contents(runtime.graph) == before
    assert not any("u4," in path.read_text() for path in (tmp_path / "out").iterdir())


def test_an_export_carries_its_erasures_into_an_older_graph(runtime, tmp_path):
    used_graph(runtime, tmp_path / "data")
    use(runtime, tmp_path / "later")
    expected = contents(runtime.graph)
    export(runtime.graph, tmp_path / "out")
    wipe(runtime.graph)
    load(runtime.graph, tmp_path / "data")
    load(runtime.graph, tmp_path / "out")
    assert contents(runtime.graph) == expected


def test_text_stays_text_in_cypher_and_spreadsheets(runtime, tmp_path):
    for number, text in enumerate(AWKWARD):
        add_post(runtime, NewPost(f"p{number}", text, url=text, tags=[text, "a|b"][: number % 2 + 1]))
    after, before = round_trip(runtime.graph, tmp_path / "out")
    assert after == before
    assert values(runtime.graph, "MATCH (p:Post) RETURN p.text") == sorted(AWKWARD)
    with (tmp_path / "out" / "posts.csv").open(newline="") as file:
        assert not [cell for row in csv.reader(file) for cell in row if cell.strip().startswith(tuple("=+-@"))]


def test_any_text_survives(runtime, tmp_path_factory):
    @settings(max_examples=8)
    @given(st.lists(st.text() | st.text("'\"=,;|[] \t\r\n\\e\u0301"), min_size=25, max_size=25))
    def survives(texts):
        wipe(runtime.graph)
        query = "UNWIND range(0, 24) AS i CREATE (:Post:BrandPost {id: ' p' + i, text: $texts[i]})"
        runtime.graph.run_text(query, {"texts": texts})
        after, before = round_trip(runtime.graph, tmp_path_factory.mktemp("out"))
        assert after == before

    survives()


def test_a_catalogue_known_only_from_likes_survives(runtime, tmp_path):
    load(runtime.graph, write(tmp_path / "data", likes_csv="user_id,post_id\nu1,p1\n"))
    after, before = round_trip(runtime.graph, tmp_path / "one")
    assert after == before
    add_post(runtime, NewPost("p2", "New"))
    round_trip(runtime.graph, tmp_path / "two")
    assert candidates(runtime.graph) == ["p1", "p2"]


def test_the_command_never_overwrites(runtime, tmp_path):
    assert "users.csv: 0 rows" in cli(runtime.settings, "export", tmp_path / "out").stdout
    cli(runtime.settings, "load", tmp_path / "out")
    assert "not empty" in cli(runtime.settings, "export", tmp_path / "out", status=1).stderr
