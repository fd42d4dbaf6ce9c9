"""Asks an OpenAI-compatible server, several posts at once. This is the only module that opens a connection."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from multiprocessing.pool import ThreadPool
from queue import Empty, SimpleQueue
from typing import Any

import httpx
import regex
from pydantic import AliasChoices, AliasPath, BaseModel, Field, ValidationError

from benchsift.proofread.asking.reply import Answer, Completion, NoAnswerError, Part, TooLongError, UnreachableError
from benchsift.proofread.asking.request import Question, Sheet, Terms
from benchsift.proofread.asking.source import Answered, checked_context, checked_name
from benchsift.proofread.subject import Subject
from benchsift.warehouse.decisions.decision import short_digest
from benchsift.warehouse.errors import BenchsiftError

KEY_VARIABLE = "BENCHSIFT_API_KEY"
# Ollama and LM Studio do not list their context, may have no more than this, and cut what is longer without a word.
UNLISTED_CONTEXT = 4096
MOST_HALVINGS = 3
CONNECT_SECONDS = 10.0
PAUSE_SECONDS = 1.0
SHOWN_CHARS = 200
SHOWN_MODELS = 20
# Thinking takes many times as long as the reply. llama.cpp and vLLM heed the first of these, and Ollama the second.
NO_THINKING = {"chat_template_kwargs": {"enable_thinking": False}, "reasoning_effort": "none"}
ABOUT_THE_CONTEXT = regex.compile(r"(?i)context[ _](?:size|length|window)|max_model_len|too (?:long|large)")


class _Listed(BaseModel):
    id: str
    # As vLLM and llama.cpp give it.
    context: int | None = Field(
        default=None, validation_alias=AliasChoices("max_model_len", AliasPath("meta", "n_ctx"))
    )
    # What tells two models under one alias apart: vLLM's path, and llama.cpp's size of the weights.
    weights: str | int | None = Field(default=None, validation_alias=AliasChoices("root", AliasPath("meta", "size")))


class _Listing(BaseModel):
    data: list[_Listed] | None


class Server:
    """`name` and `context` are the server's own, unless they are given."""

    is_live = True

    def __init__(
        self, url: str, name: str | None, context: int | None, options: Mapping[str, Any], parallel: int, timeout: float
    ) -> None:
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise BenchsiftError(f"{KEY_VARIABLE} holds a character that no key has.")
        self._client = httpx.Client(
            base_url=_base_url(url),
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            timeout=httpx.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS)),
            # Posts go to the address that was named, and to no proxy from the environment.
            trust_env=False,
        )
        self._parallel = parallel
        self._no_thinking = {} if NO_THINKING.keys() & options.keys() else dict(NO_THINKING)
        listed = self._chosen(name)
        self.name = checked_name(listed.id)
        self.build = short_digest(json.dumps([listed.weights, options], sort_keys=True))
        self._terms = Terms(listed.id, checked_context(context or listed.context or UNLISTED_CONTEXT), options)

    def close(self) -> None:
        self._client.close()

    def has(self, key: str) -> bool:
        return True

    def answers(self, subjects: Iterable[Subject]) -> Iterator[Answered | None]:
        """As they come, with a None for each second in which none does."""
        done: SimpleQueue[Answered | BaseException] = SimpleQueue()
        waiting, running = iter(subjects), 0
        # Unlike an executor, this pool does not wait for its requests after Ctrl-C.
        with ThreadPool(self._parallel) as pool:
            while True:
                while running < self._parallel and (subject := next(waiting, None)):
                    pool.apply_async(self._answer, (subject,), callback=done.put, error_callback=done.put)
                    running += 1
                if not running:
                    return
                try:
                    outcome = done.get(timeout=PAUSE_SECONDS)
                except Empty:
                    yield None
                    continue
                if isinstance(outcome, BaseException):
                    raise outcome
                running -= 1
                yield outcome

    def _answer(self, subject: Subject) -> Answered:
        try:
            questions = Sheet(subject, self._terms).questions()
            return subject, Answer([part for each in questions for part in self._parts(each, MOST_HALVINGS)])
        except NoAnswerError as fault:
            return subject, Answer([], fault)

    def _parts(self, question: Question, halvings: int) -> list[Part]:
        try:
            completion = Completion.model_validate_json(self._complete(question.body()))
            return [Part(first=question.first, last=question.last, groups=completion.groups(question.code))]
        except ValidationError:
            raise UnreachableError("the server sent no chat completion") from None
        except TooLongError:
            if not (halves := halvings and question.halves()):
                raise
        return [part for half in halves for part in self._parts(half, halvings - 1)]

    def _complete(self, body: dict[str, Any]) -> bytes:
        """A server that refuses a way of turning thinking off is asked without it from then on."""
        while True:
            sent = self._no_thinking
            try:
                return self._send("POST", "chat/completions", body | sent)
            except UnreachableError as fault:
                self._no_thinking = {key: value for key, value in sent.items() if key not in str(fault)}
                if self._no_thinking == sent:
                    raise

    def _send(self, method: str, path: str, body: dict[str, Any] | None = None) -> bytes:
        try:
            response = self._client.request(method, path, json=body)
        except httpx.TimeoutException:
            raise UnreachableError("the server took too long; --timeout gives it more time") from None
        except httpx.HTTPError as error:
            raise UnreachableError(f"the server cannot be reached: {error}") from None
        if response.is_success:
            return response.content
        words = " ".join((response.text.replace(self._key, "…") if self._key else response.text).split())[:SHOWN_CHARS]
        hint = f" Is the key in {KEY_VARIABLE}?" if response.status_code in (401, 403) else ""
        kind = TooLongError if ABOUT_THE_CONTEXT.search(words) else UnreachableError
        raise kind(f"the server answered {response.status_code}: {words}{hint}")

    def _chosen(self, name: str | None) -> _Listed:
        address = self._client.base_url.copy_with(username=None, password=None)
        try:
            models = _Listing.model_validate_json(self._send("GET", "models")).data or []
        except NoAnswerError as fault:
            raise BenchsiftError(f"Cannot list the models at {address}: {fault}") from None
        except ValidationError:
            raise BenchsiftError(f"{address} is no OpenAI-compatible server: it sent no list of models.") from None
        if name:
            # Ollama also answers to a name without its tag.
            return next((each for each in models if each.id in (name, f"{name}:latest")), _Listed(id=name))
        if len(models) != 1:
            names = ", ".join(each.id for each in models[:SHOWN_MODELS]) or "none"
            raise BenchsiftError(f"Name the model to ask with --proofreader. The server has: {names}.")
        return models[0]


def _base_url(url: str) -> httpx.URL:
    """With or without its scheme and its /v1, and also as the address of the completions."""
    try:
        address = httpx.URL(url.strip() if "://" in url else f"http://{url.strip()}")
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host or not 0 < (address.port or 80) < 1 << 16:
        raise BenchsiftError("--server takes an address such as http://localhost:8080.")
    return address.copy_with(path=(address.path.rstrip("/").removesuffix("/chat/completions") or "/v1") + "/")
