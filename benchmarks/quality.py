"""Compares graphsvc's lists with those of tuned peers, on any data folder. See README.md in this folder."""

import csv
import logging
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import numpy as np
from product import installation

from graphsvc.cli.common import write_csv
from graphsvc.cli.load import options_from, reading_options
from graphsvc.domain.dataset import Dataset
from graphsvc.domain.errors import GraphsvcError, MissingExtra
from graphsvc.domain.matrices import row_blocks, top_k
from graphsvc.domain.names import TRAITS
from graphsvc.domain.settings import Settings
from graphsvc.domain.table import Table
from graphsvc.domain.vocabulary import UNKNOWN
from graphsvc.pipeline.evaluate_trial import hide_likes
from graphsvc.ranking.metrics import Estimate
from graphsvc.ranking.splits import Task
from graphsvc.ranking.validation import ndcg
from graphsvc_loaders.folder import read_folder

try:
    from peers import PEERS, Material, Scores
except ModuleNotFoundError as missing:
    raise SystemExit(MissingExtra("benchmarks", "The comparison with peers")) from missing

log = logging.getLogger("benchmarks")
SPLITS = {"warm": "random", "new-posts": "new-posts", "new-users": "new-users"}
PRODUCT, K = "graphsvc", 10


def write_training_folder(data: Dataset, folder: Path) -> None:
    """Without times, tags and declared interests, which the peers cannot use and which can leak."""
    users, posts = data.users, data.posts
    folder.mkdir()
    numbers = np.column_stack([users.age, users.traits]).tolist()
    write_csv(
        str(folder / "users.csv"),
        ["user_id", "gender", "mbti", "age", *TRAITS],
        (
            [*texts, *("" if np.isnan(number) else f"{number:g}" for number in own)]
            for *texts, own in zip(users.ids, users.gender, users.mbti, numbers, strict=True)
        ),
    )
    candidate = ["true" if row < posts.candidates else "false" for row in range(len(posts.ids))]
    links = (
        _names(users.ids, posts.author),
        _names(data.brands, posts.brand),
        _names(posts.ids, posts.reply_to),
    )
    write_csv(
        str(folder / "posts.csv"),
        ["post_id", "text", "image", "candidate", "author_id", "brand_id", "about_post_id"],
        zip(posts.ids, posts.text, posts.image, candidate, *links, strict=True),
    )
    likes = zip(_names(users.ids, data.likes.user), _names(posts.ids, data.likes.post), strict=True)
    write_csv(str(folder / "likes.csv"), ["user_id", "post_id"], likes)


def product_lists(data: Dataset, task: Task) -> np.ndarray:
    """(task users, K) posts from the real commands, with their defaults, in a fresh home."""
    lists = np.full((len(data.users.ids), K), UNKNOWN)
    with TemporaryDirectory(prefix="graphsvc-quality-") as home, installation(Path(home)) as fresh:
        training, among, out = (fresh.home / name for name in ("training", "among.csv", "lists.csv"))
        write_training_folder(data, training)
        write_csv(str(among), ["post_id"], zip(_names(data.posts.ids, np.flatnonzero(task.among))))
        fresh.run("run", training)
        fresh.run("recommend", "--all", "-k", K, "--among", among, "--out", out)
        with out.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                lists[data.users.ids.row(row["user_id"]), int(row["rank"]) - 1] = data.posts.ids.row(row["post_id"])
    return lists[task.users]


def peer_lists(scores: Scores, data: Dataset, task: Task) -> np.ndarray:
    """Under the product's rule: never a post that the user liked or wrote."""
    seen, lists = (data.liked + data.authored)[:, : len(task.among)], []
    for rows in row_blocks(len(task.users), len(task.among)):
        allowed = task.among & (seen[task.users[rows]].toarray() == 0)
        best = top_k(np.where(allowed, scores(task.users[rows]), -np.inf), K)
        lists.append(np.where(np.take_along_axis(allowed, best, axis=1), best, UNKNOWN))
    return np.vstack(lists)


def list_ndcg(lists: np.ndarray, task: Task) -> np.ndarray:
    wanted = np.split(task.wanted.indices, task.wanted.indptr[1:-1])
    return ndcg(np.array(list(map(np.isin, lists, wanted))), np.diff(task.wanted.indptr))


def compare(data: Dataset, name: str, seeds: int) -> list[str | float | None]:
    """A row of the table."""
    found: defaultdict[str, list[np.ndarray]] = defaultdict(list)
    users = []
    for seed in range(seeds):
        remaining, task = hide_likes(data, SPLITS[name], seed)
        users.append(task.users)
        found[PRODUCT].append(list_ndcg(product_lists(remaining, task), task))
        material = Material(remaining, seed)
        for peer, (settings, tasks) in PEERS.items():
            tried = (
                [list_ndcg(peer_lists(each, remaining, task), task) for each in settings(material)]
                if name in tasks
                else []
            )
            if tried:
                found[peer].append(max(tried, key=np.mean))
        log.info(
            "%s, seed %d: %s",
            name,
            seed,
            ", ".join(f"{who} {runs[-1].mean():.4f}" for who, runs in found.items()),
        )
    means = {who: float(np.mean([run.mean() for run in runs])) for who, runs in found.items() if len(runs) == seeds}
    row = [name, *(means.get(who) for who in (*PEERS, PRODUCT))]
    best = max(means.keys() - {PRODUCT}, key=means.__getitem__, default=None)
    if best is None or not means[best]:
        return [*row, None, None]
    # A user who is tested under several seeds still counts once in the interval.
    _, user = np.unique(np.concatenate(users), return_inverse=True)
    lead = np.bincount(user, np.concatenate(found[PRODUCT]) - np.concatenate(found[best])) / np.bincount(user)
    return [*row, f"{means[PRODUCT] / means[best]:.2f}", str(Estimate.of(lead))]


def _names(ids: Any, rows: np.ndarray) -> Sequence[str]:
    return ["" if row == UNKNOWN else ids[row] for row in rows.tolist()]


@click.command(context_settings={"show_default": True})
@click.argument("folder", metavar="DIR", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--task",
    "tasks",
    type=click.Choice(list(SPLITS)),
    multiple=True,
    default=list(SPLITS),
    help="Repeatable.",
)
@click.option("--seeds", type=click.IntRange(min=1), default=3, help="How many splits of each task.")
@reading_options
def main(folder: Path, tasks: tuple[str, ...], seeds: int, **reading: Any) -> None:
    """Hide some likes of DIR, and print how well graphsvc and each peer find them."""
    logging.basicConfig(format="%(message)s")
    log.setLevel(logging.INFO)
    try:
        data = read_folder(folder.resolve(), Settings.from_env().min_profiling_age, options_from(**reading))
        rows = [compare(data, name, seeds) for name in tasks]
    except GraphsvcError as error:
        raise click.ClickException(str(error)) from error
    note = (
        f"Means over {seeds} split(s). Each peer has the best of its settings, picked on the "
        "hidden likes themselves; graphsvc has its defaults. Ratio and lead are against the best peer, the "
        "lead with a 95% interval over users. n/a: the peer has nothing to go on."
    )
    columns = ["Task", *PEERS, PRODUCT, "Ratio", "Lead"]
    click.echo(Table(f"nDCG@{K} on {folder.resolve().name}", columns, rows, note).markdown())


if __name__ == "__main__":
    main()
