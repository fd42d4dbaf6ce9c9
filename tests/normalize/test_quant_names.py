import pytest

from benchsift.gazetteers.loader import Gazetteers, shipped_gazetteers
from benchsift.gazetteers.settings import QuantEntry
from benchsift.normalize.canonical import Normalized
from benchsift.normalize.quants import KvTypeNames, QuantNames

QUANTS = QuantNames(shipped_gazetteers())
KV_TYPES = KvTypeNames(shipped_gazetteers())

SPELLINGS = {
    "Q4_K_M": ["Q4KM", "q4-k-m", "q4_km", "Q4K_M", "Q4 K M", "Q4_K - Medium", "i1-Q4_K_M", "4_K_M", " q4_k_m "],
    "Q2_K": ["Q2K", "Q2_K - Medium"],
    "Q3_K_L": ["Q3_K - Large"],
    "IQ4_XS": ["iq4xs", "IQ4-XS", "IQ4_XS - 4.25 bpw"],
    "IQ3_M": ["IQ3_S mix - 3.66 bpw"],
    "IQ4_KS": ["iq4ks", "IQ4_K_S"],
    "UD-Q4_K_XL": ["ud-q4_k_xl", "UD Q4KXL", "Q4_K_XL UD", "Q4 UD XL", "UD-Q4_XL"],
    "UD-IQ2_M": ["ud_iq2m"],
    "Q4": ["q4", "Q_4"],
    "4-bit": ["4bit", "4 bits", "4-Bit"],
    "1.58-bit": ["1.58bit", "1,58 bit"],
    "4.0bpw": ["4bpw", "4.00 BPW", "4 bits per weight"],
    "FP16": ["f16", "float16", "fp 16"],
    "MXFP4": ["mxfp4", "MXFP4_MOE"],
    "W4A16": ["w4a16"],
    "AWQ": ["awq"],
}


@pytest.mark.parametrize(("name", "text"), [(name, text) for name, texts in SPELLINGS.items() for text in texts])
def test_spellings_of_a_quant_meet(name, text):
    assert QUANTS.read(text) == Normalized(name)


@pytest.mark.parametrize(
    ("text", "name"),
    [("q4_k_p", "Q4_K_P"), ("IQ4_K_M", "IQ4_K_M"), ("ud-q7kxl", "UD-Q7_K_XL"), ("nvfp6", "NVFP6"), ("W3A16", "W3A16")],
)
def test_a_new_quant_is_kept_and_not_snapped(text, name):
    assert QUANTS.read(text) == Normalized(name, known=False)


@pytest.mark.parametrize("text", ["GGUF", "EXL2", "MLX", "64-bit", "Q40B", "qwen3", ""])
def test_what_is_no_quant(text):
    assert QUANTS.read(text) is None


def test_every_listed_spelling_reads_as_its_own_entry():
    for names in (QUANTS, KV_TYPES):
        for entry in names.entries:
            assert {names.read(text).value for text in (entry.name, *entry.aliases)} == {entry.name}


@pytest.mark.parametrize(
    ("name", "bits", "per_weight"),
    [
        ("Q4_K_M", 4, 4.89),
        ("UD-IQ1_S", 1, 2.0),
        ("Q5_K_P", 5, 5.0),
        ("3.5bpw", 3, 3.5),
        ("1.58-bit", 1, 1.58),
        ("AWQ", 4, 4.0),
        ("BF16", 16, 16.0),
        ("DWQ", None, None),
    ],
)
def test_widths(name, bits, per_weight):
    assert (QUANTS.bits(name), QUANTS.bits_per_weight(name)) == (bits, per_weight)


@pytest.mark.parametrize(
    ("vague", "exact"),
    [
        ("Q4", "Q4_K_M"),
        ("Q4", "IQ4_XS"),
        ("4-bit", "Q4_K_M"),
        ("4-bit", "AWQ"),
        ("3-bit", "DWQ"),
        ("Q4_K", "Q4_K_S"),
        ("Q4_K_XL", "UD-Q4_K_XL"),
        ("FP4", "NVFP4"),
    ],
)
def test_refining_runs_one_way(vague, exact):
    assert QUANTS.refines(vague, exact)
    assert not QUANTS.refines(exact, vague)


@pytest.mark.parametrize(("one", "other"), [("Q4", "Q4"), ("Q4", "Q5_K_M"), ("8-bit", "AWQ"), ("IQ4_K", "IQ4_KS")])
def test_what_does_not_refine(one, other):
    assert not QUANTS.refines(one, other)


def test_suggestions_put_the_nearest_first():
    assert QUANTS.suggest("IQ3_XXXS", limit=1) == ["IQ3_XXS"]


def test_a_users_entry_is_known():
    names = QuantNames(Gazetteers(quants=(QuantEntry(name="Q4_K_P", aliases=("house blend",), bits_per_weight=5.1),)))
    assert names.read("House Blend") == Normalized("Q4_K_P")
    assert names.bits_per_weight("Q4_K_P") == 5.1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Q8", Normalized("q8_0")),
        ("FP16", Normalized("f16")),
        ("fp8-e4m3", Normalized("fp8_e4m3")),
        ("8 bit", Normalized("8-bit")),
        ("Turbo-5", Normalized("turbo5", known=False)),
        ("auto", None),
    ],
)
def test_kv_types(text, expected):
    assert KV_TYPES.read(text) == expected
