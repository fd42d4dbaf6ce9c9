"""A benchmark's table does not take the settings of a server's command, nor the other way round."""

import regex

from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.features.of_candidates.row_labels import parameter_cell
from benchsift.extract.linking.ranking import Alternative
from benchsift.extract.linking.telling import Telling
from benchsift.extract.reading import Reading

TEST = regex.compile(r"\b(?:pp|tg) ?\d{2}")
COMMAND_REACH, CAPTION_REACH = 700, 120


def add_programs(telling: Telling, alternatives: list[Alternative], reading: Reading) -> None:
    test = kind_of_test(telling, reading)
    for alternative in alternatives:
        if not (found := alternative.candidate) or found.place.cell:
            continue
        if "command" in found.mention.traits or found.place.line.kind == "command":
            program = "a benchmark" if _is_for_a_benchmark(found) else "a server"
            alternative.features.append(f"an option of {program}, for {test or 'another number'}")
        elif test:
            alternative.features.append(f"no option, for {test}")


def kind_of_test(telling: Telling, reading: Reading) -> str | None:
    """Tools that time a running server name their tests as llama-bench does, but know no parameters."""
    if not (cell := telling.place.cell):
        return None
    if parameter_cell(cell.row):
        return "llama-bench"
    spans = [(cell.row.line.start, cell.row.line.end), *((head.start, head.end) for head in cell.headers)]
    if not any(TEST.search(reading.passage.lower, *span) for span in spans):
        return None
    start = cell.row.table.rows[0].line.start
    return "llama-bench" if "llama-bench" in reading.passage.lower[max(start - CAPTION_REACH, 0) : start] else "a test"


def _is_for_a_benchmark(option: Candidate) -> bool:
    reading = option.reading
    engines = reading.mentions.within("engine", option.start - COMMAND_REACH, option.start)
    programs = [engine for engine in engines if "command" in engine.traits]
    return bool(programs) and "bench" in reading.passage.lower[programs[-1].start : programs[-1].end]
