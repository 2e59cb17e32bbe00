import pytest

from tests.input.files import write
from tests.support import cli

THREE_LIKES = "user_id,post_id\nu1,p1\nu1,p2\nu2,p2\n"


def offered(runtime, user):
    return [line.split(",")[1] for line in cli(runtime.settings, "recommend", "--user", user).stdout.splitlines()[1:]]


@pytest.mark.parametrize(
    ("tables", "expected"),
    [
        ({"likes_csv": THREE_LIKES}, {"stranger": ["p2", "p1"], "u1": [], "u2": ["p1"]}),
        (
            {"likes_csv": "user_id,post_id\nu1,p1\nu1,p2\nu1,p3\n", "posts_csv": "post_id\np1\np2\np3\np4\n"},
            {"u1": ["p4"]},
        ),
        ({"posts_csv": "post_id,text\np1,Hello\n"}, {"stranger": ["p1"]}),
        ({"users_csv": "user_id\nu1\n"}, {"u1": []}),
    ],
    ids=["three likes", "one user", "no users", "no posts"],
)
def test_next_to_no_data_gives_a_list_and_says_what_more_would_allow(runtime, tmp_path, tables, expected):
    result = cli(runtime.settings, "run", write(tmp_path / "data", **tables), GRAPHSVC_SENTENCE_MODEL="none")
    assert "it needs 100 likes" in result.stderr
    assert {user: offered(runtime, user) for user in expected} == expected
