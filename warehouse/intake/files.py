"""Knows a file by its posts, and dates it, so that the same content adds nothing under any name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from duckdb import DuckDBPyConnection

from benchsift.warehouse.bulk import LISTED, insert_json, json_list, to_json
from benchsift.warehouse.decisions.decision import digest, now
from benchsift.warehouse.intake.incoming import Arrival

TICK = timedelta(microseconds=1)


@dataclass(frozen=True, slots=True)
class File:
    """A row of `ingested_files`."""

    id: str
    source: str
    is_named: bool
    path: str | None
    written: datetime
    turn: int
    ingested: datetime


@dataclass(frozen=True, slots=True)
class NewFile:
    """`replaces` is the id of the content that lay at its path before."""

    file: File
    arrival: int
    replaces: str | None


@dataclass(frozen=True, slots=True)
class Files:
    """`new` has the oldest first. The `returned` are ids of contents that are back at a path, and so newer now."""

    by_id: dict[str, list[File]]
    new: list[NewFile]
    returned: list[str]


def register_files(connection: DuckDBPyConnection, arrivals: Sequence[Arrival]) -> Files:
    """Lists the arrivals in `ingested_files`, and leaves in `incoming` only the posts of new contents."""
    stored = [File(*row) for row in connection.execute("FROM ingested_files ORDER BY ingested").fetchall()]
    files = Files({}, [], [])
    for file in stored:
        files.by_id.setdefault(file.id, []).append(file)
    at_path = {file.path: file.id for file in stored if file.path}
    turn = max((file.turn for file in stored), default=0)
    moment = max([now(), *(file.ingested for file in stored[-1:])])
    contents = _contents(connection, arrivals)
    complete = _complete(connection, {file_id: size for _, file_id, size in contents})
    for number, file_id, _ in contents:
        arrival, known = arrivals[number], files.by_id.setdefault(file_id, [])
        turn, moment = turn + 1, moment + TICK
        file = File(file_id, arrival.source, arrival.is_named, arrival.path, arrival.written, turn, moment)
        before = at_path.get(file.path) if file.path else None
        if before not in (None, file_id) and any(each.path == file.path for each in known):
            files.returned.append(file_id)
        elif known:
            # A copy of a file is as old as the file.
            file = replace(file, written=known[-1].written, turn=known[-1].turn)
        known[:] = [*(each for each in known if each.path != file.path), file]
        if file_id not in complete:
            complete.add(file_id)
            files.new.append(NewFile(file, number, before))
        if file.path:
            at_path[file.path] = file_id
    _store(connection, files, {file_id for _, file_id, _ in contents})
    return files


def _contents(connection: DuckDBPyConnection, arrivals: Sequence[Arrival]) -> list[tuple[int, str, int]]:
    """Each arrival that has posts, with its id and their number, the oldest first."""
    found = connection.execute("""
        WITH starts AS (SELECT arrival, min(number) AS start FROM incoming GROUP BY arrival)
        SELECT
            arrival, count(*), max(greatest(created, edited)),
            bit_xor(md5_number(to_json([
                (number - start)::VARCHAR, given_id, given_parent_id, given_thread, author, url, created::VARCHAR,
                edited::VARCHAR, unedited::VARCHAR, text_digest
            ])::VARCHAR))
        FROM incoming JOIN starts USING (arrival) GROUP BY arrival
    """).fetchall()
    found.sort(key=lambda row: (arrivals[row[0]].written, row[2] or datetime.min, _natural(arrivals[row[0]]), row[0]))
    return [
        (number, digest(f"{posts} {arrivals[number].source * arrivals[number].is_named}")[:12], size)
        for number, size, _, posts in found
    ]


def _natural(arrival: Arrival) -> str:
    """Puts day9 before day10."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), arrival.path or "")


def _complete(connection: DuckDBPyConnection, sizes: dict[str, int]) -> set[str]:
    """The files whose posts are all stored. One that has lost some to `forget` is read again."""
    stored = connection.execute(
        f"SELECT file_id, count(*) FROM post_copies WHERE file_id IN {LISTED} GROUP BY file_id", [json_list(sizes)]
    )
    return {file_id for file_id, size in stored.fetchall() if size == sizes[file_id]}


def _store(connection: DuckDBPyConnection, files: Files, arrived: set[str]) -> None:
    connection.execute(f"DELETE FROM ingested_files WHERE id IN {LISTED}", [json_list(arrived)])
    insert_json(connection, "ingested_files", [to_json(file) for each in sorted(arrived) for file in files.by_id[each]])
    connection.execute("CREATE OR REPLACE TEMP TABLE new_files (arrival INTEGER, file_id VARCHAR, source VARCHAR)")
    insert_json(
        connection,
        "new_files",
        [to_json({"arrival": new.arrival, "file_id": new.file.id, "source": new.file.source}) for new in files.new],
    )
    connection.execute("DELETE FROM incoming WHERE arrival NOT IN (SELECT arrival FROM new_files)")
