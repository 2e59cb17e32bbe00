"""Every Cypher statement of the product, as named static files."""

from functools import cache
from pathlib import Path

ROOT = Path(__file__).parent


@cache
def query(name: str) -> str:
    """The text of `queries/NAME.cypher`."""
    return (ROOT / "queries" / f"{name}.cypher").read_text(encoding="utf-8")


def migrations() -> dict[int, list[str]]:
    """The statements of each schema version, oldest first."""
    return {
        int(path.name.split("_")[0]): path.read_text(encoding="utf-8").split(";\n")[:-1]
        for path in sorted((ROOT / "migrations").glob("*.cypher"))
    }
