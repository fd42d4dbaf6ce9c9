"""Discord: DiscordChatExporter's JSON, messages from the API, and the messages of a user's data package."""

from collections.abc import Iterator, Set

from benchsift.corpus.fields import Nest, Record, as_name, as_text, first_of, make_post, nested, objects_in
from benchsift.corpus.post import InputError, Post
from benchsift.corpus.values.date_order import Dates

_EXPORT = frozenset(("guild", "channel", "messages"))
_DATA_PACKAGE = frozenset(("ID", "Timestamp", "Contents", "Attachments"))
_EDIT_KEYS = ("timestampEdited", "edited_timestamp")
# As the exporter and the API call a reference that is no reply.
_FORWARD = ("Forward", 1)
# The empty message that the API puts at the top of a thread, in place of the one that started it.
_THREAD_STARTER = 21


class Discord:
    """Reads one file, whose messages come one at a time."""

    def __init__(self) -> None:
        self._heads: dict[str, str] = {}

    def recognises(self, keys: Set[str]) -> bool:
        if keys >= _EXPORT or keys == _DATA_PACKAGE:
            return True
        return {"id", "content", "timestamp"} <= keys and not keys.isdisjoint(_EDIT_KEYS)

    def read(self, record: Record, nest: Nest, dates: Dates) -> Iterator[Post]:
        if not record.keys() >= _EXPORT:
            start = record.get("referenced_message") if record.get("type") == _THREAD_STARTER else None
            for message in objects_in([start, record]):
                yield _post(message, {}, None, dates)
            return
        # A thread has the id of the message that started it.
        channel = record["channel"]
        thread = _post_id(nested(channel, "id")) if "Thread" in str(nested(channel, "type")) else None
        for message in objects_in(record["messages"]):
            if thread and thread not in self._heads:
                self._heads[thread] = thread
                if _post_id(message.get("id")) != thread and channel.get("name"):
                    # That message lies in another channel, so the thread's name stands between it and the replies.
                    name = make_post(f"thread/{channel['id']}", channel["name"], parent_id=thread)
                    self._heads[thread] = name.id
                    yield name
            yield _post(message, record, thread and self._heads[thread], dates)


def _post(message: Record, export: Record, head: str | None, dates: Dates) -> Post:
    post_id = _post_id(first_of(message, "id", "ID"))
    if post_id is None:
        raise InputError("the Discord message has no id")
    guild, channel = nested(export, "guild", "id"), nested(export, "channel", "id")
    opens_thread = head is not None and post_id == _post_id(channel)
    edited = first_of(message, *_EDIT_KEYS)
    return make_post(
        post_id,
        _text(message),
        title=nested(export, "channel", "name") if opens_thread else None,
        parent_id=None if opens_thread else _reply_to(message) or head,
        author=message.get("author"),
        url=f"https://discord.com/channels/{guild}/{channel}/{post_id.partition(':')[2]}" if guild else None,
        created=dates.read(first_of(message, "timestamp", "Timestamp")),
        edited=dates.read(edited),
        unedited=not edited and not message.keys().isdisjoint(_EDIT_KEYS),
    )


def _text(message: Record) -> str:
    snapshots = [snapshot.get("message") for snapshot in objects_in(message.get("message_snapshots"))]
    parts = objects_in([message, message.get("forwardedMessage"), *snapshots])
    return "\n\n".join(filter(None, (as_text(first_of(part, "content", "Contents"), "text") for part in parts)))


def _reply_to(message: Record) -> str | None:
    reference = first_of(message, "reference", "message_reference")
    if not isinstance(reference, dict) or reference.get("type") in _FORWARD:
        return None
    return _post_id(first_of(reference, "messageId", "message_id"))


def _post_id(value: object) -> str | None:
    number = as_name(value, "id")
    return number and f"discord:{number}"
