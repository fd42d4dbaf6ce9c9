"""What a column holds, going by its usual name or by the name that the user gave."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from benchsift.corpus.post import InputError

_SEPARATORS = re.compile(r"[\W_]+")
_MAX_NAMES_SHOWN = 12
# The rank of a name that holds the text only where no other does.
_LAST_RESORT = 1000


class Role(NamedTuple):
    """`owner` is "comment", "post" or "thread", or empty where the name does not say whose the field is."""

    owner: str
    field: str


Roles = dict[Role, list[str]]


def find_columns(names: Iterable[str], given: Mapping[str, str]) -> Roles:
    """The columns that play each role, best first."""
    names = list(names)
    roles: Roles = {}
    for field, wanted in given.items():
        if name := wanted if wanted in names else next((name for name in names if plain(name) == plain(wanted)), None):
            roles[given_role(field)] = [name]
            names.remove(name)
    for rank, _, role, name in sorted(
        (usual[0], place, usual[1], name) for place, name in enumerate(names) if (usual := _usual(name))
    ):
        # Beside the id that the user named, `post_id` and `thread_id` still say where a row belongs.
        is_replaced = role.field in given and (role.field != "id" or role.owner in ("", "comment"))
        is_needless = rank >= _LAST_RESORT and any(other.field == "text" for other in roles)
        if not (is_replaced or is_needless):
            roles.setdefault(role, []).append(name)
    return roles


def given_role(field: str) -> Role:
    return Role("thread", "id") if field == "thread" else Role("", field)


def text_columns(roles: Roles, given: Mapping[str, str]) -> list[str]:
    """The columns that make a record a post. A title alone does, unless the user has said where the text is."""
    texts = [name for role, names in roles.items() if role.field == "text" for name in names]
    return texts if texts or "text" in given else roles.get(Role("", "title")) or roles.get(Role("post", "title"), [])


def is_last_resort(name: str) -> bool:
    usual = _usual(name)
    return usual is not None and usual[0] >= _LAST_RESORT


def missing_column(names: Iterable[str], wanted: str | None) -> InputError:
    """The error for a record that lacks the column that the user `wanted`, or else any column of text."""
    names = list(names)
    shown = ", ".join(repr(name[:40]) for name in names[:_MAX_NAMES_SHOWN]) or "none"
    found = f"found {shown}{', ...' if len(names) > _MAX_NAMES_SHOWN else ''}"
    if wanted:
        return InputError(f"no column named {wanted!r} ({found})")
    return InputError(f"no column with a usual name for the text, such as 'text' or 'body' ({found}); name the column")


def plain(name: str) -> str:
    return _SEPARATORS.sub("", name).casefold() or name


@lru_cache(maxsize=4096)
def _usual(name: str) -> tuple[int, Role] | None:
    return _usual_roles().get(plain(name))


@cache
def _usual_roles() -> dict[str, tuple[int, Role]]:
    from benchsift.corpus.records.usual_names import usual_names

    usual = usual_names()
    ranked: list[tuple[str, int, str]] = [
        (name, rank, field) for field, names in usual.fields.items() for rank, name in enumerate(names)
    ]
    ranked += [(name, rank, "text") for rank, name in enumerate(usual.last_resort_text, _LAST_RESORT)]
    roles = {
        plain(prefix + name): (rank, Role(owner, field))
        for owner, prefixes in usual.owners.items()
        for prefix in prefixes
        for name, rank, field in ranked
        if field != "kind"
    }
    roles |= {plain(name): (rank, Role("", field)) for name, rank, field in ranked}
    # After the names that spell it out: `post` may as well hold a number, and `reply` a flag.
    return roles | {plain(short): (_LAST_RESORT - 1, roles[plain(name)][1]) for short, name in usual.short_for.items()}
