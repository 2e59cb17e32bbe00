"""How good mined interests, implicit interests and similar users are on one's own data."""

from dataclasses import replace

import numpy as np

from graphsvc.domain.dataset import Dataset
from graphsvc.domain.interests import Measure
from graphsvc.domain.matrices import Sparse, entry_rows, keep_top, links, row_blocks, top_k
from graphsvc.domain.settings import Settings
from graphsvc.domain.table import Table
from graphsvc.interests.measures import LABEL_MEASURES, label_measures
from graphsvc.interests.mining import entries
from graphsvc.interests.sensitive import sensitive_mask
from graphsvc.interests.signals import Audience, Panel
from graphsvc.ranking.validation import ndcg
from graphsvc.similarity.search import Index
from graphsvc.similarity.space import Space
from graphsvc_loaders.draft import Draft
from graphsvc_loaders.interests import add_interests, mine_users
from graphsvc_loaders.interests_implicit import hide, some
from graphsvc_loaders.similarity import user_profiles
from graphsvc_loaders.topics import learn_topics

HIDDEN_SHARE, LEAST_INTERESTS, MAX_TESTED = 0.2, 5, 3000
NAMED = 5  # topics of each user that are held against their labels
VOTERS = 50
MEASURES = {
    "All three parts": Measure(),
    "Without personality": Measure(personality=0),
    "Without demographics": Measure(demographics=0),
    "Without topics": Measure(topics=0),
    "Personality alone": Measure("default", 1, 0, 0),
    "Demographics alone": Measure("default", 0, 1, 0),
    "Topics alone": Measure("default", 0, 0, 1),
    "The paper's measure": Measure("paper"),
}


def interest_tables(data: Dataset, settings: Settings, seed: int) -> list[Table]:
    """A table that the data does not allow has no rows, and a note that says why."""
    rng = np.random.default_rng(seed)
    labels, source = _labels(data)
    return [_mined_table(data, labels, source, settings, seed), *_hidden_tables(data, settings, seed, rng)]


def _labels(data: Dataset) -> tuple[Sparse, str]:
    if data.declared.nnz:
        return data.declared, "declared interests"
    return data.authored @ data.tags, "the tags of their own posts"


def _mined_table(data: Dataset, labels: Sparse, source: str, settings: Settings, seed: int) -> Table:
    title, columns = "Mined interests against known labels", ["Method", *LABEL_MEASURES]
    blind = replace(data, declared=_empty(data.declared), tags=_empty(data.tags))
    draft = Draft(blind, settings, seed=seed)
    topics = learn_topics(draft, name_stated=False)
    sensitive = sensitive_mask(topics.ids, settings.sensitive_topics)
    mined, _ = mine_users(draft, topics, sensitive)
    users = np.flatnonzero((np.diff(labels.indptr) > 0) & (np.diff(mined.indptr) > 0))
    if not len(users):
        return Table(title, columns, [], "No user has both mined interests and declared interests or tagged posts.")
    mentions = (data.authored + data.liked)[users] @ topics.evidence
    methods = {
        "Mined": mined[users],
        "Most mentioned topics": entries(mentions, ~sensitive[mentions.indices]),
    }
    truth = topics.widened(labels)[users]
    rows: list[list] = [[name, *label_measures(keep_top(found, NAMED), truth)] for name, found in methods.items()]
    note = f"The top {NAMED} of {len(users):,} users, mined from text alone, against {source}."
    return Table(title, columns, rows, note)


def _hidden_tables(data: Dataset, settings: Settings, seed: int, rng: np.random.Generator) -> list[Table]:
    titles = ("Hidden interests", "What each part of similarity adds")
    columns = ["Method", "nDCG@10", "Standard error"]
    source = "declared interests"
    if not (np.diff(data.declared.indptr) >= LEAST_INTERESTS).any():
        data, source = _declaring_liked_tags(data), "the tags of the posts that they liked"
    eligible = np.flatnonzero(np.diff(data.declared.indptr) >= LEAST_INTERESTS)
    if len(eligible) < 2:
        note = f"This needs users with {LEAST_INTERESTS} or more declared interests or tags of liked posts."
        return [Table(title, columns, [], note) for title in titles]
    tested = some(eligible, MAX_TESTED, rng)
    hidden = hide(data.declared, tested, HIDDEN_SHARE, rng)
    # Text and likes could give a hidden interest away, so the models see only interests and profiles.
    posts = replace(data.posts, text=[""] * len(data.posts.text))
    seen = replace(data, declared=entries(data.declared, ~hidden), posts=posts, tags=_empty(data.tags))
    draft = Draft(seen, settings, seed=seed)
    add_interests(draft)
    trial = _Trial(draft, tested, entries(data.declared, hidden)[tested])
    note = f"A fifth of {source} hidden for {len(tested):,} users."
    voting = f"{note} Each user's {VOTERS} most similar users vote; n/a where no one has the parts."
    return [
        Table(titles[0], columns, [trial.popular(), trial.implicit()], note),
        Table(titles[1], columns, [trial.neighbours(*each) for each in MEASURES.items()], voting),
    ]


class _Trial:
    def __init__(self, draft: Draft, tested: np.ndarray, wanted: Sparse) -> None:
        self._parts, self._tested, self._wanted = draft.parts, tested, wanted
        interests = draft.parts["users/interests"]
        self._users = Audience(user_profiles(draft), interests, np.arange(interests.shape[0]))
        self._holds = (interests > 0).astype(np.float32)

    def popular(self) -> list:
        return self._row("Popular", self._voted(links([], [], (len(self._tested), len(self._users.rows)))))

    def implicit(self) -> list:
        if "topics/expander" not in self._parts:
            return ["Implicit interests", None, None]
        expander = self._parts["topics/expander"]
        topics = expander.signals.topics
        panel = Panel(expander.signals.space, self._users.take(np.flatnonzero(self._parts["users/panel"])), topics)
        found = []
        for rows in np.array_split(self._tested, len(self._tested) // 200 + 1):
            best, _ = expander.suggest(self._users.take(rows), panel, np.zeros((len(rows), len(topics)), bool), 10)
            found.append(topics[best])
        return self._row("Implicit interests", np.concatenate(found))

    def neighbours(self, name: str, measure: Measure) -> list:
        users, tested = self._users, self._tested
        people = Space.fit(users.profiles, users.interests).people(users.profiles, users.interests, measure)
        rows, scores = Index.of(people, measure).nearest(people.take(tested), tested, VOTERS)
        votes = links(np.arange(len(tested)).repeat(VOTERS), rows.ravel(), (len(tested), len(people)), scores.ravel())
        return self._row(name, self._voted(votes)) if votes.nnz else [name, None, None]

    def _voted(self, votes: Sparse) -> np.ndarray:
        """Each tested user's best new topics; popularity breaks ties."""
        found, popularity = [], self._holds.mean(axis=0)
        for block in row_blocks(len(self._tested), len(popularity)):
            scores = (votes[block] @ self._holds).toarray() + popularity / 1000
            scores[self._holds[self._tested[block]].nonzero()] = -np.inf
            found.append(top_k(scores, 10))
        return np.concatenate(found)

    def _row(self, name: str, found: np.ndarray) -> list:
        hits = self._wanted[np.arange(len(found))[:, None], found].toarray() > 0
        scores = ndcg(hits, np.diff(self._wanted.indptr))
        return [name, float(scores.mean()), float(scores.std(ddof=1) / np.sqrt(len(scores)))]


def _declaring_liked_tags(data: Dataset) -> Dataset:
    tags = data.liked @ data.tags
    return replace(data, declared=links(entry_rows(tags), tags.indices, tags.shape))


def _empty(matrix: Sparse) -> Sparse:
    return links([], [], matrix.shape)
