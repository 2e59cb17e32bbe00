"""A personality model as one portable file of arrays and JSON."""

from pathlib import Path
from typing import IO

from graphsvc.domain.errors import BadInput
from graphsvc.personality.model import FORMAT, PersonalityModel
from graphsvc.snapshot import codec

CURE = "Make one with `graphsvc personality train DIR --out MODEL`."


def save_model(model: PersonalityModel, file: IO[bytes]) -> None:
    codec.dump({"format": FORMAT, "model": model}, file)


def load_model(path: Path) -> PersonalityModel:
    if not path.is_file():
        raise BadInput(f"There is no personality model at {path}. {CURE}")
    try:
        with path.open("rb") as file:
            # The format is read first, since another one's model may not decode.
            if (stored := codec.load(dict[str, object], file)["format"]) != FORMAT:
                raise BadInput(f"{path} has format {stored}, and this graphsvc reads {FORMAT}. {CURE}")
            file.seek(0)
            return codec.load(dict[str, PersonalityModel], file)["model"]
    except codec.UNREADABLE as error:
        raise BadInput(f"{path} is not a personality model, or is damaged. {CURE}") from error
