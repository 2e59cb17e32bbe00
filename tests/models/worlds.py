"""Small data sets whose likes follow a known rule, or none."""

from dataclasses import replace

import numpy as np

from graphsvc.domain.assembly import PostRow, UserRow, assemble
from graphsvc.domain.settings import Settings
from graphsvc.pipeline.evaluate_trial import Trial, hide_likes
from graphsvc.ranking.evidence import gather_evidence
from graphsvc_loaders.draft import Draft
from graphsvc_loaders.text_features import add_text_features

THEMES = ("coffee espresso roast", "trail boots summit", "guitar chord melody", "garden tulip seeds")
WORDS = [first + second + "ta" for first in "bdfgklmnpr" for second in ("ar", "el", "im", "on", "ub", "ex")]


def offline(home):
    return Settings(home, sentence_model=None)


def noise(users=200, posts=80, likes_each=6, seed=0, replies=True):
    """Likes drawn evenly. Each comes with a reply that quotes its post, so a leak would be plain."""
    rng = np.random.default_rng(seed)
    texts = [" ".join(rng.choice(WORDS, 5)) for _ in range(posts)]
    post_rows = [PostRow(f"p{row}", text=text, brand=f"b{row % 4}") for row, text in enumerate(texts)]
    user_rows = []
    for user in range(users):
        liked = rng.choice(posts, likes_each, replace=False)
        likes = [(f"p{post}", None) for post in liked]
        user_rows.append(UserRow(f"u{user}", traits=rng.random(5).tolist(), likes=likes))
        post_rows += [
            PostRow(f"r{user}-{post}", False, texts[post], author=f"u{user}", reply_to=f"p{post}")
            for post in liked
            if replies
        ]
    return assemble(user_rows, post_rows, {})


def themed(users=120, posts=60, likes_each=5, traits_tell=True, seed=0):
    """Each user likes posts of one theme. Their openness and extraversion give it away, if `traits_tell`."""
    rng, user_rows = np.random.default_rng(seed), []
    post_rows = [PostRow(f"p{row}", text=f"{THEMES[row % 4]} {rng.choice(WORDS)}") for row in range(posts)]
    for user in range(users):
        theme, traits = user % 4, rng.random(5)
        if traits_tell:
            traits[[0, 2]] = 0.1 + 0.8 * np.array(divmod(theme, 2))
        liked = rng.choice(np.arange(theme, posts, 4), likes_each, replace=False)
        user_rows.append(UserRow(f"u{user}", traits=traits.tolist(), likes=[(f"p{p}", None) for p in liked]))
    return assemble(user_rows, post_rows, {})


def evidence_from(data, home, *jobs, **settings):
    """From text features and the given jobs alone, which is quicker than a whole build."""
    draft = Draft(data, replace(offline(home), **settings))
    for job in (add_text_features, *jobs):
        job(draft)
    return gather_evidence(data, draft.parts, draft.replies)


def trial_of(data, home, split="random"):
    remaining, task = hide_likes(data, split, 0)
    return Trial(evidence_from(remaining, home), task, 0)
