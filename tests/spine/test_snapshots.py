import io
import json
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as npst

from graphsvc.domain.errors import DamagedSnapshot, NotFound
from graphsvc.domain.matrices import Sparse
from graphsvc.domain.vocabulary import Vocabulary
from graphsvc.snapshot import codec
from graphsvc.snapshot.versions import FORMAT, Manifest, Snapshot, Versions, new_version


@dataclass(frozen=True)
class Leaf:
    values: np.ndarray
    score: float


@dataclass(frozen=True)
class Links:
    matrix: Sparse


@dataclass(frozen=True)
class Tree:
    names: list[str]
    count: int
    pair: tuple[bool, Leaf]
    leaves: tuple[Leaf, ...]
    by_name: dict[str, Leaf]
    either: Leaf | Links | None


@dataclass(frozen=True)
class Rows:
    labels: list[str]
    codes: np.ndarray
    vectors: np.ndarray
    links: Sparse


class Tripwire:
    """Unpickling it creates a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


shapes = npst.array_shapes(min_side=0, max_side=3)
arrays = npst.arrays(st.sampled_from(["float16", "float32", "float64", "int32", "int64", "bool"]), shapes)
grids = npst.array_shapes(min_dims=2, max_dims=2, min_side=0)
matrices = npst.arrays("float32", grids, elements=st.sampled_from([0, 0, 1, -2.5])).map(Sparse)
leaves = st.builds(Leaf, arrays | arrays.map(np.transpose), st.floats(allow_infinity=False) | st.just(np.nan))
names = st.text() | st.sampled_from(["$array", "$sparse", "$type"])
trees = st.builds(
    Tree,
    st.lists(names),
    st.integers(-(2**63), 2**63),
    st.tuples(st.booleans(), leaves),
    st.lists(leaves, max_size=2).map(tuple),
    st.dictionaries(names, leaves, max_size=2),
    st.none() | leaves | st.builds(Links, matrices),
)


def exact(value):
    """In a form that compares types, shapes and bits."""
    if is_dataclass(value):
        return type(value), [exact(getattr(value, field.name)) for field in fields(value)]
    if isinstance(value, Sparse):
        return Sparse, exact(value.toarray())
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, dict):
        return {key: exact(item) for key, item in value.items()}
    return type(value)(map(exact, value)) if isinstance(value, list | tuple) else repr(value)


@pytest.fixture
def versions(tmp_path):
    return Versions(str(tmp_path))


def save(versions, users=("ann", "secret-id", "cy")):
    rows = Rows([f"label of {user}" for user in users], np.arange(3), np.ones((3, 2)), Sparse(np.ones((3, 3))))
    parts = {"users/ids": Vocabulary(list(users)), "users/rows": rows, "weights": np.arange(2000.0)}
    return versions.save(Manifest(new_version(), len(versions.manifests()), "popular"), parts).version


def edit_manifest(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def holds(folder, text):
    return any(text.encode() in path.read_bytes() for path in folder.rglob("*.*"))


@given(trees)
def test_the_codec_gives_back_exactly_what_it_stored(tree):
    file = io.BytesIO()
    codec.dump(tree, file)
    assert exact(codec.load(Tree, io.BytesIO(file.getvalue()))) == exact(tree)


@pytest.mark.parametrize("value", [np.array([{}], object), {1, 2}, print], ids=["objects", "set", "function"])
def test_what_would_need_pickle_is_not_saved_and_leaves_no_version(versions, tmp_path, value):
    with pytest.raises((TypeError, ValueError)):
        versions.save(Manifest(new_version(), 0, "popular"), {"good": [1], "bad": value})
    assert list(tmp_path.iterdir()) == []


def test_a_pickle_in_a_part_is_refused_unread(versions, tmp_path):
    version, tripped = save(versions), tmp_path / "tripped"
    tree = np.frombuffer(b'{"$array": "0"}', np.uint8)
    np.savez(tmp_path / version / "weights.npz", tree=tree, **{"0": np.array([Tripwire(tripped)])})
    with pytest.raises(DamagedSnapshot):
        versions.open(version).part("weights", np.ndarray)
    assert not tripped.exists()


@pytest.mark.parametrize("name", ["weights.npz", "manifest.json"])
@pytest.mark.parametrize("kept", [0, 0.5, None], ids=["emptied", "cut", "deleted"])
def test_a_damaged_file_is_refused_with_the_cure(versions, tmp_path, name, kept):
    version = save(versions)
    path = tmp_path / version / name
    if kept is None:
        path.unlink()
    else:
        path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    for use in (lambda snapshot: snapshot.verify(), lambda snapshot: snapshot.part("weights", np.ndarray)):
        with pytest.raises((DamagedSnapshot, NotFound), match=r"graphsvc build.*--rollback"):
            use(versions.open(version))


@pytest.mark.parametrize("bit", [1, 2, 8])
def test_no_flipped_bit_is_read_as_other_data(versions, tmp_path, bit):
    version = save(versions)
    path, manifest = tmp_path / version / "weights.npz", versions.open(version).manifest
    whole, refused = path.read_bytes(), 0
    headers = [*range(200), *range(len(whole) - 350, len(whole))]
    for place in headers:
        path.write_bytes(whole[:place] + bytes([whole[place] ^ bit]) + whole[place + 1 :])
        try:
            read = Snapshot(versions, manifest).part("weights", np.ndarray)
            assert exact(read) == exact(np.arange(2000.0)), place
        except DamagedSnapshot:
            refused += 1
    assert refused > len(headers) / 2


def test_a_newer_format_is_refused_and_never_passed_over_by_an_erasure(versions, tmp_path):
    version = save(versions)
    edit_manifest(tmp_path / version, format=FORMAT + 1, unheard_of=True)
    for use in (lambda: versions.open(version), lambda: versions.forget("users", ["ann"])):
        with pytest.raises(DamagedSnapshot, match="Upgrade graphsvc"):
            use()
    assert (tmp_path / version).exists()


def test_forgetting_blanks_a_row_in_every_version_and_moves_no_other(versions, tmp_path):
    saved = {save(versions): 1, save(versions, ("secret-id", "ann", "cy")): 0}
    versions.forget("users", ["secret-id", "never-seen"])
    assert not holds(tmp_path, "secret-id")
    for version, row in saved.items():
        snapshot, kept = versions.open(version), np.arange(3) != row
        snapshot.verify()
        rows = snapshot.part("users/rows", Rows)
        assert [snapshot.users[row], snapshot.users.row("cy"), rows.labels[2]] == ["", 2, "label of cy"]
        assert rows.codes.tolist() == np.where(kept, np.arange(3), -1).tolist()
        assert rows.vectors.all(axis=1).tolist() == rows.vectors.any(axis=1).tolist() == kept.tolist()
        assert np.diff(rows.links.indptr).tolist() == (3 * kept).tolist()
        assert exact(snapshot.part("weights", np.ndarray)) == exact(np.arange(2000.0))


@pytest.mark.parametrize("name", ["manifest.json", "users/ids.npz", "users/rows.npz"])
def test_a_damaged_version_neither_blocks_an_erasure_nor_keeps_its_rows(versions, tmp_path, name):
    damaged, whole = save(versions), save(versions)
    path = tmp_path / damaged / name
    path.write_bytes(path.read_bytes()[:-30])
    versions.forget("users", ["secret-id"])
    assert not holds(tmp_path, "secret-id")
    assert [manifest.version for manifest in versions.manifests()] == [whole]


def test_a_full_disk_during_an_erasure_is_not_taken_for_damage(versions, tmp_path):
    version = save(versions)
    draft = tmp_path / version / "users" / "rows.npz.new"
    draft.symlink_to("/dev/full")
    with pytest.raises(OSError, match="No space left"):
        versions.forget("users", ["secret-id"])
    draft.unlink(missing_ok=True)
    versions.forget("users", ["secret-id"])
    versions.open(version).verify()
    assert not holds(tmp_path, "secret-id")


def test_pruning_leaves_alone_what_is_not_a_version(versions, tmp_path):
    old, new = save(versions), save(versions)
    (tmp_path / "notes").mkdir()
    versions.keep_only([new])
    assert {path.name for path in tmp_path.iterdir()} == {new, "notes"}
    with pytest.raises(NotFound, match=old):
        versions.open(old)
