import json

import jwt
import pytest
from graphql import get_introspection_query, get_named_type

from graphsvc.api.access import OPEN_FIELDS
from graphsvc.api.schema import SCHEMA
from graphsvc.api.tokens import Credentials
from tests.api.calls import FEED, add_post, feedback_query, give
from tests.api.serving import eventually
from tests.support import cli

APP = "https://app.example.com"


def token_for(server, user, seconds=60):
    query = "mutation($id: ID!, $seconds: Int!) { createToken(userId: $id, seconds: $seconds) }"
    return server.data(query, id=user, seconds=seconds)["createToken"]


def test_serving_beyond_loopback_without_a_key_is_refused(built):
    assert "GRAPHSVC_API_KEY" in cli(built.settings, "serve", "--host", "0.0.0.0", status=1).stderr


def test_a_port_in_use_is_named(server, built):
    port = server.url.rpartition(":")[2]
    assert "--port" in cli(built.settings, "serve", "--port", port, status=1).stderr


def test_only_the_key_or_a_token_signed_here_is_accepted(server):
    unsigned = jwt.encode({"sub": "u1", "aud": "graphsvc", "exp": 2**40}, None, "none")
    refused = [server.http.post("/graphql", json={"query": "{ __typename }"}), server.http.get("/metrics")]
    for secret in ("wrong", server.key[:-1], unsigned, Credentials("another key").issue("u1", 60)):
        refused.append(server.post("{ __typename }", token=secret))
    assert {response.status_code for response in refused} == {401}
    assert [server.http.get(path).status_code for path in ("/", "/healthz", "/readyz")] == [200] * 3


def test_a_token_expires(server):
    token = token_for(server, "u1", seconds=1)
    eventually(lambda: "expired" in server.post("{ me { id } }", token=token).text)
    assert server.post("{ me { id } }", token=token).status_code == 401


def test_a_token_reaches_its_own_feed_profile_and_feedback(server, built, someone):
    token = cli(built.settings, "token", someone, GRAPHSVC_API_KEY=server.key).stdout.strip()
    me = server.data(
        """{ me { id age personality { traits { name value } } interests { topic { label cluster { label } } }
          personalData
          recommendations { edges { node { id brand { name } } reasons { text post { id } } } } } }""",
        token,
    )["me"]
    assert me["id"] == someone
    assert give(server, "like", someone, me["recommendations"]["edges"][0]["node"]["id"], token)
    assert server.http.get("/metrics", headers={"Authorization": f"Bearer {token}"}).status_code == 401


@pytest.mark.parametrize(
    "query",
    [
        '{ user(id: "u1") { id } }',
        '{ recommendations(userId: "u1") { strategy } }',
        "{ me { similarUsers { score } } }",
        "{ me { ...likes } } fragment likes on User { likes { edges { node { author { id } } } } }",
        "{ me { interests { topic { ... on Topic { interestedUsers { edges { cursor } } } } } } }",
        '{ post(id: "p1") { likelyAudience { profile { size } } } }',
        "{ users { edges { cursor } } }",
        "{ neighbourhood { truncated } }",
        "{ newcomer { similarUsers { score } } }",
        *(f'mutation {{ {name}(userId: "u1", postId: "p1") {{ changed }} }}' for name in ("like", "unlike", "dismiss")),
        'mutation { setOptOut(userId: "u1", optedOut: false) { id } }',
        'mutation { submitQuestionnaire(userId: "u1", answers: []) { mbti } }',
        'mutation { createToken(userId: "u1") }',
        'mutation { deletePost(id: "p1") { id } }',
        'mutation { eraseUser(id: "u1") { id } }',
    ],
)
def test_a_token_reaches_no_one_else(server, query):
    assert server.error(query, token_for(server, "u2"))[0] == "FORBIDDEN"


def test_a_token_does_not_see_others_timelines(server, someone):
    add_post(server, id="private", text="Dear diary", authorId=someone)
    query = '{ post(id: "private") { text } }'
    assert server.data(query, token_for(server, "u2")) == {"post": None}
    assert server.data(query, token_for(server, someone)) == {"post": {"text": "Dear diary"}}


def test_no_open_field_leads_to_a_user_or_takes_one_unless_it_is_guarded():
    fields = {name: SCHEMA._schema.type_map[name.split(".")[0]].fields[name.split(".")[1]] for name in OPEN_FIELDS}
    leading = {name for name, field in fields.items() if get_named_type(field.type).name == "User"}
    taking = {name.split(".")[1] for name, field in fields.items() if "userId" in field.args}
    assert leading == {"Query.me", "Query.user", "Mutation.setOptOut"}
    assert taking == {"recommendations", "like", "unlike", "dismiss", "setOptOut", "submitQuestionnaire"}


def test_only_listed_origins_pass_the_browser_check(server):
    def preflight(origin):
        asked = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
        return server.http.options("/graphql", headers={"Origin": origin, **asked}).headers

    assert preflight(APP)["access-control-allow-origin"] == APP
    assert "access-control-allow-origin" not in preflight("https://other.example.com")
    assert server.post("{ __typename }", headers={"Origin": APP}).headers["access-control-allow-origin"] == APP


def nested(levels, first):
    return f"similarUsers(first: {first}) {{ user {{ " * levels + "id" + " } }" * levels


def doubling(levels):
    steps = [f"fragment f{n} on User {{ ...f{n + 1} ...f{n + 1} }}" for n in range(levels)]
    return f'{{ user(id: "u1") {{ ...f0 }} }} {" ".join(steps)} fragment f{levels} on User {{ id }}'


@pytest.mark.parametrize(
    ("query", "code"),
    [
        (f'{{ user(id: "u1") {{ {nested(7, 1)} }} }}', "TOO_DEEP"),
        ("{ a" * 1500 + "}" * 1500, "TOO_DEEP|BAD_QUERY"),
        (f'{{ user(id: "u1") {{ {nested(3, 30)} }} }}', "TOO_COSTLY"),
        (f'query($n: Int = 30) {{ user(id: "u1") {{ {nested(3, "$n")} }} }}', "TOO_COSTLY"),
        (doubling(30), "TOO_COSTLY"),
        ("{ me { " + "id " * 2000 + "} }", "TOO_COSTLY"),
        ("{ " + " ".join(f"a{n}: __typename" for n in range(51)) + " }", "TOO_MANY_ALIASES"),
        ("{ __typename }" + " " * 1_000_000, "TOO_LARGE"),
        ('{ user(id: "u1") { nothing } }', "BAD_QUERY"),
        ("subscription { a }", "BAD_QUERY"),
        ("{", "BAD_QUERY"),
    ],
    ids=lambda value: value[:20],
)
def test_limits_give_typed_errors(server, query, code):
    assert server.error(query)[0] in code.split("|")


def test_the_cost_follows_each_request_s_variables(server):
    query = f'query($n: Int!) {{ user(id: "u1") {{ {nested(3, "$n")} }} }}'
    assert len(server.data(query, n=2)["user"]["similarUsers"]) == 2
    assert server.error(query, n=30)[0] == "TOO_COSTLY"


def test_tools_can_read_the_schema(server):
    assert server.data(get_introspection_query())["__schema"]["queryType"]["name"] == "Query"


def test_malformed_requests_are_told_what_to_send(server):
    def status(method, kind="application/json", **options):
        headers = {"Authorization": f"Bearer {server.key}", "Content-Type": kind}
        return server.http.request(method, "/graphql", headers=headers, **options).status_code

    bodies = ["", "[]", "{}", '{"query": 1}', '{"query": "{me{id}}", "variables": []}', b"\xff"]
    assert {status("POST", content=body) for body in bodies} == {400}
    assert status("POST", "text/plain", content='{"query": "{me{id}}"}') == 415
    assert status("GET", params={"query": FEED, "variables": '{"id": "u1"}'}) == 200
    like = {"query": feedback_query("like"), "variables": '{"user": "u1", "post": "p1"}'}
    assert [status("GET", params=like), status("PUT")] == [405, 405]


def test_internal_errors_are_masked_and_logs_hold_no_text_or_secret(server, built):
    built.graph.run_text("CREATE (:Post {id: 'odd', text: ['confidential words']})")
    token = token_for(server, "u1")
    server.data("{ me { id } }", token)
    try:
        code, message = server.error('{ post(id: "odd") { text } }')
    finally:
        built.graph.run_text("MATCH (p:Post {id: 'odd'}) DELETE p")
    assert (code, "confidential" in message) == ("INTERNAL", False)
    log = server.log()
    entries = [json.loads(line) for line in log.splitlines() if not line.startswith("Serving")]
    assert any(entry.get("incident", "?") in message and entry["trace"] for entry in entries)
    assert any(entry.get("operation") == "Query.me" for entry in entries)
    for secret in ("confidential", server.key, token, built.settings.neo4j.password):
        assert secret not in log
