"""`graphsvc interests` and `graphsvc similar`."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click

from graphsvc.cli.common import open_runtime, per_user_options, require_one_choice, write_csv

if TYPE_CHECKING:
    from graphsvc.services.runtime import Runtime


@click.command()
@per_user_options
@click.option("--implicit", is_flag=True, help="Topics that they have not shown but are likely to care about.")
def interests(user: str | None, everyone: bool, k: int, out: str, implicit: bool) -> None:
    """Write users' declared and mined interests as CSV."""
    require_one_choice(user, everyone)
    from graphsvc.services import interests as service

    runtime = open_runtime()

    def ask(ids: list[str]) -> Sequence[Any]:
        return (
            service.implicit_interests(runtime, ids, k, explain=False)
            if implicit
            else service.interests(runtime, ids, k)
        )

    rows = ((id_, topic.label, rank, f"{score:.6g}") for id_, rank, (topic, score, _) in _ranked(runtime, user, ask))
    write_csv(out, ("user_id", "topic", "rank", "score"), rows)


@click.command()
@per_user_options
@click.option("--measure", type=click.Choice(["default", "paper"]), help="Instead of the build's measure.")
@click.option(
    "--weights",
    type=float,
    nargs=3,
    metavar="PERSONALITY DEMOGRAPHICS TOPICS",
    help="Instead of the build's weights.",
)
@click.option("--parts", is_flag=True, help="Add the columns personality, demographics and topics.")
def similar(
    user: str | None,
    everyone: bool,
    k: int,
    out: str,
    measure: str | None,
    weights: tuple[float, float, float] | None,
    parts: bool,
) -> None:
    """Write users' most similar users as CSV."""
    require_one_choice(user, everyone)
    from graphsvc.domain.interests import Measure
    from graphsvc.services.similar_users import built_measure, similar_users

    runtime = open_runtime()
    built = built_measure(runtime)
    chosen = Measure(measure or built.name, *(weights or built.weights))
    names = ("score", "personality", "demographics", "topics") if parts else ("score",)
    rows = (
        (
            id_,
            other.user_id,
            rank,
            *("" if value is None else f"{value:.6g}" for value in other[1 : 1 + len(names)]),
        )
        for id_, rank, other in _ranked(runtime, user, lambda ids: similar_users(runtime, ids, k, chosen))
    )
    write_csv(out, ("user_id", "other_id", "rank", *names), rows)


def _ranked(
    runtime: "Runtime", user: str | None, ask: Callable[[list[str]], Sequence[Any]]
) -> Iterator[tuple[str, int, Any]]:
    """Each user's results with their ranks. What is wrong with the request is raised before any output."""
    from graphsvc.domain.errors import NotFound
    from graphsvc.services.interests import user_batches

    first = ask([] if user is None else [user])
    if user is not None and first[0] is None:
        raise NotFound(f"There is no user {user!r}: check the id, or load the user first.")
    batches = [([user], first)] if user is not None else ((ids, ask(ids)) for ids in user_batches(runtime))
    return (
        (id_, rank, result)
        for ids, answers in batches
        for id_, results in zip(ids, answers, strict=True)
        for rank, result in enumerate(results or (), 1)
    )
