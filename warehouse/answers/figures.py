"""The figures that one question is about: pooled, paired and listed."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from duckdb import DuckDBPyConnection

from benchsift.warehouse.answers.selection import Record, Selection
from benchsift.warehouse.bulk import LISTED, json_list
from benchsift.warehouse.query import select

METRIC_ORDER = "list_position(['decode', 'prefill', 'end_to_end', 'ttft'], metric), scope DESC"
# Each column is copied through the view's windows, so pooling asks for no more than it needs.
POOLED_COLUMNS = """
    id, report_id, model, hardware, memory_gb, quant, bits, engine, placement, metric, unit, scope, concurrency,
    speculative, prompt_cache, depth_from, speed, value, value_max, bound, statistic, typical, is_aside, basis,
    duplicate, trusted, reporter, offloaded, caveat, variant, engines_differ, confidence, status
"""
CONDITIONS = "memory_gb NULLS FIRST, concurrency, speculative, prompt_cache, depth_from"
# A number sorts as one, and the KV type that is not quantized comes first.
SETTING_ORDER = "(try_cast(split_part({0}, '=', 2) AS DOUBLE), {0} NOT LIKE 'kv=%f16', {0})"


class Side(NamedTuple):
    """One of the things that are compared: what to call it, and the rows that belong to it."""

    label: str
    selection: Selection


class Figures:
    """The rows of `speed_figures` that a selection lets through. A connection holds one such set at a time."""

    def __init__(
        self, connection: DuckDBPyConnection, selection: Selection, *, detailed: bool = False, doubtful: bool = False
    ) -> None:
        """`groups` and `left_out` are quicker without `detailed`. With `doubtful`, it takes all `likely_figures`."""
        self._connection = connection
        self._condition, self._undated = selection.condition(), selection.undated()
        setups = selection.of_setups()
        connection.execute(
            f"""
            CREATE OR REPLACE TEMP TABLE offered AS
            WITH asked AS (FROM measurements WHERE {setups.sql})
            SELECT {"*" if detailed else POOLED_COLUMNS} FROM figures_of('asked') WHERE {self._condition.sql}
            """,
            [*setups.parameters, *self._condition.parameters],
        )
        self._choose(f"offered WHERE trusted OR {doubtful}")

    def with_doubtful(self) -> Self:
        """From here on, as if it had been made with `doubtful`."""
        return self._choose("offered")

    def with_stand_ins(self) -> Self:
        """From here on, with nearly trusted figures for the kinds of run that no trusted one is of."""
        return self._choose("with_stand_ins('offered')")

    def for_settings(self) -> Self:
        """From here on, with the doubtful figures that `setting_pairs` takes."""
        return self._choose("offered WHERE pairs_in_settings(trusted, confidence)")

    def _choose(self, rows: str) -> Self:
        self._connection.execute(f"CREATE OR REPLACE TEMP TABLE chosen AS FROM {rows}")
        return self

    def groups(self, *, by_bits: bool = False, largest_first: bool = False) -> list[Record]:
        """As in `speed_groups`; within a metric, the model and rig with the most reporters come first."""
        size = "(SELECT max(total_params_b) FROM known_models WHERE name = model) DESC," if largest_first else ""
        return select(
            self._connection,
            f"""
            SELECT * EXCLUDE (apart) FROM pool_speeds('chosen', by_bits := {by_bits})
            ORDER BY
                {METRIC_ORDER}, {size} sum(reporters) OVER (PARTITION BY metric, scope, model, hardware) DESC,
                model, hardware,
                caveat NULLS FIRST, {CONDITIONS}, reporters DESC, variant IS NOT NULL, quant NULLS LAST, median DESC,
                placement, variant
            """,
        ).records()

    def behind(self, answers: Sequence[Record]) -> dict[str, Record]:
        """The figures that some groups or pairs rest on, by id."""
        ids = {each for answer in answers for each in answer["measurement_ids"]}
        rows = select(self._connection, f"FROM chosen WHERE id IN {LISTED}", [json_list(ids)]).records()
        return {row["id"]: row for row in rows}

    def expected(self) -> dict[str, float]:
        """By id, what the estimate expects of the unreviewed figures that the last ingest found far off it."""
        sql = """
            SELECT id, expected FROM measurement_estimates JOIN chosen USING (id)
            WHERE expected IS NOT NULL AND status = 'unreviewed'
        """
        return dict(self._connection.execute(sql).fetchall())

    def left_out(self) -> dict[str, int]:
        """How many of the selected speeds are in no answer, for each reason.

        `likely` is no reason: it counts the reports whose figures `doubtful` would add.
        """
        undated = self._undated and f"""
            UNION ALL
            SELECT 'undated', count(*) FROM with_setups('trusted_speeds')
            WHERE model IS NOT NULL AND hardware IS NOT NULL AND {self._undated.sql} HAVING count(*) > 0
        """  # fmt: skip
        counts = self._connection.execute(
            f"""
            SELECT reason, count(*) FROM left_out_speeds ANTI JOIN chosen USING (id)
            WHERE {self._condition.sql} GROUP BY ALL
            UNION ALL
            SELECT 'likely', count(DISTINCT report_id) FROM offered ANTI JOIN chosen USING (id)
            WHERE duplicate IS NULL HAVING count(*) > 0
            UNION ALL SELECT duplicate, count(*) FROM chosen WHERE duplicate IS NOT NULL GROUP BY ALL
            {undated or ""}
            """,
            [*self._condition.parameters, *(self._undated.parameters if self._undated else ())],
        )
        return dict(counts.fetchall())

    def compare(
        self, compared: str, sides: Sequence[Side], *, by_bits: bool = False, by_engine: bool = True
    ) -> tuple[list[Record], list[Record]]:
        """Each side against each one before it, as in `speed_ratios` and in `speed_pairs`.

        `compared` is hardware, engine or quant.
        """
        tests = [side.selection.condition() for side in sides]
        labelled = " UNION ALL ".join(f"SELECT * REPLACE (? AS {compared}) FROM chosen WHERE {t.sql}" for t in tests)
        self._connection.execute(
            f"CREATE OR REPLACE TEMP TABLE labelled AS {labelled}",
            [value for side, test in zip(sides, tests, strict=True) for value in (side.label, *test.parameters)],
        )
        labels = {"labels": [side.label for side in sides]}
        self._connection.execute(
            f"""
            CREATE OR REPLACE TEMP TABLE paired AS
            FROM pair_speeds('labelled', by_bits := {by_bits}, by_engine := {by_engine})
            WHERE compared = $compared AND list_position($labels, baseline) < list_position($labels, candidate)
            """,
            labels | {"compared": compared},
        )
        return self._ratios_and_pairs("list_position($labels, baseline), list_position($labels, candidate)", labels)

    def compare_settings(self, name: str, values: Sequence[str]) -> tuple[list[Record], list[Record]]:
        """As in `setting_ratios` and `setting_pairs`.

        With no `values`, each that was reported is set against the most reported one of its sweep, the lower first.
        """
        rank = "list_position($values, {})" if values else SETTING_ORDER
        baseline, candidate = rank.format("baseline"), rank.format("candidate")
        given = {"values": list(values)} if values else {}
        self._connection.execute(
            f"""
            CREATE OR REPLACE TEMP TABLE paired AS
            WITH pairs AS (FROM pair_settings('chosen') WHERE compared = $name),
            ranked AS (
                SELECT baseline, row_number() OVER (ORDER BY count(DISTINCT report_id) DESC, {baseline}) AS place
                FROM pairs GROUP BY baseline
            ),
            anchors AS (
                SELECT report_id, arg_min(baseline, place) AS anchor FROM pairs JOIN ranked USING (baseline)
                GROUP BY ALL
            )
            SELECT pairs.* FROM pairs JOIN anchors USING (report_id)
            WHERE {baseline} < {candidate} AND ({bool(values)} OR anchor IN (baseline, candidate))
            """,
            given | {"name": name},
        )
        return self._ratios_and_pairs(f"{METRIC_ORDER}, {baseline}, {candidate}", given)

    def _ratios_and_pairs(self, sides_order: str, parameters: Record) -> tuple[list[Record], list[Record]]:
        order = f"{sides_order}, {METRIC_ORDER}"
        setups = f"model, hardware, quant, engine, placement, {CONDITIONS}, ratio"
        return (
            select(self._connection, f"FROM pool_pairs('paired') ORDER BY {order}", parameters).records(),
            select(self._connection, f"FROM paired ORDER BY {order}, {setups}", parameters).records(),
        )

    def reports_by_side(self, compared: str) -> dict[str, int]:
        """For the last comparison, how many reports each side has, paired or not."""
        sql = f"SELECT {compared}, count(DISTINCT report_id) FROM labelled WHERE duplicate IS NULL GROUP BY ALL"
        return dict(self._connection.execute(sql).fetchall())


def answered_setups(connection: DuckDBPyConnection, selection: Selection) -> list[Record]:
    """Each model and rig that has trusted speeds, the most reported first."""
    condition = selection.condition()
    return select(
        connection,
        f"""
        SELECT model, hardware, count(DISTINCT report_id) AS reports
        FROM with_setups('trusted_speeds') WHERE model IS NOT NULL AND hardware IS NOT NULL AND {condition.sql}
        GROUP BY ALL ORDER BY reports DESC, model, hardware
        """,
        condition.parameters,
    ).records()
