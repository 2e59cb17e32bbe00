"""The adjective-noun concepts that images are scored against: an open stand-in for SentiBank's."""

from pathlib import Path

from graphsvc.domain.errors import BadInput

BUILT_IN = Path(__file__).with_name("concepts.txt")


def read_concepts(path: Path | None) -> list[str]:
    cure = "set GRAPHSVC_IMAGE_CONCEPTS to a UTF-8 text file with one concept a line"
    try:
        lines = [line.strip() for line in (path or BUILT_IN).read_text(encoding="utf-8-sig").splitlines()]
    except (OSError, UnicodeError) as error:
        raise BadInput(f"The concept list {path} cannot be read ({error}): {cure}.") from error
    concepts = list(dict.fromkeys(line for line in lines if line and not line.startswith("#")))
    if len(concepts) < 2:
        raise BadInput(f"The concept list {path} needs two concepts or more: {cure}.")
    return concepts
