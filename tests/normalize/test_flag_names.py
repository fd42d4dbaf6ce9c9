import pytest

from benchsift.gazetteers.loader import shipped_gazetteers
from benchsift.normalize.canonical import Normalized
from benchsift.normalize.flags import FlagNames

NAMES = FlagNames(shipped_gazetteers())


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("-ngl", "99", ("gpu_layers", 99)),
        ("--n_gpu_layers", "-1", ("gpu_layers", -1)),
        ("gpu_layers", "20", ("gpu_layers", 20)),
        ("Flash Attention", "off", ("flash_attention", False)),
        ("-fa", "", ("flash_attention", True)),
        ("--no-mmap", "", ("mmap", False)),
        ("-md", "tiny.gguf", ("speculative", True)),
        ("speculative", "false", ("speculative", False)),
        ("--temp", ".7", ("temperature", 0.7)),
        ("-sm", "row", ("split_mode", "row")),
        ("-ts", "0.6/0.4", ("tensor_split", "0.6/0.4")),
        ("-ot", "exps=CPU", ("override_tensor", "exps=CPU")),
        ("-dev", "CUDA0,Vulkan1", ("device", "CUDA0,Vulkan1")),
    ],
)
def test_one_name_and_a_typed_value(name, value, expected):
    found = NAMES.read(name, value)
    assert found == Normalized(expected)
    assert type(found.value[1]) is type(expected[1])


@pytest.mark.parametrize(("name", "value"), [("threads", "many"), ("-fa", "maybe"), ("-c", "8192"), ("?!", "1")])
def test_what_is_refused(name, value):
    assert NAMES.read(name, value) is None


@pytest.mark.parametrize(
    ("name", "value"),
    [("-sm", "to"), ("-ts", "or"), ("ts", "23.6"), ("-ot", "pattern"), ("--device", "/dev/kfd"), ("-fitt", "helps")],
)
def test_a_word_or_number_that_only_stands_after_a_flag_is_not_its_value(name, value):
    assert NAMES.read(name, value) is None


def test_an_unknown_flag_is_kept_as_written():
    assert NAMES.read("--warp-size", "64") == Normalized(("--warp-size", 64), known=False)


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("ngl", "gpu_layers"),
        ("FA", "flash_attention"),
        ("n_ubatch", "ubatch"),
        ("Threads", "threads"),
        ("n_cpu_moe", "cpu_moe_layers"),
        ("ts", "tensor_split"),
        ("t/s", None),
        ("Device", None),
        ("model", None),
        ("B", None),
    ],
)
def test_columns(header, name):
    assert NAMES.column(header) == name


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [("flash_attention", " 0 ", False), ("ubatch", "512", 512), ("ubatch", "128,256", None), ("threads", "", None)],
)
def test_cells(name, text, value):
    assert NAMES.typed(name, text) == value


def test_no_spelling_sets_two_flags():
    for spelling in NAMES.spellings:
        assert len({other.entry.name for other in NAMES.option(spelling.text) if other.role != "implies"}) <= 1
