"""One split of the data, with everything derived again from what the split left."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from graphsvc.domain.dataset import Dataset
from graphsvc.domain.errors import BadInput
from graphsvc.domain.settings import Settings
from graphsvc.domain.vocabulary import UNKNOWN
from graphsvc.pipeline.derive import derive, evidence_of, step
from graphsvc.ranking.evidence import Evidence
from graphsvc.ranking.inputs import Ranker
from graphsvc.ranking.metrics import Measures, measure
from graphsvc.ranking.splits import MIN_WARM_LIKES, SPLITTERS, Task, is_timed

log = logging.getLogger(__name__)
Trainer = Callable[[Evidence, int], Ranker]


@dataclass(frozen=True)
class Trial:
    evidence: Evidence
    task: Task
    seed: int
    _measured: dict[str, Measures] = field(default_factory=dict)

    def run(self, name: str, train: Trainer, evidence: Evidence | None = None) -> Measures:
        """Trains on the trial's evidence, or a variant of it. A name that two tables share trains once."""
        if name not in self._measured:
            evidence = evidence or self.evidence
            with step(f"Evaluating {name}"):
                scorer = train(evidence, self.seed).scorer(evidence.items)
                self._measured[name] = measure(scorer, evidence, self.task)
        return self._measured[name]

    @property
    def has_post_content(self) -> bool:
        return bool(self.evidence.items.lsa.any() or self.evidence.items.image.any())

    def describe(self) -> str:
        task = self.task
        return (
            f"Seed {self.seed}: {len(self.evidence.likes):,} likes to learn from, {task.wanted.nnz:,} to "
            f"find for {len(task.users):,} users among {task.among.sum():,} posts."
        )


def hide_likes(data: Dataset, split: str, seed: int) -> tuple[Dataset, Task]:
    """The data without the likes that the split hides, and the task of finding them."""
    of_candidates = data.likes.post < data.posts.candidates
    likes = data.likes.where(of_candidates)
    if not len(likes):
        raise BadInput("There are no likes of candidate posts to evaluate on: load a `likes` table.")
    if split == "time" and not is_timed(likes):
        raise BadInput(
            "The time split needs a `created_at` on four likes in five, and times that differ: "
            "add them, or use --split random."
        )
    cut = SPLITTERS[split](likes, data.posts.created_at[: data.posts.candidates], np.random.default_rng(seed))
    if not len(cut.tasks[0].users) or cut.hidden.all():
        wanted = f"users with {MIN_WARM_LIKES} likes or more" if split == "random" else "more likes"
        raise BadInput(
            f"The {split} split of these {len(likes):,} likes leaves nothing to test or to learn from: "
            f"it needs {wanted}. Load more, or try another --split."
        )
    hidden = np.zeros(len(data.likes), bool)
    hidden[of_candidates] = cut.hidden
    if split != "time":
        # With times a model learns to predict what comes next, but these splits ask for likes of any age.
        remaining = data.without_likes(hidden)
        untimed = replace(remaining.likes, at=np.full(len(remaining.likes), np.nan))
        return replace(remaining, likes=untimed), cut.tasks[0]
    begins = likes.at[cut.hidden].min()
    return _timelines_before(data.without_likes(data.likes.at >= begins), begins), cut.tasks[0]


def prepare(
    remaining: Dataset, task: Task, settings: Settings, seed: int = 0, personality_model: Path | None = None
) -> Trial:
    """Takes what `hide_likes` returns."""
    log.info("Deriving features from what the %s split leaves", task.name)
    draft = derive(remaining, settings, seed=seed, personality_model=personality_model)
    return Trial(evidence_of(draft), task, seed)


def _timelines_before(data: Dataset, moment: float) -> Dataset:
    """Later timeline posts go blank: a model of that day could not have read them."""
    posts = data.posts
    later = (posts.created_at >= moment) & (np.arange(len(posts.ids)) >= posts.candidates)
    text = ["" if gone else text for text, gone in zip(posts.text, later, strict=True)]
    author, reply_to = np.where(later, UNKNOWN, posts.author), np.where(later, UNKNOWN, posts.reply_to)
    return replace(data, posts=replace(posts, text=text, author=author, reply_to=reply_to))
