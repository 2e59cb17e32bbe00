"""The short cuts on the path of a request change no answer."""

import asyncio
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest
import strawberry
from graphql import execute, parse
from hypothesis import given
from hypothesis import strategies as st

from graphsvc.api.batching import MAX_BATCH, Batcher, Lane
from graphsvc.api.literals import lift_ids
from graphsvc.api.operations import Operation, Operations
from graphsvc.api.schema import SCHEMA
from graphsvc.api.settings import ApiSettings, Limits
from graphsvc.domain.errors import BadInput


@strawberry.type
class Thing:
    id: strawberry.ID
    size: float | None
    parts: list["Thing"] | None

    @strawberry.field
    def echo(self, id: strawberry.ID = "", after: str | None = None, text: str = "") -> str:
        return f"{id}|{after}|{text}"


@strawberry.type
class Root:
    @strawberry.field
    def thing(self, info: strawberry.Info) -> Thing | None:
        return info.context.thing


SAMPLE = strawberry.Schema(Root)._schema
OPERATIONS = Operations(SAMPLE, Limits())
things = st.recursive(
    st.none(),
    lambda inner: st.builds(
        SimpleNamespace,
        id=st.sampled_from(["a", "b", 7, None]),
        size=st.sampled_from([1.5, 2, None, float("nan")]),
        parts=st.none() | st.lists(inner, max_size=3),
    ),
)
selections = st.recursive(
    st.sampled_from(["id", "size", "other: id", "__typename", "echo", "size @skip(if: $hide)", "...sized"]),
    lambda inner: st.tuples(st.sampled_from(["parts", "... on Thing"]), st.lists(inner, min_size=1, max_size=3)).map(
        lambda pair: f"{pair[0]} {{ {' '.join(pair[1])} }}"
    ),
    max_leaves=6,
)


def assert_same_as_graphql_core(query, thing, **variables):
    context = SimpleNamespace(thing=thing, trusted=True)
    ours = asyncio.run(OPERATIONS.respond(Operation(query, variables, None, True), context))
    theirs = execute(SAMPLE, parse(query), None, context, variables)
    assert ours["data"] == theirs.data
    assert [(error["path"], error["locations"]) for error in ours.get("errors", ())] == [
        (error.path, error.formatted["locations"]) for error in theirs.errors or ()
    ]


@given(selections, st.lists(things, min_size=2, max_size=4))
def test_reading_attributes_gives_the_general_executor_s_answer(selection, values):
    head = "query($hide: Boolean!)" if "$hide" in selection else ""
    query = f"{head} {{ thing {{ ...sized {selection} }} }} fragment sized on Thing {{ size }}"
    for turn, thing in enumerate(values):
        assert_same_as_graphql_core(query, thing, hide=bool(turn % 2))


@given(st.lists(st.sampled_from(["a", "é", " ", "id:", '\\"', "#", "$_0", "}", "\\n"]), max_size=3).map("".join))
def test_lifting_ids_changes_no_argument_and_moves_no_error(text):
    thing = SimpleNamespace(id="a", size=float("nan"), parts=None)
    for arguments in (f'id: "{text}"', f'text: "{text}", id: "x", after:"{text}"'):
        assert_same_as_graphql_core(f"{{ thing {{ echo({arguments}) size }} }}", thing)
        assert_same_as_graphql_core(f"{{ thing {{ echo({arguments}) echo({arguments}) }} }}", thing)


def test_queries_that_differ_only_in_ids_share_a_template():
    one, other = (lift_ids(f'mutation {{ like(userId: "{id_}", postId: "p1") {{ changed }} }}') for id_ in "ab")
    assert one[0] == other[0]
    assert list(other[1].values()) == ["b", "p1"]


def test_a_question_joins_only_a_call_that_has_not_started():
    calls, started, release = [], threading.Event(), threading.Event()

    def double(numbers):
        calls.append(numbers)
        started.set()
        release.wait()
        return [2 * number for number in numbers]

    async def ask():
        batcher = Batcher(double, Lane())
        early = [batcher.ask(number) for number in (1, 2)]
        await asyncio.to_thread(started.wait)
        late = [batcher.ask(number) for number in range(MAX_BATCH + 2)]
        late.pop(0).cancel()
        release.set()
        return await asyncio.gather(*early, *late)

    assert asyncio.run(ask()) == [2, 4, *range(2, 2 * MAX_BATCH + 4, 2)]
    assert [len(call) for call in calls] == [2, MAX_BATCH, 1]


def test_one_bad_question_does_not_fail_its_batch():
    async def ask():
        batcher = Batcher(lambda numbers: [1 / number for number in numbers], Lane())
        return await asyncio.gather(*map(batcher.ask, (1, 0, 2)), return_exceptions=True)

    one, failure, half = asyncio.run(ask())
    assert (one, type(failure), half) == (1, ZeroDivisionError, 0.5)


def test_the_committed_schema_is_current():
    committed = Path(__file__).parents[2] / "schema.graphql"
    assert committed.read_text() == SCHEMA.as_str() + "\n", "run `graphsvc schema > schema.graphql`"


@pytest.mark.parametrize(
    "env",
    [
        {"GRAPHSVC_CORS_ORIGINS": "*"},
        {"GRAPHSVC_CORS_ORIGINS": "https://app.example.com/page"},
        {"GRAPHSVC_MAX_COST": "0"},
        {"GRAPHSVC_MAX_DEPTH": "deep"},
    ],
)
def test_a_bad_setting_is_named(env):
    with pytest.raises(BadInput, match=next(iter(env))):
        ApiSettings.from_env(env)
