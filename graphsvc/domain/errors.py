"""Errors meant for users. Each message names the cause and the cure; `code` is what the API reports."""


class GraphsvcError(Exception):
    code = "ERROR"


class BadInput(GraphsvcError):
    code = "BAD_INPUT"


class NotFound(GraphsvcError):
    code = "NOT_FOUND"


class NotBuilt(GraphsvcError):
    code = "NOT_BUILT"


class DatabaseUnavailable(GraphsvcError):
    code = "UNAVAILABLE"


class DamagedSnapshot(GraphsvcError):
    code = "DAMAGED_SNAPSHOT"


class MissingExtra(GraphsvcError):
    code = "MISSING_EXTRA"

    def __init__(self, extra: str, purpose: str) -> None:
        super().__init__(
            f'{purpose} needs the "{extra}" extra: run `pip install ".[{extra}]"` in the graphsvc checkout.'
        )
