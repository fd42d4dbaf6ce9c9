from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchsift.extract.mentions.hardware.extractor import HardwareExtractor
from benchsift.extract.text.passage import PassageReader
from benchsift.gazetteers.hardware import DeviceEntry
from benchsift.gazetteers.loader import Gazetteers, shipped_gazetteers
from benchsift.normalize.canonical import Device

EXTRACTOR = HardwareExtractor(shipped_gazetteers())
READER = PassageReader(EXTRACTOR.phrases())


def mentions(text, kind="hardware"):
    return [mention for mention in EXTRACTOR.find(READER.read(text)) if kind in (mention.kind, None)]


def devices(text, kind="hardware"):
    return [mention.value for mention in mentions(text, kind)]


SPANS = {
    Device("RTX 3090"): ["3090", "single 3090", "1x RTX 3090", "NVIDIA GeForce RTX 3090", "rxt 3090"],
    Device("RTX 3090", 2): [
        *("dual 3090s", "2x3090", "2xRTX3090", "2 × 3090", "2*3090", "3090 x2", "3090x2", "3090 (x2)", "x2 RTX 3090"),
        *("pair of 3090's", "(2) 3090", "two used RTX 3090 cards", "2 3090s", "2 RTX 3090", "both of my 3090s"),
        *("2 pcs RTX 3090", "RTX 3090, qty 2", "2-way 3090", "2-GPU 3090", "2 GPUs (RTX 3090", "3090 pair", "dual3090"),
        *("2x Gigabyte Windforce RTX 3090", "2x MSI Ventus 3X 3090", "two trusty old 3090s", "2 x Nvidea 3090"),
        *("RTX 3090 (blower) (2x)", "3090s (2 of them)", "双3090", "2张RTX 3090"),
        *("3090s, two of them", "3090 (I have two)", "3090 SLI"),
    ],
    Device("RTX 3090", None): ["3090s", "RTX 3090 GPUs"],
    Device("RTX 3090", 4, 24): ["quad 3090 24GB", "4x 24GB 3090s", "4x3090 (96GB)", "3090 24GB x4"],
    Device("RTX 3080", 1, 20): ["3080 20GB"],
    Device("Tesla P100", 2, 16): ["two Tesla P100 16GB cards"],
    Device("RTX 4070 Super"): ["4070S", "RTX 4070S"],
    Device("RTX 4070", None): ["4070s", "RTX 4070s"],
    Device("Tesla V100", None): ["V100s"],
    Device("RX 6800", 2): ["two RX 6800s", "2x 6800"],
    Device("MI50", 6, 32): ["6x used AMD MI50 32GB"],
    Device("H100", 8): ["8xH100", "H100*8", "8x H100 SXM5"],
    Device("A100", 1, 80): ["A100-SXM4-80GB", "A100 80G"],
    Device("M4", 1, 16): ["16GB M4 MacBook Air", "Mac mini M4 16GB"],
    Device("M4 Max", 1, 128): ["MacBook Pro 16 inch M4 Max with 128GB", "128GB M4 Max MBP", "M4 128GB"],
    Device("M3 Ultra", 2, 512): ["two Mac Studios (M3 Ultra, 512GB)"],
    Device("Ryzen AI Max+ 395"): ["395", "Strix Halo (Ryzen AI Max+ 395)", "Framework Desktop"],
    Device("DGX Spark", 2): ["two Sparks", "2x GB10"],
    Device("EPYC 7543", 2): ["dual AMD EPYC 7543", "2x EPYC Milan 7543"],
    Device("Ryzen 9 9950X"): ["9950x"],
    Device("DGX Spark", 4): ["4-node GB10", "DGX Spark cluster (4 nodes)"],
    Device("Raspberry Pi 5", 4): ["4 x Rasberry Pi 5"],
    Device("M2 Ultra"): ["M2U", "Ultra M2", "M2 (Ultra)"],
    Device("Core Ultra 7 265K"): ["Intel 265K", "Ultra 7 265K"],
    Device("Xeon Gold 6254"): ["Gold 6254"],
    Device("Snapdragon X Elite"): ["X Elite"],
    Device("RTX 4070 Ti Super"): ["4070ti s", "4070 TiS"],
    Device("RTX PRO 4000"): ["Blackwell 4000"],
    Device("RTX 2000 Ada Laptop"): ["RTX 2000 Mobile Ada"],
    Device("M3 Ultra"): ["M3 Utra"],
    Device("OnePlus 13"): ["OnePlus 13"],
}


@pytest.mark.parametrize(("device", "span"), [(device, span) for device, spans in SPANS.items() for span in spans])
def test_the_span_covers_count_name_and_size(device, span):
    text = f"I ran it with {span} last night."
    assert [(mention.value, text[mention.start : mention.end]) for mention in mentions(text)] == [(device, span)]


@pytest.mark.parametrize(
    "text",
    [
        "a 3090 x16 link",
        "the 3090 (x8) is idle",
        "3090 x4 through a riser",
        "PCIe 4x 3090",
        "the 3090 x2 faster",
        "a 3090 2x faster than before",
        "Llama 3 3090 results",
        "tried 3-4 3090",
        "a 3090 with 64GB of RAM",
        "a 3090 48GB DDR5",
        "# 3090",
        "2x faster than 3090",
        "a 2x speedup 3090 owners get",
        "2x NVMe RTX 3090",
        "the MSI Ventus 3X 3090",
        "我在RTX 3090上跑",
        "the 3090 super fast",
    ],
)
def test_lanes_ratios_and_other_numbers_are_neither_count_nor_size(text):
    assert devices(text) == [Device("RTX 3090")]


@pytest.mark.parametrize(
    "text",
    [
        *("3090 tokens", "$3090", "5090 t/s", "3060.5 ms", "4096", "n_tokens = 3080", '"eval_count": 1070', "-c 4090"),
        *("DDR5 6000", "2x DDR5-6400", "2x16GB 6400", "localhost:5090", "1920x1080", "1080p", "by 2050", "395 W"),
        *("an M.2 disk", "the m2 slot", "Q4_K_M 4", "I'm 4 hours in", "MiniMax-M2", "MiniMax is out, and M2 is good"),
        *("a 100 of them", "235B-A22B", "a 100B A10 model", "780M parameters", "RTX 3000 series", "ROG Strix board"),
        *("AI is 5 years away", "a spark of hope", "server CPUs", "Cerebras and Groq", "build b5090"),
        *("libggml-cpu-haswell.so", "club-3090", "p100 latency", "265K tokens", "ASUS ROG Strix B650"),
    ],
)
def test_lookalikes_are_no_devices(text):
    assert mentions(text, None) == []


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("a 5060 16GB", "RTX 5060 Ti"),
        ("RTX 6000 96GB", "RTX PRO 6000"),
        ("RTX 5090 (24GB)", "RTX 5090 Laptop"),
        ("RTX 4090 (16GB used)", "RTX 4090"),
        ("4060 8GB laptop", "RTX 4060 Laptop"),
        ("RTX PRO 5000 Laptop", "RTX PRO 5000 Laptop"),
        ("a laptop with an RTX 4070", "RTX 4070 Laptop"),
        ("a laptop with an RTX 4070 as an eGPU", "RTX 4070"),
    ],
)
def test_size_and_host_tell_which_version_a_card_is(text, name):
    assert [device.name for device in devices(text)] == [name]


@pytest.mark.parametrize("text", ["the NPU of my Core Ultra 7 258V", "a 7840HS iGPU"])
def test_a_run_on_the_npu_or_graphics_of_a_cpu_is_no_cpu_run(text):
    assert [mention.traits for mention in mentions(text)] == [{"unified", "igpu"}]


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("Strix Halo, split over both nodes", [2]),
        ("a 4-node cluster", [4]),
        ("I added a second 3090", [2]),
        ("with a third card", [3]),
        ("The P40 is cheap, so I got three of them", [3]),
        ("I tried ten prompts and two of them failed", []),
        ("40 tokens per second 3090", []),
        ("2 NUMA nodes, and graph nodes = 1446", []),
    ],
)
def test_counts_that_stand_apart_from_the_name(text, counts):
    assert [mention.value.count for mention in mentions(text, "unnamed_gpu")] == counts


def test_a_doubtful_spelling_counts_once_the_device_was_named():
    assert devices("The 6800 is loud.") == []
    assert devices("Got an RX 6800. The 6800 is loud.") == [Device("RX 6800")] * 2


def test_each_device_of_a_rig_is_a_mention():
    assert devices("2x3090+1x4090, P40 x3") == [Device("RTX 3090", 2), Device("RTX 4090"), Device("Tesla P40", 3)]


@pytest.mark.parametrize("host", ["i9", "Ryzen 7", "EPYC", "Xeon", "AI Max 395 +"])
def test_a_card_after_its_host_is_a_device_of_its_own(host):
    first, second = mentions(f"{host} 4090")
    assert (first.end, second.value) == (len(host.rstrip(" +")), Device("RTX 4090"))


def test_numbered_lines_of_a_log_are_tallied_for_each_listing():
    listing = (
        "  Device 0: NVIDIA GeForce RTX 4090, compute capability 8.9, VMM: yes\n"
        "  Device 1: Tesla P40, compute capability 6.1, VMM: yes\n"
        "  Device 2: Tesla P40, compute capability 6.1, VMM: yes\n"
    )
    assert devices(listing * 2) == [Device("RTX 4090"), Device("Tesla P40", 2)] * 2
    vulkan = (
        "ggml_vulkan: 0 = AMD Radeon RX 7900 XT (RADV NAVI31)\nggml_vulkan: 1 = AMD Radeon RX 7900 XT (RADV NAVI31)"
    )
    assert devices(vulkan) == [Device("RX 7900 XT", 2)]


@pytest.mark.parametrize(
    ("text", "traits"),
    [
        ("3060", {"gpu"}),
        ("single 3060", {"gpu", "counted"}),
        ("Radeon 890M", {"gpu", "igpu"}),
        ("M1 Max", {"unified"}),
        ("a Mac", {"unified", "vague"}),
        ("M2 96GB", {"unified", "vague"}),
        ("the Spark", {"unified"}),
        ("an i9", {"cpu", "vague"}),
        ("dual Xeons", {"cpu", "vague", "counted"}),
        ("CPU-only", {"cpu", "vague", "cpu_only"}),
        ("there is no GPU", {"cpu", "vague", "cpu_only"}),
        ("pure CPU inference", {"cpu", "vague", "cpu_only"}),
        ("4 t/s on CPU", {"cpu", "vague"}),
        ("CPU: 4 t/s", {"cpu", "vague"}),
    ],
)
def test_traits(text, traits):
    assert [mention.traits for mention in mentions(text)] == [traits]


def test_unknown_and_mended_names_are_marked():
    marks = [(mention.known, mention.fuzzy) for mention in mentions("RTX 6070 Ti, eypc 7642, 3090")]
    assert marks == [(False, False), (True, True), (True, False)]


@pytest.mark.parametrize(
    "text",
    [
        "offload experts to CPU",
        "the experts stay on CPU",
        "on CPU+GPU",
        "just --cpu-moe",
        "CPU: 16 cores",
        "exps=CPU | 8",
    ],
)
def test_a_part_on_the_cpu_is_no_cpu_run(text):
    assert devices(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a 24GB GPU", [Device("GPU", 1, 24)]),
        ("2x 16GB cards", [Device("GPU", 2, 16)]),
        ("both cards", [Device("GPU", 2)]),
        ("a single GPU", [Device("GPU", 1)]),
        ("4 GPUs", [Device("GPU", 4)]),
        ("I have 8GB VRAM", [Device("GPU", None, 8)]),
        ("VRAM: 12 GB", [Device("GPU", None, 12)]),
        ("the iGPU", [Device("GPU")]),
        ("it uses 8GB of VRAM", []),
        ("10 GPU cores", []),
        ("32 GPU", []),
        ("a 3060 with 12GB VRAM", []),
    ],
)
def test_gpus_without_a_name(text, expected):
    assert devices(text, "unnamed_gpu") == expected


def test_users_own_devices_are_found():
    extractor = HardwareExtractor(Gazetteers(devices=(DeviceEntry(name="Zephyr Z9", vendor="Acme"),)))
    passage = PassageReader(extractor.phrases()).read("on 2x zephyr-z9 today")
    assert [mention.value for mention in extractor.find(passage)] == [Device("Zephyr Z9", 2)]


PIECES = [
    "2x",
    "x4",
    "3090",
    "rxt",
    "ti",
    "s",
    "0GB",
    "24GB",
    "total",
    "M4",
    "Mac",
    "(",
    ")",
    "GPU",
    "VRAM",
    "CPU",
    "only",
    "İ",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", "", ", ", "\n"])), max_size=12))
def test_mentions_are_in_order_and_never_overlap(pieces):
    text = "".join(piece + gap for piece, gap in pieces)
    found = mentions(text, None)
    assert all(0 <= mention.start < mention.end <= len(text) for mention in found)
    assert all(first.end <= second.start for first, second in pairwise(found))


COUNTED = {
    (2, "RTX 3090"): ["RTX 3090 - 2x", "RTX 3090 [x2]", "3090 (two)", "GPUs (2): RTX 3090", "3090 dual setup"],
    (2, "EPYC 73F3"): ["2P EPYC 73F3", "2 sockets EPYC 73F3"],
    (8, "H200"): ["HGX H200", "DGX-H200", "8x HGX H200"],
    (72, "GB200"): ["GB200 NVL72"],
    (12, "Tesla P40"): ["a dozen P40s"],
    (1, "Ryzen 7 8845HS"): ["8845hs", "Ryzen 7 [8845HS]"],
    (1, "Ryzen AI 9 HX 370"): ["Ryzen 9 AI HX370"],
    (1, "Ryzen AI Max+ 395"): ["Radeon 8060S Graphics (RADV GFX1151)"],
    (1, "Xeon E5-2680 v4"): ["2680v4"],
    (1, "RTX 4060 Ti"): ["4060ti16"],
    (1, "XuanTie C930"): ["a XuanTie C930"],
}


@pytest.mark.parametrize(("device", "texts"), COUNTED.items())
def test_spellings_of_parts_lists_and_logs(device, texts):
    found = {text: [(each.value.count, each.value.name) for each in mentions(text)] for text in texts}
    assert found == {text: [device] for text in texts}


@pytest.mark.parametrize("text", ["a UM780 XTX", "GPU: 2080-2100 MHz", "no GPU overclock", "attention runs on the CPU"])
def test_words_beside_a_name_can_rule_it_out(text):
    assert not mentions(text)


def test_a_cluster_is_counted():
    assert [each.value.count for each in mentions("it rose on a cluster of four", "unnamed_gpu")] == [4]


def test_a_discrete_card_that_its_driver_does_not_name_is_no_integrated_gpu():
    [card] = mentions("0 = AMD Radeon Graphics (RADV VEGA20)", "unnamed_gpu")
    assert "igpu" not in card.traits


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("across 2 nodes of 4x3090", [("RTX 3090", 8)]),
        ("three servers, each with 2x H100", [("H100", 6)]),
        ("an 8 RTX 3090 rig", [("RTX 3090", 8)]),
        ("a 4-Spark cluster", [("DGX Spark", 4)]),
        ("connecting 6 Strix Halo", [("Ryzen AI Max+ 395", 6)]),
        ("RTX 3060 (2x12GB)", [("RTX 3060", 2)]),
        ("a Legion 5 with an RTX 4060", [("RTX 4060 Laptop", 1)]),
        ("a Colab T4", [("Tesla T4", 1)]),
        ("an AMD 5625U", [("Ryzen 5625U", 1)]),
        ("ARM Cortex-A76", [("Cortex-A76", 1)]),
        ("when I tested the 2 5090", [("RTX 5090", 2)]),
        ("[GTX 1070] x 3", [("GTX 1070", 3)]),
        ("| R9700 2x (ROCm) |", [("Radeon AI PRO R9700", 2)]),
        ("GeForce MX250", [("MX250", 1)]),
        ("dual FirePro D500", [("FirePro D500", 2)]),
        ("an R9 390X", [("Radeon R9 390X", 1)]),
        ("Radeon Pro WX 7100", [("Radeon PRO WX 7100", 1)]),
        ("Radeon HD 7970", [("Radeon HD 7970", 1)]),
        ("Snapdragon Elite X", [("Snapdragon X Elite", 1)]),
        ("that makes 12,350 (x3)", []),
    ],
)
def test_counts_of_machines_and_older_cards(text, found):
    assert [(device.name, device.count) for device in devices(text)] == found
