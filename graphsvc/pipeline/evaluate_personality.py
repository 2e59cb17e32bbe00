"""PersiC's Table 3, and whether personality does more than the same scores dealt out at random."""

from dataclasses import replace
from functools import partial

import numpy as np

from graphsvc.domain.table import Table
from graphsvc.pipeline.evaluate_models import INTERVALS, NO_CONTENT, accuracy_cells, accuracy_columns
from graphsvc.pipeline.evaluate_trial import Trial
from graphsvc.ranking.evidence import Evidence
from graphsvc.ranking.inputs import BIG_FIVE, MBTI
from graphsvc.ranking.metrics import HEADLINE, Measures
from graphsvc.ranking.persic import STATED_PERSONALITY, USER_BLOCKS, Views
from graphsvc_gnn.baselines.content import train_one_hot
from graphsvc_gnn.persic import train_persic

METRICS = ("AUC", "nDCG@10", "nDCG@50", "F1@10", "F1@50")
PAPER_ROWS = [
    Views(posts=True, likes=False, personality=False),
    Views(posts=False, likes=True, personality=False),
    Views(posts=True, likes=True, personality=False),
    Views(posts=True, likes=False, personality=True),
    Views(posts=True, likes=True, personality=True),
]
NO_PERSONALITY = (
    "no user has personality scores, so nothing can be said of them; "
    "add trait columns to `users`, or pass --personality-model"
)


def personality_table(trial: Trial) -> Table:
    title, columns = f"What PersiC's user tower sees, {trial.task.name} split", accuracy_columns(METRICS)
    profiles = trial.evidence.base
    has_posts = any(getattr(profiles, block).any() for block in USER_BLOCKS)
    has_personality = bool(_personality(trial.evidence).any())
    fullest = Views(has_posts, True, has_personality)
    measured: dict[str, Measures | None] = dict.fromkeys(["One-hot", *map(_label, PAPER_ROWS)])
    notes = [trial.describe(), INTERVALS]
    if trial.has_post_content:
        measured["One-hot"] = trial.run("one-hot", train_one_hot)
        for views in [*PAPER_ROWS, fullest]:
            if (has_posts or not views.posts) and (has_personality or not views.personality):
                measured[_label(views)] = _run(trial, views)
        if not has_posts:
            notes.append("Rows with Posts are n/a: users have no posts of their own.")
        if has_personality:
            shuffled = shuffled_personality(trial.evidence, np.random.default_rng(trial.seed))
            control = trial.run("persic, shuffled personality", partial(train_persic, views=fullest), shuffled)
            measured[_label(fullest).replace("Pers", "shuffled Pers")] = control
            notes.append(verdict(_run(trial, fullest), _run(trial, replace(fullest, personality=False)), control))
        else:
            notes.append(f"Rows with Pers are n/a: {NO_PERSONALITY}.")
    else:
        notes.append(f"PersiC {NO_CONTENT}.")
    rows = [
        [label, *(accuracy_cells(found, METRICS) if found else [None] * len(columns))]
        for label, found in measured.items()
    ]
    return Table(title, ["User features", *columns], rows, " ".join(notes))


def verdict(real: Measures, without: Measures, shuffled: Measures) -> str:
    """A gain counts only if it holds against both: extra inputs can help a network whatever they hold."""
    over_none, over_shuffled = real.lead_over(without), real.lead_over(shuffled)
    helps = over_none.is_positive and over_shuffled.is_positive
    return (
        f"{'Personality helps here' if helps else 'Personality does not measurably help here'}: "
        f"it changes {HEADLINE} by {over_none} against none, and by {over_shuffled} against shuffled scores "
        f"(paired); AUC by {real.lead_over(without, 'AUC')} and {real.lead_over(shuffled, 'AUC')}."
    )


def shuffled_personality(evidence: Evidence, rng: np.random.Generator) -> Evidence:
    """Scores change hands among users who have the same kinds, since having them at all tells of activity."""
    base = evidence.base
    stated, pers = base.stated.copy(), base.pers.copy()
    for block in (stated[:, BIG_FIVE], stated[:, MBTI], pers):
        owners = np.flatnonzero(block.any(axis=1))
        block[owners] = block[rng.permutation(owners)]
    return replace(evidence, base=replace(base, stated=stated, pers=pers))


def _personality(evidence: Evidence) -> np.ndarray:
    return np.hstack([evidence.base.stated[:, STATED_PERSONALITY], evidence.base.pers])


def _run(trial: Trial, views: Views) -> Measures:
    name = "persic" if views == Views() else f"persic, {_label(views)}"
    return trial.run(name, partial(train_persic, views=views))


def _label(views: Views) -> str:
    shown = {"Posts": views.posts, "Likes": views.likes, "Pers": views.personality}
    return "+".join(name for name, seen in shown.items() if seen)
