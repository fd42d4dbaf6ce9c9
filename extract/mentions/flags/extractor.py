"""Flags and counts of tokens, from command lines, settings files and logs; and flags from prose."""

from collections.abc import Iterator

import regex

from benchsift.extract.mention import Mention
from benchsift.extract.mentions.flags.command_lines import Command, Option, find_commands, program_phrases
from benchsift.extract.mentions.flags.presets import preset_options
from benchsift.extract.mentions.flags.prose import ProseFlags
from benchsift.extract.text.beside import Before
from benchsift.extract.text.passage import Hit, Passage, Phrase
from benchsift.extract.text.spans import Taken
from benchsift.gazetteers.loader import Gazetteers
from benchsift.normalize.flags import FlagNames, FlagValue, Spelling, untyped

ASSIGNMENT = regex.compile(
    r"""["']?(?P<sign>[ \t]{0,40}[=:][ \t]{0,8}| (?:(?:set )?to |of |is |at )?)"""
    r"""["']?(?P<value>[\w./{-][^\s"'|)}]{0,200}+)"""
)
PART_OF_A_NAME = Before(r"[\w–—-]|\w\.")
# A switch that is followed by one of these was given a value, but not a plain yes or no.
UNDECIDED = regex.compile(r"auto|[01](?:,[01])+")
NO_TEXT = regex.compile(r"null$|None$|\{")
SECRET = regex.compile(r"key|secret|passw|auth|token$")
SENTENCE = regex.compile(r" [a-z]+,? [a-z]+\b")
ONE_HYPHEN = regex.compile(r"-\w")
LEAST_TELLING_OPTIONS = 2
LONGEST_VALUE = 200
COUNTS = ("context", "depth", "concurrency")
# llama.cpp gives each of its slots an equal part of the window, unless they share one cache.
WHOLE_WINDOW, SLOTS = ("-c", "--ctx-size", "LLAMA_ARG_CTX_SIZE"), ("-np", "--parallel", "LLAMA_ARG_N_PARALLEL")
ENVIRONMENT = "LLAMA_ARG_"
NO_DEVICES = regex.compile(r"""=(?:""|''|"?-1\b"?|(?= \D))""")


class FlagExtractor:
    """Gives `flag` mentions with a name and a typed value, and `context`, `depth` and `concurrency` mentions."""

    def __init__(self, gazetteers: Gazetteers) -> None:
        self.names = FlagNames(gazetteers)
        self._gazetteers = gazetteers
        self._prose = ProseFlags(self.names)

    def phrases(self) -> Iterator[Phrase]:
        for spelling in self.names.spellings:
            if spelling.is_key and spelling.entry.sets in ("flags", "context"):
                yield Phrase("flag key", spelling.text, spelling)
        yield from (Phrase("visible devices", f"{runtime}_VISIBLE_DEVICES") for runtime in ("CUDA", "HIP", "ROCR"))
        yield from program_phrases(self._gazetteers)
        yield from self._prose.phrases()

    def find(self, passage: Passage) -> list[Mention]:
        commands = find_commands(passage)
        mentions = [mention for command in commands for mention in self._command(passage, command)]
        for options in preset_options(passage):
            listed = [(option, spelling) for option in options for spelling in self.names.option(option.name)]
            mentions += self._read_together(listed)
        # An option's JSON may hold keys of its own.
        plain = (each for each in mentions if passage.text.find("{", each.start, each.end) < 0)
        taken = Taken(len(passage.text), ((mention.start, mention.end) for mention in plain))
        for option in (option for command in commands for option in command.options):
            if self._is_spelt_as_listed(option):
                taken.add(option.start, option.name_end)
        read = [
            (hit.value.text, each) for hit in passage.longest_hits("flag key") for each in self._assigned(passage, hit)
        ]
        keyed = _with_the_window_shared_out([pair for pair in read if pair[0].startswith(ENVIRONMENT)])
        keyed += (*(each for text, each in read if not text.startswith(ENVIRONMENT)), *_hidden_gpus(passage))
        for group in (keyed, self._prose.find(passage)):
            free = [mention for mention in group if not taken.overlaps(mention.start, mention.end)]
            for mention in free:
                taken.add(mention.start, mention.end)
            mentions += free
        return _without_repeats(mentions)

    def _is_spelt_as_listed(self, option: Option) -> bool:
        """With one hyphen, "-parallel" is more likely an item of a list than a slip."""
        spellings = self.names.option(option.name)
        has_one_hyphen = ONE_HYPHEN.match(option.name)
        return any(
            not has_one_hyphen or spelling.text == option.name or "-" in option.name[1:] for spelling in spellings
        )

    def _command(self, passage: Passage, command: Command) -> Iterator[Mention]:
        telling = sum(self._is_spelt_as_listed(option) and _is_telling(option) for option in command.options)
        is_foreign = command.program in ("launcher", "other")
        is_engines = command.program == "engine" or (not is_foreign and telling >= LEAST_TELLING_OPTIONS)
        listed = []
        for option in command.options:
            spellings = self.names.option(option.name, command.name)
            if not spellings and is_engines and not SENTENCE.match(passage.text, option.name_end):
                yield from _unknown(option)
            for spelling in spellings:
                # A container's image may be an engine that no gazetteer has, so docker's command can hold its options.
                stands_out = spelling.is_key or option.name.lstrip("-") in spelling.entry.prose
                if is_engines or (stands_out if is_foreign else self._is_spelt_as_listed(option)):
                    listed.append((option, spelling))
                    # What follows the first option of an engine is past the launcher's own.
                    is_engines = is_engines or (command.program == "launcher" and option.name.startswith("-"))
        yield from self._read_together(listed)

    def _read_together(self, listed: list[tuple[Option, Spelling]]) -> list[Mention]:
        read = [(spelling.text, found) for option, spelling in listed for found in self._option(option, spelling)]
        return _with_the_window_shared_out(read)

    def _option(self, option: Option, spelling: Spelling) -> Iterator[Mention]:
        value, end = self.names.value(spelling, option.value), option.end
        is_switch = spelling.entry.type == "boolean" and not UNDECIDED.fullmatch(option.value)
        takes_no_text = spelling.text in spelling.entry.alone and spelling.entry.type == "text"
        if takes_no_text or (value is None and (is_switch or spelling.text in spelling.entry.alone)):
            value, end = self.names.value(spelling, ""), option.name_end
        if end - option.start > LONGEST_VALUE:
            end = option.name_end
        yield from _mention(spelling, value, option.start, end, "flag option", "command")

    def _assigned(self, passage: Passage, hit: Hit) -> Iterator[Mention]:
        """`n_ctx = 8192`, `"num_gpu": 20`, `PARAMETER num_ctx 8192`. A key that is written as words is prose."""
        key = passage.text[hit.start : hit.end]
        found = ASSIGNMENT.match(passage.text, hit.end)
        if not found or " " in key or PART_OF_A_NAME.match(passage.text, hit.start):
            return
        spelling: Spelling = hit.value
        sign = found["sign"].strip()
        if sign not in ("=", ":") and (key.isalpha() or spelling.entry.type not in ("integer", "number")):
            return
        text = found["value"].rstrip(".,;:]\\")
        trait = "log" if found["sign"].endswith(" = ") else "command"
        is_setting = text and (spelling.entry.type != "text" or not NO_TEXT.match(text))
        value = self.names.value(spelling, text) if is_setting else None
        yield from _mention(spelling, value, hit.start, found.start("value") + len(text), "flag key", trait)


def _with_the_window_shared_out(read: list[tuple[str, Mention]]) -> list[Mention]:
    """From the settings of one command, each with its spelling."""
    slots = next((found.value[1] for text, found in reversed(read) if text in SLOTS), 1)
    if slots > 1 and all(found.value != ("kv_unified", True) for _, found in read):
        for text, found in read:
            if text in WHOLE_WINDOW:
                found.value, found.rule = found.value // slots, "a slot's part of the window"
    return [found for _, found in read]


def _hidden_gpus(passage: Passage) -> Iterator[Mention]:
    for hit in passage.hits("visible devices"):
        if found := NO_DEVICES.match(passage.text, hit.end):
            yield Mention(
                "flag", hit.start, found.end(), ("device", "none"), "GPUs hidden", traits=frozenset({"command"})
            )


def _is_telling(option: Option) -> bool:
    """Every program has a `-c` and a `-t`."""
    return len(option.name.lstrip("-–—")) > 1


def _without_repeats(mentions: list[Mention]) -> list[Mention]:
    """Two rules may read the same setting from the same words."""
    kept: list[Mention] = []
    ends: dict[object, int] = {}
    for mention in sorted(mentions, key=lambda mention: mention.start):
        if mention.start >= ends.get(mention.value, 0):
            ends[mention.value] = mention.end
            kept.append(mention)
    return kept


def _mention(
    spelling: Spelling, value: FlagValue | None, start: int, end: int, rule: str, trait: str
) -> Iterator[Mention]:
    entry, traits = spelling.entry, frozenset({trait})
    if entry.sets == "flags" and value is not None:
        yield Mention("flag", start, end, (entry.name, value), rule, traits=traits)
    # A context of 0 or -1 asks for the model's own.
    elif entry.sets in COUNTS and isinstance(value, int) and value > 0:
        yield Mention(entry.sets, start, end, value, rule, traits=traits)


def _unknown(option: Option) -> Iterator[Mention]:
    if SECRET.search(option.name.lower()) or not option.name.startswith("-"):
        return
    value, end = untyped(option.value), option.end
    if end - option.start > LONGEST_VALUE:
        end = option.name_end
    yield Mention(
        "flag", option.start, end, (option.name, value), "unknown option", False, traits=frozenset({"command"})
    )
