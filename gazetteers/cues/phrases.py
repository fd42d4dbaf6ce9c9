"""The keys of the files of cue phrases, and of `clauses.toml` and `headlines.toml`."""

from functools import cache
from typing import Literal

from benchsift.gazetteers.cues.checked import Checked, Words
from benchsift.gazetteers.loader import read_data

PHRASE_FILES = ("cues/measures", "cues/stance", "cues/cells", "cues/linking")


class CuePhrases(Checked):
    """For each kind of cue, its values with their phrases. Those under "ignore" only look like cues."""

    metric: dict[Literal["prefill", "decode", "end_to_end", "ignore"], Words]
    quantity: dict[Literal["speed", "other"], Words]
    scope: dict[Literal["aggregate", "stream", "ignore"], Words]
    statistic: dict[Literal["mean", "median", "max", "min", "p90", "p95", "p99", "ignore"], Words]
    prompt_cache: dict[Literal["cold", "warm", "ignore"], Words]
    plain_run: dict[Literal["plain", "ignore"], Words]
    # Any kind of work may be added.
    workload: dict[str, Words]
    placement: dict[Literal["gpu", "hybrid", "cpu", "cloud"], Words]
    stance: dict[
        Literal[
            "result",
            "outcome",
            "modal",
            "guess",
            "expectation",
            "wish",
            "calculation",
            "bandwidth",
            "condition",
            "judgement",
            "you",
            "promise",
            "me",
            "denial",
            "hearsay",
            "ignore",
            "question",
            "other_media",
        ],
        Words,
    ]
    role: dict[
        Literal["owned", "used", "compared", "planned", "removed", "sold", "others", "ancestry", "draft", "limit"],
        Words,
    ]
    sameness: dict[Literal["same", "this", "own_machine", "same_machine", "same_file", "change"], Words]
    heading: dict[Literal["model", "hardware"], Words]
    backend_word: dict[Literal["cpu"], Words]
    field_key: dict[Literal["model", "hardware", "quant", "engine"], Words]
    setup_label: dict[Literal["setup"], Words]
    this_model: dict[Literal["this"], Words]
    reach: dict[Literal["all", "exception", "ignore"], Words]
    teamwork: dict[Literal["together"], Words]
    fate: dict[Literal["unused"], Words]
    maker: dict[Literal["NVIDIA", "AMD", "Intel", "Apple"], Words]
    build: dict[Literal["dense", "experts", "ignore"], Words]
    fill: dict[Literal["filling", "fitting"], Words]
    to_owners: dict[Literal["owners"], Words]


class ClauseWords(Checked):
    joins: Words
    contrasts: Words
    small_words: Words
    skipped_words: Words


class Superseded(Checked):
    name: str
    before: str = ""
    after: str = ""


class HeadlineCues(Checked):
    superseded: tuple[Superseded, ...]


@cache
def clause_words() -> ClauseWords:
    return ClauseWords.model_validate(read_data("cues/clauses"))


def headline_cues() -> HeadlineCues:
    return HeadlineCues.model_validate(read_data("cues/headlines"))


@cache
def cue_phrases() -> dict[str, dict[str, Words]]:
    tables = {kind: table for name in PHRASE_FILES for kind, table in read_data(name).items()}
    return CuePhrases.model_validate(tables).model_dump()
