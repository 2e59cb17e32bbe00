"""Requests that many tests make."""

FEED = """query($id: ID!, $first: Int = 10, $after: String, $filter: FeedFilter) {
  recommendations(userId: $id, first: $first, after: $after, filter: $filter) {
    strategy modelVersion edges { cursor score node { id text brand { id name } } }
    pageInfo { hasNextPage endCursor } } }"""
ADD_POST = "mutation($post: PostInput!) { addPost(post: $post) { id candidate } }"
DELETE_POST = "mutation($id: ID!) { deletePost(id: $id) { id } }"


def feed(server, user, **options):
    return server.data(FEED, id=user, **options)["recommendations"]


def ids(connection):
    return [edge["node"]["id"] for edge in connection["edges"]]


def feedback_query(action):
    return f"mutation($user: ID!, $post: ID!) {{ {action}(userId: $user, postId: $post) {{ changed }} }}"


def give(server, action, user, post, token=None):
    """Whether it changed anything; None for an unknown id."""
    answer = server.data(feedback_query(action), token, user=user, post=post)[action]
    return answer and answer["changed"]


def add_post(server, **post):
    return server.data(ADD_POST, post=post)["addPost"]


def check_paging_while_liking(server, user, brand):
    """Six posts, of which two are liked and one is deleted; one more is liked between the pages."""
    posts = [f"{brand}-{number}" for number in range(6)]
    for post in posts:
        add_post(server, id=post, text=f"Post {post}", brandId=brand)
    for post in posts[:2]:
        give(server, "like", user, post)
    server.data(DELETE_POST, id=posts[2])
    options = {"first": 2, "filter": {"brandIds": [brand]}}
    first = feed(server, user, **options)
    give(server, "like", user, ids(first)[0])
    second = feed(server, user, after=first["pageInfo"]["endCursor"], **options)
    assert [len(ids(first)), len(ids(second))] == [2, 1]
    assert sorted(ids(first) + ids(second)) == posts[3:]
    assert [page["pageInfo"]["hasNextPage"] for page in (first, second)] == [True, False]
