"""One model's proofreading: the exam, and then the posts."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from benchsift.corpus.post import Post
from benchsift.extract.gate import may_hold_speed
from benchsift.extract.pipeline import Pipeline
from benchsift.extract.row import Extraction
from benchsift.gazetteers.loader import Gazetteers
from benchsift.proofread import stored
from benchsift.proofread.asking.reply import Answer, NoAnswerError, Part, UnreachableError
from benchsift.proofread.asking.source import Source
from benchsift.proofread.desk import Desk
from benchsift.proofread.exam import Paper, Sitting, made_up_papers
from benchsift.proofread.grounding.findings import findings_of, with_findings
from benchsift.proofread.subject import Subject, subjects_in
from benchsift.warehouse.connection import transaction
from benchsift.warehouse.decisions.decision import now
from benchsift.warehouse.findings.replies import Proofreader, admit
from benchsift.warehouse.interrupts import shielded

# Opening a warehouse costs a moment, so answers are saved together. These bound what a kill can lose.
SAVE_SECONDS, SAVE_POSTS = 5.0, 200
MOST_FAULTS_IN_A_ROW = 10
NOT_IN_THE_BATCH = Answer([], UnreachableError("the batch has no answer"))


class Listener:
    """Hears nothing; the command line's subclass draws a bar."""

    def begin(self, stage: str, total: int) -> None: ...

    def advance(self) -> None: ...

    def fault(self, subject: Subject, fault: NoAnswerError) -> None: ...


@dataclass
class Tally:
    """In posts. `has_given_up` is for a server that failed again and again."""

    answered: int = 0
    faults: int = 0
    has_given_up: bool = False


class Session:
    def __init__(self, source: Source, gazetteers: Gazetteers, listener: Listener) -> None:
        self.source, self._listener = source, listener
        self.pipeline = Pipeline(gazetteers)
        self.tally = Tally()

    def examine(self, own: Sequence[Paper] = (), desk: Desk | None = None, *, to_the_end: bool = False) -> Sitting:
        """Ends as soon as the model cannot pass. What it has answered for this warehouse is not asked again."""
        source, made_up = self.source, made_up_papers(self.pipeline)
        known: dict[str, list[Part]] = {}
        if desk:
            with desk.reading() as connection:
                known |= stored.stored_exam(connection, source, [paper.subject.key for paper in made_up])
                known |= stored.stored_replies(connection, source.name, [paper.subject for paper in own])
        known = {key: parts for key, parts in known.items() if source.is_live or not source.has(key)}
        # A batch cannot have answers for the posts that were decided after it was written.
        own = [paper for paper in own if source.has(paper.subject.key) or paper.subject.key in known]
        sitting = Sitting({paper.subject.key: paper for paper in (*made_up, *own)})
        for key in sitting.papers:
            if key in known or not source.has(key):
                sitting.mark(key, Answer(known[key]) if key in known else NOT_IN_THE_BATCH, self.pipeline.names)
        try:
            self._sit(sitting, to_the_end=to_the_end)
        finally:
            if desk and sitting.is_undecided and (answered := sitting.made_up_replies):
                with shielded(), desk.changing() as connection:
                    stored.store_exam(connection, source, answered)
        return sitting

    def _sit(self, sitting: Sitting, *, to_the_end: bool) -> None:
        left = [paper.subject for key, paper in sitting.papers.items() if key not in sitting.marked]
        self._listener.begin("Exam", len(left))
        for subject, answer in filter(None, self.source.answers(left)):
            if answer.fault:
                self._listener.fault(subject, answer.fault)
            sitting.mark(subject.key, answer, self.pipeline.names)
            self._listener.advance()
            if self.source.is_live and not (to_the_end or sitting.can_pass):
                break

    def admit(self, sitting: Sitting, desk: Desk) -> None:
        """Keeps the exam. The user's own posts in it are proofread by that, like any other."""
        own = {key for key, paper in sitting.papers.items() if paper.judged is not None}
        name, scores = self.source.name, (round(sitting.score.core(), 3), round(sitting.rules, 3))
        with desk.changing() as connection:
            admit(connection, Proofreader(name, now(), *scores, sitting.precision, len(own)))
            stored.store_exam(connection, self.source, sitting.made_up_replies)
            stored.store_replies(connection, name, {key: each for key, each in sitting.replies.items() if key in own})
            stored.refresh_findings(connection, self.pipeline.names)

    def proofread(self, post_ids: Sequence[str], desk: Desk) -> None:
        """Saves as it goes, and whatever ends it."""
        unsaved: dict[str, list[Part]] = {}
        self._listener.begin("Proofreading", len(post_ids))
        due = time.monotonic() + SAVE_SECONDS
        try:
            for answered in self._answers(self._still_to_ask(post_ids, desk, unsaved)):
                if answered:
                    unsaved[answered[0].key] = answered[1]
                if time.monotonic() >= due or len(unsaved) >= SAVE_POSTS:
                    self._save(unsaved, desk)
                    due = time.monotonic() + SAVE_SECONDS
        except BaseException:
            desk.patience = 0
            raise
        finally:
            with shielded():
                self._save(unsaved, desk)

    def proofread_in_memory(self, posts: Sequence[Post], post_ids: Iterable[str], precision: float) -> Extraction:
        """The rows of all the posts, of which those with these ids are proofread if they may hold a speed."""
        extraction = self.pipeline.extract(posts, with_options=True)
        subjects = [each for each in subjects_in(posts, extraction, post_ids) if may_hold_speed(each.post.text)]
        self._listener.begin("Proofreading", len(subjects))
        findings = [
            finding
            for subject, parts in filter(None, self._answers(iter(subjects)))
            for finding in findings_of(subject, parts, precision, self.pipeline.names)
        ]
        return Extraction(with_findings(extraction.rows, findings), extraction.mentions, extraction.options)

    def _answers(self, subjects: Iterator[Subject]) -> Iterator[tuple[Subject, list[Part]] | None]:
        """None whenever there is nothing to keep."""
        in_a_row = 0
        for answered in self.source.answers(subjects):
            if not answered:
                yield None
                continue
            subject, answer = answered
            self._listener.advance()
            in_a_row = in_a_row + 1 if isinstance(answer.fault, UnreachableError) else 0
            if answer.fault:
                self.tally.faults += 1
                self._listener.fault(subject, answer.fault)
            else:
                self.tally.answered += 1
            yield None if answer.fault else (subject, answer.parts)
            if self.source.is_live and in_a_row >= MOST_FAULTS_IN_A_ROW:
                self.tally.has_given_up = True
                return

    def _still_to_ask(self, post_ids: Sequence[str], desk: Desk, unsaved: dict[str, list[Part]]) -> Iterator[Subject]:
        """A text is asked about once, however many posts have it. What was answered before goes into `unsaved`."""
        asked: set[str] = set()
        for portion in stored.portions(post_ids):
            with desk.reading() as connection:
                subjects = stored.load_subjects(connection, portion)
                known = stored.stored_replies(connection, self.source.name, subjects) if self.source.is_live else {}
            for subject in subjects:
                if subject.key in known or subject.key in asked:
                    self._listener.advance()
                    unsaved |= {subject.key: known[subject.key]} if subject.key in known else {}
                else:
                    asked.add(subject.key)
                    yield subject

    def _save(self, unsaved: dict[str, list[Part]], desk: Desk) -> None:
        """The replies are safe first: whatever is cut short after that, the next run or ingest makes their findings."""
        if unsaved:
            with desk.writing() as connection:
                with transaction(connection):
                    stored.store_replies(connection, self.source.name, unsaved)
                unsaved.clear()
                with transaction(connection):
                    stored.refresh_findings(connection, self.pipeline.names)
