import shutil
import sys
from dataclasses import replace

import numpy as np
import pytest
import skimage.data
from PIL import Image

from graphsvc.domain.assembly import PostRow, UserRow, assemble
from graphsvc.domain.errors import BadInput
from graphsvc.domain.settings import Settings
from graphsvc.services.pictures import open_picture
from graphsvc_loaders.draft import Draft
from graphsvc_loaders.images import CACHE, add_image_features
from graphsvc_loaders.images.cache import open_cache
from graphsvc_loaders.images.concepts import read_concepts
from tests.personality.pictures import draw


def built(settings, posts):
    draft = Draft(assemble([UserRow("u1"), UserRow("u2")], posts, {}), settings)
    add_image_features(draft)
    return draft


@pytest.fixture
def settings(tmp_path):
    (tmp_path / "concepts.txt").write_text("# ours\nbright star\n\nsmall house\nlone tree\nbright star\n")
    return Settings(tmp_path / "home", image_concepts=tmp_path / "concepts.txt")


def test_photographs_have_a_fitting_concept_in_their_top_five(tmp_path):
    subjects = ["astronaut", "cat", "coffee", "rocket"]
    for subject in subjects:
        Image.fromarray(getattr(skimage.data, subject)()).save(tmp_path / f"{subject}.jpg")
    posts = [PostRow(subject, image=str(tmp_path / f"{subject}.jpg")) for subject in subjects]
    parts = built(Settings(tmp_path), posts).parts
    assert len(parts["image_concepts"]) >= 250
    for subject, scores in zip(subjects, parts["posts/image"], strict=True):
        best = [parts["image_concepts"][column] for column in np.argsort(-scores)[:5]]
        assert subject in " ".join(best).split(), best


def test_own_concepts_means_and_bad_files(tmp_path, settings):
    star, house = (str(draw(subject, tmp_path / f"{subject}.png")) for subject in ("star", "house"))
    (tmp_path / "cut.png").write_bytes((tmp_path / "star.png").read_bytes()[:300])
    (tmp_path / "text.jpg").write_text("not a picture")
    Image.new("1", (9000, 9000)).save(tmp_path / "huge.png")
    bad = [PostRow(f"x{name}", image=str(tmp_path / name)) for name in ("cut.png", "text.jpg", "huge.png", "no", "")]
    own = [PostRow("p1", image=star, author="u1"), PostRow("t1", False, image=house, author="u1")]
    draft = built(settings, own + bad)
    assert draft.parts["image_concepts"] == ["bright star", "small house", "lone tree"]
    assert draft.parts["posts/image"][0].argmax() == 0
    assert not draft.parts["posts/image"][1:].any()
    assert draft.parts["users/image"] == pytest.approx(np.array([[0.5, 0.5, 0], [0, 0, 0]]), abs=0.1)
    assert sorted(draft.notes) == [
        "Skipped 1 image file(s): too large.",
        "Skipped 2 image file(s): corrupt or not an image.",
        "Skipped 2 image file(s): missing.",
    ]


def test_the_cache_goes_by_content_and_forgets_unused_images(tmp_path, settings, monkeypatch):
    first = built(settings, [PostRow("p1", image=str(draw("tree", tmp_path / "a.png")))])
    monkeypatch.setitem(sys.modules, "transformers", None)
    renamed = [PostRow("p1", image=str(shutil.move(tmp_path / "a.png", tmp_path / "b.png")))]
    assert np.array_equal(built(settings, renamed).parts["posts/image"], first.parts["posts/image"])
    draw("star", tmp_path / "b.png")
    changed = built(settings, renamed)
    assert changed.parts == {}
    assert 'pip install ".[images]"' in changed.notes[0]
    built(settings, [])
    with open_cache(settings.home / CACHE) as cache:
        assert cache.sources() == {}


def test_precomputed_vectors_need_no_model(settings, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    vectors = {"p1": [1.0, 0.0], "p2": [0.0, 3.0], "p3": [1.0], "p4": [np.nan, 1.0]}
    draft = built(settings, [PostRow(id_, author="u2", image_vector=vector) for id_, vector in vectors.items()])
    assert draft.parts["posts/image"].tolist() == [[1, 0], [0, 3], [0, 0], [0, 0]]
    assert draft.parts["users/image"].tolist() == [[0, 0], [0.5, 1.5]]
    assert "image_concepts" not in draft.parts
    assert "Skipped 2 image vector(s)" in draft.notes[0]
    assert "image_concepts" in built(settings, [PostRow("p1", image_vector=[0.8, 0.1, 0.1])]).parts


def test_no_images_cost_nothing(settings):
    draft = built(replace(settings, image_concepts=settings.home / "absent"), [PostRow("p1")])
    assert (draft.parts, draft.notes, settings.home.exists()) == ({}, [], False)


def test_a_bad_concept_list_names_its_setting(tmp_path):
    (tmp_path / "one.txt").write_text("cute cat\n")
    for name in ("one.txt", "absent.txt"):
        with pytest.raises(BadInput, match="GRAPHSVC_IMAGE_CONCEPTS"):
            read_concepts(tmp_path / name)


def test_pictures_are_turned_upright_and_laid_on_white(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGBA", (40, 20)).save(tmp_path / "turned.png", exif=exif)
    picture = open_picture(str(tmp_path / "turned.png"), 224)
    assert (picture.size, picture.getpixel((0, 0))) == ((20, 40), (255, 255, 255))
