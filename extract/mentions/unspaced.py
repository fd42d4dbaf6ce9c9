"""Sets names apart from the Chinese, Japanese or Korean that touches them."""

import re
from dataclasses import replace

import regex

from benchsift.extract.text.passage import Passage
from benchsift.normalize.hardware.cues import CUES
from benchsift.normalize.quantities.patterns import UNSPACED

_CHINESE = CUES.counts.chinese
COUNTING = "".join([*_CHINESE.words, *_CHINESE.units])
UNSPACED_LETTER = regex.compile(rf"{UNSPACED}(?<![{COUNTING}](?=[{COUNTING}]? ?[A-Za-z\d]))")
# The blocks in which those scripts lie, which are far quicker to look for.
FAR_EAST = re.compile("[\u1100-\u11ff\u2e80-\U0001f2ff\U00020000-\U0003ffff]")


def with_names_apart(passage: Passage) -> Passage:
    """The passage with a space for each letter of those scripts, but for the ones that count cards."""
    if passage.text.isascii() or not FAR_EAST.search(passage.text) or not UNSPACED_LETTER.search(passage.text):
        return passage
    return replace(passage, text=UNSPACED_LETTER.sub(" ", passage.text), lower=UNSPACED_LETTER.sub(" ", passage.lower))
