"""Bluesky, X and RecBole files, without a database."""

from graphsvc_loaders.folder import read_folder
from graphsvc_loaders.readers import LoadOptions
from tests.input.files import causes, commit, liking, read, uri, write

ACME = {"id": "1", "username": "Acme", "name": "Acme Shoes"}
SHOES = {"id": "p9", "author_id": "1", "text": "New trail shoes &amp; socks"}
RETWEET = {"id": "p10", "author_id": "2", "text": "RT @acme: New trail sho…"}


def pairs(dataset):
    users, posts = dataset.users.ids, dataset.posts.ids
    return [(users[user], posts[post]) for user, post in zip(dataset.likes.user, dataset.likes.post, strict=True)]


def test_a_retweet_is_engagement_in_every_shape(tmp_path):
    old = RETWEET | {"referenced_tweets": [{"type": "retweeted", "id": "p9"}]}
    new = RETWEET | {"referenced_posts": [{"type": "retweeted", "id": "p9"}]}
    flat = RETWEET | {"referenced_tweets": [{"type": "retweeted", **SHOES, "author": ACME}]}
    for line in (
        {"data": [old], "includes": {"users": [ACME], "tweets": [SHOES]}},
        {"data": new, "includes": {"users": [ACME], "posts": [SHOES]}},
        flat,
    ):
        dataset = read_folder(write(tmp_path, capture_jsonl=[line]), options=LoadOptions(brand_accounts={"@acme"}))
        assert pairs(dataset) == [("2", "p9")]
        assert dataset.posts.text == ["New trail shoes & socks"]
        assert (dataset.posts.candidates, dataset.brands.ids, dataset.users.ids.ids) == (1, ["1"], ["2"])


def test_a_retweet_in_a_table(tmp_path):
    posts = "post_id,author_id,text,about_post_id\np9,,New trail shoes,\n"
    posts += "p10,u1,RT @acme: New trail sho…,p9\np11,u1,RT @b: x,\n"
    dataset = read_folder(write(tmp_path, posts_csv=posts))
    assert (pairs(dataset), dataset.posts.text) == ([("u1", "p9")], ["New trail shoes"])


def test_a_handle_marks_posts_that_come_before_it(tmp_path):
    write(tmp_path, capture_jsonl=[{"data": SHOES}, {"data": [ACME]}])
    assert read_folder(tmp_path, options=LoadOptions(brand_accounts={"acme"})).posts.candidates == 1
    assert read_folder(tmp_path).posts.candidates == 0
    assert read_folder(tmp_path, options=LoadOptions(all_candidates=True)).posts.candidates == 1


def test_long_posts_and_pages_of_likes(tmp_path):
    long = SHOES | {"note_post": {"text": "The whole #run", "entities": {"hashtags": [{"tag": "run"}]}}}
    lines = [
        {"data": [long], "__twarc": {"url": "/2/users/5/liked_tweets?max_results=100"}},
        {"data": [{"id": "6", "username": "six"}], "__twarc": {"url": "/2/tweets/p9/liking_users"}},
        {"meta": {"result_count": 0}},
        {"data": [{"id": "p1"}]},
    ]
    rows, report = read(write(tmp_path, capture_jsonl=lines))
    assert [(row["user_id"], row["post_id"]) for row in rows[-2:]] == [("5", "p9"), ("6", "p9")]
    assert (rows[1]["text"], rows[1]["tags"]) == ("The whole #run", ["run"])
    assert list(causes(report)) == [4]


def test_both_versions_of_jetstream_agree(tmp_path):
    post = uri("did:b", "1")
    reply = {"text": "Nice", "createdAt": "2026-01-01T00:00:00Z", "reply": {"parent": {"uri": post}}}
    events = [
        commit("did:b", "post", "1", {"text": "Shoes"}),
        commit("did:u", "post", "2", reply),
        commit("did:u", "repost", "3", liking(post)),
        commit("did:u", "like", "4", liking("at://did:b/app.bsky.feed.generator/hot")),
        commit("did:u", "threadgate", "5", {"post": post}),
        commit("did:b", "like", "6", liking(post)),
    ]
    flat = [{"$type": "jetstream#commit", "did": one["did"], "time": one["time_us"], **one["commit"]} for one in events]
    first, report = read(write(tmp_path, sky_jsonl=events), brand_accounts={"did:b"})
    write(tmp_path, sky_jsonl=[{"$type": "message", "payload": payload} for payload in flat])
    assert read(tmp_path, brand_accounts={"did:b"})[0] == first
    assert (first[0]["brand_id"], first[1]["about_post_id"], first[2]["post_id"]) == ("did:b", post, post)
    assert (report.read, report.loaded, report.rejected) == (6, 3, 0)


def test_recbole(tmp_path):
    write(
        tmp_path,
        films_inter="user_id:token\titem_id:token\trating:float\ttimestamp:float\n1\t7\t5\t881250949\n1\t8\t2\t881250950\n",
        films_user="user_id:token\tage:token\tgender:token\tzip_code:token\n1\t24\tM\t85711\n",
        films_item='item_id:token\tmovie_title:token_seq\tclass:token_seq\n7\t"Big" Night\tComedy Drama\n',
    )
    dataset = read_folder(tmp_path, options=LoadOptions(min_rating=4))
    assert (pairs(dataset), list(dataset.likes.at)) == ([("1", "7")], [881250949])
    assert (dataset.users.gender, dataset.posts.text) == (["male"], ['"Big" Night'])
    assert dataset.topic_labels == ["Comedy", "Drama"]
