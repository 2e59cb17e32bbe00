import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from graphsvc.services.feedback import give_feedback
from graphsvc.services.people import erase_user
from graphsvc.services.posts import delete_post
from graphsvc.store.dataset import read_dataset
from graphsvc_loaders.folder import read_folder
from graphsvc_loaders.generator import generate
from graphsvc_loaders.ingest import load, spool
from tests.input.files import (
    candidates,
    causes,
    commit,
    contents,
    likes,
    liking,
    plain,
    uri,
    values,
    wipe,
    write,
)
from tests.support import cli, spawn

LIKES = "user_id,post_id\nu1,p1\n"
POST = uri("did:b", "1")


@pytest.fixture
def graph(runtime):
    return runtime.graph


def revision(graph):
    return graph.read("meta/read")[0]["catalogue"]


def test_a_folder_reads_the_same_with_and_without_the_graph(graph, tmp_path, monkeypatch):
    monkeypatch.setattr(spool, "BATCH_ROWS", 37)  # so that users straddle batches
    folder = generate(tmp_path / "data", 30, 20, 150, 40, 3)
    write(
        folder,
        users_jsonl=[
            {"user_id": "u1", "opted_out": True},
            {"user_id": "u2", "age": "15-24"},
            {"user_id": "u3", "age": "30s"},
        ],
        posts_jsonl=[
            {"post_id": "p1", "tags": ["Trail-Running", "x"], "image": "a.png", "image_vector": [1, 2]},
            {"post_id": "p2", "candidate": False, "created_at": "1965-05-05T01:02:03.5Z"},
            {"post_id": "r1", "author_id": "new", "about_post_id": "unseen"},
        ],
        interests_jsonl=[
            {"user_id": "u4", "topic": "trail running"},
            {"user_id": "u4", "topic": "X", "weight": 3},
        ],
        likes_tsv="user_id\tpost_id\tcreated_at\nu5\tq\t\nu5\tp3\t1700000000\nu5\tp3\t1900000000\nu6\tp3\t\n",
        unlikes_csv="user_id,post_id,created_at\nu6,p3,2030-01-01\nu5,p3,2027-01-01\n",
        dismissals_csv="user_id,post_id\nu77,p77\n",
        sky_jsonl=[
            commit("did:u", "post", "1", {"text": "Soon deleted"}),
            commit("did:u", "like", "2", liking("p1")),
            commit("did:u", "like", "3", liking("p2")),
            commit("did:u", "post", "1"),
            commit("did:u", "like", "3"),
            {"did": "u7", "kind": "account", "account": {"active": False, "status": "deleted"}},
        ],
    )
    assert load(graph, folder).rejected == 0
    assert plain(read_dataset(graph)) == plain(read_folder(folder))


def test_loading_twice_changes_nothing(graph, tmp_path):
    folder = generate(tmp_path / "data", 20, 10, 50, 20, 2)
    load(graph, folder)
    before = contents(graph), revision(graph)
    load(graph, folder)
    assert (contents(graph), revision(graph)) == before


def test_tables_may_come_in_any_order(graph, tmp_path):
    folder = generate(tmp_path / "data", 20, 10, 50, 20, 2)
    write(folder, likes_tsv="user_id\tpost_id\nu1\tundescribed\n")
    load(graph, folder)
    expected = contents(graph)
    wipe(graph)
    for name in ("likes.tsv", "likes.csv", "interests.csv", "posts.csv", "brands.csv", "users.csv"):
        load(graph, folder / name)
    assert contents(graph) == expected


def test_references_are_candidates_only_until_a_post_is_described(graph, tmp_path):
    load(graph, write(tmp_path / "a", likes_csv=LIKES + "u1,p2\n"))
    assert candidates(graph) == ["p1", "p2"]
    load(graph, write(tmp_path / "b", posts_csv="post_id\np2\n", likes_csv=LIKES + "u1,p3\n"))
    assert candidates(graph) == ["p2"]


def test_a_later_file_changes_only_what_it_gives(graph, tmp_path):
    users = "user_id,name,age,opted_out\nu1,One,20-29,true\n"
    posts = "post_id,text,author_id,tags,candidate\np1,Hello,u1,a|b,true\np2,Mine,u1,,\n"
    load(graph, write(tmp_path / "a", users_csv=users, posts_csv=posts))
    assert candidates(graph) == ["p1"]
    users, posts = "user_id,age,name,opted_out\nu1,31,,false\n", "post_id,brand_id,tags\np1,,c\np2,b1,\n"
    load(graph, write(tmp_path / "b", users_csv=users, posts_csv=posts))
    assert values(graph, "MATCH (u:User) RETURN properties(u)") == [
        {"id": "u1", "name": "One", "age": 31, "ageLow": 31, "optedOut": True}
    ]
    query = "MATCH (:User)-[:AUTHORED]->(p:BrandPost) RETURN p.text, [(p)-[:ABOUT]->(t) | t.id]"
    assert values(graph, query) == [("Hello", ["c"]), ("Mine", [])]


def test_changed_candidates_get_the_new_revision(graph, tmp_path):
    load(graph, write(tmp_path / "a", posts_csv="post_id,brand_id\np1,b1\np2,b2\n"))
    newest = "MATCH (m:Meta), (p:Post) WHERE p.revision = m.catalogue RETURN p.id"
    load(graph, write(tmp_path / "b", brands_csv="brand_id,name\nb1,Acme\n"))
    assert values(graph, newest) == ["p1"]
    load(graph, write(tmp_path / "c", posts_csv="post_id,candidate\np2,no\n"))
    assert (values(graph, newest), candidates(graph)) == (["p2"], ["p1"])


def test_an_opt_out_or_a_low_age_drops_what_was_derived(graph, tmp_path):
    graph.run_text("UNWIND ['u1', 'u2', 'u3'] AS id CREATE (:User {id: id, inferredOpenness: 0.5})")
    forgotten = []
    write(tmp_path, users_csv="user_id,age,opted_out\nu1,40,yes\nu2,16-24,\nu3,40,\n")
    load(graph, tmp_path, forget=lambda users, posts: forgotten.extend(users))
    assert values(graph, "MATCH (u:User) WHERE u.inferredOpenness IS NOT NULL RETURN u.id") == ["u3"]
    assert forgotten == ["u1", "u2"]


def test_an_old_file_undoes_no_unlike_erasure_or_deletion(runtime, graph, tmp_path):
    folder = write(
        tmp_path / "old",
        users_csv="user_id\nu1\nu2\n",
        posts_csv="post_id,author_id,about_post_id\np1,,\np2,,\np3,,\nmine,u2,\nreply,u1,p3\n",
        likes_csv="user_id,post_id,created_at\nu1,p1,\nu1,p2,2020-01-01\nu1,p3,\nu1,mine,\nu2,p1,\n",
        interests_csv="user_id,topic\nu2,tea\n",
    )
    load(graph, folder)
    for post in ("p1", "p2"):
        give_feedback(runtime, "unlike", "u1", post)
    erase_user(runtime, "u2")
    delete_post(runtime, "p3")
    before = contents(graph)
    assert load(graph, folder).files[-1].skipped == {"erased or deleted": 3, "unliked since": 2}
    assert (contents(graph), likes(graph)) == (before, [])
    load(graph, write(tmp_path / "new", likes_csv="user_id,post_id,created_at\nu1,p2,2100-01-01\n"))
    assert values(graph, "MATCH ()-[r]->(:Post {id: 'p2'}) RETURN type(r)") == ["LIKED"]


def test_a_reply_to_an_unseen_post_then_half_a_line(graph, tmp_path):
    reply = {"id": "2", "author_id": "u1", "text": "Agreed", "in_reply_to_user_id": "u9"}
    reply["referenced_tweets"] = [{"type": "replied_to", "id": "1"}]
    report = load(graph, write(tmp_path, capture_jsonl=[reply, '{"id": "3", "te']))
    assert list(causes(report)) == [2]
    assert values(graph, "MATCH (a)-[r]->(b) RETURN a.id, type(r), b.id") == [
        ("2", "REPLIES_TO", "1"),
        ("u1", "AUTHORED", "2"),
    ]
    assert values(graph, "MATCH (u:User) RETURN u.id") == ["u1"]


def test_a_deleted_bluesky_like_stays_deleted(graph, tmp_path):
    first = write(tmp_path / "a", sky_jsonl=[commit("did:u", "like", "k1", liking(POST))] * 2)
    load(graph, first)
    assert likes(graph) == [("did:u", POST)]
    load(graph, write(tmp_path / "b", sky_jsonl=[commit("did:u", "like", "k1")]))
    assert likes(graph) == []
    load(graph, first)
    assert likes(graph) == []


def test_a_like_lasts_while_any_of_its_records_does(graph, tmp_path):
    for event, expected in [
        (commit("did:u", "like", "k1", liking(POST)), 1),
        (commit("did:u", "repost", "k1", liking(POST)), 1),
        (commit("did:u", "like", "k1"), 1),
        (commit("did:u", "repost", "k1"), 0),
        (commit("did:u", "like", "k2", liking(POST)), 1),
        (commit("did:b", "post", "1"), 0),
    ]:
        load(graph, write(tmp_path, sky_jsonl=[event]))
        assert len(likes(graph)) == expected


def test_a_deleted_account_is_erased_but_a_paused_one_is_not(graph, tmp_path):
    posts = write(tmp_path / "a", sky_jsonl=[commit(did, "post", "1", {"text": "Hi"}) for did in ("did:a", "did:b")])
    ends = {"did:a": "deactivated", "did:b": "deleted"}
    events = [{"did": did, "kind": "account", "account": {"active": False, "status": end}} for did, end in ends.items()]
    forgotten = []
    for folder in (posts, write(tmp_path / "b", sky_jsonl=events)):
        load(graph, folder, forget=lambda *gone: forgotten.append(gone))
    load(graph, posts)
    assert values(graph, "MATCH (n:User|Post) RETURN n.id") == [uri("did:a", "1"), "did:a"]
    assert [(users, set(posts)) for users, posts in forgotten] == [(["did:b"], {POST})]


def test_loads_and_likes_at_once_make_nothing_twice(runtime, graph, tmp_path):
    users = [f"u{n}" for n in range(40)]
    write(tmp_path, likes_csv="user_id,post_id\n" + "".join(f"{user},p1\n" for user in users))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: load(graph, tmp_path), range(4)))
        assert likes(graph) == sorted((user, "p1") for user in users)
        assert values(graph, "MATCH (n:User|Post) RETURN count(n)") == [41]
        for _ in range(3):
            graph.run_text("MATCH ()-[like:LIKED]->() DELETE like")
            jobs = [pool.submit(give_feedback, runtime, "like", user, "p1") for user in users[:20]]
            jobs += [pool.submit(load, graph, tmp_path)]
            jobs += [pool.submit(give_feedback, runtime, "like", user, "p1") for user in users[20:]]
            for job in jobs:
                job.result()
            assert len(likes(graph)) == 40


def test_a_killed_load_run_again_equals_a_clean_one(runtime, graph, tmp_path):
    folder = generate(tmp_path / "data", 100, 60, 800, 300, 3)
    load(graph, folder)
    clean = contents(graph)
    wipe(graph)
    for reached in ("(:User)", "(:Post)"):
        process = spawn(runtime.settings, "load", folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while process.poll() is None and not values(graph, f"RETURN EXISTS {{ {reached} }}")[0]:
            time.sleep(0.005)
        process.kill()
        assert process.wait() != 0
    load(graph, folder)
    assert contents(graph) == clean


def test_the_command_loads_good_rows_and_fails_for_bad_ones(runtime, graph, tmp_path):
    folder = write(tmp_path / "data", likes_csv="who,post_id,rating\nu1,1800000000000000001,5\nu1,1.8E+18,5\n")
    result = cli(runtime.settings, "load", folder, "--map", "who=user_id", "--min-rating", "4", status=1)
    assert "2 read, 1 loaded, 1 rejected" in result.stdout
    assert "likes.csv, line 3: post_id" in result.stderr
    assert likes(graph) == [("u1", "1800000000000000001")]


def test_a_fault_of_one_file_or_a_dry_run_writes_nothing(runtime, graph, tmp_path):
    folder = write(tmp_path / "data", users_csv="user_id\nu1\n", likes_csv="user_id,post_id,rating\nu1,p1,5\n")
    assert "--min-rating" in cli(runtime.settings, "load", folder, status=1).stderr
    assert "1 valid" in cli(runtime.settings, "load", folder, "--min-rating", "4", "--dry-run").stdout
    assert contents(graph) == []


@pytest.mark.parametrize(
    "option",
    [
        ("--map", "user_id=who"),
        ("--map", "who"),
        ("--trait-scale", "5:1"),
        ("--timezone", "Mars"),
        ("--encoding", "hex"),
    ],
)
def test_a_bad_option_is_named(runtime, tmp_path, option):
    folder = write(tmp_path / "data", likes_csv=LIKES)
    status = 2 if option[1] in ("who", "5:1") else 1
    assert option[0] in cli(runtime.settings, "load", folder, "--dry-run", *option, status=status).stderr
