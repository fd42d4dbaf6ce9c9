"""Finds the names of models whose family no gazetteer has, from the size, file or command that gives them away."""

import regex

from benchsift.normalize.models.finder import Found
from benchsift.normalize.models.names import PUBLISHER_PREFIX, ModelNames
from benchsift.normalize.models.parts import Parts, Piece, merged

# How far before a size or a file's ending its name may begin.
REACH = 80
COMPOUND_BEFORE = regex.compile(r"(?r)(?<![\p{L}\d])\p{L}[\p{L}\d]*(?:(?:[-_]|\.(?=\d))[\p{L}\d]+)*[-_:.]")
COMPOUND_WORD = regex.compile(r"(?<![\p{L}\d])\p{L}")
WORDS_BEFORE = regex.compile(r"(?r)(?<![\p{L}\d'])(?:(\p{Lu}[\p{L}\d.-]*(?<![.-])) (?:[vV]?\d(?:\.\d)? )?){1,3}")
# What may set a size off from its name: "Foobar (20B)", "Foobar, a 20B MoE".
ASIDE_BEFORE = regex.compile(
    r"(?r)(?<![\p{L}\d'-])(?P<name>\p{Lu}[\p{L}\d.-]{2,40})(?: \(|(?:,| is| [-–—]|:) an? (?:new )?)"
)
# A name between a size and a word for a model: "the 4B FooLM model".
NAME_AFTER = regex.compile(
    r"(?:[- ]param(?:eter)?s?)? (?=\p{Lu}\p{L}{2,20}[\d.]{0,4} (?:[a-z]{3,12} )?(?:model|LLM)\b)"
)
A_MODEL = regex.compile(r"(?i)[- ](?:[\w-]{1,20} ){0,2}?(?:model|moe|llm|param)")
INNER_CAPITAL = regex.compile(r"\d|\p{Ll}\p{Lu}")
WORD_BEFORE = regex.compile(r"(?r)(\p{L}+)\d? ")
ADVERB_OR_ADJECTIVE = regex.compile(r"\p{Lu}\p{Ll}{3,}(?:ly|ful|ed|ous|est|able|ive|ish)")
# A version, perhaps with its family's initial: "3.3", "Q3.6", "G4". A plain "Q4" is a quant.
VERSION_BEFORE = regex.compile(
    r"(?ir)(?<![\w.])(?:(?P<initial>[a-z])?(?P<version>\d\.\d)|(?P<initial>[gl])(?P<version>\d))[- ]"
)
# Places where nothing but a model's name can stand. Each is tried at the last word of its cue.
OWNER = r"[\w.-]{2,40}/"
ANNOUNCEMENT = regex.compile(
    rf"(?<=huggingface\.|hf\.)co/(?!datasets|spaces|blog|collections|papers|docs|posts){OWNER}"
    rf"|(?<=--)model[ =]\"?{OWNER}(?![^\s/]*/)|(?<=\s-)hf {OWNER}|(?<=vllm )serve {OWNER}"
    r"|(?<=ollama )(?:run|pull) (?!\S*/)"
    rf"|(?<![\w-] ?)model: (?:{OWNER})?(?=\p{{L}}+[- ]?\d|\p{{L}}+(?:-\p{{L}}+)+(?:\n|$))"
)
ANNOUNCING_WORDS = ("co", "model", "hf", "serve", "run", "pull")


class UnlistedNames:
    """Each method looks around one clue. A name that is found may still be a misspelt listed one."""

    def __init__(self, names: ModelNames) -> None:
        self._names = names
        self._finder = names.finder

    def before_size(self, text: str, size: Found) -> Found | None:
        """A new family ("Foobar-2-14B", "Newthing 27B"), or a version alone ("3.3 70B")."""
        floor = max(size.start - REACH, 0)
        found = self.in_compound(text, size.start) or self.with_version(text, size)
        if found and found.end >= size.end:
            return found
        if words := WORDS_BEFORE.match(text, floor, size.start):
            for start, end in sorted(words.spans(1)):
                if end - start > 2 and not ADVERB_OR_ADJECTIVE.fullmatch(text, start, end):
                    found = self._finder.unlisted(text, start)
                    if found and found.end >= size.end and not text.endswith("illion", size.start, size.end):
                        return found
        return self._set_off(text, size)

    def after_size(self, text: str, size: Found) -> Found | None:
        joint = NAME_AFTER.match(text, size.end, size.end + REACH)
        found = self._finder.unlisted(text, joint.end()) if joint and len(size.pieces) == 1 else None
        if not found or not INNER_CAPITAL.search(text, found.start, found.end):
            return None
        return Found(merged(found.pieces, size.pieces), size.start, found.end, found.rule)

    def _set_off(self, text: str, size: Found) -> Found | None:
        aside = ASIDE_BEFORE.match(text, max(size.start - REACH, 0), size.start)
        if not aside or not (found := self._finder.unlisted(text, aside.start())) or found.end < aside.end("name"):
            return None
        is_described = size.pieces[-1].kind == "active" or A_MODEL.match(text, size.end)
        if not is_described and not INNER_CAPITAL.search(aside["name"]):
            return None
        return Found(merged(found.pieces, size.pieces), found.start, size.end, found.rule)

    def with_version(self, text: str, rest: Found) -> Found | None:
        """A listed model without its family's word: "3.3 70B", "4.5 Air", "Q3.6 27B"."""
        before = VERSION_BEFORE.match(text, max(rest.start - REACH, 0), rest.start)
        if not before or text[before.start() - 1 : before.start()] == "-":
            return None
        word = WORD_BEFORE.match(text, max(before.start() - REACH, 0), before.start())
        if word and word[1][0].isupper() and word[1].lower() not in self._names.words.not_names:
            return None
        pieces = (Piece("version", before["version"]), *rest.pieces)
        initial = (before["initial"] or "").lower()
        fitting = self._names.catalog.fitting(Parts.of(pieces))
        families = {listed.pieces[0] for listed in fitting if listed.entry.name.lower().startswith(initial)}
        if not families or (not initial and not self._names.named(pieces).family):
            return None
        pieces = (families.pop(), *pieces) if initial and len(families) == 1 else pieces
        return Found(pieces, before.start(), rest.end, "version and size")

    def in_compound(self, text: str, position: int) -> Found | None:
        """The name that begins in the hyphenated word that runs up to `position`."""
        if position == 0 or text[position - 1] not in "-_:.":
            return None
        compound = COMPOUND_BEFORE.match(text, max(position - REACH, 0), position)
        if not compound:
            return None
        publisher = PUBLISHER_PREFIX.match(text, compound.start(), position + REACH)
        start = publisher.end() if publisher and publisher.end() <= position else compound.start()
        names = (self._at(text, word.start()) for word in COMPOUND_WORD.finditer(text, start, position))
        return next(filter(None, names), None)

    def before_file_ending(self, text: str, position: int) -> Found | None:
        """As in "Foobar-Mini-Q4_K_M.gguf"."""
        found = self.in_compound(text, position)
        if found and found.end - found.start > 3 and (text[found.start].isupper() or len(found.pieces) > 1):
            return found._replace(rule="file name")
        return None

    def announced(self, text: str, lower: str, position: int) -> Found | None:
        """As in "ollama run foobar" and "--model acme/Foobar-2"."""
        cue = ANNOUNCEMENT.match(lower, position, position + 2 * REACH)
        if not cue:
            return None
        publisher = PUBLISHER_PREFIX.match(text, cue.end())
        found = self._at(text, publisher.end() if publisher else cue.end())
        return found._replace(rule="announced name") if found and found.end - found.start > 2 else None

    def _at(self, text: str, start: int) -> Found | None:
        return self._finder.misspelt(text, start) or self._finder.unlisted(text, start)
