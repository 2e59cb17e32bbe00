"""Likes that depend only on what a picture shows, through the real image model."""

from dataclasses import replace

import numpy as np

from graphsvc.domain.assembly import PostRow, UserRow, assemble
from graphsvc.pipeline.evaluate_trial import Trial, hide_likes
from graphsvc_gnn.persic import train_persic
from graphsvc_loaders.images import add_image_features
from graphsvc_loaders.images.concepts import read_concepts
from tests.models.worlds import evidence_from
from tests.personality.pictures import SUBJECTS, draw

POSTS, USERS, LIKES_EACH = 400, 120, 12
PICTURES_EACH = 3  # of each subject; the last is shown by new posts alone


def test_pictures_alone_rank_new_posts_and_shuffled_pictures_do_not(tmp_path):
    rng, subjects = np.random.default_rng(0), list(SUBJECTS)
    subject = np.arange(POSTS) % len(subjects)
    ids = np.array([f"p{row:03}" for row in range(POSTS)])
    liked = [rng.choice(ids[subject == user % len(subjects)], LIKES_EACH, replace=False) for user in range(USERS)]
    users = [UserRow(f"u{user}", likes=[(post, None) for post in own]) for user, own in enumerate(liked)]
    data, task = hide_likes(assemble(users, map(PostRow, ids.tolist()), {}), "new-posts", 0)
    files = np.array(
        [[str(draw(name, tmp_path / f"{name}{n}.png", n)) for n in range(PICTURES_EACH)] for name in subjects]
    )
    variant = np.where(task.among, -1, rng.integers(PICTURES_EACH - 1, size=POSTS))
    concepts = tmp_path / "concepts.txt"  # a sample of the built-in list, which is slow to encode in full
    concepts.write_text("\n".join(read_concepts(None)[::24]))

    def auc(shown):
        pictured = replace(data, posts=replace(data.posts, image=files[shown, variant].tolist()))
        evidence = evidence_from(pictured, tmp_path, add_image_features, image_concepts=concepts)
        assert evidence.items.image.any(axis=1).all()
        assert not evidence.items.lsa.any()
        return Trial(evidence, task, 0).run("persic", train_persic).estimate("AUC").mean

    assert auc(subject) >= 0.75
    assert abs(auc(rng.permutation(subject)) - 0.5) < 0.07
