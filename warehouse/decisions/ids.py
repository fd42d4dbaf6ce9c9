"""Turns the ids that people type into stored ones."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from benchsift.warehouse.bulk import LISTED, json_list
from benchsift.warehouse.errors import BenchsiftError

SHORTEST_PREFIX = 4
SHOWN_MATCHES = 5
ROW_IDS = "SELECT id FROM all_measurements"


class DecisionError(BenchsiftError):
    """An id, a field, a value or a file of decisions is wrong. Nothing was saved."""


def did_you_mean(matches: Sequence[str]) -> str:
    return f" Nearest: {', '.join(matches[:SHOWN_MATCHES])}." if matches else ""


def full_ids(
    connection: DuckDBPyConnection, typed: Sequence[str], among: str = ROW_IDS, noun: str = "row"
) -> list[str]:
    """An id may be cut short, as long as only one begins so. `among` is SQL of our own that gives a column `id`."""
    wanted = [each.strip().lower() for each in typed]
    found = connection.execute(f"SELECT id FROM ({among}) WHERE id IN {LISTED}", [json_list(wanted)]).fetchall()
    whole = {each for (each,) in found}
    return [each if each in whole else _completed(connection, each, among, noun) for each in wanted]


def _completed(connection: DuckDBPyConnection, typed: str, among: str, noun: str) -> str:
    beginning = f"SELECT DISTINCT id FROM ({among}) WHERE id ^@ ? ORDER BY id LIMIT {SHOWN_MATCHES}"
    matches = [each for (each,) in connection.execute(beginning, [typed]).fetchall()]
    if len(matches) == 1 and len(typed) >= SHORTEST_PREFIX:
        return str(matches[0])
    if matches:
        raise DecisionError(f"The id {typed!r} is too short to name one {noun}.{did_you_mean(matches)}")
    near = connection.execute(
        f"""
        SELECT DISTINCT id, damerau_levenshtein(left(id, length($typed)), $typed) AS slips FROM ({among})
        WHERE slips <= length($typed) // 4 ORDER BY slips, id LIMIT {SHOWN_MATCHES}
        """,
        {"typed": typed[:64]},
    ).fetchall()
    raise DecisionError(f"No {noun} has the id {typed!r}.{did_you_mean([each for each, _ in near])}")


def speeds_of_report(connection: DuckDBPyConnection, typed: str) -> list[str]:
    """The ids of a report's speeds. A post, named in any way, stands for all its reports."""
    speeds = "SELECT id FROM all_measurements WHERE unit IN ('tok/s', 's') AND {} = ?"
    found = connection.execute(speeds.format("report_id"), [typed]).fetchall()
    found = found or connection.execute(speeds.format("post_id"), [full_post_id(connection, typed)]).fetchall()
    return [row_id for (row_id,) in found]


def full_post_id(connection: DuckDBPyConnection, typed: str) -> str:
    """From a post's id as it is stored or as the input gave it, its address, or the id of one of its rows."""
    for query in (
        "SELECT id FROM posts WHERE id = $typed",
        "SELECT post_id FROM former_post_ids WHERE former_id = $typed",
        "SELECT DISTINCT post_id FROM post_copies WHERE given_id = $typed OR url = $typed",
        f"SELECT DISTINCT post_id FROM all_measurements WHERE id ^@ $typed AND length($typed) >= {SHORTEST_PREFIX}",
    ):
        matches = [
            each for (each,) in connection.execute(f"{query} LIMIT {SHOWN_MATCHES}", {"typed": typed}).fetchall()
        ]
        if len(matches) == 1:
            return str(matches[0])
        if matches:
            raise DecisionError(f"{typed!r} names several posts: {', '.join(sorted(matches))}. Give one of these.")
    near = connection.execute(
        f"""
        SELECT given_id FROM posts WHERE jaro_winkler_similarity(given_id, $typed) > 0.8
        ORDER BY jaro_winkler_similarity(given_id, $typed) DESC, id LIMIT {SHOWN_MATCHES}
        """,
        {"typed": typed[:300]},
    ).fetchall()
    raise DecisionError(f"No post has the id {typed!r}.{did_you_mean([each for (each,) in near])}")
