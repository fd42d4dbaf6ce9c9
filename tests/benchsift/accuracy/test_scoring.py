"""When a value agrees with a label, and the figures of rows whose confidence is set by hand."""

import pytest

from benchsift.accuracy.labels import Label, LabelledSet
from benchsift.accuracy.matching import allows
from benchsift.accuracy.scoring import Pair, figures_of, pair_up
from benchsift.extract.row import Extraction
from benchsift.normalize.canonical import Device


@pytest.mark.parametrize(
    ("field", "wanted", "right", "wrong"),
    [
        ("value", 35, [35, 35.2], [36, None]),
        ("context", 128_000, [131_072], [100_000, None]),
        ("model", "Qwen3-30B-A3B", ["qwen3-30b-a3b", "Qwen3-30B-A3B-2507"], ["Qwen3-32B", "Qwen3.5-30B-A3B", "Qwen3"]),
        ("model", "QwQ", ["QwQ-32B"], [None]),
        ("model", "Gemma-3", ["Gemma-3"], ["Gemma-3-27B"]),
        ("quant", "FP16", ["F16"], ["BF16"]),
        ("quant", None, [None], ["Q4_0"]),
        ("quant", "?", [None, "Q4_0"], []),
        ("quant", {"any": ["Q4", None]}, [None, "Q4"], ["Q4_0"]),
        ("kv", "q8_0", [("q8_0", "q8_0")], [("q8_0", "q4_0")]),
        ("kv", "q8_0/q4_0", [("q8_0", "q4_0")], [("q4_0", "q8_0")]),
        ("scope", None, [None, "stream"], ["aggregate"]),
        ("hardware", ["2x 3090"], [[Device("RTX 3090", 2, 24)]], [[Device("RTX 3090")], [Device("RTX 3090 Ti", 2)]]),
    ],
)
def test_values_are_compared_by_meaning(field, wanted, right, wrong):
    label = Label(at=[(0, 2)], **{field: wanted})
    assert [found for found in right + wrong if allows(label, field, found)] == right


def test_a_second_row_on_one_label_is_false(make_row):
    label = Label(at=[(0, 2), (10, 12)], metric="decode", value=35, model="Qwen3-32B", quant="?", hardware="?")
    worse, better = make_row(post_id="a", model="Qwen3-8B"), make_row(post_id="a", start_char=10)
    pairs = pair_up(LabelledSet("mine", [], {"a": [label]}), Extraction([worse, better]))
    assert pairs == [Pair("a", label, better), Pair("a", None, worse)]


def test_trust_and_calibration(make_row):
    label = Label(at=[(0, 2)])
    outcomes = [(0.95, ()), (0.95, ("model",)), (0.85, ("engine",)), (0.35, ())]
    pairs = [Pair("a", label, make_row(confidence=confidence), wrong) for confidence, wrong in outcomes]
    figures = figures_of([*pairs, Pair("a", label, None)])
    assert (figures["trusted_precision"], figures["trusted_coverage"]) == (0.667, 0.4)
    assert figures["calibration"] == pytest.approx((0.9 + 0.15 + 0.65) / 4)


def test_a_long_table_counts_for_six_rows(make_row):
    labels = {"long": [Label(at=[(9 * n, 9 * n + 2)], value=35) for n in range(30)]}
    pairs = pair_up(LabelledSet("mine", [], labels), Extraction([make_row(post_id="long")]))
    assert sum(pair.weight for pair in pairs) == pytest.approx(6)
