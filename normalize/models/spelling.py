"""Reads the pieces of a name from left to right, and finds where the name ends."""

from typing import NamedTuple

import regex

from benchsift.normalize.models.parts import DATE_TAG, NUMBER, SIZE, VERSION, Kind, Piece, billions, key_of
from benchsift.normalize.models.words import CAMEL_JOINT, FamilyWords, ModelWords

MOST_WORDS = 14
# Below this, a bare number after a family is a version.
LEAST_BARE_SIZE = 12
SMALL_SIZES = ("0.5", "0.6", "0.8", "1.7")
WORD_END = r"(?![\p{L}\d]|\.\d)"
QUANT = (
    r"(?:[ito]?q|b?f|(?:mx|nv)?fp|int|nf|exl)\d|rocmfp|i1\b|w\d+a\d|\d(?:\.\d+)?(?:[- ]?(?:bits?|bpw)|q)(?![\p{L}\d])"
)
# What shows that a number is a quantity and no part of a name: "Gemma 3 t/s", "Qwen 2-3 times".
UNIT = r"t/|t\b|tok|tk|tps|tg\b|pp\b|[gmt]i?b\b|gigs|k\b|x\b|×|%|ms\b|sec|min(?:s|utes?)?\b|times|hours?|days?|layers"
QUANTITY = regex.compile(rf"(?i)(?: ?(?:[-–~]|to) ?[\d.]{{1,6}})?\+? ?(?:{UNIT})|,\d")
# Sizes as people type them: ".6B", "0,6B", "8*7B".
LOOSE_SIZE = r"(?<=[ ])\.\db|(?<=[ -])[01],\db|\d[*×]\d\d?b"
# What follows a name is mostly a plain word, for which the forms of numbers need not be tried.
HAS_A_FIGURE = r"\p{L}{0,4}+\.?\d|rocmfp"
TOKEN = regex.compile(
    rf"""(?ix)(?P<joint>[ ][-–—][ ]|[ ]\(|:[ ]|-[ ]|'s[ ]|[ ]{{2}}|[ ]?/[ ]?(?=a\d)|[-–_:. ]?)(?:(?={HAS_A_FIGURE})(?:
        (?P<quant>{QUANT})
      | (?P<experts>(?P<each>\d+)b[-_x ]\d+e){WORD_END}                          # 17B-16E
      | (?P<both>(?P<total>\d{{2,3}}|\d(?=b))                                    # 30a3, 30BA3B, 235B 22A
            (?:b?[-_ ]?a(?P<part>{NUMBER})b?|b[-_ ]?(?P<part>\d+)(?:a|ab|ba))){WORD_END}
      | (?P<size>{SIZE}|{LOOSE_SIZE}|{NUMBER}[ ](?:b(?![-/'])|billion))(?:{WORD_END}|(?=i?q\d|\dt\b))(?!/s)
      | (?P<active>a\d00m|a(?P<part>{NUMBER})b|(?P<part>\d+)ab){WORD_END}
      | (?P<aside>\d{{2,4}}k|1m|\d\d-20\d\d){WORD_END}                             # 128K, 08-2024
      | (?P<tag>{DATE_TAG}){WORD_END}
      | (?P<version>{VERSION}){WORD_END}
      | (?P<number>(?:\dx)?\d{{1,3}}(?:\.\d{{1,2}})?)(?!\.?\d))
      | (?P<word>\p{{L}}{{1,30}}+(?:\d{{1,2}}(?:\.\d)?(?:\p{{L}}\d)?{WORD_END})?)
    )"""
)
# What looks like the rest of a quantity, but is that of a name: "Ling-2.6-1T", "Qwen 3,5 9B".
NAME_GOES_ON = regex.compile(r"[-_]\d(?:\.\d)?T\b|,\d[- ]\d{1,3}[bB]\b")
VARIANT_AND_VERSION = regex.compile(r"(\p{L}+)(\d+\.\d)")
# A word with one of these after it is inside a name: "Phi-4-multimodal-instruct".
TUNING_NEXT = regex.compile(r"(?i)-(?:instruct|it|chat|gguf)\b")
MINOR_VERSION = regex.compile(rf"(?i)[-_,](\d){WORD_END}(?![- ]?bit)")
SIZE_AHEAD = regex.compile(rf"(?i:(?:[-_][\p{{L}}\d.]{{1,20}}){{0,5}}?[-_:](?:{SIZE})(?![\p{{L}}\d/]))")
SIZE_NEXT = regex.compile(rf"(?i)(?:[-_ ]v?\d(?:\.\d)?)?[-_: ](?:{SIZE})(?![\p{{L}}\d/])")
MORE_OF_A_NAME = regex.compile(rf"[ -](?:Flash|Coder|Instruct|Lite|Thinking|Preview)\b| \(?(?i:(?!\d){QUANT}|ud-)")
NEXT_WORD = regex.compile(r"\)?[- ](?:(?:of )?(?:param(?:eter)?s?|dense|moe|sized?)[- ])?(\p{L}+)")
HYPHENATED_NAME = regex.compile(r"-\p{Lu}\p{Ll}")
# A converter's count of experts, which is no size that the model goes by: "DeepSeek-R1-256x21B".
MANY_EXPERTS = regex.compile(r"(?:16|32|64|\d{3})x.*")
PLAIN_SIZE = str.maketrans(",*×", ".xx", " ")
TIGHT = ("", "-", "_", ":")
NO_FAMILY = FamilyWords()


class Spelling(NamedTuple):
    pieces: tuple[Piece, ...]
    end: int


class SpellingReader:
    """Reads on from a name's head. With `whole`, the text is known to be one name, and spaces bind like hyphens."""

    def __init__(self, words: ModelWords, text: str, head: tuple[Piece, ...], *, whole: bool = False) -> None:
        self._words = words
        self._text = text
        self._whole = whole
        self._pieces = list(head)
        self._kinds = {piece.kind for piece in head}
        self._family = words.families.get(head[0].text.lower(), NO_FAMILY) if head else NO_FAMILY
        self._position = 0
        self._has_new_word = False

    def read(self, start: int) -> Spelling:
        end = self._position = start
        for _ in range(MOST_WORDS):
            token = TOKEN.match(self._text, self._position)
            if not token:
                break
            self._position = token.end()
            pieces = self._pieces_in(token)
            if pieces is None or any(piece.kind in self._kinds - {"variant"} for piece in pieces):
                break
            if pieces:
                self._pieces += (piece for piece in pieces if piece not in self._pieces)
                self._kinds.update(piece.kind for piece in pieces)
                end = self._position
        return Spelling(tuple(self._pieces), end)

    def _pieces_in(self, token: regex.Match[str]) -> list[Piece] | None:
        """What a token adds: None where the name has ended, and nothing for a word that is passed over."""
        joint = token["joint"]
        if (sizes := _sizes_in(token)) is not None:
            return self._sizes(sizes, joint)
        if token["quant"] or joint not in (*TIGHT, " "):
            return None
        tight = joint != " " or self._whole
        if token["aside"]:
            return [] if joint != " " else None
        if "." in token[0] and (pair := self._variant_and_version(token["word"] or token["version"] or "")):
            return pair
        if token["word"]:
            return self._word(token["word"], joint, tight)
        if joint and QUANTITY.match(self._text, token.end()) and not NAME_GOES_ON.match(self._text, token.end()):
            return None
        if token["tag"]:
            return [Piece("tag", token["tag"])]
        return self._number(token["version"] or token["number"], joint, tight)

    def _variant_and_version(self, text: str) -> list[Piece] | None:
        """As in "Laguna S2.1"."""
        glued = VARIANT_AND_VERSION.fullmatch(text.lower())
        if not glued or glued[1] in self._family.letters or glued[1] not in self._family.variants:
            return None
        return [self._family.variants[glued[1]], Piece("version", glued[2])]

    def _sizes(self, sizes: list[Piece], joint: str) -> list[Piece] | None:
        first = sizes[0]
        listed = self._family.sizes.get(first.text.lower())
        if self._kinds & {"version", "variant"} and MANY_EXPERTS.fullmatch(first.text):
            return []
        if joint == "." and first.kind != "active":
            return None
        # "Scout (10M context)" and "Air 12B active" count other things.
        others = self._words.not_size_before
        is_loose = self._pieces and joint not in TIGHT and not listed
        is_window = first.text[-1] == "M" and joint != " "
        if is_loose and (is_window or word_after(self._text, self._position) in others):
            return None
        return [listed or first, *sizes[1:]]

    def _number(self, text: str, joint: str, tight: bool) -> list[Piece] | None:
        family, key = self._family, key_of(Piece("version", text))
        if "size" in self._kinds and text[0] in "vV" and ("version" in self._kinds or "v" not in family.letters):
            if minor := MINOR_VERSION.match(self._text, self._position):
                text, self._position = f"{text}.{minor[1]}", minor.end()
            return [Piece("tag", text.lower())]
        size = family.sizes.get(f"{key}b")
        is_run_together = not joint and "version" not in self._kinds and ".".join(key) in family.versions  # "qwen35"
        if size and "size" not in self._kinds and not is_run_together:
            follows_variant = self._pieces[-1].kind == "variant" and key not in family.versions
            is_small = "version" in self._kinds and (key in SMALL_SIZES or follows_variant)
            if is_small or billions(size.text) >= LEAST_BARE_SIZE:
                return [size]  # "qwen 235", "Qwen3 0.6"
        if "version" not in self._kinds and (version := self._version(text, joint, tight)):
            return [version]
        if key in family.variants and self._pieces[-1].kind == "variant":
            return [family.variants[key]]
        # The version of another model in a fine-tune's name: "Otter-3-Llama-3.1-8B", "Qwen3-8B-Claude-4.5-Opus".
        ahead = SIZE_AHEAD if "size" not in self._kinds else HYPHENATED_NAME if self._has_new_word else None
        if tight and ahead and ahead.match(self._text, self._position):
            return [Piece("variant", text)]
        return None

    def _version(self, text: str, joint: str, tight: bool) -> Piece | None:
        family, key = self._family, key_of(Piece("version", text))
        minor = MINOR_VERSION.match(self._text, self._position)
        if minor and f"{key}.{minor[1]}" in family.versions:  # "Llama-3_1", "sonnet-4-5"
            self._position = minor.end()
            return family.versions[f"{key}.{minor[1]}"]
        if "size" in self._kinds and not text[0].isalpha() and "." not in text:
            return None
        if known := family.versions.get(key):
            return known
        if not joint and (known := family.versions.get(".".join(key))):  # "qwen25"
            return known
        number = regex.search(r"\d+(?:\.\d+)?", text)
        if not number or "size" in self._kinds or "family" not in self._kinds:
            return None
        value = float(number[0])
        is_near_newest = text[0].isdigit() and family.newest > 0 and abs(value - family.newest) < 2
        is_next = text[-1].isdigit() and (is_near_newest or text[0].lower() in family.letters)
        is_inside = SIZE_NEXT.match(self._text, self._position) or MORE_OF_A_NAME.match(self._text, self._position)
        if value < LEAST_BARE_SIZE and (tight or is_next or is_inside):
            if family is NO_FAMILY:
                return Piece("version", text, "-" if joint else "")
            bound = text[0].isdigit() and self._pieces[-1].kind == "family"
            return Piece("version", text[0].upper() + text[1:], family.version_joint if bound else "-")
        return None

    def _word(self, text: str, joint: str, tight: bool) -> list[Piece] | None:
        words = self._words
        key = words.synonyms.get(text.lower(), text).lower()
        if key.rstrip("0123456789") in words.endings:
            return None
        if self._has_new_word and tight and text.lower() in words.fine_tune_words:
            return [Piece("variant", capitalized(text))]
        listed = self._family.variants.get(key) or words.variants.get(key)
        if listed and (tight or self._binds_across_a_space(text, key)):
            return [listed]
        glued = [self._family.variants.get(word.lower()) for word in CAMEL_JOINT.split(text)] if tight else []
        if len(glued) > 1 and all(glued):  # "Qwen3CoderNext"
            return list(filter(None, glued))
        if key in words.grades and self._takes_grade(text, tight):
            return [words.grades[key]]
        if key in words.passing:
            return [] if tight or key != "it" else None
        if not joint or not self._is_new_word(text, tight):
            return None
        self._has_new_word = True
        return [Piece("variant", capitalized(text))]

    def _binds_across_a_space(self, text: str, key: str) -> bool:
        if key in self._words.ordinary_variants:
            return text[0].isupper()
        if key in self._words.variants:
            return True
        if key in self._words.families or key in self._words.not_names:
            # "Mistral 7B small enough" and "R1 32B Qwen 14B" end at the size.
            return "size" not in self._kinds or key in self._words.passing
        return "family" in self._kinds

    def _takes_grade(self, text: str, tight: bool) -> bool:
        """As in "Foobar-mini" and "Qwen5 Max"."""
        is_open = "family" in self._kinds and "size" not in self._kinds
        return is_open and (tight or (text[0].isupper() and self._pieces[-1].kind == "version"))

    def _is_new_word(self, text: str, tight: bool) -> bool:
        """Whether a word that no entry has belongs to the name."""
        words, key = self._words, text.lower()
        if "family" not in self._kinds or key in words.publishers:
            return False
        sized = "size" in self._kinds
        if tight and not sized and SIZE_AHEAD.match(self._text, self._position):
            return key not in ("vs", "and", "or")
        if tight and not sized and len(text) <= 2 and text.isupper() and SIZE_NEXT.match(self._text, self._position):
            return True  # "RWKV-X 0.2B"
        if key.rstrip("0123456789.") in words.not_names or self._text[self._position : self._position + 1].isdigit():
            return False
        if tight:
            is_coined = text[-1].isdigit() and len(self._pieces) == 1
            is_inside = not sized and TUNING_NEXT.match(self._text, self._position)
            return self._whole or bool(is_inside or (len(text) > 2 and (text[0].isupper() or is_coined)))
        is_name = text[0].isupper() and key.rstrip("0123456789.") not in words.heads
        return is_name and not sized and bool(SIZE_NEXT.match(self._text, self._position))


def _sizes_in(token: regex.Match[str]) -> list[Piece] | None:
    if token["experts"]:
        return [_size("active", f"A{token['each']}B")]
    if token["size"]:
        size = token["size"].lower().replace("billion", "b").translate(PLAIN_SIZE)
        return [_size("size", f"0{size}" if size[0] == "." else size)]
    if token["both"]:
        return [_size("size", f"{token['total']}B"), _size("active", f"A{token['part']}B")]
    return [_size("active", f"A{token['part']}B" if token["part"] else token["active"])] if token["active"] else None


def _size(kind: Kind, text: str) -> Piece:
    return Piece(kind, text.upper().replace("X", "x").replace(".0B", "B"))


def word_after(text: str, position: int) -> str:
    """The next word in lower case, looking past "parameter" and the like."""
    following = NEXT_WORD.match(text, position)
    return following[1].lower() if following else ""


def capitalized(word: str) -> str:
    return word.capitalize() if word.islower() else word
