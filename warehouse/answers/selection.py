"""Which rows a question is about, with every name already canonical."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, NamedTuple

Record = dict[str, Any]


class Condition(NamedTuple):
    sql: str
    parameters: list[Any]


@dataclass(frozen=True)
class Selection:
    """A field that is None lets every row through; an empty list lets none."""

    models: Sequence[str] | None = None
    rigs: Sequence[str] | None = None
    memory_gb: float | None = None
    memory_stated: bool | None = None
    machine: str | None = None
    most_memory_gb: float | None = None
    cards: int | None = None
    host: str | None = None
    most_ram_gb: float | None = None
    quants: Sequence[str] | None = None
    engines: Sequence[str] | None = None
    placement: str | None = None
    metric: str | None = None
    depths: tuple[int, int] | None = None
    concurrency: int | None = None
    speculative: bool | None = None
    since: date | None = None
    until: date | None = None

    def __or__(self, other: "Selection") -> "Selection":
        """As with dicts: the fields of both, and the other's where both set one."""
        return replace(self, **{name: value for name, value in vars(other).items() if value is not None})

    def undated(self) -> Condition | None:
        """A test of the rows that only a missing date keeps out, if dates were asked for."""
        if not (self.since or self.until):
            return None
        others = replace(self, since=None, until=None).condition()
        return others._replace(sql=f"{others.sql} AND post_id IN (SELECT id FROM posts WHERE created IS NULL)")

    def of_setups(self) -> Condition:
        """A test of the rows of `measurements`, by their model and rig alone."""
        listed = {"model": self.models, "rig_label(hardware)": self.rigs}
        return _all_of([_one_of(column, names) for column, names in listed.items() if names is not None])

    def condition(self) -> Condition:
        """A test of the rows of `speed_figures`, `left_out_speeds` or `with_setups`."""
        # Names go in as constants, not as a subquery, so that DuckDB takes the filter down to the tables.
        listed = {"model": self.models, "hardware": self.rigs, "quant": self.quants, "engine": self.engines}
        tests = [_one_of(column, names) for column, names in listed.items() if names is not None]
        single = {
            "coalesce(devices[1].memory_gb = ?, true)": self.memory_gb,
            "(devices[1].memory_gb IS NOT NULL) = ?": self.memory_stated,
            "coalesce(placement, 'unstated') = ?": self.placement,
            "rig_memory_gb <= ?": self.most_memory_gb,
            "cards = ?": self.cards,
            "contains(lower(concat_ws(' ', host_cpu, if(placement = 'cpu', hardware, NULL))), lower(?))": self.host,
            "host_ram_gb <= ?": self.most_ram_gb,
            "metric = ?": self.metric,
            "concurrency = ?": self.concurrency,
            "speculative = ?": self.speculative,
            "post_id IN (SELECT id FROM posts WHERE created::DATE >= ?)": self.since,
            "post_id IN (SELECT id FROM posts WHERE created::DATE <= ?)": self.until,
        }
        tests += [Condition(sql, [value]) for sql, value in single.items() if value is not None]
        if self.machine:
            # "MacBook" may be a MacBook Air, and the reverse.
            is_other = "NOT (starts_with(?, machine) OR starts_with(machine, ?))"
            others = f"SELECT measurement_id FROM measurement_machines WHERE {is_other}"
            tests.append(Condition(f"id NOT IN ({others})", [self.machine] * 2))
        if self.depths:
            tests.append(Condition("depth_from BETWEEN band_start(?) AND band_start(?)", list(self.depths)))
        return _all_of(tests)


def _all_of(tests: Sequence[Condition]) -> Condition:
    return Condition(
        " AND ".join(test.sql for test in tests) or "true", [value for test in tests for value in test.parameters]
    )


def _one_of(column: str, names: Sequence[str]) -> Condition:
    return Condition(f"{column} IN ({', '.join('?' * len(names))})" if names else "false", list(names))
