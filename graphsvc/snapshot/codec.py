"""Dataclasses of arrays as one .npz file. Nothing is pickled: the reader names the type that it expects."""

import dataclasses
import tokenize
import types
import typing
import zipfile
import zlib
from collections.abc import Mapping
from typing import IO, Any, TypeVar

import numpy as np
import orjson
from scipy.sparse import issparse

from graphsvc.domain.matrices import Sparse, entry_rows, links

T = TypeVar("T")
TREE = "tree"
# What zipfile, NumPy's header parser and the decoder raise on damage.
UNREADABLE = (
    OSError,
    EOFError,
    KeyError,
    TypeError,
    ValueError,
    RuntimeError,
    SyntaxError,
    tokenize.TokenError,
    zipfile.BadZipFile,
    zlib.error,
)


def dump(value: Any, file: IO[bytes]) -> None:
    """`value` is built of dataclasses, arrays, sparse matrices, lists, tuples, dicts and JSON scalars."""
    arrays: dict[str, Any] = {}

    def store(array: np.ndarray) -> str:
        name = str(len(arrays))
        arrays[name] = array
        return name

    def encode(item: Any) -> Any:
        if isinstance(item, np.ndarray):
            return {"$array": store(item)}
        if issparse(item):
            return {
                "$sparse": [store(a) for a in (item.data, item.indices, item.indptr)],
                "shape": item.shape,
            }
        if isinstance(item, np.generic):
            return item.item()
        if dataclasses.is_dataclass(item):
            fields = {field.name: getattr(item, field.name) for field in dataclasses.fields(item)}
            return {"$type": type(item).__name__, **fields}
        raise TypeError(f"cannot store a {type(item).__name__}")

    tree = orjson.dumps(value, default=encode, option=orjson.OPT_PASSTHROUGH_DATACLASS)
    np.savez(file, allow_pickle=False, **arrays, **{TREE: np.frombuffer(tree, np.uint8)})


def load(kind: type[T], file: IO[bytes]) -> T:
    """Raises one of UNREADABLE on a damaged file."""
    return _decode(kind, *_read(file))


def verify(file: IO[bytes]) -> None:
    with zipfile.ZipFile(file) as archive:
        if member := archive.testzip():
            raise zipfile.BadZipFile(member)


def _read(file: IO[bytes]) -> tuple[Any, dict[str, np.ndarray]]:
    """The tree and its arrays. `np.load` would miss a damaged shape: a CRC is checked only at a member's end."""
    arrays = {}
    with zipfile.ZipFile(file) as archive:
        for name in archive.namelist():
            with archive.open(name) as member:
                arrays[name.removesuffix(".npy")] = np.lib.format.read_array(member, allow_pickle=False)
                if member.read(1):
                    raise zipfile.BadZipFile(name)
    return orjson.loads(arrays[TREE].tobytes()), arrays


def _decode(kind: Any, tree: Any, arrays: Mapping[str, np.ndarray]) -> Any:
    if tree is None:
        return float("nan") if kind is float else None
    if not isinstance(tree, dict | list):
        return tree
    if isinstance(tree, dict) and typing.get_origin(kind) is not dict:
        if "$array" in tree:
            return arrays[tree["$array"]]
        if "$sparse" in tree:
            return Sparse(tuple(arrays[name] for name in tree["$sparse"]), shape=tuple(tree["shape"]))
    kind = _narrow(kind, tree)
    if dataclasses.is_dataclass(kind) and isinstance(kind, type):
        hints = typing.get_type_hints(kind)
        return kind(**{key: _decode(hints[key], item, arrays) for key, item in tree.items() if key != "$type"})
    container, inner = typing.get_origin(kind), typing.get_args(kind)
    if container is dict:
        return {key: _decode(inner[1], item, arrays) for key, item in tree.items()}
    if container is tuple and inner[-1] is not ...:
        return tuple(_decode(part, item, arrays) for part, item in zip(inner, tree, strict=True))
    if container in (list, tuple):
        return container(tree if inner[0] is str else [_decode(inner[0], item, arrays) for item in tree])
    return tree


def _narrow(kind: Any, tree: Any) -> Any:
    """The member of a union that was stored."""
    if typing.get_origin(kind) not in (types.UnionType, typing.Union):
        return kind
    members = [member for member in typing.get_args(kind) if member is not type(None)]
    if isinstance(tree, dict) and "$type" in tree:
        return {member.__name__: member for member in members}[tree["$type"]]
    return members[0]


def blank_rows(source: IO[bytes], rows: np.ndarray, target: IO[bytes]) -> None:
    """Copies a part whose every array and list has a row for each user or post, without these rows' values.

    Text becomes "", whole numbers -1 and everything else zero. No other row moves.
    """
    tree, arrays = _read(source)
    gone = set(rows.tolist())

    def blank(item: Any) -> Any:
        if isinstance(item, list):
            return ["" if row in gone else value for row, value in enumerate(item)]
        if not isinstance(item, dict):
            return item
        if "$sparse" in item:
            matrix = _decode(Sparse, item, arrays)
            owners = entry_rows(matrix)
            owners[np.isin(owners, rows)] = -1
            return links(owners, matrix.indices, matrix.shape, matrix.data)
        if "$array" in item:
            array = arrays[item["$array"]]
            array[rows] = -1 if array.dtype.kind == "i" else 0
            return array
        return {key: blank(value) for key, value in item.items()}

    dump(blank(tree), target)
