"""Topics and clusters: search, neighbours and followers, and the topics of new text."""

from collections.abc import Sequence

import numpy as np

from graphsvc.domain.errors import BadInput
from graphsvc.domain.interests import ClusterCard, InterestedUser, ScoredTopic, TopicCard
from graphsvc.domain.matrices import Sparse, from_lists
from graphsvc.domain.names import topic_id
from graphsvc.domain.profile import Profile
from graphsvc.domain.vocabulary import UNKNOWN
from graphsvc.interests.mining import POST_TOPICS, TAG_EVIDENCE, joined
from graphsvc.interests.sensitive import is_sensitive
from graphsvc.services.interest_model import InterestModel, interest_model, topic_card
from graphsvc.services.runtime import Runtime
from graphsvc.services.subjects import Subject, audience_of, profile_interests
from graphsvc.snapshot.versions import Snapshot


def topics_by_id(runtime: Runtime, ids: Sequence[str]) -> list[TopicCard | None]:
    """A label serves as an id."""
    normal = [topic_id(id_) for id_ in ids]
    cards = {card.id: card for card in _cards(runtime, "topics/by_id", ids=normal)}
    return [cards.get(id_) for id_ in normal]


def search_topics(runtime: Runtime, search: str = "", first: int = 20, offset: int = 0) -> list[TopicCard]:
    """Topics that contain `search`: an exact match, then the most followed."""
    _page(first, offset)
    return _cards(runtime, "topics/search", search=topic_id(search), first=first, offset=offset)


def interested_users(runtime: Runtime, topic: str, first: int = 20, offset: int = 0) -> list[InterestedUser]:
    """Strongest interest first."""
    _page(first, offset)
    id_ = topic_id(topic)
    mined = not is_sensitive(id_, runtime.settings.sensitive_topics)
    rows = runtime.graph.read("topics/interested_users", id=id_, mined=mined, first=first, offset=offset)
    return [InterestedUser(row["id"], row["weight"], row["origin"]) for row in rows]


def similar_topics(runtime: Runtime, topic: str, first: int = 10) -> list[ScoredTopic]:
    """The topic's stored neighbours, nearest first."""
    model = _published(runtime)
    if model is None or (row := model.topics.row(topic_id(topic))) < 0:
        return []
    similar = model.snapshot.part("topics/similar", Sparse)[[row]]
    return _best(model, similar.indices, similar.data, first)


def search_clusters(runtime: Runtime, search: str = "", first: int = 20, offset: int = 0) -> list[ClusterCard]:
    """Clusters with a topic that contains `search`, the most popular first."""
    model, wanted = _published(runtime), topic_id(search)
    if model is None:
        return []
    holding = {card for row, card in model.graph.cluster_of.items() if wanted in model.topics[row]}
    matches = [card for card in model.graph.clusters if card in holding or wanted in topic_id(card.label)]
    return matches[_page(first, offset)]


def cluster_by_id(runtime: Runtime, cluster_id: str) -> ClusterCard | None:
    found = _cluster(runtime, cluster_id)
    return found and found[0].graph.clusters[found[1]]


def cluster_topics(runtime: Runtime, cluster_id: str, first: int = 20, offset: int = 0) -> list[TopicCard]:
    """Commonest first."""
    if (found := _cluster(runtime, cluster_id)) is None:
        return []
    model, number = found
    rows = model.graph.placed[model.graph.cluster == number]
    return [model.card(row) for row in rows[_page(first, offset)].tolist()]


def cluster_expansion(runtime: Runtime, cluster_id: str, first: int = 10) -> list[ScoredTopic]:
    """The topics outside the cluster that lie nearest to its centre."""
    if (found := _cluster(runtime, cluster_id)) is None:
        return []
    model, number = found
    cosines = model.graph.vectors @ model.graph.centres[number]
    outside = (model.graph.cluster != number) & (cosines > 0)
    return _best(model, model.graph.placed[outside], cosines[outside], first)


def post_topics(snapshot: Snapshot, texts: Sequence[str], tag_ids_per_post: Sequence[Sequence[str]]) -> Sparse:
    """(posts, topics), as the build would have given these posts."""
    model = snapshot.derived(InterestModel)
    known = [sorted({model.topics.row(id_) for id_ in ids} - {UNKNOWN}) for ids in tag_ids_per_post]
    tags = from_lists(known, len(model.topics))
    evidence = model.miner.matcher.evidence(texts) + TAG_EVIDENCE * tags
    return joined(tags, model.miner.weigh(evidence, POST_TOPICS))


def profile_topics(snapshot: Snapshot, profile: Profile) -> Sparse:
    """(1, topics): a newcomer's row of `users/interests`."""
    model = snapshot.derived(InterestModel)
    return audience_of(model, [Subject(interests=profile_interests(model, profile, "none"))]).interests


def _published(runtime: Runtime) -> InterestModel | None:
    version = runtime.published_version()
    return interest_model(runtime, version) if version else None


def _cluster(runtime: Runtime, cluster_id: str) -> tuple[InterestModel, int] | None:
    model = _published(runtime)
    ids = [card.id for card in model.graph.clusters] if model else []
    return (model, ids.index(cluster_id)) if model and cluster_id in ids else None


def _cards(runtime: Runtime, query: str, **parameters: object) -> list[TopicCard]:
    answer = runtime.graph.read(query, **parameters)[0]
    return [topic_card(runtime, answer["version"], *topic) for topic in answer["topics"]]


def _best(model: InterestModel, rows: np.ndarray, scores: np.ndarray, first: int) -> list[ScoredTopic]:
    order = np.argsort(-scores, kind="stable")[_page(first, 0)]
    return [ScoredTopic(model.card(int(rows[n])), float(scores[n])) for n in order]


def _page(first: int, offset: int) -> slice:
    if min(first, offset) < 0:
        raise BadInput(f"A page of {first} from {offset} on makes no sense: neither may be negative.")
    return slice(offset, offset + first)
