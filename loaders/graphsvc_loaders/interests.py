"""The job that mines interests, builds the topic graph and learns to expand interests."""

import logging

import numpy as np

from graphsvc.domain.matrices import Sparse, entry_rows, with_values
from graphsvc.interests.mining import POST_TOPICS, USER_TOPICS, entries, joined, without
from graphsvc.interests.sensitive import sensitive_mask
from graphsvc_loaders.draft import Draft
from graphsvc_loaders.interests_implicit import add_implicit_interests
from graphsvc_loaders.topics import Topics, learn_topics
from graphsvc_loaders.topics_clusters import cluster_topics, similar_topics
from graphsvc_loaders.topics_embedding import embed_topics, topic_meanings

log = logging.getLogger(__name__)

ENOUGH_OWN_TOPICS = 3  # with fewer, the posts that a user likes count too
MAX_PLACED_STATED = 4000  # declared topics and tags that get a vector and a cluster


def add_interests(draft: Draft, embedding: str = "combined") -> None:
    data = draft.data
    topics = learn_topics(draft)
    sensitive = sensitive_mask(topics.ids, draft.settings.sensitive_topics)
    declared, tags = topics.widened(data.declared), topics.widened(data.tags[: data.posts.candidates])
    mined, from_likes = mine_users(draft, topics, sensitive)
    mined = without(mined, declared)
    about = without(topics.miner.weigh(topics.evidence[: data.posts.candidates], POST_TOPICS), tags)
    interests, post_topics = joined(declared, mined), joined(tags, about)
    if not mined.nnz:
        draft.left_out("No mined interests: no user wrote or liked a post with topics in its text or tags.")

    placed, popularity = topics_to_place([interests, post_topics], len(data.topics))
    meanings = topic_meanings(draft, [topics.labels[row] for row in placed])
    vectors = embed_topics(topics, placed, meanings, embedding, draft.seed)
    graph = cluster_topics(topics.labels, placed, vectors, popularity, draft.seed)
    log.info(f"Topics: {len(graph.placed):,} in {len(graph.clusters)} clusters; {mined.nnz:,} mined interests.")
    draft.parts |= {
        "topics/ids": topics.ids,
        "topics/stated": len(data.topics),
        "topics/sensitive": sensitive,
        "topics/miner": topics.miner,
        "topics/graph": graph,
        "topics/similar": similar_topics(graph),
        "users/interests": interests,
        "users/mined_interests": mined,
        "users/interests_from_likes": from_likes,
        "posts/topics": post_topics,
        "posts/mined_topics": about,
    }
    add_implicit_interests(draft, meanings)


def mine_users(draft: Draft, topics: Topics, sensitive: np.ndarray) -> tuple[Sparse, np.ndarray]:
    """(users, topics) weights, and who draws on likes. That holds even without any, or it would betray them."""
    data = draft.data
    evidence = entries(topics.evidence, ~sensitive[topics.evidence.indices])
    own = data.authored @ evidence
    borrows = (np.diff(own.indptr) < ENOUGH_OWN_TOPICS) & (evidence.nnz > 0)
    borrowed = entries(data.liked, borrows[entry_rows(data.liked)]) @ evidence
    mined = topics.miner.weigh(own + with_values(borrowed, borrowed.data / 2), USER_TOPICS)
    return mined, borrows


def topics_to_place(uses: list[Sparse], stated: int) -> tuple[np.ndarray, np.ndarray]:
    """Every mined topic in use and the commonest of the first `stated`, commonest first, and their uses."""
    popularity = np.sum([np.bincount(matrix.indices, minlength=matrix.shape[1]) for matrix in uses], axis=0)
    ranked = np.argsort(-popularity, kind="stable")[: np.count_nonzero(popularity)]
    placed = ranked[(ranked >= stated) | (np.cumsum(ranked < stated) <= MAX_PLACED_STATED)]
    return placed.astype(np.int32), popularity[placed]
