"""The rankers that a version can hold, by name."""

from typing import Any

from graphsvc.ranking.blend import Blend
from graphsvc.ranking.persic import Persic
from graphsvc.ranking.simple import Content, Ease, Popular
from graphsvc.ranking.towers import GraphTowers

MODELS: dict[str, Any] = {
    "popular": Popular,
    "ease": Ease,
    "persic": Persic,
    "graph": GraphTowers,
    "blend": Blend,
    "content": Content,
}
