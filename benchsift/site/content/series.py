"""The grids and depth sweeps that single reports hold. Like an answer, each keeps to one setup."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from benchsift.site.content.cards import CARD, SPEEDS
from benchsift.site.content.keys import grouped, key_of
from benchsift.warehouse.answers.selection import Record

SETUP = (*CARD, "quant", "engine", "backend", "kv_k", "kv_v", "speculative", "caveat", "metric", "scope")
# Figures that lie further apart than this are not of one table.
WIDEST_GAP_CHARS = 2000
LEAST_DEPTHS = 3
# A larger grid could not be read, nor kept within a page's size. Its figures are still listed.
MOST_CELLS = 300


class Column(NamedTuple):
    depth: int
    warm: bool


@dataclass(eq=False)
class Series:
    key: str
    figures: list[Record]

    @property
    def lead(self) -> Record:
        return self.figures[0]

    @property
    def confirmed(self) -> bool:
        return 2 * sum(figure["confirmed"] for figure in self.figures) >= len(self.figures)


@dataclass(eq=False)
class Sweep(Series):
    """The figures at each depth, the shallowest first. A depth has several if the run was repeated."""

    points: dict[int, list[Record]]


@dataclass(eq=False)
class Grid(Series):
    """`waits` has the first-token times of the cells' runs, by run."""

    requests: list[int]
    columns: list[Column]
    cells: dict[tuple[int, Column], list[Record]]
    waits: dict[str, Record]


def speed_of(repeats: Sequence[Record]) -> float:
    return float(median([row["speed"] for row in repeats if row["typical"]] or [row["speed"] for row in repeats]))


def sweeps_of(figures: Sequence[Record]) -> list[Sweep]:
    """Speed against depth, for one request at a time."""
    # Runs with other flags differ in more than depth, and a line through them would zigzag.
    single = [
        figure | {"flag_list": str(figure["flags"])}
        for figure in _at_depths(figures)
        if figure["concurrency"] == 1 and figure["scope"] == "stream" and figure["unit"] == "tok/s"
    ]
    sweeps = []
    for rows in _tables(single, (*SETUP, "prompt_cache", "flag_list"), lambda row: row["depth"]):
        points = {alike[0]["depth"]: alike for alike in grouped(rows, ["depth"])}
        if len(points) >= LEAST_DEPTHS:
            sweeps.append(Sweep(key_of("sweep", rows[0]["id"]), rows, dict(sorted(points.items()))))
    return sweeps


def grids_of(figures: Sequence[Record]) -> list[Grid]:
    """Requests against depth. A first-token time joins the cell of its run's decode speed, if that is in a grid."""
    placed = [figure for figure in _at_depths(figures) if figure["concurrency"]]
    waits = {figure["run_id"]: figure for figure in placed if figure["metric"] == "ttft"}
    grids = list(_grids([figure for figure in placed if figure["metric"] != "ttft"], waits))
    joined = {wait["id"] for grid in grids for wait in grid.waits.values()}
    return [*grids, *_grids([row for row in placed if row["metric"] == "ttft" and row["id"] not in joined], {})]


def _grids(figures: Sequence[Record], waits: dict[str, Record]) -> Iterator[Grid]:
    for rows in _tables(figures, SETUP, _cell):
        cells = {_cell(alike[0]): alike for alike in grouped(rows, ("concurrency", "depth", "prompt_cache"))}
        requests, columns = sorted({count for count, _ in cells}), sorted({column for _, column in cells})
        is_more_than_a_line = min(len(requests), len(columns)) >= 2 and len(cells) > max(len(requests), len(columns))
        if is_more_than_a_line and len(requests) * len(columns) <= MOST_CELLS:
            runs = [row["run_id"] for row in rows if row["metric"] == "decode" and row["run_id"] in waits]
            yield Grid(key_of("grid", rows[0]["id"]), rows, requests, columns, cells, {run: waits[run] for run in runs})


def _at_depths(figures: Iterable[Record]) -> list[Record]:
    return [figure for figure in figures if figure["depth"] is not None and figure["metric"] in SPEEDS]


def _cell(figure: Record) -> tuple[int, Column]:
    return figure["concurrency"], Column(figure["depth"], figure["prompt_cache"] == "warm")


def _tables(
    figures: Iterable[Record], setup: Sequence[str], cell_of: Callable[[Record], Hashable]
) -> Iterator[list[Record]]:
    """A setup's figures, cut where the text returns to a cell: that is another series, in a way that was not read."""
    for alike in grouped(figures, setup):
        table, filled = alike[:1], {cell_of(alike[0])}
        for figure in alike[1:]:
            returns = cell_of(figure) in filled and cell_of(figure) != cell_of(table[-1])
            if returns or figure["start_char"] - table[-1]["end_char"] > WIDEST_GAP_CHARS:
                yield table
                table, filled = [], set()
            table.append(figure)
            filled.add(cell_of(figure))
        yield table
