"""Finds the names of models whose family no gazetteer has, from the size, file or command that gives them away."""

import regex

from benchsift.normalize.models.finder import Found
from benchsift.normalize.models.names import PUBLISHER_PREFIX, ModelNames
from benchsift.normalize.models.parts import Piece

# How far before a size or a file's ending its name may begin.
REACH = 80
COMPOUND_BEFORE = regex.compile(r"(?r)(?<![\p{L}\d])\p{L}[\p{L}\d]*(?:(?:[-_]|\.(?=\d))[\p{L}\d]+)*[-_:.]")
COMPOUND_WORD = regex.compile(r"(?<![\p{L}\d])\p{L}")
WORDS_BEFORE = regex.compile(r"(?r)(?<![\p{L}\d'])(?:(\p{Lu}[\p{L}\d.-]*(?<![.-])) (?:[vV]?\d(?:\.\d)? )?){1,3}")
ADVERB_OR_ADJECTIVE = regex.compile(r"\p{Lu}\p{Ll}{3,}(?:ly|ful|ed|ous|est|able|ive|ish)")
VERSION_BEFORE = regex.compile(r"(?r)(?<![\w.])(\d\.\d)[- ]")
# Places where nothing but a model's name can stand. Each is tried at the last word of its cue.
OWNER = r"[\w.-]{2,40}/"
ANNOUNCEMENT = regex.compile(
    rf"(?<=huggingface\.|hf\.)co/(?!datasets|spaces|blog|collections|papers|docs|posts){OWNER}"
    rf"|(?<=--)model[ =]\"?{OWNER}(?![^\s/]*/)|(?<=\s-)hf {OWNER}|(?<=vllm )serve {OWNER}"
    r"|(?<=ollama )(?:run|pull) (?!\S*/)"
    rf"|(?<![\w-] ?)model: (?:{OWNER})?(?=\p{{L}}+[- ]?\d)"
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
        found = self.in_compound(text, size.start)
        if found and found.end >= size.end:
            return found
        if words := WORDS_BEFORE.match(text, floor, size.start):
            for start, end in sorted(words.spans(1)):
                if end - start > 2 and not ADVERB_OR_ADJECTIVE.fullmatch(text, start, end):
                    found = self._finder.unlisted(text, start)
                    if found and found.end >= size.end and not text.endswith("illion", size.start, size.end):
                        return found
        if version := VERSION_BEFORE.match(text, floor, size.start):
            pieces = (Piece("version", version[1]), *size.pieces)
            if self._names.named(pieces).family:
                return Found(pieces, version.start(), size.end, "version and size")
        return None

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
