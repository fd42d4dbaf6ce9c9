"""An entry of the log. Each is whole in itself, so it outlives the rules, the row and the text that it was made on."""

import hashlib
import secrets
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, NaiveDatetime, model_validator

from benchsift.extract.row import Measurement
from benchsift.warehouse.decisions.anchors import Anchor
from benchsift.warehouse.posts import DIGEST_DIGITS

Action = Literal["accept", "reject", "correct", "amend", "add", "undo"]
Status = Literal["unreviewed", "accepted", "corrected", "rejected"]

# The rule of evidence that holds because of a decision.
REVIEW_RULE = "review"
LARGEST_NUMBER = 10**15
NAME_FIELDS = ("model", "hardware", "quant", "engine")
EDITABLE = (
    "metric", "value", "value_max", "basis", "model", "hardware", "quant", "engine", "engine_version", "backend",
    "kv_k", "kv_v", "context", "depth", "concurrency", "scope", "placement", "host_cpu", "host_ram_gb", "bound",
    "statistic", "prompt_cache", "workload", "caveat", "headline", "flags",
)  # fmt: skip


def new_id() -> str:
    return secrets.token_hex(8)


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


@lru_cache(maxsize=4)
def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


@lru_cache(maxsize=64)
def short_digest(text: str) -> str:
    """As in the column `text_digest`. Many decisions in a row ask for the same posts'."""
    return digest(text)[:DIGEST_DIGITS]


class Origin(BaseModel):
    """Digests of the post's author and of its parent's text, and its time."""

    author: str | None = None
    created: NaiveDatetime | None = None
    parent: str | None = None


class Grounds(BaseModel):
    """What the rules read for the number, and digests of the texts above its post and of the taught names."""

    read: dict[str, Any] | None = None
    above: list[str] = []
    names: str = ""


class Decision(BaseModel):
    """The comments on the table `decisions` explain the fields."""

    id: str
    step: str
    subject: str
    decided_at: NaiveDatetime
    action: Action
    undoes: str | None = None
    changes: dict[str, Any] = {}
    post_id: str
    text_sha256: str
    tellings: list[Anchor] = Field(min_length=1)
    seen: Measurement
    passed_over: dict[str, list[str]] = {}
    # Format 1 has neither.
    origin: Origin | None = None
    grounds: Grounds | None = None

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if (self.action == "undo") != bool(self.undoes):
            raise ValueError("an undo, and nothing else, names the entry that it undoes")
        if strange := set(self.changes).difference(EDITABLE):
            raise ValueError(f"{min(strange)} is not a field that can be corrected")
        if self.seen.post_id != self.post_id or not all(anchor.text for anchor in self.tellings):
            raise ValueError("the row and its number do not lie in the decision's post")
        counts = (self.seen.context, self.seen.depth, self.seen.concurrency)
        if not (0 < self.seen.value < LARGEST_NUMBER and all(0 <= (each or 0) < LARGEST_NUMBER for each in counts)):
            raise ValueError("a number in the row is out of range")
        return self

    @property
    def status(self) -> Status:
        if self.action in ("reject", "amend"):
            return "rejected" if self.action == "reject" else "unreviewed"
        return "corrected" if self.changes else "accepted"
