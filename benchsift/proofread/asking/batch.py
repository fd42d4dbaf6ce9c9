"""Requests and answers as OpenAI batch files, for when there is no live server."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TextIO

import regex
from pydantic import BaseModel, ValidationError

from benchsift.proofread.asking.reply import Answer, Completion, Group, NoAnswerError, Part, UnreachableError
from benchsift.proofread.asking.request import Sheet, Terms, code_of
from benchsift.proofread.asking.source import Answered, checked_name
from benchsift.proofread.subject import Subject
from benchsift.warehouse.errors import BenchsiftError

DEFAULT_NAME = "proofreader"
DEFAULT_CONTEXT = 16384
SHOWN_CHARS = 200
CUSTOM_ID = regex.compile(r"(?P<key>[0-9a-f]+-[0-9a-f]+)(?:-(?P<first>[1-9]\d{0,6})-(?P<last>[1-9]\d{0,6}))?")

# The first and last line of a part, or None for a whole post.
Lines = tuple[int, int] | None


def write_requests(
    file: TextIO, subjects: Iterable[Subject], terms: Terms, on_fault: Callable[[Subject, NoAnswerError], None]
) -> int:
    """Counts the requests. Posts with the same text and thread share theirs."""
    written: set[str] = set()
    for subject in subjects:
        try:
            questions = [each for each in Sheet(subject, terms).questions() if each.id not in written]
        except NoAnswerError as fault:
            on_fault(subject, fault)
            continue
        for each in questions:
            request = {"custom_id": each.id, "method": "POST", "url": "/v1/chat/completions", "body": each.body()}
            file.write(json.dumps(request, separators=(",", ":")) + "\n")
            written.add(each.id)
    return len(written)


class _Response(BaseModel):
    status_code: int = 200
    body: Any = None


class _Line(BaseModel):
    custom_id: str
    response: _Response | None = None
    error: Any = None
    # Only a request has it.
    method: str | None = None


class BatchOutput:
    """The answers in some output files, in any order. Of two to one request, the later one that is usable counts."""

    is_live = False
    build = ""

    def __init__(self, files: Sequence[Path], name: str | None) -> None:
        self._replies: dict[str, dict[Lines, list[Group] | NoAnswerError]] = defaultdict(dict)
        self._names: set[str] = set()
        self.unreadable: list[str] = []
        for file in files:
            self._read(file)
        if not name and len(self._names) > 1:
            names = ", ".join(sorted(self._names))
            raise BenchsiftError(f"The answers are by several models: {names}. If they are one, use --proofreader.")
        self.name = checked_name(name or next(iter(self._names), DEFAULT_NAME))

    @property
    def keys(self) -> set[str]:
        return set(self._replies)

    def has(self, key: str) -> bool:
        return key in self._replies

    def answers(self, subjects: Iterable[Subject]) -> Iterator[Answered | None]:
        return ((subject, self._answer(subject)) for subject in subjects if self.has(subject.key))

    def _answer(self, subject: Subject) -> Answer:
        count = len(subject.lines)
        replies = {lines or (1, count): reply for lines, reply in self._replies[subject.key].items()}
        # Files that were written for other contexts cut a post in other places.
        chains: dict[int, list[Part]] = {0: []}
        for (first, last), reply in sorted(replies.items(), key=lambda each: each[0]):
            if isinstance(reply, list) and first - 1 in chains and first <= last:
                chains.setdefault(last, [*chains[first - 1], Part(first=first, last=last, groups=reply)])
        if count in chains:
            return Answer(chains[count])
        faults = (reply for reply in replies.values() if isinstance(reply, NoAnswerError))
        return Answer([], next(faults, UnreachableError("the answer for a part of the post is missing")))

    def _read(self, file: Path) -> None:
        is_ours = False
        with file.open(encoding="utf-8-sig", errors="replace") as lines:
            for number, text in enumerate(lines, 1):
                try:
                    line = _Line.model_validate_json(text)
                except ValidationError:
                    self.unreadable += [f"{file}:{number}"] if text.strip() else []
                    continue
                if line.method:
                    raise BenchsiftError(f"{file} holds requests. --answers takes the output of the batch.")
                if named := CUSTOM_ID.fullmatch(line.custom_id):
                    is_ours = True
                    self._keep(line, named["key"], (int(named["first"]), int(named["last"])) if named["last"] else None)
        if not is_ours:
            raise BenchsiftError(f"{file} holds no answer to a request of benchsift's, as JSON Lines in UTF-8.")

    def _keep(self, line: _Line, key: str, lines: Lines) -> None:
        try:
            if not line.response or line.response.status_code != 200 or line.error:
                cause = json.dumps(line.error or (line.response and line.response.body))[:SHOWN_CHARS]
                raise UnreachableError(f"the batch reports a fault: {cause}")
            completion = Completion.model_validate(line.response.body)
            self._names.update(filter(None, [completion.model]))
            self._replies[key][lines] = completion.groups(code_of(key))
        except ValidationError:
            self._replies[key].setdefault(lines, UnreachableError("the batch holds no chat completion"))
        except NoAnswerError as fault:
            self._replies[key].setdefault(lines, fault)
