"""Gives each copy its post: a known one that it repeats or edits, or else a new one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count, islice
from pathlib import Path

from benchsift.corpus.ids import is_site_id, is_site_wide
from benchsift.warehouse.decisions.decision import digest
from benchsift.warehouse.intake.copies import MISSING, Copy, KnownPost, Parent, Sighting
from benchsift.warehouse.intake.files import File, Files, NewFile
from benchsift.warehouse.intake.likeness import are_alike, is_one_minute, is_one_second
from benchsift.warehouse.intake.numbering import Entry, Numbering, Roster
from benchsift.warehouse.intake.replies import parents_first
from benchsift.warehouse.intake.sameness import Relation, is_edit, is_repeat, may_be_edit

# Of the copies that share a key, this many are tried, so that a text such as "Thanks" does not make matching quadratic.
TRIED_A_KEY = 20


class Matcher:
    """Takes an ingest's files one after the other. `stored_roster` lists the posts of a file that came before."""

    def __init__(self, files: Files, taken_ids: set[str], stored_roster: Callable[[str], Roster]) -> None:
        self.files = files.by_id
        self.by_key: dict[Hashable, list[Sighting]] = defaultdict(list)
        self.digests: dict[KnownPost, set[str]] = {}
        self._taken_ids = taken_ids
        self._stored_roster = stored_roster
        self._rosters: dict[str, Roster] = {}

    def remember(self, sightings: Iterable[Sighting]) -> None:
        """The oldest first."""
        for sighting in sightings:
            self.digests.setdefault(sighting.post, set()).add(sighting.copy.digest)
            self._taken_ids.add(sighting.post.id)
            for key in (*_repeat_keys(sighting.copy), *_edit_keys(sighting.copy)):
                self.by_key[key].append(sighting)

    def match(self, new: NewFile, copies: Sequence[Copy]) -> list[Sighting]:
        self._rosters[new.file.id] = Roster(
            Entry(each.thread, each.given_id, each.author, each.digest, each.is_stub) for each in copies
        )
        return _FileMatch(self, new, copies).sightings()

    def roster(self, file_id: str) -> Roster:
        if file_id not in self._rosters:
            self._rosters[file_id] = self._stored_roster(file_id)
        return self._rosters[file_id]

    def new_post(self, copy: Copy, file: File) -> KnownPost:
        post_id = next(each for each in _ids_for(copy, file) if each not in self._taken_ids)
        self._taken_ids.add(post_id)
        return KnownPost(post_id, None, None, None, has_site_id=False)


class _FileMatch:
    """Two records of one file are one post only if the file plainly has it twice."""

    def __init__(self, matcher: Matcher, new: NewFile, copies: Sequence[Copy]) -> None:
        self._matcher, self._new, self._copies = matcher, new, copies
        self._roster = matcher.roster(new.file.id)
        self._posts: dict[Copy, KnownPost] = {}
        self._claimed: set[KnownPost] = set()
        self._own: dict[Hashable, Sighting] = {}
        self._passed: Counter[Hashable] = Counter()
        self._relations: dict[str, Relation] = {}

    def sightings(self) -> list[Sighting]:
        later_parents = []
        for copy, parent in parents_first(self._copies):
            if parent and parent not in self._posts:
                later_parents.append((copy, parent))
            copy.parent = self._parent(copy, parent)
            post = self._told_twice(copy) or self._repeated(copy) or self._edited(copy)
            self._claim(copy, post or self._matcher.new_post(copy, self._new.file))
        for copy, parent in later_parents:
            copy.parent = self._parent(copy, parent)
        return [Sighting(copy, self._posts[copy]) for copy in self._copies]

    def _parent(self, copy: Copy, parent: Copy | None) -> Parent | None:
        if parent in self._posts:
            post = self._posts[parent]
            return Parent(post.id, None if parent.is_stub else parent.digest + (post.author or ""))
        given = copy.given_parent_id
        # Some exports make a first post its own parent.
        if not given or given == copy.given_id:
            return None
        return Parent(given if is_site_wide(given) else MISSING + given, "")

    def _claim(self, copy: Copy, post: KnownPost) -> None:
        self._posts[copy] = post
        self._claimed.add(post)
        post.author, post.created = copy.author or post.author, copy.created or post.created
        post.parent = copy.parent or post.parent
        post.has_site_id |= is_site_id(copy.given_id)
        for key in self._own_keys(copy):
            self._own.setdefault(key, Sighting(copy, post))

    def _own_keys(self, copy: Copy) -> Iterator[Hashable]:
        """What two records of a file share if they are one post, as when each night is appended to it."""
        if is_site_id(copy.given_id):
            yield copy.given_id
        yield copy.label, copy.author, copy.created, copy.digest, copy.parent and copy.parent.id
        if self._roster.has_repeats and copy.author and is_one_minute(copy.created, copy.created):
            edit_or_repeat = is_one_second(copy.created, copy.created) or copy.digest
            yield copy.author, copy.created, copy.parent and copy.parent.id, edit_or_repeat

    def _told_twice(self, copy: Copy) -> KnownPost | None:
        for other, post in (self._own[key] for key in self._own_keys(copy) if key in self._own):
            if other.digest == copy.digest or is_site_id(copy.given_id) or are_alike(copy.text, other.text):
                return post
        return None

    def _repeated(self, copy: Copy) -> KnownPost | None:
        found = (each for key in _repeat_keys(copy) for each in self._unclaimed(key))
        return next((each.post for each in found if is_repeat(copy, each)), None)

    def _edited(self, copy: Copy) -> KnownPost | None:
        """The one post whose id it has, or else the one post that it may be."""
        found = {each: None for key in _edit_keys(copy) for each in self._unclaimed(key)}
        by_id: set[KnownPost] = set()
        by_origin: set[KnownPost] = set()
        for earlier in found:
            if earlier.copy.digest == copy.digest or not may_be_edit(copy, earlier) or self._has_unedited(earlier.post):
                continue
            has_its_id = self._share_an_id(copy, earlier.copy)
            if is_edit(copy, earlier, self._relation(earlier.copy.file_id), has_its_id=has_its_id):
                (by_id if has_its_id else by_origin).add(earlier.post)
        posts = by_id or by_origin
        return posts.pop() if len(posts) == 1 else None

    def _unclaimed(self, key: Hashable) -> Iterator[Sighting]:
        """The newest first."""
        sightings = self._matcher.by_key.get(key, ())
        if not sightings:
            return iter(())
        while self._passed[key] < len(sightings) and sightings[-1 - self._passed[key]].post in self._claimed:
            self._passed[key] += 1
        rest = (sightings[index] for index in range(len(sightings) - 1 - self._passed[key], -1, -1))
        return (each for each in islice(rest, TRIED_A_KEY) if each.post not in self._claimed)

    def _has_unedited(self, post: KnownPost) -> bool:
        """Whether another record of this file is that post, as it was."""
        return any(
            (author, each, created) in self._told
            for each in self._matcher.digests[post]
            for author in (post.author, None)
            for created in (post.created, None)
        )

    @cached_property
    def _told(self) -> set[tuple[object, ...]]:
        return {(each.author, each.digest, each.created) for each in self._copies if not each.is_stub}

    def _share_an_id(self, copy: Copy, other: Copy) -> bool:
        return (
            copy.given_id == other.given_id
            and (copy.thread == other.thread or not (copy.thread and other.thread))
            and copy.label in self._roster.by_label
            and other.label in self._matcher.roster(other.file_id).by_label
        )

    def _relation(self, file_id: str) -> Relation:
        if file_id not in self._relations:
            own, places = self._new.file, self._matcher.files[file_id]
            namesakes = [each for each in places if each.source == own.source]
            has_moved = any(each.path and not Path(each.path).exists() for each in namesakes)
            self._relations[file_id] = Relation(
                Numbering.between(self._roster, self._matcher.roster(file_id)),
                takes_its_place=file_id == self._new.replaces or (has_moved and not self._new.replaces),
                is_one_source=own.is_named and any(each.is_named for each in namesakes),
            )
        return self._relations[file_id]


def _repeat_keys(copy: Copy) -> Iterator[Hashable]:
    """The most telling first, so that of several posts with one text the likeliest is taken."""
    parent = copy.parent and copy.parent.id
    if copy.created:
        yield copy.digest, copy.author, copy.created, parent
    yield copy.digest, copy.author, parent, copy.thread, copy.given_id
    yield copy.digest, copy.author, parent
    yield copy.digest, copy.author
    yield copy.digest, copy.label


def _edit_keys(copy: Copy) -> Iterator[Hashable]:
    yield "id", copy.given_id, copy.author
    yield "id", copy.given_id
    if copy.thread:
        yield "id", copy.label
    if copy.created:
        yield "time", copy.created.replace(second=0, microsecond=0)
    if copy.author:
        yield "author", copy.author, copy.created and copy.created.date()
    if copy.url:
        yield "url", copy.url


def _ids_for(copy: Copy, file: File) -> Iterator[str]:
    """The ids that a new post may get, the best first. None depends on where its file lies."""
    if is_site_wide(copy.given_id):
        yield copy.given_id
    if file.is_named:
        yield f"{file.source}:{copy.given_id}"
    for twin in count():
        parts = (copy.author, copy.created, copy.digest, copy.parent and copy.parent.id, twin)
        yield f"{digest(' '.join(map(str, parts)))[:12]}:{copy.given_id}"
