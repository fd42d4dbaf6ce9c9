"""The sites of `sites.toml`, with made-up records in the shape that each gives them."""

import json

import pytest

from benchsift.corpus.ids import is_site_wide

EPOCH, ISO = 1741948200, "2025-03-14T10:30:00Z"
CHAIN = [("ann", "Rig\n\nfirst", None), ("bo", "second", 0), ("cy", "third", 1)]

LEMMY_POST = {"id": 5, "name": "Rig", "body": "first", "creator_id": 1, "community_id": 2, "published": ISO}
LEMMY_POST["ap_id"] = "https://example.org/post/5"
LEMMY_VIEW = {"post": LEMMY_POST, "creator": {"name": "ann"}, "community": {"title": "X", "description": "All of X"}}
LEMMY_VIEW["community"]["posting_restricted_to_mods"] = False


def lemmy_comment(number, path, author, text):
    comment = {"id": number, "content": text, "path": path, "published": ISO, "ap_id": f"https://{author}.example/1"}
    return LEMMY_VIEW | {"comment": comment, "creator": {"name": author}}


LEMMY_COMMENTS = [lemmy_comment(8, "0.8", "bo", "second"), lemmy_comment(9, "0.8.9", "cy", "third")]


def test_lemmy_comments_bring_their_post_once(thread):
    assert thread("a.json", {"comments": LEMMY_COMMENTS}) == [(None, *CHAIN[0][1:]), *CHAIN[1:]]


@pytest.mark.parametrize(
    "answer",
    [{"posts": [LEMMY_VIEW]}, {"post_view": LEMMY_VIEW, "community_view": {"community": LEMMY_VIEW["community"]}}],
)
def test_a_lemmy_post_is_the_one_that_its_comments_name(posts, answer):
    [post] = posts("a.json", answer)
    assert (post.author, post.text) == CHAIN[0][:2]
    assert posts("b.json", {"comments": LEMMY_COMMENTS})[1].parent_id == post.id


def status(number, parent, author, text, warning=""):
    account = {"id": "1", "username": author, "acct": author, "note": "<p>About me</p>"}
    record = {"id": number, "in_reply_to_id": parent, "content": f"<p>{text}</p>", "spoiler_text": warning}
    return record | {"account": account, "created_at": ISO, "reblog": None, "card": {"title": "A link"}}


STATUSES = [status("11", None, "ann", "first", "Rig"), status("12", "11", "bo", "second")]
STATUSES.append(status("13", "12", "cy", "third"))


@pytest.mark.parametrize(
    "answer",
    [
        STATUSES,
        {"ancestors": STATUSES[:1], "descendants": STATUSES[1:]},
        {"accounts": [], "statuses": STATUSES, "hashtags": []},
        [status("20", None, "di", "") | {"reblog": STATUSES[0]}, *STATUSES[1:]],
    ],
    ids=["timeline", "context", "search", "boost"],
)
def test_mastodon(thread, answer):
    assert thread("a.json", answer) == CHAIN


def test_a_mastodon_archive(thread):
    me = "https://example.org/users/ann"
    notes = [
        {"id": f"{me}/1", "attributedTo": me, "inReplyTo": None, "content": "<p>a<br>b</p>"},
        {"id": f"{me}/2", "attributedTo": me, "inReplyTo": f"{me}/1", "content": "<p>c</p>"},
    ]
    activities = [{"type": "Create", "actor": me, "object": note} for note in notes]
    activities.append({"type": "Announce", "actor": me, "object": "https://example.org/3"})
    assert thread("outbox.json", {"orderedItems": activities}) == [(me, "a\nb", None), (me, "c", 0)]


def telegram_chat(number):
    def message(number, author, text, **more):
        common = {"type": "message", "date": "2025-03-14T11:30:00", "date_unixtime": str(EPOCH), "from_id": "user1"}
        return {"id": number, "from": author, "text": text, "text_entities": [], **common, **more}

    messages = [
        {"id": 1, "type": "service", "date": "2025-03-14T11:30:00", "actor": "ann", "action": "pin", "text": ""},
        message(2, "ann", ["it is ", {"type": "bold", "text": "30"}, " t/s"]),
        message(3, "bo", [{"type": "pre", "text": "log"}], reply_to_message_id=2),
    ]
    return {"name": "Chat", "type": "private_supergroup", "id": number, "messages": messages}


def test_a_telegram_chat(posts, thread):
    assert thread("result.json", telegram_chat(70)) == [("ann", "it is 30 t/s", None), ("bo", "\n```\nlog\n```\n", 0)]
    assert posts("result.json", telegram_chat(70))[0].created.timestamp() == EPOCH


def test_a_telegram_topic_is_the_parent_of_its_messages(thread):
    chat = telegram_chat(70)
    chat["messages"][0] |= {"action": "topic_created", "title": "Rig"}
    chat["messages"][1]["reply_to_message_id"] = 1
    assert thread("result.json", chat)[:2] == [("ann", "Rig", None), ("ann", "it is 30 t/s", 0)]


def test_a_telegram_chat_with_its_keys_sorted(posts):
    assert posts("a.json", json.dumps(telegram_chat(70), sort_keys=True)) == posts("a.json", telegram_chat(70))


def test_the_chats_of_a_telegram_account_are_kept_apart(thread):
    account = {"about": "Your data", "chats": {"about": "Chats", "list": [telegram_chat(70), telegram_chat(71)]}}
    assert [parent for *_, parent in thread("result.json", account)] == [None, 0, None, 2]


TOP, ANSWER = "UgwMadeUp0001AaABAg", "UgwMadeUp0001AaABAg.9madeUp2"
VIDEO = {"id": "madeUpVideo", "title": "Rig", "description": "first", "uploader": "ann", "upload_date": "20250314"}
VIDEO |= {"extractor": "youtube", "webpage_url": "https://www.youtube.com/watch?v=madeUpVideo"}
VIDEO["chapters"] = [{"title": "Start", "start_time": 0}]
VIDEO["comments"] = [
    {"id": TOP, "parent": "root", "text": "second", "author": "bo", "author_id": "UC1", "timestamp": EPOCH},
    {"id": ANSWER, "parent": TOP, "text": "third", "author": "cy", "author_id": "UC2", "timestamp": EPOCH},
]


@pytest.mark.parametrize("info", [VIDEO, {"id": "PL1", "title": "List", "_type": "playlist", "entries": [VIDEO]}])
def test_yt_dlp(thread, info):
    assert thread("a.info.json", info) == CHAIN


def test_three_tools_give_youtube_comments_the_same_ids(posts):
    def ids(name, content):
        return [(post.id, post.author, post.text, post.created) for post in posts(name, content)][-2:]

    downloaded = [
        {"cid": each["id"], "text": each["text"], "time": "1 year ago", "author": each["author"], "time_parsed": EPOCH}
        for each in VIDEO["comments"]
    ]
    top, answer = (
        {"id": each["id"], "snippet": {"textOriginal": each["text"], "authorDisplayName": each["author"]}}
        for each in VIDEO["comments"]
    )
    top["snippet"] |= {"videoId": "madeUpVideo", "publishedAt": ISO}
    answer["snippet"] |= {"parentId": TOP, "publishedAt": ISO}
    from_api = {"items": [{"id": TOP, "snippet": {"topLevelComment": top}, "replies": {"comments": [answer]}}]}
    expected = ids("a.json", VIDEO)
    assert ids("a.json", "\n".join(map(json.dumps, downloaded))) == ids("a.json", from_api) == expected
    assert posts("a.json", {"comments": downloaded})[1].parent_id == expected[0][0]
    assert is_site_wide(expected[1][0])


@pytest.mark.parametrize(
    "records",
    [
        [
            {"_": "Message", "id": 5, "date": ISO, "message": "a", "peer_id": {"channel_id": 9}, "reply_to": None},
            {"_": "Message", "id": 6, "date": ISO, "message": "b", "peer_id": {"channel_id": 9}}
            | {"reply_to": {"reply_to_msg_id": 5}, "from_id": {"user_id": 7}},
        ],
        [
            {"uri": "at://x/1", "author": {}, "record": {"text": "a"}},
            {"uri": "at://y/2", "author": {"handle": "user7"}}
            | {"record": {"text": "b", "reply": {"parent": {"uri": "at://x/1"}}}},
        ],
        [
            {"cid": TOP, "comment": "a", "videoId": "madeUpVideo", "title": "Rig"},
            {"cid": ANSWER, "comment": "b", "videoId": "madeUpVideo", "replyToCid": TOP, "author": "user7"},
        ],
    ],
    ids=["Telethon", "Bluesky", "YouTube from Apify"],
)
def test_a_post_and_its_reply(thread, records):
    (_, text, _), reply = thread("a.json", records)
    assert (text, reply) == ("a", ("user7", "b", 0))
