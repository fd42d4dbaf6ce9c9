"""What a model replies: its schema, and the reading of it. Every value is words, still to be found in the thread."""

from dataclasses import dataclass
from typing import Annotated, Any

import regex
from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from benchsift.extract.row import SPEED_METRICS

CODE_DIGITS = 6
LONGEST_ASKED, LONGEST_WORDS = 100, 300
# A server's grammar grows with each bound.
MOST_BOUNDED = 50
LONGEST_REPLY = 200_000
# Servers that do not part a model's thoughts from its reply leave them in front of it.
THOUGHTS = regex.compile(r"(?s).*</think>")
# Small models fill in every key. "cloud": "no" must not pass for a quotation where the post has that word.
YES_OR_NO = regex.compile(
    r"(?i)(?P<yes>yes|true)|no|false|none|null|n/?a|unknown|(?:un|not )(?:specified|stated|given)"
)


class NoAnswerError(Exception):
    """A post got no usable answer. The message says why."""


class TooLongError(NoAnswerError):
    """The request or its reply did not fit, or may not have."""


class UnreachableError(NoAnswerError):
    """The fault is the server's, and says nothing of the model."""


def _as_words(value: Any) -> Any:
    """A server that does not enforce the schema lets numbers, lists and `true` through. A yes is no quotation."""
    if isinstance(value, list):
        value = " + ".join(map(str, value))
    if said := YES_OR_NO.fullmatch(str(value).strip()) if value is not None else None:
        return None if said["yes"] else ""
    return str(value).strip()[:LONGEST_WORDS] if isinstance(value, str | int | float) else value


Words = Annotated[str | None, BeforeValidator(_as_words)]


class Setup(BaseModel):
    """instructions.txt explains the keys."""

    model: Words = None
    hardware: Words = None
    quant: Words = None
    engine: Words = None
    kv: Words = None
    context: Words = None
    depth: Words = None
    concurrency: Words = None
    aggregate: Words = None
    offloaded: Words = None
    cloud: Words = None
    speculative: Words = None
    cited: Words = None


class Result(Setup):
    line: int
    prefill: Words = None
    decode: Words = None
    end_to_end: Words = None
    ttft: Words = None

    def speeds(self) -> list[tuple[str, str]]:
        """Each metric with its number."""
        return [(metric, words) for metric in METRICS if (words := getattr(self, metric))]

    def within(self, shared: Setup) -> dict[str, str]:
        """The words of its whole setup."""
        own = self.model_dump(include=set(Setup.model_fields), exclude_none=True)
        return {key: words for key, words in (shared.model_dump() | own).items() if words}


class Group(BaseModel):
    setup: Setup = Field(default_factory=Setup)
    results: list[Result]


class Reply(BaseModel):
    request: Words
    groups: list[Group]


class Part(BaseModel):
    """A reply, and the lines of the post that it is for, counted from 1."""

    first: int
    last: int
    groups: list[Group]


@dataclass(frozen=True, slots=True)
class Answer:
    """The replies for all of a post, or else the fault."""

    parts: list[Part]
    fault: NoAnswerError | None = None


def _object(properties: dict[str, Any], *required: str) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}


METRICS = [name for name in Result.model_fields if name in SPEED_METRICS]


def reply_schema(numbers: int) -> dict[str, Any]:
    """For a text with this many numbers. Its bounds end the reply of a model that has begun to repeat itself.

    It is written out, with no references and no nulls, which every server's grammar takes.
    """
    words = {"type": "string", "maxLength": LONGEST_ASKED}
    listed = {"type": "array", **({"maxItems": numbers} if numbers <= MOST_BOUNDED else {})}
    setup = dict.fromkeys(Setup.model_fields, words)
    result = _object({"line": {"type": "integer"}, **dict.fromkeys(METRICS, words), **setup}, "line")
    group = _object({"setup": _object(setup), "results": listed | {"items": result}}, "setup", "results")
    code = {"type": "string", "pattern": f"^[0-9a-f]{{{CODE_DIGITS}}}$"}
    return _object({"request": code, "groups": listed | {"items": group}}, "request", "groups")


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class Completion(BaseModel):
    """As much of a chat completion as is needed."""

    model: str | None = None
    choices: list[_Choice] = Field(min_length=1)

    def groups(self, code: str) -> list[Group]:
        """Of the reply to the request with this code."""
        choice = self.choices[0]
        content = choice.message.content or ""
        if choice.finish_reason == "length" or len(content) > LONGEST_REPLY:
            raise TooLongError("the reply was cut off at the limit of tokens")
        content = content[thoughts.end() :] if (thoughts := THOUGHTS.match(content)) else content
        try:
            reply = Reply.model_validate_json(content[content.find("{") : content.rfind("}") + 1])
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(map(str, fault["loc"]))
            cause = f"does not fit the schema at {place}" if place else "is no valid JSON"
            raise NoAnswerError(f"the reply {cause}") from None
        if (reply.request or "").lower().removeprefix("request ") != code:
            # The code stands before the post, so it is also what a server loses when it cuts a request's head off.
            raise TooLongError("the reply does not have its request's code")
        return reply.groups
