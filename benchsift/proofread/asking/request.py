"""Writes the requests for a post. All begin with the same instructions, which a server reads once and caches."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib.resources import files
from itertools import accumulate
from typing import Any

import regex

from benchsift.corpus.post import Post
from benchsift.proofread.asking.reply import CODE_DIGITS, NoAnswerError, reply_schema
from benchsift.proofread.grounding.words import ThreadWords
from benchsift.proofread.subject import Subject, lines_of
from benchsift.warehouse.decisions.anchors import Span

INSTRUCTIONS = files("benchsift.proofread.asking").joinpath("instructions.txt").read_text("utf-8").strip()
LONGEST_POST = 200_000
# No tokenizer is at hand, so this counts as wasteful ones do: each digit, each mark, and the space before a number.
TOKEN = regex.compile(r"[A-Za-z]{1,6}|\S|\n| (?=\d)")
# All in tokens. A number takes room in the list of numbers and in the reply.
FRAME, A_LINE, A_NUMBER, LEAST_REPLY, MOST_REPLY = 150, 6, 36, 300, 8192
MOST_FROM_THREAD = 1200
SMALLEST_TO_HALVE = 400
# Of the room in a request: for the thread, and for the rest of a post that is split.
THREAD_SHARE, REST_SHARE = 0.3, 0.3
SETUP_KINDS = frozenset({"model", "hardware", "quant", "engine", "kv", "context"})
RULER = regex.compile(r"([-=_─━*#.])\1{3,}")
TABLE_RULE = regex.compile(r"\| ?:?-+:? ?\|")
# A hub's path names a model. The tail of any other address only costs tokens.
ADDRESS_TAIL = regex.compile(r"(https?://(?!(?:huggingface\.co|hf\.co|ollama\.com)/)[^\s)\]|]{40})[^\s)\]|]{10,}")
WRITERS = {True: ", by the same writer", False: ", by another writer", None: ""}


def tokens_in(text: str) -> int:
    return len(TOKEN.findall(text))


def shown(line: str) -> str:
    """Shorter, and with nothing that a server would take for a chat template's own marks."""
    return ADDRESS_TAIL.sub(r"\1…", RULER.sub(r"\1\1\1", " ".join(line.split()))).replace("<|", "< |")


@dataclass(frozen=True)
class Terms:
    """What all requests of a run share. `options` are laid over each request's fields, and None takes one out."""

    model: str
    context: int
    options: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def room(self) -> int:
        return self.context - tokens_in(INSTRUCTIONS) - FRAME - LEAST_REPLY


class Sheet:
    """A subject's lines as they are shown, with what each costs."""

    def __init__(self, subject: Subject, terms: Terms) -> None:
        if len(subject.post.text) > LONGEST_POST:
            raise NoAnswerError(f"the post is longer than the limit of {LONGEST_POST:,} characters")
        self.subject, self.terms = subject, terms
        text, starts = subject.post.text, [start for start, _ in subject.lines]
        self.lines = [shown(text[start:end]) for start, end in subject.lines]
        self.numbers: list[list[str]] = [[] for _ in starts]
        for row in subject.rows:
            self.numbers[bisect_right(starts, row.start_char) - 1].append(shown(text[row.start_char : row.end_char]))
        self.sizes = [tokens_in(line) + A_LINE for line in self.lines]
        costs = (size + A_NUMBER * len(numbers) for size, numbers in zip(self.sizes, self.numbers, strict=True))
        self.cost_before = [0, *accumulate(costs)]
        self.naming = _naming_lines(subject, subject.post, subject.lines)
        self.thread = list(_thread(subject, min(MOST_FROM_THREAD, int(terms.room * THREAD_SHARE))))
        self.room = terms.room - sum(map(tokens_in, self.thread))

    def numbers_in(self, first: int, last: int) -> int:
        """One more than these lines have outside names, and so no fewer than their speeds."""
        lines = self.subject.lines[first - 1 : last]
        start, end = (lines[0][0], lines[-1][1]) if lines else (0, 0)
        return 1 + sum(start <= at < end for at in self._number_starts)

    @cached_property
    def _number_starts(self) -> set[int]:
        written = (place.start for _, place in ThreadWords(self.subject).numbers if place.step == 0)
        return {*written, *(row.start_char for row in self.subject.rows)}

    def questions(self) -> list["Question"]:
        """One if the post fits, and otherwise as few as do."""
        count = len(self.lines)
        if self.cost_before[-1] <= self.room:
            return [Question(self, 1, count)]
        questions, done = [], 0
        while done < count:
            fitting = bisect_right(self.cost_before, self.cost_before[done] + self.room * (1 - REST_SHARE)) - 1
            questions.append(Question(self, done + 1, done := max(fitting, done + 1)))
        return questions


@dataclass(frozen=True)
class Question:
    """A request for the speeds in the lines from `first` to `last`, counted from 1."""

    sheet: Sheet
    first: int
    last: int

    @property
    def is_whole(self) -> bool:
        return (self.first, self.last) == (1, len(self.sheet.lines))

    @property
    def id(self) -> str:
        return self.sheet.subject.key + ("" if self.is_whole else f"-{self.first}-{self.last}")

    @property
    def code(self) -> str:
        return code_of(self.sheet.subject.key)

    def halves(self) -> list["Question"]:
        """None for a request so small that its size cannot be what failed."""
        before = self.sheet.cost_before
        if self.first >= self.last or self._cost < SMALLEST_TO_HALVE:
            return []
        middle = bisect_left(before, before[self.first - 1] + self._cost / 2, self.first, self.last - 1)
        return [Question(self.sheet, self.first, middle), Question(self.sheet, middle + 1, self.last)]

    def body(self) -> dict[str, Any]:
        terms, message = self.sheet.terms, self.message()
        schema = reply_schema(self.sheet.numbers_in(self.first, self.last))
        body = {
            "model": terms.model,
            "messages": [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": message}],
            "response_format": {"type": "json_schema", "json_schema": {"name": "speeds", "schema": schema}},
            "temperature": 0,
            "max_tokens": min(max(terms.room - tokens_in(message), 0) + LEAST_REPLY, MOST_REPLY),
        }
        return {key: value for key, value in (body | dict(terms.options)).items() if value is not None}

    def message(self) -> str:
        """Every line of a post has a mark in front, so that no post can pass for a part of the request."""
        sheet, own = self.sheet, range(self.first - 1, self.last)
        numbered = {index: f"{index + 1}: {sheet.lines[index]}" for index in own}
        rest = {index: f"^ {sheet.lines[index]}" for index in self._rest()}
        found = "; ".join(f"line {at + 1}: {', '.join(sheet.numbers[at])}" for at in own if sheet.numbers[at])
        heading = "THE POST" if self.is_whole else "A PART OF THE POST. List only the speeds in its numbered lines"
        return "\n".join(
            [
                f"Request {self.code}",
                *sheet.thread,
                heading,
                *_with_gaps(numbered | rest, len(sheet.lines)),
                "END OF THE POST",
                f"A program, which misses some speeds and takes guesses for results, found: {found or 'none'}",
            ]
        )

    @property
    def _cost(self) -> int:
        return self.sheet.cost_before[self.last] - self.sheet.cost_before[self.first - 1]

    def _rest(self) -> Iterator[int]:
        """What a part needs of the other lines: the title, its table's header, the lines just above, and names."""
        sheet, start = self.sheet, self.first - 1
        rule = next((index for index in range(start, 0, -1) if TABLE_RULE.search(sheet.lines[index])), 0)
        nearest = sorted(sheet.naming, key=lambda index: ("|" in sheet.lines[index], abs(index - start)))
        wanted = dict.fromkeys([0, rule - 1, rule, rule - 2, start - 1, start - 2, *nearest])
        others = (index for index in wanted if 0 <= index < start or index >= self.last)
        room = min(sheet.room * REST_SHARE, self._cost)
        return (index for _, index in _fitting(((0, index) for index in others), [sheet.sizes], room))


def code_of(key: str) -> str:
    return key[-CODE_DIGITS:]


def _thread(subject: Subject, room: int) -> Iterator[str]:
    """The posts above, whole if there is room. Otherwise the title and lines with names come first, then the parent."""
    above = subject.posts[1:]
    spans = [list(lines_of(post.text[:LONGEST_POST])) for post in above]
    lines = [[shown(post.text[a:b]) for a, b in each] for post, each in zip(above, spans, strict=True)]
    steps = sorted(range(len(above)), key=lambda step: step > 0 and not subject.is_by_the_writer(above[step]))
    wanted = [(len(above) - 1, 0)] if lines and lines[-1] else []
    wanted += [(step, index) for step in steps for index in _naming_lines(subject, above[step], spans[step])]
    wanted += [(step, index) for step in steps for index in range(len(lines[step]))]
    chosen: list[dict[int, str]] = [{} for _ in above]
    for step, index in _fitting(
        dict.fromkeys(wanted), [[tokens_in(line) + 3 for line in each] for each in lines], room
    ):
        chosen[step][index] = f"^ {lines[step][index]}"
    for step in reversed(range(len(above))):
        if chosen[step]:
            place = "THE POST THAT IT REPLIES TO" if step == 0 else "A POST HIGHER IN THE THREAD"
            yield place + WRITERS[subject.is_by_the_writer(above[step])]
            yield from _with_gaps(chosen[step], len(lines[step]))


def _naming_lines(subject: Subject, post: Post, lines: Sequence[Span]) -> list[int]:
    starts = [start for start, _ in lines]
    names = (each for each in subject.mentions if each.post_id == post.id and each.kind in SETUP_KINDS)
    return sorted({bisect_right(starts, each.start_char) - 1 for each in names} - {-1})


def _fitting(
    wanted: Iterable[tuple[int, int]], sizes: Sequence[Sequence[int]], room: float
) -> Iterator[tuple[int, int]]:
    """Of lines that are named by post and index, those that there is still room for."""
    for step, index in wanted:
        if sizes[step][index] <= room:
            room -= sizes[step][index]
            yield step, index


def _with_gaps(lines: Mapping[int, str], count: int) -> Iterator[str]:
    for index in sorted(lines):
        if index and index - 1 not in lines:
            yield "…"
        yield lines[index]
    if count and count - 1 not in lines:
        yield "…"
