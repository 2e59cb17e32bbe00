"""A user's personality: supplied scores as they are now, and inferred ones from the published version."""

from collections.abc import Sequence

import numpy as np

from graphsvc.domain.errors import BadInput, NotFound
from graphsvc.personality.questionnaire import score_answers
from graphsvc.personality.scores import SCALES, Personality, describe, supplied_scores
from graphsvc.services.runtime import Runtime
from graphsvc.snapshot.versions import Snapshot

NOTHING = np.full(len(SCALES), np.nan)


class InferredScores:
    """A version's (users, SCALES) scores and confidences; NaN where there are none."""

    def __init__(self, snapshot: Snapshot) -> None:
        if snapshot.has("users/inferred_confidence"):
            halves = [snapshot.part(f"users/inferred_{half}", np.ndarray) for half in ("traits", "mbti")]
            self.scores = np.hstack(halves)
            self.confidence = snapshot.part("users/inferred_confidence", np.ndarray)
        else:
            self.scores = self.confidence = np.broadcast_to(NOTHING, (len(snapshot.users), len(SCALES)))


def personalities(runtime: Runtime, user_ids: Sequence[str]) -> list[Personality | None]:
    """None for someone who is unknown, or may not be profiled."""
    answer = runtime.graph.read("traits/supplied", ids=list(user_ids))[0]
    snapshot = runtime.snapshot(answer["version"]) if answer["version"] else None
    found = {}
    for id_, traits, mbti, was_inferred in answer["users"]:
        inferred, confidence = NOTHING, NOTHING
        if was_inferred and snapshot and id_ in snapshot.users:
            everyone, row = snapshot.derived(InferredScores), snapshot.users.row(id_)
            inferred, confidence = everyone.scores[row], everyone.confidence[row]
        found[id_] = describe(supplied_scores(np.array([traits], float), [mbti])[0], inferred, confidence)
    return [found.get(id_) for id_ in user_ids]


def save_questionnaire(runtime: Runtime, user_id: str, answers: Sequence[int]) -> Personality:
    """Stores the five scores as supplied ones. The answers themselves are not kept."""
    saved = runtime.graph.write("traits/save_scores", id=user_id, scores=score_answers(answers))
    if not saved:
        raise NotFound(f"There is no user {user_id!r}: add them first.")
    personality = personalities(runtime, [user_id])[0] if saved[0]["profiled"] else None
    if personality is None:
        raise BadInput(f"User {user_id!r} opted out or is too young to be profiled, so no scores are stored.")
    return personality
