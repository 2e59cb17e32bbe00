"""The rows that time commands, and baseline L."""

import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from product import Failed, Installation, installation
from results import BASELINE_L, HELP, LOAD, ONE_LIST, QUICK_LISTS, QUICK_RUN, Figure, Results
from workload import Data, Size

from graphsvc.localdb.server import Address, LocalNeo4j

BASELINES = Path(__file__).with_name("baselines")
SHORT_RUNS = 5


class ImportingNeo4j(LocalNeo4j):
    """As the product's, except that LOAD CSV may read its import folder."""

    def _configure(self, address: Address) -> None:
        super()._configure(address)
        settings = self.folder / "conf" / "neo4j.conf"
        settings.write_text(settings.read_text().replace("from_file_urls=false", "from_file_urls=true"))


def baseline_l(results: Results, data: Data, size: Size, work: Path) -> None:
    with TemporaryDirectory(dir=work) as home, installation(Path(home), ImportingNeo4j) as fresh:
        imports = LocalNeo4j(fresh.home).folder / "import"
        imports.mkdir(exist_ok=True)
        shutil.copy(data.like_pairs, imports)
        started = time.perf_counter()
        fresh.runtime.graph.run_text((BASELINES / "load_csv.cypher").read_text())
        seconds = time.perf_counter() - started
        _require_likes(fresh, size)
        results.add(BASELINE_L, Figure(seconds, "s"))


def load_likes(results: Results, data: Data, size: Size, work: Path) -> None:
    with TemporaryDirectory(dir=work) as home, installation(Path(home)) as fresh:
        cost = fresh.run("load", data.like_pairs)
        _require_likes(fresh, size)
        results.add(LOAD, cost)


def likes_to_lists(results: Results, data: Data, size: Size, work: Path) -> None:
    with TemporaryDirectory(dir=work) as home, installation(Path(home)) as fresh:
        results.add(QUICK_RUN, fresh.run("run", data.likes_and_candidates))
        _require_likes(fresh, size)
        results.add(QUICK_LISTS, fresh.run("recommend", "--all", "--out", fresh.home / "lists.csv"))


def short_commands(results: Results, built: Installation) -> None:
    """The median of a few runs of each."""
    for name, words in {
        HELP: ["--help"],
        ONE_LIST: ["recommend", "--user", "u1"],
        "`interests --user`": ["interests", "--user", "u1"],
        "`interests --implicit --user`": ["interests", "--implicit", "--user", "u1"],
        "`similar --user`": ["similar", "--user", "u1"],
        "`person export`": ["person", "export", "u1"],
        "`models`": ["models"],
    }.items():
        with results.attempt(name):
            costs = sorted((built.run(*words) for _ in range(SHORT_RUNS)), key=lambda cost: cost.seconds)
            results.add(name, costs[SHORT_RUNS // 2])


def long_commands(results: Results, built: Installation, data: Data) -> None:
    with TemporaryDirectory(dir=built.home) as scratch:
        out, model = ["--out", Path(scratch, "out")], Path(scratch, "model")
        commands: dict[str, list[object]] = {
            "recommend --all": [*out],
            "interests --all": [*out],
            "interests --implicit --all": [*out],
            "similar --all": [*out],
            "report": ["--brand", "b1", *out],
            "export": [Path(scratch, "export")],
            "personality train": [data.everything, "--out", model],
            "personality predict": [data.everything, "--model", model, *out],
            "evaluate --model ease --no-interests": [],
        }
        for command, rest in commands.items():
            with results.attempt(f"`{command}`"):
                results.add(f"`{command}`", built.run(*command.split(), *rest))
    with results.attempt(again := "`load` of everything again"):
        results.add(again, built.run("load", data.everything))


def _require_likes(fresh: Installation, size: Size) -> None:
    stored = fresh.runtime.graph.run_text((BASELINES / "count_likes.cypher").read_text())[0]["likes"]
    if stored != size.likes:
        raise Failed(f"{stored:,} likes were stored, of {size.likes:,}.")
