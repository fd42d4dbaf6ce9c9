"""The exam that a model sits before its answers count: made-up labelled posts, and posts that the user has decided."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.resources import files
from typing import Any

from duckdb import DuckDBPyConnection
from pydantic import BaseModel, ConfigDict

from benchsift.accuracy.labels import Label, LabelledSet
from benchsift.accuracy.scoring import CORE, ROWS_A_POST, Pair, pair_up
from benchsift.corpus.post import Post
from benchsift.extract.pipeline import Pipeline
from benchsift.extract.row import Extraction, Measurement
from benchsift.normalize.names import Names
from benchsift.proofread.asking.reply import Answer, Part, UnreachableError
from benchsift.proofread.grounding.findings import findings_of
from benchsift.proofread.stored import load_subjects
from benchsift.proofread.subject import Subject, subjects_in
from benchsift.warehouse.bulk import LISTED, json_list
from benchsift.warehouse.decisions.anchors import Span, overlap, places_of
from benchsift.warehouse.decisions.effects.outcome import tellings_of
from benchsift.warehouse.decisions.stored import rows_in
from benchsift.warehouse.decisions.transfer.labels import labelled_posts

# The made-up posts are hard for the rules, so beating the rules on them is not enough: on real posts they do better.
LEAST_MARK, MARGIN, HIGHEST_MARK = 0.8, 0.1, 0.95
MOST_OWN_POSTS, LONGEST_OWN_POST = 12, 3000
# It sets only the confidence, which the exam does not mark.
ANY_PRECISION = 0.5


class _Written(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str
    author: str | None = None


class _ExamPost(_Written):
    above: list[_Written] = []
    setup: dict[str, Any] = {}
    rows: list[dict[str, Any]]

    def posts(self, number: int) -> Iterator[Post]:
        """The thread's first post comes first, and the one to be read last."""
        for step, each in enumerate([*self.above, self]):
            yield Post(f"exam-{number}-{step}", each.text, f"exam-{number}-{step - 1}" if step else None, each.author)

    def labels(self) -> Iterator[Label]:
        for row in self.rows:
            numbers = [row["at"]] if isinstance(row["at"], str) else row["at"]
            places = [place for number in numbers for place in places_of(number, self.text)]
            yield Label.model_validate({"metric": "decode", **self.setup, **row, "at": places})


@dataclass(frozen=True, slots=True)
class Paper:
    """One post of the exam. In a user's own, only the numbers at `judged` count: nobody has vouched for the rest."""

    subject: Subject
    labels: list[Label]
    judged: Sequence[Span] | None = None

    def pairs(self, rows: Sequence[Measurement]) -> list[Pair]:
        if self.judged is not None:
            rows = [row for row in rows if any(overlap((row.start_char, row.end_char), at) for at in self.judged)]
        return pair_up(LabelledSet("exam", [], {self.subject.post.id: self.labels}), Extraction(list(rows)))


def made_up_papers(pipeline: Pipeline) -> list[Paper]:
    written = tomllib.loads(files("benchsift.proofread").joinpath("exam.toml").read_text("utf-8"))
    exam = [_ExamPost.model_validate(each) for each in written["post"]]
    threads = [list(each.posts(number)) for number, each in enumerate(exam, 1)]
    posts = [post for thread in threads for post in thread]
    subjects = subjects_in(posts, pipeline.extract(posts), [thread[-1].id for thread in threads])
    return [Paper(subject, list(each.labels())) for subject, each in zip(subjects, exam, strict=True)]


def own_papers(connection: DuckDBPyConnection) -> list[Paper]:
    """Some of the shorter posts in which the user has decided a speed. The choice goes by text, so it lasts."""
    labels = {each["post_id"]: each["rows"] for each in labelled_posts(connection)[1]}
    query = f"SELECT id FROM posts WHERE id IN {LISTED} AND length(text) <= ? ORDER BY text_digest LIMIT ?"
    chosen = connection.execute(query, [json_list(labels), LONGEST_OWN_POST, MOST_OWN_POSTS]).fetchall()
    post_ids = [post_id for (post_id,) in chosen]
    decided = rows_in(connection, "(FROM all_measurements WHERE status <> 'unreviewed')", "post_id", post_ids)
    return [
        Paper(
            subject,
            [Label.model_validate(each) for each in labels[subject.post.id] if not each.get("optional")],
            [span for row in decided if row.post_id == subject.post.id for span in tellings_of(row)],
        )
        for subject in load_subjects(connection, post_ids)
    ]


@dataclass
class Score:
    """Rows and labels, weighed as in `evaluate`. A row is right if its speed, model, hardware and quant are."""

    right: float = 0
    rows: float = 0
    labels: float = 0

    def add(self, pairs: Sequence[Pair]) -> None:
        self.right += sum(pair.weight for pair in pairs if pair.is_right(CORE))
        self.rows += sum(pair.weight for pair in pairs if pair.row)
        self.labels += sum(pair.weight for pair in pairs if pair.label)

    def core(self, still_to_win: float = 0) -> float:
        total = self.rows + self.labels + 2 * still_to_win
        return 2 * (self.right + still_to_win) / total if total else 0.0


@dataclass
class Sitting:
    """An exam under way. The papers are named by their subjects' keys.

    For the `unreached` ones, the server or the batch failed. They earn nothing, but cannot fail a model.
    """

    papers: Mapping[str, Paper]
    score: Score = field(default_factory=Score)
    marked: set[str] = field(default_factory=set)
    unreached: set[str] = field(default_factory=set)
    replies: dict[str, list[Part]] = field(default_factory=dict)

    @cached_property
    def rules(self) -> float:
        score = Score()
        for paper in self.papers.values():
            score.add(paper.pairs(paper.subject.rows))
        return score.core()

    @property
    def pass_mark(self) -> float:
        return min(max(self.rules + MARGIN, LEAST_MARK), HIGHEST_MARK)

    def mark(self, key: str, answer: Answer, names: Names) -> None:
        """Only the model's own rows earn anything, so a paper with no answer has all its labels missed."""
        paper, parts = self.papers[key], answer.parts
        findings = findings_of(paper.subject, parts, ANY_PRECISION, names) if parts else []
        self.marked.add(key)
        self.unreached |= {key} if isinstance(answer.fault, UnreachableError) else set()
        self.replies |= {key: parts} if parts else {}
        self.score.add(paper.pairs([each.row for each in findings]))

    @property
    def can_pass(self) -> bool:
        """If it got all the remaining papers right."""
        return self.score.core(self._worth(self.papers.keys() - self.marked)) >= self.pass_mark

    @property
    def is_undecided(self) -> bool:
        """It has not passed, but might with the papers that it has not had."""
        unreached = self._worth(self.unreached)
        score = replace(self.score, labels=self.score.labels - unreached)
        best = score.core(unreached + self._worth(self.papers.keys() - self.marked))
        return not self.is_passed and best >= self.pass_mark

    @property
    def made_up_replies(self) -> dict[str, list[Part]]:
        return {key: parts for key, parts in self.replies.items() if self.papers[key].judged is None}

    def _worth(self, keys: Iterable[str]) -> int:
        return sum(min(len(self.papers[key].labels), ROWS_A_POST) for key in keys)

    @property
    def is_passed(self) -> bool:
        return len(self.marked) == len(self.papers) and self.can_pass

    @property
    def precision(self) -> float:
        """The share of its rows that are right. A short exam proves no certainty, so one of each kind is added."""
        return round((self.score.right + 1) / (self.score.rows + 2), 3)

    def __str__(self) -> str:
        sat = f"{len(self.marked)} of {len(self.papers)} posts, after which it could not pass"
        posts = f"{len(self.papers)} posts" if len(self.marked) == len(self.papers) else sat
        lost = len(self.marked) - len(self.replies)
        return (
            f"It scored {self.score.core():.2f} on {posts}"
            + (f" ({lost} got no usable answer)" if lost else "")
            + f". The rules score {self.rules:.2f}, and the pass mark is {self.pass_mark:.2f}."
        )
