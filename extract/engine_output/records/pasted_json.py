"""Reads JSON as people paste it: a part of a document, cut short, with lines run together, or as Python prints it.

A JSON library would refuse most of that, and gives no offsets to quote.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import regex

from benchsift.extract.engine_output.records.keys import KeyedFormat, Keys, key_of
from benchsift.extract.engine_output.run import TELLS_A_RESULT, Run, Value
from benchsift.extract.text.plain import PlainText

KEY = r"""["'](?P<key>[A-Za-z][\w ./()@:-]{0,60}+)["'] ?(?P<colon>:\s{0,40}+)"""
STRING = r""""(?P<value>[^"\n]{0,400}+)"|'(?P<value>[^'\n]{0,400}+)'"""
BARE = r"(?P<value>[\w.+-]{1,40}+)"
NUMBERS = r"(?P<numbers>\[[\d\s,.e+-]*+\])"
TOKEN = regex.compile(rf"{KEY}(?:{STRING}|{BARE}|{NUMBERS}|(?P<opens>[{{\[]))?|{NUMBERS}|(?P<opens>[{{\[])|[}}\]]")
QUOTE_OR_LINE_END = regex.compile(r'["\n]')
TEXT_OPENS = regex.compile(r'(?P<list>\[\s*+)?"')
NEXT_TEXT = regex.compile(r',\s*+"|\s*+(?P<ends>\])')
ANY_KEY = regex.compile(r"""["'](?<=\w.) ?:""")
# More text than this between two tokens ends a document that was cut short.
LONGEST_GAP = 2000
DEEPEST = 12
MOST_BACKSLASHES = 16

Span = tuple[int, int]


@dataclass(slots=True, eq=False)
class _Node:
    """An object or a list. `key` is what it stands under."""

    key: str
    parent: "_Node | None"
    is_list: bool = False
    depth: int = 0
    fields: dict[str, regex.Match[str]] = field(default_factory=dict)
    children: list["_Node"] = field(default_factory=list)
    texts: list[Span] = field(default_factory=list)

    def open(self, key: str, *, is_list: bool = False) -> "_Node":
        self.children.append(_Node(key or self.key, self, is_list, self.depth + 1))
        return self.children[-1]


def read_json(plain: PlainText, keys: Keys) -> tuple[list[Run], list[Span], list[Span]]:
    """The runs, the spans that are spoken for, and those of what the model read and wrote."""
    text = plain.text
    runs: list[Run] = []
    spans: list[Span] = []
    texts: list[Span] = []
    for document in _documents(plain, keys) if ANY_KEY.search(text) else ():
        values: dict[_Node, list[Value]] = {}
        formats = dict(_understand(document, None, keys, values))
        found = list(_runs(document, {}, formats, values))
        runs += found
        spans += ((value.start, value.end) for each in values.values() for value in each if value.slot.role == "n")
        if any(formats.values()):
            every = (token.span("value") for node in values for token in node.fields.values())
            spans += (span for span in every if text[span[0] : span[0] + 1].isdigit())
            texts += document.texts
        spans += ((value.start, value.end) for run in found for value in run.results)
    return runs, spans, texts


def _documents(plain: PlainText, keys: Keys) -> Iterator[_Node]:
    """Each has a list at its root, so that objects one after another stay apart. The root has all its `texts`."""
    root = node = _Node("", None, is_list=True)
    text, reached = plain.text, 0
    while token := TOKEN.search(text, reached):
        if token.start() - reached > LONGEST_GAP or text.find("```", reached, token.start()) >= 0:
            yield root
            root = node = _Node("", None, is_list=True)
        reached = token.end()
        key = key_of(token["key"] or "")
        if key in keys.of_texts and (opening := TEXT_OPENS.match(text, token.end("colon"))):
            reached = _end_of_texts(plain, opening)
            root.texts.append((opening.start(), reached))
            continue
        # A list of numbers is the tokens of a text, or a time for each of them.
        if token["numbers"]:
            root.texts.append(token.span())
            continue
        # The opening brace was left out, or the closing one.
        if key and (node.is_list or key in node.fields):
            node = (node if node.is_list else node.parent or root).open("" if node.is_list else node.key)
        if token["opens"]:
            is_next_line = token["opens"] == "{" and not key and not node.is_list
            holder = root if is_next_line or node.depth >= DEEPEST else node
            node = holder.open(key, is_list=token["opens"] == "[")
        elif token["value"] is not None:
            node.fields[key] = token
        elif not key:
            node = node.parent or root
    yield root


def _end_of_texts(plain: PlainText, opening: regex.Match[str]) -> int:
    end = _end_of_string(plain, opening.end())
    while opening["list"] and (following := NEXT_TEXT.match(plain.text, end)):
        if following["ends"]:
            return following.end()
        end = _end_of_string(plain, following.end())
    return end


def _end_of_string(plain: PlainText, start: int) -> int:
    """Only the stored text shows which quotes are escaped. A string that was cut short ends with its line."""
    for mark in QUOTE_OR_LINE_END.finditer(plain.text, start):
        at, _ = plain.source_span(*mark.span())
        before = plain.source[max(at - MOST_BACKSLASHES, 0) : at]
        if plain.source[at] == "\n" or (plain.source[at] == '"' and (len(before) - len(before.rstrip("\\"))) % 2 == 0):
            return mark.end()
    return len(plain.text)


def _understand(
    node: _Node, outer: KeyedFormat | None, keys: Keys, values: dict[_Node, list[Value]]
) -> Iterator[tuple[_Node, KeyedFormat | None]]:
    """Fills `values`, and gives each node's format."""
    listed = (keys.format_of(node.fields) if node.fields else None) or outer
    slots = ((keys.slot(listed, node.key, key), token) for key, token in node.fields.items())
    values[node] = [Value(slot, *token.span("value"), token["value"], token.span()) for slot, token in slots if slot]
    yield node, listed
    for child in node.children:
        yield from _understand(child, listed, keys, values)


def _runs(
    node: _Node, outer: dict[str, Value], formats: dict[_Node, KeyedFormat | None], values: dict[_Node, list[Value]]
) -> Iterator[Run]:
    """An object's results take their setup from it, from the plain objects in it, and from those around it."""
    listed = formats[node]
    parts = [child for child in node.children if not node.is_list and not child.is_list]
    # A listed format may spread one run over several objects, as in {"prefill": {"mean": 1}, "decode": {"mean": 2}}.
    merged = {part: None for part in parts if (listed and formats[part] is listed) or not _has_results(values[part])}
    run = Run(listed.name, engine=listed.engine) if listed else Run("JSON key", is_listed=False)
    for value in (value for part in (*merged, node) for value in values[part]):
        run.add(value)
    run.setup = outer | run.setup
    if run.results:
        yield run
    for child in node.children:
        if child in merged:
            values[child] = [value for value in values[child] if value.slot.role not in TELLS_A_RESULT]
        yield from _runs(child, run.setup, formats, values)


def _has_results(values: list[Value]) -> bool:
    return any(value.slot.role in TELLS_A_RESULT for value in values)
