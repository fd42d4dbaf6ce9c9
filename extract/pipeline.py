"""The way of a post: gate, read, link, finish."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby

from benchsift.corpus.post import Post
from benchsift.corpus.threads import Threads
from benchsift.extract.finish.options import options_of
from benchsift.extract.finish.rows import mention_records, rows_of
from benchsift.extract.gate import may_hold_speed
from benchsift.extract.linking.fields.catalog import Fields
from benchsift.extract.linking.linker import PostLinker, link_in_step
from benchsift.extract.linking.survey import Survey, Thread
from benchsift.extract.linking.telling import Telling
from benchsift.extract.linking.weights import Weights, shipped_weights
from benchsift.extract.reading import PostReader, Reading
from benchsift.extract.results.basis import judge_figures
from benchsift.extract.results.result import Result
from benchsift.extract.results.retelling import group_retellings
from benchsift.extract.results.unitless import is_kept
from benchsift.extract.row import Extraction
from benchsift.gazetteers.loader import Gazetteers

# Enough for the reader's steps to gain from taking posts together.
POSTS_A_PORTION = 100


@dataclass(frozen=True, slots=True)
class LinkedPost:
    """`tellings` has every figure with the decisions on it, also those that were judged to be no speed."""

    reading: Reading
    tellings: list[Telling]
    results: list[Result]


class Pipeline:
    """Slow to build and quick to use: make one for each process."""

    def __init__(self, gazetteers: Gazetteers, weights: Weights | None = None) -> None:
        self._reader = PostReader(gazetteers)
        self.names = self._reader.names
        self.fields = Fields(self.names)
        self.weights = weights or shipped_weights()

    def extract(self, posts: Sequence[Post], *, with_options: bool = False) -> Extraction:
        """Rows in the order of the posts. A post's rows depend only on it and its ancestors."""
        extraction = Extraction()
        for threads in self._read_portions(posts):
            for linked in self._link_all(threads, self.weights, keeps_rankings=with_options):
                rows = rows_of(linked.results, self.fields, self.weights)
                extraction.rows += rows
                if with_options:
                    extraction.options |= {
                        row.id: options_of(result, self.fields, self.weights)
                        for row, result in zip(rows, linked.results, strict=True)
                    }
            for survey in dict.fromkeys(each for thread in threads for each in (thread.post, *thread.above)):
                extraction.mentions += mention_records(survey.reading)
        order = {post.id: index for index, post in enumerate(posts)}
        extraction.rows.sort(key=lambda row: order[row.post_id])
        return extraction

    def extract_alone(self, post: Post) -> Extraction:
        """With its mentions, even if the gate stops it."""
        if may_hold_speed(post.text):
            return self.extract([post])
        return Extraction(mentions=list(mention_records(self._reader.read(post))))

    def read(self, posts: Sequence[Post]) -> Iterator[Thread]:
        """The posts that pass the gate, thread by thread."""
        return chain.from_iterable(self._read_portions(posts))

    def link(self, thread: Thread, weights: Weights, *, keeps_rankings: bool = False) -> LinkedPost:
        return self._link_all([thread], weights, keeps_rankings=keeps_rankings)[0]

    def _read_portions(self, posts: Sequence[Post]) -> Iterator[list[Thread]]:
        for lineages in _portions(Threads(posts)):
            distinct = {post.id: post for lineage in lineages for post in lineage}
            surveys = {each.post.id: Survey(each) for each in self._reader.read_all(list(distinct.values()))}
            yield [Thread(surveys[post.id], [surveys[each.id] for each in above]) for post, *above in lineages]

    def _link_all(self, threads: Sequence[Thread], weights: Weights, *, keeps_rankings: bool) -> list[LinkedPost]:
        judged = [judge_figures(each.post.reading, [post.reading for post in each.above], weights) for each in threads]
        kept = list(map(_to_link, judged))
        link_in_step(
            PostLinker(thread, self.fields, weights, keeps_rankings=keeps_rankings).steps(tellings)
            for thread, tellings in zip(threads, kept, strict=True)
        )
        linked = []
        for thread, tellings, its_kept in zip(threads, judged, kept, strict=True):
            reading, groups = thread.post.reading, group_retellings(its_kept, self.fields, weights) if its_kept else ()
            linked.append(LinkedPost(reading, tellings, [Result.of(reading, group) for group in groups]))
        return linked


def _to_link(tellings: list[Telling]) -> list[Telling]:
    """Memory, power and the like give rows only beside a speed."""
    kept = list(filter(is_kept, tellings))
    return kept if any(telling.figure.is_speed for telling in kept) else []


def _portions(threads: Threads) -> Iterator[list[list[Post]]]:
    """Each post that passes the gate, followed by its ancestors, in portions of whole threads."""
    gated = [(threads.root(post).id, post) for post in threads.posts.values() if may_hold_speed(post.text)]
    gated.sort(key=lambda each: each[0])
    portion: list[list[Post]] = []
    for _, thread in groupby(gated, key=lambda each: each[0]):
        portion += ([post, *threads.ancestors(post)] for _, post in thread)
        if len(portion) >= POSTS_A_PORTION:
            yield portion
            portion = []
    yield portion
