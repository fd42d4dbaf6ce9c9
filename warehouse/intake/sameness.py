"""Whether a copy is of a known post. In doubt it is not, since both can be kept."""

from dataclasses import dataclass

from benchsift.corpus.ids import is_address, is_site_id
from benchsift.warehouse.intake.copies import Copy, Parent, Sighting
from benchsift.warehouse.intake.likeness import (
    are_alike,
    changes_with_text,
    is_commonplace,
    is_one_minute,
    is_one_second,
    is_telling,
    keeps_most_numbers,
    keeps_numbers,
    may_be_one_time,
    swaps_a_name,
)
from benchsift.warehouse.intake.numbering import Numbering


@dataclass(frozen=True, slots=True)
class Relation:
    """How a copy's file stands to the file of an earlier copy."""

    numbering: Numbering
    # It lies where that one lay, or has its name and that one is gone.
    takes_its_place: bool
    # The user gave both one --source.
    is_one_source: bool


def is_repeat(copy: Copy, earlier: Sighting) -> bool:
    """For two copies with one text."""
    other, post = earlier
    if is_site_id(copy.given_id) and post.has_site_id:
        return False
    if copy.given_id == other.given_id and is_address(copy.given_id) and copy.created == post.created:
        return copy.created is not None or not _differ(copy.author, post.author)
    if _differ(copy.author, post.author) or not may_be_one_time(copy.created, post.created):
        return False
    if copy.author and post.author and is_one_minute(copy.created, post.created):
        return not _differ_in_parent(copy.parent, post.parent) or is_one_second(copy.created, post.created)
    if _differ_in_parent(copy.parent, post.parent):
        return False
    if is_commonplace(copy.text) and _are_under_two_posts(copy.parent, post.parent):
        return is_one_minute(copy.created, post.created)
    if _differ(copy.thread, other.thread) and not (copy.author and post.author):
        return False
    # Anyone may have written an unsigned text, so it is someone's only on further grounds.
    return copy.author == post.author or _share_a_label(copy, other) or is_one_minute(copy.created, post.created)


def may_be_edit(copy: Copy, earlier: Sighting) -> bool:
    """Whether the author, time and parent allow it."""
    other, post = earlier
    if is_site_id(copy.given_id) or not may_be_one_time(copy.created, post.created):
        return False
    if _differ(copy.author, post.author):
        return (
            copy.given_id == other.given_id and is_address(copy.given_id) and copy.created == post.created is not None
        )
    if _differ_in_parent(copy.parent, post.parent):
        return is_one_second(copy.created, post.created) and are_alike(copy.text, other.text)
    return True


def is_edit(copy: Copy, earlier: Sighting, files: Relation, *, has_its_id: bool) -> bool:
    """For a copy that `may_be_edit`. `has_its_id` says that the two have one id, which neither file repeats."""
    if has_its_id and is_address(copy.given_id):
        return True
    if has_its_id and not files.numbering.restarts and _is_edit_by_id(copy, earlier, files):
        return True
    return (has_its_id or not _ids_tell_apart(copy, earlier.copy, files)) and _is_edit_by_origin(copy, earlier, files)


def _is_edit_by_id(copy: Copy, earlier: Sighting, files: Relation) -> bool:
    other, post = earlier
    numbering = files.numbering
    is_signed = bool(copy.author and post.author)
    if is_telling(copy.given_id) or is_one_second(copy.created, post.created):
        return True
    if is_signed and (
        is_one_minute(copy.created, post.created)
        or numbering.kept > numbering.changed
        or (files.is_one_source and numbering.allows_an_edit)
    ):
        return True
    is_one_series = files.takes_its_place or files.is_one_source or numbering.is_steady
    if copy.is_stub or other.is_stub:
        return (is_signed or is_one_series) and numbering.allows_an_edit
    if not (is_signed or is_one_series) or not are_alike(copy.text, other.text):
        return False
    if keeps_numbers(copy.text, other.text):
        return True
    # One person's posts often follow a pattern, and differ only in the model.
    if is_signed and not files.takes_its_place and numbering.editors <= 1 and swaps_a_name(copy.text, other.text):
        return False
    return numbering.allows_an_edit and (is_signed or keeps_most_numbers(copy.text, other.text))


def _is_edit_by_origin(copy: Copy, earlier: Sighting, files: Relation) -> bool:
    """Where ids say nothing, the author, the time, the address and the words must."""
    other, post = earlier
    is_signed = bool(copy.author and post.author)
    if is_one_second(copy.created, post.created):
        return is_signed or copy.is_stub or other.is_stub or are_alike(copy.text, other.text)
    if copy.is_stub or other.is_stub:
        return is_signed and is_one_minute(copy.created, post.created)
    has_its_address = bool(copy.url) and copy.url == other.url
    if not (is_signed or has_its_address) or not are_alike(copy.text, other.text):
        return False
    if is_commonplace(copy.text) or is_commonplace(other.text):
        return is_one_minute(copy.created, post.created)
    is_of_its_day = bool(copy.created and post.created) and (
        files.numbering.restarts or changes_with_text(copy.given_id) or is_one_minute(copy.created, post.created)
    )
    return has_its_address or is_of_its_day or keeps_numbers(copy.text, other.text)


def _ids_tell_apart(copy: Copy, other: Copy, files: Relation) -> bool:
    if files.numbering.restarts or changes_with_text(copy.given_id) or copy.given_id == other.given_id:
        return False
    return files.numbering.kept > 0 or (is_telling(copy.given_id) and is_telling(other.given_id))


def _share_a_label(copy: Copy, other: Copy) -> bool:
    return copy.given_id == other.given_id or (bool(copy.url) and copy.url == other.url)


def _differ(one: str | None, other: str | None) -> bool:
    return bool(one and other) and one != other


def _differ_in_parent(one: Parent | None, other: Parent | None) -> bool:
    if not one or not other or one.id == other.id or one.words is None or other.words is None:
        return False
    # Two parents with the same words cannot be told apart, and one that is missing may be any that is there.
    return _differ(one.words, other.words) or not (one.words or other.words)


def _are_under_two_posts(one: Parent | None, other: Parent | None) -> bool:
    """Both parents are there, though one may be a stub."""
    return bool(one and other and one.id != other.id and "" not in (one.words, other.words))
