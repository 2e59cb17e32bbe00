"""What a speed run measured, and how that stands against each target."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from product import Cost
from workload import LOOKUPS

from graphsvc.domain.errors import GraphsvcError
from graphsvc.domain.table import Table

log = logging.getLogger("benchmarks")
GB = 2**30
BASELINE_L, LOAD = "baseline L: LOAD CSV of the likes", "`load` of the likes"
QUICK_RUN, QUICK_LISTS = "`run` on likes and candidates", "then `recommend --all`"
FULL_RUN = "`run` on everything"
C_MEDIAN, C_TAIL, C_RATE = (f"baseline C, {what}" for what in ("median", "95th percentile", "16 clients"))
MEDIAN, TAIL, RATE = (f"top ten, {what}" for what in ("median", "95th percentile", "16 clients"))
MIXED_RATE = "top ten, 16 clients, one request in ten a like"
HELP, ONE_LIST = "`--help`", "`recommend --user`"


@dataclass(frozen=True)
class Figure:
    value: float
    unit: str
    peak: int | None = None  # bytes
    first: float | None = None  # the cold call, which `value` leaves out


@dataclass(frozen=True)
class Target:
    name: str
    found: float
    bound: float
    at_least: bool = False

    def row(self) -> list[str]:
        ratio = self.found / self.bound if self.at_least else self.bound / self.found
        bound = f"{'≥' if self.at_least else '≤'} {_number(self.bound)}"
        return [self.name, _number(self.found), bound, f"{ratio:.2f}", "yes" if ratio >= 1 else "no"]


@dataclass
class Results:
    figures: dict[str, Figure] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)

    def add(self, name: str, figure: Figure | Cost) -> None:
        if isinstance(figure, Cost):
            figure = Figure(figure.seconds, "s", figure.peak)
        log.info("%s: %s %s", name, _number(figure.value), figure.unit)
        self.figures[name] = figure

    @contextmanager
    def attempt(self, name: str) -> Iterator[None]:
        """A failure is reported with the results, so that it does not cost the rest of a long run."""
        try:
            yield
        except (GraphsvcError, OSError) as error:
            log.error("%s failed: %s", name, error)
            self.failures[name] = str(error)

    def table(self, note: str) -> Table:
        rows = [
            [
                name,
                f"{_number(figure.value)} {figure.unit}",
                "" if figure.first is None else f"{_number(figure.first)} {figure.unit}",
                f"{figure.peak / GB:.2f} GB" if figure.peak else "",
            ]
            for name, figure in self.figures.items()
        ]
        rows += [[name, "failed", "", ""] for name in self.failures]
        return Table("Measurements", ["What", "Result", "First call", "Peak memory"], rows, note)


def target_table(targets: list[Target]) -> Table:
    columns = ["Target", "Measured", "Must be", "Ratio", "Met"]
    return Table("Targets", columns, [target.row() for target in targets], "A ratio of 1 or more meets its target.")


def own_targets(figures: dict[str, Figure]) -> list[Target]:
    """Those set for the paper's size. One whose rows were not run is left out."""
    ratios = [
        ("`load` of the likes, rate over L's", [BASELINE_L], LOAD, 2, True),
        (
            "`run` on likes and candidates, then all lists, time over L's",
            [QUICK_RUN, QUICK_LISTS],
            BASELINE_L,
            9,
            False,
        ),
        ("Top ten, median over C's", [MEDIAN], C_MEDIAN, 1 / 3, False),
        ("Top ten, rate over C's", [RATE], C_RATE, 12, True),
        ("Rate with likes over rate without", [MIXED_RATE], RATE, 0.7, True),
        *((f"{name.capitalize()}, 95th percentile over C's", [tail_of(name)], C_TAIL, 1, False) for name in LOOKUPS),
    ]
    targets = [
        Target(name, sum(figures[part].value for part in parts) / figures[base].value, bound, at_least)
        for name, parts, base, bound, at_least in ratios
        if figures.keys() >= {*parts, base}
    ]
    limits = {FULL_RUN: 600, HELP: 0.3, ONE_LIST: 1.5}
    targets += [
        Target(f"{name}, seconds", figures[name].value, most) for name, most in limits.items() if name in figures
    ]
    return targets + _memory_targets(figures, [FULL_RUN], 6)


def scale_targets(figures: dict[str, Figure], paper: dict[str, Figure], more_candidates: bool) -> list[Target]:
    """Those for ten times the size, against a run at the paper's."""
    both = [name for name in figures if name in paper]
    steps = [name for name in (LOAD, QUICK_RUN, QUICK_LISTS, FULL_RUN) if name in both]
    targets = []
    if RATE in both:
        kept = figures[RATE].value / paper[RATE].value
        targets.append(Target("Top ten, rate over the paper size's", kept, 1 / 3 if more_candidates else 0.8, True))
    if more_candidates:
        return targets + [
            Target(f"{name}, memory over the paper size's", now / before, 10)
            for name in (FULL_RUN, RATE)
            if name in both and (now := figures[name].peak) and (before := paper[name].peak)
        ]
    targets += [
        Target(f"{name}, time over the paper size's", figures[name].value / paper[name].value, 12) for name in steps
    ]
    return targets + _memory_targets(figures, steps, 16)


def tail_of(lookup: str) -> str:
    return f"{lookup}, 95th percentile"


def _memory_targets(figures: dict[str, Figure], names: list[str], most: float) -> list[Target]:
    return [
        Target(f"{name}, GB", peak / GB, most) for name in names if name in figures and (peak := figures[name].peak)
    ]


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
