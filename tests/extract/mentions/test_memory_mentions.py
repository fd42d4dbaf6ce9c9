import pytest

from benchsift.extract.mentions.hardware.memory import HostRamExtractor
from benchsift.extract.text.passage import PassageReader
from benchsift.gazetteers.loader import Gazetteers

EXTRACTOR = HostRamExtractor(Gazetteers())
READER = PassageReader(EXTRACTOR.phrases())

SPELLINGS = {
    64: ["64GB DDR5-6000", "64gb ram", "64G RAM", "64 GB of fast DDR4", "64GB (DDR4)", "64GB 3200MHz DDR4 RAM"],
    96: ["2x48GB DDR5", "2x48 DDR5", "48GB x2 DDR5", "96GB system memory", "96GB (2x48GB) DDR5", "RAM: 2 x 48GB"],
    128: ["128 gigs of RAM", "| RAM | 128 GB |", "Memory: 128GB", "DDR5 128GB", "4 sticks of 32GB DDR4"],
    512: ["8x64GB RDIMM", "512GB ECC DDR4", "RAM: DDR4 512GB", "24GB VRAM + 512GB RAM", "512GB RAM 24GB VRAM"],
    1024: ["RAM: 1TB", "1 TB of RAM", "1T DDR4"],
    1536: ["1.5TB RAM"],
}


def sizes(text):
    return [mention.value for mention in EXTRACTOR.find(READER.read(text))]


@pytest.mark.parametrize(("size", "text"), [(size, text) for size, texts in SPELLINGS.items() for text in texts])
def test_spellings(size, text):
    assert sizes(f"My box: {text}, and a fan.") == [size]


@pytest.mark.parametrize(
    "text",
    [
        *("24GB VRAM", "24GB of GDDR6", "GPU RAM: 24GB", "GPU memory: 24GB", "2TB NVMe", "a 40GB file", "RAM, 2TB SSD"),
        *("80GB/s DDR5", "DDR5 6000", "it uses about 60GB of RAM", "needs 64GB RAM", "40GB RAM used", "43.7GB RAM"),
        *("Peak memory: 18 GB", "~22GB RAM", "32GB RAM sticks"),
    ],
)
def test_other_memory_is_not_the_hosts(text):
    assert sizes(text) == []


def test_the_span_covers_the_amount_and_its_word():
    text = "a 3090 and 2x32GB of DDR5 RAM here"
    [mention] = EXTRACTOR.find(READER.read(text))
    assert text[mention.start : mention.end] == "2x32GB of DDR5 RAM"
