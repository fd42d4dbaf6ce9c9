import pytest

from benchsift.gazetteers.hardware import DeviceEntry
from benchsift.gazetteers.loader import Gazetteers, shipped_gazetteers
from benchsift.normalize.canonical import Device, Normalized
from benchsift.normalize.hardware.names import DeviceNames, rig_label

NAMES = DeviceNames(shipped_gazetteers())

KNOWN = {
    "RTX 3090": [
        "3090",
        "rtx3090",
        "RTX-3090",
        "NVIDIA GeForce RTX 3090",
        "3090 FE",
        "3090 RTX",
        "GTX 3090",
        " a 3090 ",
    ],
    "RTX 3090 Ti": ["3090ti", "3090 TI", "RTX_3090_Ti"],
    "RTX 4070 Ti Super": ["4070 ti super", "4070TiSuper", "4070ti sup"],
    "RTX 4090 Laptop": ["4090 mobile", "laptop 4090", "4090m", "RTX 4090 Laptop GPU", "RTX 4090 (laptop)"],
    "RTX 4090D": ["4090d", "RTX 4090 D"],
    "GTX 1080 Ti": ["1080ti", "RTX 1080 Ti"],
    "RTX PRO 6000": ["pro 6000", "6000 Pro", "RTX 6000 Blackwell", "RTX PRO 6000 Blackwell Max-Q Workstation Edition"],
    "RTX 6000 Ada": ["6000ada", "RTX 6000 Ada Generation", "A6000 Ada"],
    "RTX A6000": ["a6000", "NVIDIA RTX A6000"],
    "Tesla P40": ["p40", "Nvidia Tesla P40"],
    "Tesla V100S": ["V100S"],
    "L40S": ["L40S", "l40s"],
    "RX 7900 XTX": ["7900xtx", "AMD Radeon RX 7900 XTX", "Radeon 7900 XTX", "AMD Radeon™ RX 7900 XTX"],
    "MI50": ["mi50", "AMD Instinct MI50", "MI 50"],
    "Radeon AI PRO R9700": ["r9700", "AI Pro R9700"],
    "Radeon 780M": ["780m", "RX 780M"],
    "Arc Pro B60": ["B60", "Intel Arc B60", "Intel(R) Arc(TM) Pro B60 Graphics"],
    "M4": ["m4", "Apple M4", "M4 MacBook Pro", "MacBook Pro M4", "Mac mini (M4)"],
    "M4 Pro": ["m4pro", "M4 Mac mini Pro", "MacBook Pro M4 Pro"],
    "M3 Ultra": ["Mac Studio M3 Ultra", "M3 Studio Ultra", "Mac Studio Ultra M3", "Mac Studio with an M3 Ultra"],
    "DGX Spark": ["GB10", "spark", "ASUS Ascent GX10"],
    "Ryzen AI Max+ 395": ["strix halo", "AI Max 395+", "Ryzen AI MAX+ PRO 395", "8060S", "gfx1151", "GMKtec EVO-X2"],
    "Ryzen 9 5950X": ["5950x", "Ryzen 5950X", "R9 5950X", "AMD Ryzen 9 5950X"],
    "Threadripper PRO 7985WX": ["7985wx", "TR 7985WX", "AMD Ryzen Threadripper PRO 7985WX"],
    "Core i9-14900K": ["14900k", "i9 14900K", "Intel(R) Core(TM) i9-14900K"],
    "Xeon E5-2680 v4": ["e5-2680v4", "Intel Xeon CPU E5-2680 v4"],
    "Raspberry Pi 5": ["pi5", "RPi 5"],
    "CPU": ["cpu", "CPU only"],
}


@pytest.mark.parametrize(("name", "text"), [(name, text) for name, texts in KNOWN.items() for text in texts])
def test_spellings_of_known_devices(name, text):
    assert NAMES.read(text) == Normalized(Device(name))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("rtx 6070ti", "RTX 6070 Ti"),
        ("3090 super", "RTX 3090 Super"),
        ("m7 ultra", "M7 Ultra"),
        ("rx 10800xt", "RX 10800 XT"),
        ("RTX 7000 Pro", "RTX PRO 7000"),
        ("mi450x", "MI450X"),
        ("celeron n4500", "Celeron N4500"),
        ("core 2 duo e8400", "Core 2 Duo E8400"),
        ("iqoo 13", "iQOO 13"),
        ("arc c770", "Arc C770"),
        ("epyc 9484x", "EPYC 9484X"),
        ("ryzen 7 10700x3d", "Ryzen 7 10700X3D"),
        ("xeon gold 6240r", "Xeon Gold 6240R"),
        ("i5 1135g7", "Core i5-1135G7"),
        ("snapdragon 8 gen 7", "Snapdragon 8 Gen 7"),
        ("pixel 7a", "Pixel 7a"),
    ],
)
def test_a_new_name_is_kept_and_marked_unknown(text, name):
    assert NAMES.read(text) == NAMES.read(name) == Normalized(Device(name), known=False)


@pytest.mark.parametrize(
    ("text", "name"),
    [("rxt 3090", "RTX 3090"), ("Threadriper 3970X", "Threadripper 3970X"), ("Raedon 780M", "Radeon 780M")],
)
def test_typos_in_words_are_mended(text, name):
    assert NAMES.read(text) == Normalized(Device(name), fuzzy=True)


@pytest.mark.parametrize("text", ["", "toaster", "3091", "RTX 3090 Tii", "M4 Mux", "3090 4090", "Groq", "3090 " * 100])
def test_other_text_is_no_device(text):
    assert NAMES.read(text) is None


@pytest.mark.parametrize(
    ("text", "rig"),
    [
        ("2x P40 + 1x 3060", [Device("Tesla P40", 2), Device("RTX 3060")]),
        ("3060 12GB, dual V100s and a 4090", [Device("RTX 3060", 1, 12), Device("Tesla V100", 2), Device("RTX 4090")]),
        ("Ryzen AI Max+ 395 + 3090", [Device("Ryzen AI Max+ 395"), Device("RTX 3090")]),
        ("AI Max 395+ + 3090", [Device("Ryzen AI Max+ 395"), Device("RTX 3090")]),
        ("M2 Max, 96GB", [Device("M2 Max", 1, 96)]),
        ("3090s+4090", [Device("RTX 3090", None), Device("RTX 4090")]),
    ],
)
def test_rigs_read_and_survive_their_label(text, rig):
    assert NAMES.read_rig(text) == Normalized(tuple(rig))
    assert [device.name for device in NAMES.read_rig(rig_label(rig)).value] == [device.name for device in rig]


def test_a_rig_is_as_unknown_or_unreadable_as_any_part():
    assert not NAMES.read_rig("3090 + RTX 6090").known
    assert NAMES.read_rig("3090 + toaster") is None
    assert NAMES.read_rig(" + ") is None


def test_rig_label():
    rig = [Device("RTX 3090", 2, 24), Device("Tesla P40"), Device("MI50", None)]
    assert rig_label(rig) == "2x RTX 3090 + 1x Tesla P40 + MI50"


@pytest.mark.parametrize(
    ("vague", "exact", "expected"),
    [
        ("M4", "M4 Max", True),
        ("M7", "M7 Ultra", True),
        ("Mac Studio", "M3 Ultra", True),
        ("EPYC", "EPYC 7642", True),
        ("EPYC", "EPYC 9684X", True),
        ("CPU", "Core i5-4460", True),
        ("RTX 6000", "RTX PRO 6000", True),
        ("RTX 3090", "RTX 3090 Ti", False),
        ("M4 Max", "M4", False),
        ("M4", "M3 Max", False),
        ("MacBook Air", "M3 Ultra", False),
        ("CPU", "RTX 3090", False),
        ("EPYC", "EPYC", False),
        ("toaster", "M4", False),
    ],
)
def test_refines(vague, exact, expected):
    assert NAMES.refines(vague, exact) is expected


def meant(text):
    return {entry.name for entry in NAMES.matching(text)}


def test_matching_gives_all_that_a_spelling_could_mean():
    assert meant("3090") == {"RTX 3090"}
    assert meant("7600") == {"RX 7600", "Ryzen 5 7600"}
    assert {"RTX PRO 6000", "RTX 6000 Ada", "RTX A6000"} <= meant("rtx 6000")
    assert {"Tesla P40", "Tesla T4"} <= meant("tesla")
    assert meant("RTX 6070 Ti") == meant("") == set()


def test_suggestions():
    assert "RTX 3090" in NAMES.suggest("rtx 3091")
    assert len(NAMES.suggest("radeon", limit=3)) == 3
    assert NAMES.suggest("qqqq") == []


def test_users_entries_and_aliases_are_read():
    own = DeviceEntry(name="Zephyr Z9", aliases=("big box",), vendor="Acme", memory_gb=(40,))
    names = DeviceNames(Gazetteers(devices=(own,)))
    assert names.read("2x big box 40GB") == Normalized(Device("Zephyr Z9", 2, 40))
    assert names.entry("zephyr z9") == own
    assert names.read("RTX 3090") == Normalized(Device("RTX 3090"), known=False)
