"""How text is cut into words."""

import string

from benchsift.normalize.words import WORD, cut_at_words


def test_the_quick_way_for_ascii_cuts_as_the_general_one_does():
    text = f"{string.printable} rtx-3090_ti 1.5.2b 35t/s {''.join(map(chr, range(128)))}"
    assert cut_at_words(text) == WORD.split(text)
