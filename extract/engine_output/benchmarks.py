"""Benchmarks' names for what they timed: "pp512", "tg128 @ d4096", "pp512+tg128", "ctx_pp @ d8192 (c4)"."""

from collections.abc import Iterator

import regex

from benchsift.extract.engine_output.run import Run, Value
from benchsift.gazetteers.outputs import Slot

PREFILL = r"(?P<prefill>pp ?(?P<prompt>\d{1,7})|ctx_pp|prefill)"
DECODE = r"(?P<decode>tg ?(?P<generated>\d{1,7})|ctx_tg|generate)"
# ik_llama.cpp writes the depth as "tg128@pp4096".
DEPTH = r" ?@ ?(?:d|pp) ?(?P<depth>\d{1,8})"
TEST = regex.compile(
    rf"(?i)(?:{PREFILL}(?: ?[+/] ?{DECODE})?|{DECODE})(?:{DEPTH})?(?: \(c(?P<concurrency>\d{{1,4}})\))?"
)
COUNTS = {role: Slot.parse(role) for role in ("prompt", "generated", "depth", "concurrency")}


def counts_in_test(test: Value) -> Iterator[Value]:
    if found := TEST.fullmatch(test.text):
        for role, slot in COUNTS.items():
            if found[role]:
                yield Value(slot, test.start + found.start(role), test.start + found.end(role), found[role])


def tested_metric(run: Run) -> str | None:
    found = TEST.fullmatch(run.setup["test"].text) if "test" in run.setup else None
    reads, writes = (found["prefill"], found["decode"]) if found else (run.count("prompt"), run.count("generated"))
    return "end_to_end" if reads and writes else "prefill" if reads else "decode" if writes else None
