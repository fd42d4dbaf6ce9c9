"""Engines' versions and builds."""

from collections.abc import Iterable, Iterator

import regex

from benchsift.extract.mention import Mention
from benchsift.extract.text.passage import Passage, Phrase

HASH = r"(?=[a-f]*\d)(?=\d*[a-f]|\d{7})[\da-f]{7,10}(?!\w)"
BUILD = r"(?P<build>\d{4,5})(?!\w|[.,]\d)"
NO_UNIT = r"(?![.,]?\d| ?(?:t/|tok|tk|tps|t\b|s\b|sec|ms\b|x\b|%|[gm]i?b|b\b|k\b|-?bit|bpw|times))"
MARKED_RELEASE = r"(?:version:? ?|ver\.? ?|v\.?)(?P<release>\d{1,4}(?:\.\d{1,4}){1,3})"
# Without a "v", only a number that few speeds look like is a version.
BARE_RELEASE = r"(?P<release>\d{1,4}(?:\.\d{1,4}){2,3}|(?:[01]|20\d\d)\.\d{1,3})"
RELEASE = rf"(?:{MARKED_RELEASE}|{BARE_RELEASE}){NO_UNIT}"
NUMBERED = rf"(?:build|version):? +(?:{HASH} \({BUILD}\)|b?{BUILD}(?: \({HASH}\))?)"
HASHED = rf"(?:build|commit):? +(?P<hash>{HASH})"
VERSION = regex.compile(
    rf"(?:,? \(?|==|[-:@] ?)(?:release |at |on )?(?P<version>{NUMBERED}|b{BUILD}|{HASHED}|{RELEASE})"
)
LONE_BUILD = regex.compile(rf"(?<![\w.=-])(?P<version>(?=build:){NUMBERED}|(?=build:){HASHED}|b{BUILD})")


def version_phrases() -> list[Phrase]:
    return [Phrase("build", "b"), Phrase("build", "build:")]


def version_after(passage: Passage, end: int) -> regex.Match[str] | None:
    return VERSION.match(passage.lower, end)


def find_versions(passage: Passage, engines: Iterable[Mention]) -> Iterator[Mention]:
    """A version right after an engine's name, and llama.cpp's build numbers wherever they stand."""
    taken = set()
    for engine in engines:
        if engine.traits.isdisjoint({"log", "implied", "hosted"}) and (found := version_after(passage, engine.end)):
            taken.add(found.end())
            yield _mention(found, "version after an engine", {f"of:{engine.value}"})
    for hit in passage.hits("build"):
        found = LONE_BUILD.match(passage.lower, hit.start)
        # A capital B starts the name of a card or a board.
        if found and found.end() not in taken and (hit.stop - hit.first > 1 or passage.text[hit.start] == "b"):
            taken.add(found.end())
            yield _mention(found, "build number", {"log"} if ":" in found[0] else set())


def _mention(found: regex.Match[str], rule: str, traits: set[str]) -> Mention:
    parts = found.groupdict()
    value = f"b{parts['build']}" if parts["build"] else parts["hash"] or parts["release"]
    return Mention("engine_version", *found.span("version"), value, rule, traits=frozenset(traits))
