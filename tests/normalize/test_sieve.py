import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from benchsift.normalize.sieve import RarePattern, RarePatterns, Sieve

PATTERNS = [
    r"(?<![\w.])(?:ab|c)+ ?\d{2,3}\b",
    r"\p{L}{2}(?=\d)\d[–-]?c",
    r"(?P<open>\()?a\s[^?\n](?(open)\)|b)",
    r"(?:^|, )[a-cé]{0,2}+1$",
    r"(?>a|ab)c*?\.(*SKIP)(*FAIL)|[]1]×?\?",
    r"é\u2013|\W\w",
]


@pytest.mark.parametrize("way", ["", "(?r)"])
def test_whatever_matches_passes(way):
    patterns = [regex.compile(way + pattern) for pattern in PATTERNS]
    sieve = Sieve([pattern.pattern for pattern in patterns])

    @settings(derandomize=True, max_examples=150, deadline=None)
    @given(st.lists(st.sampled_from([*"abc1 ,.()?]é–×٣\v\n", "ab", "12", "a b", "ab1c"]), max_size=6).map("".join))
    def check(text):
        for start in range(len(text)):
            for stop in range(start, len(text) + 1):
                matching = {index for index, each in enumerate(patterns) if each.match(text, start, stop)}
                assert matching <= set(sieve.passing(text, start, stop))

    check()


def test_what_cannot_match_is_ruled_out():
    after, before = Sieve([r" tokens\b", r" ?gb", r" (?!per)\w+"]), Sieve([r"(?r)\bat ", r"(?r)context(?: of)? "])
    text = "a context of 512 tokens"
    assert sorted(after.passing(text, 16, 99)) == [0, 2]
    assert list(before.passing(text, 0, 13)) == [1]
    assert not before.passing(text, 0, 12)


def test_anywhere_looks_through_the_whole_span():
    assert list(Sieve(["^ttft", "eval"], anywhere=True).passing("the eval rate", 0, 99)) == [1]


@pytest.mark.parametrize("pattern", [r"(?i)tokens", r"(a)\1", r"\L<units>"])
def test_what_it_cannot_loosen_is_refused(pattern):
    with pytest.raises(ValueError, match="a sieve cannot read"):
        Sieve([pattern])


def test_rare_patterns_match_as_they_are_written():
    text = "about 35 t/s, not 9 t/s"
    assert [match[0] for match in RarePattern(r"(?<!not )\b\d+ t/s").finditer(text)] == ["35 t/s"]
    assert RarePattern(r"(?r)(?<!\w)bout ").match(text, 0, 6) is None
    before = RarePatterns({"a word": r"(?r)\w ", "part": r"(?r)\bbout ", "hedge": r"(?r)\babout "})
    assert before.matching(text, 0, 6) == ["a word", "hedge"]
