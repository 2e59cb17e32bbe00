"""The topic graph (Algorithm 3): each topic's nearest topics, and k-means clusters with k at the elbow."""

import numpy as np
from threadpoolctl import threadpool_limits

from graphsvc.domain.matrices import Sparse, links, one_hot, row_blocks, top_k, unit_rows
from graphsvc.interests.topic_graph import TopicGraph

NEIGHBOURS, THRESHOLD = 10, 0.2
CLUSTER_COUNTS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 19, 24, 30, 40)
LABEL_TOPICS = 3


def cluster_topics(
    labels: list[str], placed: np.ndarray, vectors: np.ndarray, popularity: np.ndarray, seed: int
) -> TopicGraph:
    """`vectors` and `popularity` have a row for each of `placed`."""
    if not len(placed):
        return TopicGraph(labels, placed, vectors, np.zeros(0, np.int32), [])
    _, found = np.unique(_k_means(vectors, seed), return_inverse=True)
    cluster = (-np.bincount(found, popularity)).argsort(kind="stable").argsort()[found].astype(np.int32)
    centres = unit_rows(one_hot(cluster, cluster.max() + 1).T @ vectors)
    typical = np.sqrt(popularity) * np.maximum((vectors * centres[cluster]).sum(axis=1), 0.01) ** 2
    order = np.argsort(-typical, kind="stable")
    names = [
        ", ".join(labels[row] for row in placed[order[cluster[order] == number][:LABEL_TOPICS]])
        for number in range(len(centres))
    ]
    return TopicGraph(labels, placed, vectors, cluster, names)


def similar_topics(graph: TopicGraph) -> Sparse:
    """(topics, topics) cosines: the NEIGHBOURS nearest of each, above THRESHOLD."""
    placed, size = graph.placed, len(graph.labels)
    similar = links([], [], (size, size))
    for block in row_blocks(len(placed), len(placed)):
        cosines = graph.vectors[block] @ graph.vectors.T
        np.fill_diagonal(cosines[:, block], -1)
        best = top_k(cosines, NEIGHBOURS)
        scores = np.take_along_axis(cosines, best, axis=1).clip(max=1)
        targets = np.where(scores > THRESHOLD, placed[best], -1)
        similar += links(np.repeat(placed[block], best.shape[1]), targets.ravel(), similar.shape, scores.ravel())
    return similar


def elbow(counts: np.ndarray, inertia: np.ndarray) -> int:
    """The place on the curve that lies farthest below the line between its ends."""
    line = np.interp(counts, counts[[0, -1]], inertia[[0, -1]])
    return int(np.argmax(line - inertia))


def _k_means(vectors: np.ndarray, seed: int) -> np.ndarray:
    from sklearn.cluster import KMeans

    distinct = len(np.unique(vectors.round(3), axis=0))
    counts = np.array([count for count in CLUSTER_COUNTS if count <= distinct])
    with threadpool_limits(1):  # threads would add up in a varying order
        inertia = [KMeans(count, max_iter=30, random_state=seed).fit(vectors).inertia_ for count in counts]
        return KMeans(counts[elbow(counts, np.array(inertia))], n_init=5, random_state=seed).fit_predict(vectors)
