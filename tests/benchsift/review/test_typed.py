import pytest

from benchsift.gazetteers.loader import shipped_gazetteers
from benchsift.normalize.canonical import Device
from benchsift.review.deciding.typed import ValueReader
from benchsift.review.row_text import value_text
from benchsift.warehouse.decisions.ids import DecisionError


@pytest.fixture(scope="module")
def reader():
    return ValueReader(shipped_gazetteers())


def values(reader, *assignments):
    return {name: new.value for name, new in reader.read_all(assignments).items()}


@pytest.mark.parametrize(
    ("assignment", "columns"),
    [
        ("model=llama 3.1 8b", {"model": "Llama-3.1-8B"}),
        ("Quant = “q4km”", {"quant": "Q4_K_M"}),
        ("kv=q8_0/q4_0", {"kv_k": "q8_0", "kv_v": "q4_0"}),
        ("kv=", {"kv_k": None, "kv_v": None}),
        ("context=32k", {"context": 32768}),
        ("depth=32k", {"depth": 32000}),
        ("host-ram-gb=64 GB", {"host_ram_gb": 64}),
        ("value=35,5-38 t/s", {"value": 35.5, "value_max": 38}),
        ("metric=pp", {"metric": "prefill"}),
        ("basis=Estimated", {"basis": "estimated"}),
        ("engine=llamacpp", {"engine": "llama.cpp"}),
        ("backend=vulkan", {"backend": "Vulkan"}),
        ("headline=yes", {"headline": True}),
        ("flags=flash_attention threads=8", {"flags.flash_attention": True, "flags.threads": 8}),
        ("speculative=false", {"flags.speculative": False}),
        ("flags.--made-up=3", {"flags.--made-up": 3}),
    ],
)
def test_values_are_read_as_people_type_them(reader, assignment, columns):
    assert values(reader, assignment) == columns


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("3090", "not FIELD=VALUE"),
        ("hardware=rtx banana 3090", "Nearest: .*RTX 3090"),
        ("engine=banana", "no known engine"),
        ("model=banana", "no known model"),
        ("placement=gpus", "Choose from gpu, hybrid, cpu, cloud"),
        ("flags.treads=8", "Nearest: threads"),
        ("flags.threads=many", "integer"),
        ("flags.-c=4096", "Set context"),
        ("value=-3", "above 0"),
        ("value=nan", "above 0"),
        ("value=", "cannot be empty"),
        ("confidence=1", "no field that can be set"),
        ("engine_version=\x1b[2J", "printable"),
    ],
)
def test_a_wrong_field_or_value_is_refused_with_what_would_do(reader, assignment, message):
    with pytest.raises(DecisionError, match=message):
        reader.read_all([assignment])


@pytest.mark.parametrize("rig", [[Device("RTX 3090", 2), Device("RTX 3060", 1, 12)], [Device("Tesla P40", None)]])
def test_a_rig_can_be_typed_as_it_is_shown(reader, make_row, rig):
    shown = value_text(make_row(hardware=rig).model_dump(), "hardware")
    assert values(reader, f"hardware={shown}") == {"hardware": rig}


def test_completions_come_from_the_gazetteers(reader):
    assert reader.completions("hardware", "P40 + 2x 309")[:2] == ["P40 + 2x RTX 3090", "P40 + 2x RTX 3090 Ti"]
    assert reader.completions("model", "qwen3 30b")[0] == "Qwen3-30B-A3B"
    assert reader.completions("basis", "") == ["measured", "cited", "estimated"]
