"""Canonical names for the formats of weights and KV caches. They are never mended: one letter tells two apart."""

import regex

from benchsift.gazetteers.loader import Gazetteers
from benchsift.gazetteers.settings import KvTypeEntry, QuantEntry
from benchsift.normalize.canonical import Normalized
from benchsift.normalize.spellings import Spellings

# The patterns read lower case.
END = r"(?![a-z\d])"
SIZE = r"(?:xxs|xxl|xs|xl|nl|[sml])"
# Any short part may follow an underscore. After a hyphen, a space or nothing, only the parts that quants have do.
K_PARTS = rf"[_-]?k(?:[_-]?(?:{SIZE}|ss|t|p)|_x_[sl]|_(?!kv)[a-z]{{1,3}}|_1| {SIZE})?|[ .]k[ _.-]?{SIZE}"
SIZE_PARTS = rf"_nl_xl|[_-]?{SIZE}| (?:xxs|xs|xl|nl)|_?(?:x?ss|nx)|(?:_x){{1,2}}_s"
# distributed-llama writes Q4_0 as "Q40".
BLOCK_PARTS = r"_[01](?:_[48]_[48]|_[sml])?|[-.]0|(?<=q[48])0|_[14]s"
OTHER_PARTS = rf"{SIZE_PARTS}|{BLOCK_PARTS}|_(?:[bt]n|kv|[a-z])"
REPACKED = r"(?:_r\d\d?)?"
# llama.cpp logs "Q4_K - Medium", "IQ4_XS - 4.25 bpw" and, for IQ3_M, "IQ3_S mix - 3.66 bpw".
LOGGED_WIDTH = r"(?: - \d(?:\.\d{1,4})? bpw(?: ternary)?)?"
LOGGED_SIZE = rf"(?:(?<=_k) - (?P<size>small|medium|large|[sml](?![\w./]))| (?P<mix>mix)(?= - ))?{LOGGED_WIDTH}"
PLURAL = r"(?<=\bq\d)s\b"
# Unsloth's "UD" belongs in front, but people also put it in the middle or at the end. They drop the Q of "4_K_M", too.
WITHOUT_Q = r"(?=[2-8]_?k_?(?:xl|[sml])\b|[2-8]_k_(?:xl|[sml])|[458]_[01](?![\w.]))|(?<=ud[-_]?)"
GGUF = (
    rf"(?P<dynamic>ud[-_ ]?)?(?:(?P<family>(?:[itpdm]|af)?q)[_-]?|{WITHOUT_Q})(?P<width>[1-8])"
    rf"(?P<dynamic>[-_ ]ud(?=[-_ ](?:k[_ ])?xl))?"
    rf"(?:{PLURAL}|(?P<parts>(?:{K_PARTS}|{OTHER_PARTS}){REPACKED}))?{END}{LOGGED_SIZE}"
    rf"(?P<dynamic>[-_ ]ud{END}(?![-_ ]?[it]?q\d))?"
)
FLOAT = (
    r"(?P<typed>(?:[a-z]{0,5}fp|bf|nf|int)[-_ ]?(?:16|32|[2-8])(?:[-_ ]e\dm\d|_moe)?)(?:a16|mix(?:ed)?)?"
    r"|(?P<typed>w(?:[1-8]|16)a(?:4|8|16|fp8))"
)
# The formats of single engines: MLC's q4f16_1, oMLX's oQ4e and JANG_2L, bitnet.cpp's I2_S.
BRANDED = r"(?P<typed>q[0348]f(?:16|32)(?:_[012])?|oq[2-8](?:\.5)?e?|jang_[1-8][a-z]|jangtq[1-8]?|i2_s|qx[3-8][2-8]x?)"
WIDTH_WORDS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "eight": 8}
AMOUNT = rf"(?P<amount>[1-8](?:[.,]\d{{1,4}}|_\d\d?(?=bpw))?|16|32|(?:{'|'.join(WIDTH_WORDS)})(?=[- ]bit\b))"
WIDTH = rf"{AMOUNT}[-_ ]?(?:(?P<average>bpw|bits? per (?:weight|param(?:eter)?))|bits?|(?<=\.\d\d )quants?)"
# ExLlama's files are named by their average width: "EXL3 4.0".
EXLLAMA_WIDTH = r"(?P<average>exl[23])[-_ ](?P<amount>[1-8]\.\d\d?)(?![\d.]| ?(?:b|t/|tok|tps|g|x|%))"
LOOSE_GGUF = r"(?P<width>[2-8])q|quant(?:ization)?(?: of| level)? (?P<width>[2-8])(?![.,]?\d|[- ]?(?:b|_|k|g|t/|tok|x))"
QUANT = rf"(?:(?:{BRANDED}){END}{LOGGED_WIDTH}|{GGUF}|(?:{FLOAT}|{WIDTH}|{EXLLAMA_WIDTH}|{LOOSE_GGUF}){END})"
# Types that only caches have.
CACHE_ONLY = rf"(?:turbo(?:quant)?|tbq)[-_]?[1-8](?:[-_ ]?bit)?(?:_[a-z\d]{{1,4}})?{END}"

QUANT_FORM = regex.compile(rf"(?:i1[-_ ])?{QUANT}")
KV_FORM = regex.compile(r"[a-z]{1,12}_?\d[a-z\d_]{0,16}")
BARE_WIDTH = regex.compile(r"(?P<amount>\d+(?:\.\d+)?)(?:-bit|bpw)")
BITS_ONLY = regex.compile(r"\d+-bit")
WIDTH_ONLY = regex.compile(r"Q\d")
FIRST_NUMBER = regex.compile(r"\d+")
DYNAMIC = "UD-"


class QuantNames(Spellings[QuantEntry]):
    """Reads a quant no more exactly than it was written: "Q4" stays `Q4`."""

    def __init__(self, gazetteers: Gazetteers) -> None:
        super().__init__(gazetteers.quants)

    def read(self, text: str) -> Normalized[str] | None:
        if entry := self.entry(text):
            return Normalized(entry.name)
        form = QUANT_FORM.fullmatch(text.strip().lower())
        if not form:
            return None
        if form["amount"]:
            return Normalized(_width_name(form))
        name = regex.sub(r"(?<=fp|bf|nf|int)[-_ ]", "", form["typed"]).upper() if form["typed"] else _gguf_name(form)
        entry = self.entry(name)
        prefix = DYNAMIC if form["dynamic"] else ""
        return Normalized(prefix + (entry.name if entry else name), known=entry is not None)

    def bits(self, name: str) -> int | None:
        """The nominal width: 4 for `Q4_K_M`, `AWQ` and `4.25bpw`."""
        entry = self._base_entry(name)
        if entry and (entry.bits or entry.method):
            return entry.bits
        number = FIRST_NUMBER.search(name)
        return int(number[0]) if number else None

    def bits_per_weight(self, name: str) -> float | None:
        """What a weight takes. Where no source says, the nominal width stands in, which errs on the small side."""
        entry = self._base_entry(name)
        if entry and entry.bits_per_weight:
            return entry.bits_per_weight
        if width := BARE_WIDTH.fullmatch(name):
            return float(width["amount"])
        bits = self.bits(name)
        return float(bits) if bits else None

    def refines(self, vague: str, exact: str) -> bool:
        """Whether `exact` says all that `vague` does, and more."""
        if vague == exact:
            return False
        if BITS_ONLY.fullmatch(vague):
            bits = self.bits(exact)
            return bits == self.bits(vague) or (bits is None and self._base_entry(exact) is not None)
        if vague.startswith(DYNAMIC) and not exact.startswith(DYNAMIC):
            return False
        vague, exact = vague.removeprefix(DYNAMIC), exact.removeprefix(DYNAMIC)
        if WIDTH_ONLY.fullmatch(vague):
            return exact.lstrip("ITo").startswith(vague)
        return (
            exact == vague
            or exact.startswith((f"{vague}_", f"{vague}-"))
            or (vague.startswith("FP") and exact.endswith(vague))
        )

    def _base_entry(self, name: str) -> QuantEntry | None:
        return self.entry(name) or self.entry(name.removeprefix(DYNAMIC))


class KvTypeNames(Spellings[KvTypeEntry]):
    """Reads the type of one side of the KV cache."""

    def __init__(self, gazetteers: Gazetteers) -> None:
        super().__init__(gazetteers.kv_types)

    def read(self, text: str) -> Normalized[str] | None:
        if entry := self.entry(text):
            return Normalized(entry.name)
        spelling = text.strip().lower()
        form = QUANT_FORM.fullmatch(spelling)
        if form and form["amount"]:
            return Normalized(_width_name(form))
        spelling = regex.sub(r"[- ]", "_", regex.sub(r"(?<=[a-z])[- ](?=\d)", "", spelling))
        return Normalized(spelling, known=False) if KV_FORM.fullmatch(spelling) else None


def _width_name(form: regex.Match[str]) -> str:
    amount = float(WIDTH_WORDS.get(form["amount"]) or regex.sub("[,_]", ".", form["amount"]))
    return f"{amount}bpw" if form["average"] else f"{amount:g}-bit"


def _gguf_name(form: regex.Match[str]) -> str:
    family = (form["family"] or "q").upper()
    written = form["parts"] or ""
    # Q4KM is Q4_K_M, but the K of ik_llama.cpp's IQ4_KS is no part of its own.
    parts = regex.findall(r"(?<![a-z])k|[a-z\d]+" if family == "Q" else r"[a-z\d]+", written)
    if form["size"]:
        parts.append(form["size"][0])
    if form["mix"]:
        parts = ["m"]
    name = "_".join([family + form["width"], *parts]).upper()
    # llama.cpp logs its only Q2_K as "Q2_K - Medium".
    return name.removesuffix("_M") if form["size"] and name == "Q2_K_M" else name
