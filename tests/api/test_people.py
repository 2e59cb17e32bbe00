import json
import logging
from concurrent.futures import ThreadPoolExecutor

import pytest

from graphsvc.domain.matrices import Sparse
from graphsvc.pipeline.build import build
from graphsvc.services.people import erase_user
from graphsvc.services.publishing import roll_back
from graphsvc_loaders.ingest import load
from tests.api.calls import ADD_POST, add_post, feed, feedback_query, give, ids
from tests.support import cli

ERASE = "mutation($id: ID!) { eraseUser(id: $id) { posts } }"
OPT_OUT = "mutation($id: ID!, $out: Boolean!) { setOptOut(userId: $id, optedOut: $out) { profiled } }"
INFERENCES = """query($id: ID!) { user(id: $id) { recommendations { strategy } personality { mbti }
  interests { origin } implicitInterests { score } similarUsers { user { id } } } }"""


def on_disk(built):
    return [built.versions.open(manifest.version) for manifest in built.versions.manifests()]


def mentioned(server, built, user):
    """Whether any list of users names them."""
    others = built.graph.run_text("MATCH (u:User) RETURN u.id AS id ORDER BY id LIMIT 3")
    selection = "similarUsers(first: 100) { user { id } }"
    lists = " ".join(f'a{n}: user(id: "{row["id"]}") {{ {selection} }}' for n, row in enumerate(others))
    answer = server.data(f"""{{ {lists} newcomer(profile: {{age: 30}}) {{ {selection} }}
      neighbourhood(limit: 500) {{ nodes {{ id }} }}
      draftAudience(text: "espresso", size: 100) {{ users(first: 100) {{ user {{ id }} }} }} }}""")
    return json.dumps({"id": user}) in json.dumps(answer)


def test_erasure_reaches_every_answer_the_disk_and_later_loads(server, built, folder, someone):
    add_post(server, id="theirs", text="By them", brandId="b1", authorId=someone, tags=["only theirs"])
    row = on_disk(built)[-1].users.row(someone)
    assert on_disk(built)[-1].part("users/interests", Sparse)[[row]].nnz
    assert mentioned(server, built, someone)
    posts = server.data("query($id: ID!) { user(id: $id) { postCount } }", id=someone)["user"]["postCount"]

    assert server.data(ERASE, id=someone) == {"eraseUser": {"posts": posts}}

    gone = 'query($id: ID!) { user(id: $id) { id } post(id: "theirs") { id } topic(id: "only theirs") { id } }'
    assert set(server.data(gone, id=someone).values()) == {None}
    assert not mentioned(server, built, someone)
    assert "theirs" not in ids(feed(server, "u1", first=100))
    assert not any(someone in snapshot.users for snapshot in on_disk(built))
    assert not on_disk(built)[-1].part("users/interests", Sparse)[[row]].nnz
    load(built.graph, folder)
    assert set(server.data(gone, id=someone).values()) == {None}
    assert built.graph.run_text("MATCH (e:Erased) RETURN DISTINCT keys(e) AS keys") == [{"keys": ["hash"]}]


def test_an_erased_id_is_refused(server, built, someone):
    cli(built.settings, "person", "erase", someone)
    for query, variables in (
        (feedback_query("like"), {"user": someone, "post": "p1"}),
        (feedback_query("dismiss"), {"user": someone, "post": "p1"}),
        (ADD_POST, {"post": {"id": "ghost", "authorId": someone}}),
        ("mutation($id: ID!) { saveUser(user: {id: $id}) { id } }", {"id": someone}),
    ):
        code, message = server.error(query, **variables)
        assert (code, "erased" in message) == ("BAD_INPUT", True)
    assert built.graph.run_text("MATCH (u:User {id: $id}) RETURN u", {"id": someone}) == []


def test_erasures_at_once_do_not_undo_each_other(server, built, unused_users):
    users = [next(unused_users) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda user: server.data(ERASE, id=user), users))
    assert not any(user in snapshot.users for user in users for snapshot in on_disk(built))


def test_likes_that_race_an_erasure_do_not_bring_the_user_back(server, built):
    def like_until_refused(user, post):
        while "errors" not in (body := server.post(feedback_query("like"), {"user": user, "post": post}).json()):
            continue
        return body["errors"][0]["extensions"]["code"]

    for user in (f"racer{number}" for number in range(5)):
        give(server, "like", user, "p1")
        with ThreadPoolExecutor(4) as pool:
            likers = [pool.submit(like_until_refused, user, f"p{post}") for post in range(1, 5)]
            server.data(ERASE, id=user)
        assert {liker.result() for liker in likers} == {"BAD_INPUT"}
    assert built.graph.run_text("MATCH (u:User) WHERE u.id STARTS WITH 'racer' RETURN u.id") == []


def test_an_erasure_that_was_cut_off_is_finished_by_repeating_it(server, built, someone):
    add_post(server, id="p70", authorId=someone)
    obstacle = built.settings.home / "versions" / built.published_version() / "posts" / "ids.npz.new"
    obstacle.mkdir()
    with pytest.raises(IsADirectoryError):
        erase_user(built, someone)
    obstacle.rmdir()
    assert "p70" in on_disk(built)[-1].posts
    assert erase_user(built, someone) > 0
    assert "p70" not in on_disk(built)[-1].posts


def test_those_who_leave_during_a_build_are_not_in_what_it_publishes(server, built, someone, another, caplog):
    class LeaveWhileTraining(logging.Handler):
        def emit(self, record):
            if "Ranker" in record.getMessage():
                server.data(ERASE, id=someone)
                server.data(OPT_OUT, id=another, out=True)

    caplog.set_level(logging.INFO, "graphsvc.pipeline")
    logger, handler = logging.getLogger("graphsvc.pipeline"), LeaveWhileTraining()
    logger.addHandler(handler)
    try:
        version = build(built, model="ease").version
    finally:
        logger.removeHandler(handler)
    assert feed(server, "u1")["modelVersion"] == version
    roll_back(built, "previous")
    for user in (someone, another):
        assert not any(user in snapshot.users for snapshot in on_disk(built))
        assert not mentioned(server, built, user)
    derived = """MATCH (u:User WHERE u.id IN $ids)
        RETURN u.textFeatures AS text, COUNT { (u)-[:SIMILAR_TO]-() } AS near"""
    assert built.graph.run_text(derived, {"ids": [someone, another]}) == [{"text": None, "near": 0}]


def test_opting_out_acts_on_the_next_request(server, built, someone):
    assert server.data(INFERENCES, id=someone)["user"]["similarUsers"]
    assert server.data(OPT_OUT, id=someone, out=True) == {"setOptOut": {"profiled": False}}
    user = server.data(INFERENCES, id=someone)["user"]
    assert user["recommendations"]["strategy"] == "NON_PERSONAL"
    assert (user["personality"], user["implicitInterests"], user["similarUsers"]) == (None, [], [])
    assert {"origin": "mined"} not in user["interests"]
    assert not mentioned(server, built, someone)
    assert not any(someone in snapshot.users for snapshot in on_disk(built))
    held = json.loads(cli(built.settings, "person", "export", someone).stdout)
    assert not [name for name in held["profile"] if "Features" in name or name.startswith("inferred")]
    assert held["similarUsers"] == held["similarToUsers"] == held["modelVersions"] == []

    cli(built.settings, "person", "opt-in", someone)
    assert feed(server, someone)["strategy"] == "PERSONALISED"


def test_a_user_found_to_be_a_minor_is_no_longer_profiled(server, built, someone):
    server.data("mutation($id: ID!) { saveUser(user: {id: $id, age: 15}) { id } }", id=someone)
    assert feed(server, someone)["strategy"] == "NON_PERSONAL"
    assert not any(someone in snapshot.users for snapshot in on_disk(built))


def test_an_old_file_does_not_undo_an_unlike(server, built, folder, someone):
    likes = "query($id: ID!) { user(id: $id) { likes(first: 100) { edges { node { id } } } } }"
    before = ids(server.data(likes, id=someone)["user"]["likes"])
    assert give(server, "unlike", someone, before[-1])
    load(built.graph, folder / "likes.csv")
    assert ids(server.data(likes, id=someone)["user"]["likes"]) == before[:-1]


def test_an_export_holds_everything_and_names_no_one_else(server, built, someone):
    give(server, "dismiss", someone, "p2")
    user = server.data(
        "query($id: ID!) { user(id: $id) { personalData likeCount postCount similarUsers { user { id } } } }",
        id=someone,
    )["user"]
    held = user["personalData"]
    assert (len(held["likes"]), len(held["posts"])) == (user["likeCount"], user["postCount"])
    assert held["profile"]["textFeatures"]
    assert all(held[name] for name in ("dismissals", "interests", "implicitInterests", "modelVersions"))
    assert not any(json.dumps(other["user"]["id"]) in json.dumps(held) for other in user["similarUsers"])
    assert json.loads(cli(built.settings, "person", "export", someone).stdout).keys() == held.keys()


@pytest.mark.parametrize("command", ["export", "erase", "opt-out", "opt-in"])
def test_commands_name_an_unknown_user(built, command):
    assert "no user 'nobody'" in cli(built.settings, "person", command, "nobody", status=1).stderr
