"""Whatever a file holds, the result is rows, rejections or a BadInput, and every value can be stored."""

import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphsvc.domain.errors import BadInput
from graphsvc_loaders.readers.tables import TABLES
from tests.input.files import commit, liking, read, uri, write

AWKWARD = [
    "NA",
    "1e999",
    "9" * 30,
    "1,5",
    "\ud83d",
    "\udce9",
    "\0",
    "[1]",
    "[[",
    "[{}]",
    "|",
    "٣",
    "²",
    "#",
    "65+",
]
AWKWARD += [
    "0001-01-01T00:00+14:00",
    "9999-12-31T23:59-14:00",
    "31/02/2026",
    "1 Jan 2026 10:00 +9900",
    "1e99",
]
scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | st.sampled_from(AWKWARD)
anything = scalars | st.lists(scalars, max_size=2) | st.dictionaries(st.sampled_from(["id", "uri"]), scalars)
EVENTS = [
    commit("did:u", "post", "1", {"text": "a", "reply": {"parent": {"uri": "p"}}, "facets": [{"features": [{}]}]}),
    commit("did:u", "like", "2", liking(uri("did:b", "1"))),
    commit("did:u", "like", "2"),
    {"did": "did:u", "kind": "account", "account": {"active": False, "status": "deleted"}},
    {
        "data": [
            {
                "id": "1",
                "text": "a",
                "author_id": "2",
                "referenced_tweets": [{"type": "replied_to", "id": "3"}],
            }
        ],
        "includes": {"users": [{"id": "2", "username": "b"}]},
        "__twarc": {"url": "/2/users/5/liked_tweets"},
    },
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


def survives(folder, name, content, **options):
    write(folder, **{name: content})
    try:
        rows, report = read(folder / name.replace("_", "."), **options)
    except BadInput as error:
        return str(folder) in str(error)
    json.dumps(rows, ensure_ascii=False, allow_nan=False).encode()
    "".join(report.messages()).encode()
    return 0 <= report.loaded <= len(rows) <= report.read


@pytest.mark.parametrize("table", TABLES)
def test_awkward_values_in_every_column(folder, table):
    base = dict.fromkeys(TABLES[table].required, "x") | ({"rating": 1} if table == "likes" else {})
    rows = [base | {column: value} for column in TABLES[table].columns for value in [*AWKWARD, [AWKWARD], 10**400]]
    assert survives(folder, f"{table}_jsonl", rows, min_rating=1)


@settings(max_examples=100)
@given(st.sampled_from(list(TABLES)), st.lists(anything, min_size=1, max_size=6))
def test_any_json_value_in_any_column(folder, table, values):
    base = dict.fromkeys(TABLES[table].required, "x")
    rows = [base | {column: value} for column in TABLES[table].columns for value in values]
    assert survives(folder, f"{table}_jsonl", rows, min_rating=1)


@settings(max_examples=150)
@given(
    st.sampled_from(["posts_csv", "posts_tsv", "posts_jsonl", "posts_csv_gz", "posts_item"]),
    st.sampled_from([b"", b"post_id,text,created_at,tags,escaped\n", b"item_id:token\ttitle:token\tclass:token\n"]),
    st.lists(st.binary(max_size=4) | st.sampled_from([b",", b",", b'"', b"\n", b"\r", b"\t", b"p1", b"text", b"{"])),
)
def test_any_bytes(folder, name, header, pieces):
    assert survives(folder, name, header + b"".join(pieces))


@settings(max_examples=200)
@given(st.sampled_from(EVENTS), anything, st.data())
def test_any_field_of_an_event_replaced(folder, event, value, data):
    holder = broken = copy.deepcopy(event)
    while True:
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not (holder[key] and isinstance(holder[key], dict | list) and data.draw(st.integers(0, 3))):
            break
        holder = holder[key]
    holder[key] = value
    assert survives(folder, "capture_jsonl", [event, broken], brand_accounts={"b"})
