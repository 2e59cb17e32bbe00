"""Settings, read from the environment. An empty variable counts as unset."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import platformdirs

from graphsvc.domain.errors import BadInput


@dataclass(frozen=True)
class Connection:
    uri: str
    username: str = "neo4j"
    password: str = field(default="", repr=False)
    database: str = "neo4j"


@dataclass(frozen=True)
class Settings:
    home: Path
    neo4j: Connection | None = None
    snapshots: str | None = None
    api_key: str | None = field(default=None, repr=False)
    min_profiling_age: int = 18
    sensitive_topics: str | None = None
    sentence_model: str | None = "Xenova/all-MiniLM-L6-v2"
    ray_address: str | None = None
    image_concepts: Path | None = None

    @property
    def snapshot_url(self) -> str:
        return self.snapshots or str(self.home / "versions")

    def for_demo(self, users: int) -> "Settings":
        """A home and a local database of its own, so generated data never meets a user's."""
        return replace(self, home=self.home / f"demo-{users}", neo4j=None, snapshots=None)

    @classmethod
    def from_env(cls, environ: Mapping[str, str] = os.environ) -> "Settings":
        env = {name: value for name, value in environ.items() if value.strip()}
        sentence_model = env.get("GRAPHSVC_SENTENCE_MODEL", cls.sentence_model)
        return cls(
            home=Path(env.get("GRAPHSVC_HOME", platformdirs.user_data_dir("graphsvc"))).expanduser().resolve(),
            neo4j=_connection(env),
            snapshots=env.get("GRAPHSVC_SNAPSHOTS"),
            api_key=env.get("GRAPHSVC_API_KEY"),
            min_profiling_age=whole_number(env, "GRAPHSVC_MIN_PROFILING_AGE", cls.min_profiling_age),
            sensitive_topics=env.get("GRAPHSVC_SENSITIVE_TOPICS"),
            sentence_model=None if sentence_model == "none" else sentence_model,
            ray_address=env.get("GRAPHSVC_RAY_ADDRESS"),
            image_concepts=Path(concepts) if (concepts := env.get("GRAPHSVC_IMAGE_CONCEPTS")) else None,
        )


def whole_number(env: Mapping[str, str], name: str, default: int) -> int:
    value = env.get(name, "").strip() or str(default)
    if not value.isdecimal():
        raise BadInput(f"{name} is {value!r}; set it to a whole number, such as {default}.")
    return int(value)


def cache_dir() -> Path:
    """Downloads, which all homes share."""
    return platformdirs.user_cache_path("graphsvc")


def _connection(env: Mapping[str, str]) -> Connection | None:
    if "NEO4J_URI" not in env:
        return None
    return Connection(
        env["NEO4J_URI"],
        env.get("NEO4J_USERNAME", Connection.username),
        env.get("NEO4J_PASSWORD", ""),
        env.get("NEO4J_DATABASE", Connection.database),
    )
