"""The build's personality job: traits inferred from each user's own writing."""

import logging
from pathlib import Path

import numpy as np

from graphsvc.personality.model import PersonalityModel, scale_columns
from graphsvc.personality.scores import BIG_FIVE, MBTI, supplied_scores
from graphsvc.personality.views import MIN_WORDS
from graphsvc_loaders.draft import Draft
from graphsvc_loaders.personality.model_file import load_model
from graphsvc_loaders.personality.timelines import Timelines

log = logging.getLogger(__name__)


def add_personality(draft: Draft, model_path: Path | None = None) -> None:
    """The model in the file comes first; the graph's own labels teach the scales that it lacks."""
    given = load_model(model_path) if model_path else PersonalityModel([])
    labels = supplied_scores(draft.data.users.traits, draft.data.users.mbti)
    labels[:, scale_columns(given.scales)] = np.nan
    if not given.heads and np.isnan(labels).all():
        draft.left_out(
            "Personality is not inferred: no user has Big Five scores or an MBTI type to learn from. "
            "Load some, serve the questionnaire, or pass --personality-model."
        )
        return
    timelines = Timelines(draft.data)
    if not len(timelines.writers):
        draft.left_out("Personality is not inferred: that needs posts with text and an author_id.")
        return

    from graphsvc_loaders.personality.training import learner_outputs, train

    training = train(timelines, labels, draft.workers, draft.seed)
    for note in training.notes:
        draft.left_out(note)
    model = PersonalityModel(given.heads + training.heads)
    if not model.heads:
        return
    outputs = learner_outputs(model, timelines, draft.workers)
    # Those whom the model learnt from get out-of-fold outputs, which carry no trace of their own label.
    inference = model.stack(np.where(np.isnan(training.held_out), outputs, training.held_out))
    scored = int((~np.isnan(inference.scores)).any(axis=1).sum())
    if not scored:
        draft.left_out(f"Personality is not inferred: nobody wrote {MIN_WORDS} words in the model's language.")
        return
    log.info("Inferred %s for %s users", ", ".join(model.scales), f"{scored:,}")
    draft.parts["users/inferred_traits"] = inference.scores[:, BIG_FIVE]
    draft.parts["users/inferred_mbti"] = inference.scores[:, MBTI]
    draft.parts["users/inferred_confidence"] = inference.confidence
    if inference.features.any():
        draft.parts["users/pers"] = inference.features
