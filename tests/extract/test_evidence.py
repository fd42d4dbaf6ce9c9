"""Over the samples, each field's evidence is the words that give its value, and not just some exact quote.

The words are read again on their own, with no post around them.
"""

import math
import re
from functools import reduce
from pathlib import Path

import pytest

from benchsift.accuracy.labels import read_labelled
from benchsift.corpus.post import Post
from benchsift.extract.reading import PostReader
from benchsift.extract.text.plain import PlainText
from benchsift.gazetteers.loader import shipped_gazetteers
from benchsift.gazetteers.outputs import output_formats
from benchsift.normalize.quantities.numbers import read_number, read_token_count
from benchsift.normalize.quantities.units import convert

POSTS = read_labelled(Path(__file__).parents[2] / "corpus" / "samples").posts
READER = PostReader(shipped_gazetteers())
NAMES = READER.names
WRITTEN_UNITS = {
    "tok/s": ["token / s", "token / minute", "ms / token", "s / token"],
    "s": ["s", "ms", "minute"],
    "GiB": ["GiB", "MiB"],
    "W": ["W", "kW"],
    "ratio": ["ratio", "percent"],
}
# These outputs give a total, from which the depth is worked out.
WORKED_OUT = ("serving benchmark", "SGLang batch", "KoboldCpp", "KoboldCpp benchmark")


def read(text):
    return READER.read(Post("", text))


def mentioned(kind, texts):
    return [mention.value for text in texts for mention in read(text).mentions.of(kind)]


def normalized(names, texts):
    return [found.value for text in texts if (found := names.read(text))]


def gives_value(row, _, texts):
    """The row's own span gives it exactly, and a retelling roughly."""

    def gives(text, tolerance):
        numbers = [read_number(end) for end in (re.findall(r"[\d.,]+k?", text) if row.value_max else [text])]
        wanted = pytest.approx([row.value, row.value_max][: len(numbers)], rel=tolerance)
        return any(sorted(convert(n, unit)[0] for n in numbers) == wanted for unit in WRITTEN_UNITS[row.unit])

    return gives(texts[0], 1e-5) and all(gives(text, 0.1) for text in texts)


def gives_model(row, _, texts):
    texts = [text for text in texts if not mentioned("this_model", [text])]
    parts = normalized(NAMES.models, texts)
    whole = reduce(lambda short, other: NAMES.models.complete(short, other) or short, parts)
    return len(parts) == len(texts) and whole.name == row.model


def gives_hardware(row, _, texts):
    devices = {
        (device.name, device.count) for device in normalized(NAMES.devices, texts) + mentioned("hardware", texts)
    }
    counts = {gpu.count for gpu in mentioned("unnamed_gpu", texts)} | {count for _, count in devices}
    devices |= {(name, count) for name, _ in devices for count in counts}
    return {(device.name, device.count) for device in row.hardware} <= devices


def gives_host_cpu(row, _, texts):
    return row.host_cpu in [device.name for device in normalized(NAMES.devices, texts)]


def gives_quant(row, _, texts):
    return row.quant in normalized(NAMES.quants, [*texts, *(f"{text}-bit" for text in texts)])


def gives_kv(row, field, texts):
    sides = [both[field == "kv_v"] for both in mentioned("kv", texts)]
    return getattr(row, field) in (sides or normalized(NAMES.kv_types, " ".join(texts).replace("/", " ").split()))


def gives_count(row, field, texts):
    if field == "depth" and any(item.field == field and item.rule in WORKED_OUT for item in row.evidence):
        return int(texts[0]) >= row.depth
    written = [read_token_count(count) for text in texts for count in re.findall(r"\d[\d.,]*[kKM]?", text)]
    return any(math.isclose(count, getattr(row, field), rel_tol=0.05) for count in written or mentioned(field, texts))


def gives_flags(row, _, texts):
    """A table's cell holds only the value, and an unknown option only counts as one within a command."""
    named = mentioned(
        "flag", [*texts, *(f"llama-server {text}" for text in texts), *(f"vllm serve {t}" for t in texts)]
    )
    in_cells = [(name, NAMES.flags.typed(name, text)) for name in row.flags for text in texts]
    named += [("speculative", False) for text in texts if mentioned("plain_run", [text])]
    named += [("speculative", True) for text in texts if "accepted" in text]
    return all(flag in named or flag in in_cells for flag in row.flags.items())


def gives_scope(row, _, texts):
    """A count of several requests, or a server's name for its sum, also makes a speed aggregate."""
    is_counted = any(str(row.concurrency) in text for text in texts)
    is_sum = is_counted or any("throughput" in text.lower() for text in texts)
    return row.scope in mentioned("scope", texts) or (is_sum if row.scope == "aggregate" else is_counted)


def gives_engine(row, _, texts):
    """The evidence may be the name of an option that only this engine has, or the header of its output."""
    own_formats = {each.name for each in (*output_formats().log, *output_formats().record) if each.engine == row.engine}
    if any(item.field == "engine" and item.rule in own_formats for item in row.evidence):
        return True
    return row.engine in mentioned("engine", [*texts, *(f"{dashes}{texts[0]} 1" for dashes in ("-", "--"))])


def gives_version(row, _, texts):
    return row.engine_version in mentioned("engine_version", [f"{row.engine} {text}" for text in texts])


def gives_placement(row, _, texts):
    """Beside words for it, a placement follows from a flag, from what did the computing, or from a provider."""
    if all(item.rule.startswith("implied by") for item in row.evidence if item.field == "placement"):
        return row.hardware is not None
    flags = {name for name, _ in mentioned("flag", texts)}
    follows = {
        "gpu": "gpu_layers" in flags or texts == [str((row.flags or {}).get("gpu_layers"))],
        "hybrid": bool(flags) or bool(re.search(r"(?i)layers|experts", texts[0])),
        "cpu": bool(mentioned("hardware", texts)),
        "cloud": bool(mentioned("engine", texts)),
    }
    return row.placement in mentioned("placement", texts) or follows[row.placement]


def gives_as_mention(row, field, texts):
    return getattr(row, field) in mentioned(field, texts)


def gives_bound(row, _, texts):
    figures = [f for text in texts for hedged in (f"at {text}9 t/s", f"at 9{text} t/s") for f in read(hedged).figures]
    return row.bound in [figure.bound for figure in figures]


CHECKS = {
    "bound": gives_bound,
    "value": gives_value,
    "model": gives_model,
    "hardware": gives_hardware,
    "host_cpu": gives_host_cpu,
    "quant": gives_quant,
    "engine": gives_engine,
    "engine_version": gives_version,
    "placement": gives_placement,
    "flags": gives_flags,
    "scope": gives_scope,
    **dict.fromkeys(("kv_k", "kv_v"), gives_kv),
    **dict.fromkeys(("context", "depth", "concurrency"), gives_count),
    **dict.fromkeys(("backend", "host_ram_gb", "statistic", "prompt_cache", "workload"), gives_as_mention),
}


@pytest.fixture(scope="module")
def sample_rows(extract):
    return extract(POSTS).rows


def words_for(row, field):
    return [PlainText(item.text).text for item in row.evidence if item.field == field]


@pytest.mark.parametrize("field", CHECKS)
def test_the_evidence_gives_the_value(sample_rows, field):
    filled = [(row, words_for(row, field)) for row in sample_rows if getattr(row, field) is not None]
    assert filled
    wrong = [(row.post_id, getattr(row, field), words) for row, words in filled if not CHECKS[field](row, field, words)]
    assert wrong == []


def test_words_for_a_metric_give_that_metric(sample_rows):
    worded = [(row.metric, words) for row in sample_rows if (words := words_for(row, "metric"))]
    assert len(worded) > 50
    assert [(metric, words) for metric, words in worded if metric not in mentioned("metric", words)] == []


def test_evidence_quotes_its_post_and_stands_for_a_filled_field(sample_rows):
    texts = {post.id: post.text for post in POSTS}
    for row in sample_rows:
        for item in row.evidence:
            assert texts[item.post_id][item.start_char : item.end_char] == item.text
            assert getattr(row, item.field) is not None
