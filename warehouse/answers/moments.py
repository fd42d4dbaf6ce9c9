"""What a warehouse holds at one moment, in the few figures that an ingest compares."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from benchsift.extract import TRUSTED_CONFIDENCE
from benchsift.warehouse.answers.selection import Record, Selection
from benchsift.warehouse.bulk import LISTED, json_list
from benchsift.warehouse.interrupts import interruptible
from benchsift.warehouse.query import select

GROUP_COLUMNS = (
    "model", "hardware", "memory_gb", "quant", "engine", "placement", "metric", "unit", "scope", "concurrency",
    "speculative", "prompt_cache", "depth_from", "offloaded", "caveat", "variant",
)  # fmt: skip
SPEEDS = "(FROM measurements WHERE unit IN ('tok/s', 's') AND basis <> 'estimated') AS speed"


@dataclass(frozen=True, slots=True)
class Moment:
    connection: DuckDBPyConnection

    def digest(self) -> int | None:
        """Of all speeds; None if there is none."""
        digest: int | None = self.connection.execute(f"SELECT sum(hash(speed)) FROM {SPEEDS}").fetchall()[0][0]
        return digest

    def report_digests(self) -> dict[str, int]:
        digests = self.connection.execute(f"SELECT report_id, sum(hash(speed)) FROM {SPEEDS} GROUP BY ALL")
        return dict(digests.fetchall())

    def setups(self, report_ids: Collection[str]) -> set[tuple[str, str]]:
        """The models and rigs on which these reports have a trusted speed."""
        query = f"""
            SELECT DISTINCT model, rig_label(hardware) FROM trusted_speeds
            WHERE report_id IN {LISTED} AND model IS NOT NULL AND hardware IS NOT NULL
        """
        return set(self.connection.execute(query, [json_list(report_ids)]).fetchall())

    def medians(self, setups: Collection[tuple[str, str]]) -> dict[tuple[object, ...], tuple[float, int]]:
        """The median and the reporters of these setups' groups, by the values of `GROUP_COLUMNS`."""
        condition = Selection(list({model for model, _ in setups}), list({rig for _, rig in setups})).condition()
        query = f"SELECT {', '.join(GROUP_COLUMNS)}, median, reporters FROM speed_groups WHERE {condition.sql}"
        groups = self.connection.execute(query, condition.parameters).fetchall()
        return {group[:-2]: group[-2:] for group in groups if group[:2] in setups}

    def main_speeds(self, report_ids: Collection[str], limit: int) -> list[Record]:
        """One for each report, the trusted first."""
        return select(
            self.connection,
            f"""
            SELECT
                report_id, model, rig_label(hardware) AS hardware, quant, metric, value, unit,
                status <> 'unreviewed' OR confidence >= {TRUSTED_CONFIDENCE} AS trusted,
                coalesce(url, reddit_link(post_id, thread_id)) AS link
            FROM {SPEEDS} JOIN posts_with_rows() AS post ON post.id = post_id
            WHERE report_id IN {LISTED}
            QUALIFY row_number() OVER (PARTITION BY report_id ORDER BY metric <> 'decode', NOT headline, start_char) = 1
            ORDER BY trusted DESC, created DESC NULLS LAST, confidence DESC, report_id
            LIMIT {limit}
            """,
            [json_list(report_ids)],
        ).records()

    def unknown_names(self) -> dict[tuple[str, str], int]:
        """In how many posts each stands, by kind and name. The kinds are those that `names` lists."""
        found = self.connection.execute("""
            SELECT kind, value, count(DISTINCT post_id) FROM mentions
            WHERE NOT known AND kind IN ('model', 'hardware', 'quant', 'kv', 'engine') GROUP BY ALL
        """)
        return {(kind, name): posts for kind, name, posts in found.fetchall()}


@contextmanager
def frozen(connection: DuckDBPyConnection) -> Iterator[Moment | None]:
    """The warehouse as it is now, whatever `connection` goes on to write; None if nothing in it has been read.

    It is an open transaction, so nothing is copied. DuckDB puts off its checkpoints until it ends.
    """
    query = "SELECT current_database(), EXISTS (FROM readings)"
    [(database, is_read)] = connection.execute(query).fetchall()
    if not is_read:
        yield None
        return
    with connection.cursor() as earlier, interruptible(earlier):
        name = database.replace('"', '""')
        # A transaction takes its view of a database when it first reads from it.
        earlier.execute(f'USE "{name}".main; SET enable_progress_bar = false; BEGIN; FROM readings LIMIT 1').fetchall()
        yield Moment(earlier)
