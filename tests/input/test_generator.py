import numpy as np
import pytest

from graphsvc.domain.errors import BadInput
from graphsvc_loaders.folder import read_folder
from graphsvc_loaders.generator import generate
from graphsvc_loaders.generator.themes import THEMES


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    return read_folder(generate(tmp_path_factory.mktemp("generated"), 1500, 720, 20_000, 10_000))


def extraversion(dataset, users, marked):
    scores = dataset.users.traits[users, 2]
    return np.nanmean(scores[marked]) - np.nanmean(scores[~marked])


@pytest.mark.parametrize("sizes", [(1, 0, 0, 0, 1), (4, 3, 6, 2, 50), (30, 20, 100, 0, 2)])
def test_sizes_are_exact(tmp_path, sizes):
    users, posts, likes, timeline, _ = sizes
    dataset = read_folder(generate(tmp_path, *sizes))
    assert (len(dataset.users.ids), dataset.posts.candidates, len(dataset.likes)) == (users, posts, likes)
    assert len(dataset.posts.ids) == posts + timeline


def test_more_likes_than_fit_are_refused(tmp_path):
    with pytest.raises(BadInput, match="half"):
        generate(tmp_path, users=2, posts=2, likes=5)


def test_the_seed_decides_everything_and_the_data_is_labelled(tmp_path):
    def files(name, seed):
        return {path.name: path.read_text() for path in generate(tmp_path / name, 20, 20, 50, 50, seed=seed).iterdir()}

    first = files("a", 0)
    assert first == files("b", 0)
    assert first["likes.csv"] != files("c", 1)["likes.csv"]
    assert "Generated data" in first["README.txt"]
    assert "u1,Generated user 1," in first["users.csv"]


def test_activity_and_popularity_have_long_tails(dataset):
    for rows in (dataset.likes.user, dataset.likes.post):
        counts = np.sort(np.bincount(rows))[::-1]
        assert counts[: len(counts) // 10].sum() > 0.3 * counts.sum()
    assert (dataset.likes.at >= dataset.posts.created_at[dataset.likes.post]).all()


def test_users_like_the_themes_that_they_declare(dataset):
    declared = dataset.declared[dataset.likes.user]
    on_theme = (declared * dataset.tags[dataset.likes.post]).sum(axis=1)[declared.sum(axis=1) > 0] > 0
    assert on_theme.mean() > 5 * 2 / len(THEMES)


def test_traits_show_in_likes_and_in_writing(dataset):
    exclaims = np.array(["!" in text for text in dataset.posts.text])
    timeline = slice(dataset.posts.candidates, None)
    assert extraversion(dataset, dataset.likes.user, exclaims[dataset.likes.post]) > 0.05
    assert extraversion(dataset, dataset.posts.author[timeline], exclaims[timeline]) > 0.03
