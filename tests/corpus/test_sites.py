"""Each site's records, made up in the shape that the site gives them."""

import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from benchsift.corpus.post import Post

EPOCH, ISO, MOMENT = 1741948200, "2025-03-14T10:30:00Z", datetime(2025, 3, 14, 10, 30, tzinfo=UTC)


def outline(found):
    return [(post.id, post.parent_id, post.author, post.text) for post in found]


def listing(*things):
    return {"kind": "Listing", "data": {"children": [{"kind": kind, "data": data} for kind, data in things]}}


SUBMISSION = {"id": "aa", "title": "A &amp; B", "selftext": "&gt; 30", "author": "ann", "subreddit": "x"}
COMMENT = {"id": "bb", "body": "[deleted]", "author": "[deleted]", "parent_id": "t3_aa", "link_id": "t3_aa"}
REPLY = {"id": "cc", "body": "?a&copy=1 &amp;lt;", "author": "bo", "parent_id": "t1_bb", "link_id": "t3_aa"}
REDDIT = [
    ("t3_aa", None, "ann", "A & B\n\n> 30"),
    ("t1_bb", "t3_aa", None, "[deleted]"),
    ("t1_cc", "t1_bb", "bo", "?a&copy=1 &lt;"),
]


def test_a_reddit_thread(posts):
    replies = listing(("t1", REPLY | {"replies": ""}), ("more", {"id": "dd", "children": ["dd"]}))
    thread = [listing(("t3", SUBMISSION)), listing(("t1", COMMENT | {"replies": replies}))]
    assert outline(posts("a.json", thread)) == REDDIT


def test_a_reddit_listing(posts):
    link = SUBMISSION | {"selftext": "", "permalink": "/r/x/aa/", "created_utc": str(EPOCH), "edited": False}
    assert posts("a.json", listing(("t3", link))) == [
        Post("t3_aa", "A & B", None, "ann", "https://www.reddit.com/r/x/aa/", MOMENT, unedited=True)
    ]


def test_reddit_dumps_and_tables_give_the_same_posts_as_the_thread(posts):
    records = [SUBMISSION, COMMENT, REPLY]
    assert outline(posts("x_comments", "\n".join(map(json.dumps, records)))) == REDDIT
    names = list(SUBMISSION | COMMENT)
    rows = [names, *([record.get(name, "") for name in names] for record in records)]
    assert outline(posts("a.csv", "\n".join(map(",".join, rows)))) == REDDIT


def test_reddit_parents_without_a_prefix(posts):
    found = posts("a.json", [COMMENT | {"parent_id": "aa", "edited": EPOCH}, REPLY | {"parent_id": "bb"}])
    assert [(post.parent_id, post.edited) for post in found] == [("t3_aa", MOMENT), ("t1_bb", None)]


def test_usual_column_names_alone_are_no_site(posts):
    record = {"id": 2, "parent_id": 1, "body": "&amp;", "createdAt": ISO, "url": "https://example.org/2"}
    assert outline(posts("a.jsonl", record)) == [("2", "1", None, "&amp;")]


ISSUE = "https://github.com/o/r/issues/5"
GITHUB = [(ISSUE, None, "ann", "Slow\n\n3 t/s\n"), (f"{ISSUE}#issuecomment-9", ISSUE, "bo", "Same")]


def test_github_rest(posts):
    issue = {"id": 1, "html_url": ISSUE, "title": "Slow", "body": "3 t/s\r\n", "user": {"login": "ann"}, "comments": 1}
    comment = {"id": 9, "html_url": f"{ISSUE}#issuecomment-9", "body": "Same", "user": {"login": "bo"}}
    assert outline(posts("a.json", {"total_count": 1, "items": [issue]}) + posts("b.json", [comment])) == GITHUB


@pytest.mark.parametrize("url", [{"url": ISSUE}, {}])
def test_github_cli(posts, url):
    comment = {"id": "IC_x", "author": {"login": "bo"}, "body": "Same", "createdAt": ISO, "url": GITHUB[1][0]}
    found = posts(
        "a.json", {"author": {"login": "ann"}, "body": "3 t/s\n", "comments": [comment], "title": "Slow"} | url
    )
    assert outline(found) == GITHUB
    assert found[1].created == MOMENT


def test_a_github_discussion(posts):
    url = "https://github.com/o/r/discussions/7"
    reply = {"url": f"{url}#discussioncomment-2", "body": "c", "author": None}
    comment = {"url": f"{url}#discussioncomment-1", "body": "b", "replies": {"edges": [{"node": reply}]}}
    discussion = {"url": url, "title": "a", "body": None, "comments": {"nodes": [comment]}}
    found = posts("a.json", {"data": {"repository": {"discussions": {"nodes": [discussion]}}}})
    assert [(post.id, post.parent_id) for post in found] == [
        (url, None),
        (comment["url"], url),
        (reply["url"], comment["url"]),
    ]


def test_a_reply_to_a_github_review_comment(posts):
    url = "https://github.com/o/r/pull/7#discussion_r"
    assert posts("a.json", [{"html_url": f"{url}22", "body": "b", "in_reply_to_id": 21}])[0].parent_id == f"{url}21"


def test_hacker_news_from_either_api(posts):
    html = "&gt; how fast?<p>It&#x27;s 30 t&#x2F;s<p>- on one card"
    expected = [("hn:1", None, "ann", "A & B"), ("hn:2", "hn:1", "bo", "> how fast?\n\nIt's 30 t/s\n\n- on one card")]
    items = [
        {"id": 1, "type": "story", "by": "ann", "time": EPOCH, "title": "A &amp; B", "kids": [2]},
        {"id": 2, "type": "comment", "by": "bo", "time": EPOCH, "parent": 1, "text": html},
    ]
    child = {"id": 2, "created_at_i": EPOCH, "author": "bo", "parent_id": 1, "text": html, "children": []}
    tree = {"id": 1, "created_at_i": EPOCH, "author": "ann", "title": "A & B", "text": None, "children": [child]}
    hit = {"objectID": "2", "created_at_i": EPOCH, "author": "bo", "parent_id": 1, "comment_text": html}
    assert outline(posts("a.json", items)) == expected
    assert [replace(post, nesting=0) for post in posts("a.json", tree)] == posts("a.json", items)
    assert outline(posts("a.json", {"hits": [hit]})) == expected[1:]


def test_a_deleted_hacker_news_item_keeps_its_place(posts):
    item = {"id": 3, "type": "comment", "deleted": True, "time": EPOCH, "parent": 2}
    assert outline(posts("a.json", item)) == [("hn:3", "hn:2", None, "[deleted]")]


@pytest.mark.parametrize(
    ("avatar", "url"),
    [("/user_avatar/forum.example.org/bo/{size}/1.png", "https://forum.example.org/t/4/1"), ("", None)],
)
def test_a_discourse_topic_has_its_ids_with_or_without_avatars(posts, avatar, url):
    quote = (
        '<aside class="quote"><div class="title">ann:</div><blockquote><p>30 t/s</p></blockquote></aside><p>How?</p>'
    )
    stream = [
        {"post_number": 1, "username": "ann", "cooked": "<p>30 t/s</p>"},
        {"post_number": 2, "username": "bo", "cooked": quote, "avatar_template": avatar, "reply_to_post_number": None},
        {"post_number": 3, "username": "ann", "cooked": "<p>Q4</p>", "reply_to_post_number": 2},
    ]
    found = posts("a.json", {"post_stream": {"posts": stream}, "id": 4, "title": "Rig"})
    assert found[0].url == url
    assert outline(found) == [
        ("4/1", None, "ann", "Rig\n\n30 t/s"),
        ("4/2", "4/1", "bo", "> 30 t/s\n\nHow?"),
        ("4/3", "4/2", "ann", "Q4"),
    ]


def exported(channel_type):
    common = {"timestamp": ISO, "timestampEdited": None, "author": {"id": "5", "name": "ann"}}
    messages = [
        {"id": "10", "content": "a", **common},
        {"id": "11", "content": "b", **common},
        {"id": "12", "content": "c", "reference": {"messageId": "11"}, **common},
    ]
    channel = {"id": "10", "type": channel_type, "name": "Rig"}
    return {"guild": {"id": "1"}, "channel": channel, "messages": messages, "messageCount": 3}


def test_a_discord_channel(posts):
    found = posts("a.json", exported("GuildTextChat"))
    assert [post.parent_id for post in found] == [None, None, "discord:11"]
    assert found[0] == Post("discord:10", "a", None, "ann", "https://discord.com/channels/1/10/10", MOMENT, None, True)


def test_a_discord_thread_hangs_from_its_first_message(posts):
    found = posts("a.json", exported("GuildPublicThread"))
    assert [(post.parent_id, post.text) for post in found] == [
        (None, "Rig\n\na"),
        ("discord:10", "b"),
        ("discord:11", "c"),
    ]


def test_discord_api_messages_and_data_packages(posts):
    message = {"id": "12", "content": "c", "timestamp": ISO, "edited_timestamp": "2025-03-15T10:30:00Z"}
    message["author"] = {"username": "ann"}
    assert posts("a.json", [message | {"message_reference": {"message_id": "11"}}]) == [
        Post("discord:12", "c", "discord:11", "ann", None, MOMENT, MOMENT.replace(day=15))
    ]
    assert posts("a.csv", f"ID,Timestamp,Contents,Attachments\n12,{ISO},c,\n") == [
        Post("discord:12", "c", created=MOMENT)
    ]


def test_a_crosspost_brings_the_original(posts):
    copy = SUBMISSION | {"id": "zz", "title": "Look", "selftext": "", "author": "bo"}
    found = posts("a.json", listing(("t3", copy | {"crosspost_parent_list": [SUBMISSION]})))
    assert outline(found) == [REDDIT[0], ("t3_zz", "t3_aa", "bo", "Look")]


def test_a_forwarded_discord_message_is_read_and_is_no_reply(posts):
    export = exported("GuildTextChat")
    forward = {"content": "", "reference": {"type": "Forward", "messageId": "11"}, "forwardedMessage": {"content": "d"}}
    export["messages"][2] |= forward
    from_api = {"id": "12", "content": "", "timestamp": ISO, "edited_timestamp": None, "author": {"username": "ann"}}
    from_api |= {"message_reference": {"type": 1, "message_id": "11"}}
    from_api |= {"message_snapshots": [{"message": {"content": "d"}}]}
    for content in (export, [from_api]):
        assert outline(posts("a.json", content))[-1] == ("discord:12", None, "ann", "d")


def test_a_discord_threads_name_stands_in_for_its_missing_first_message(thread):
    export = exported("GuildPublicThread")
    del export["messages"][0]
    assert thread("a.json", export) == [(None, "Rig", "discord:10"), ("ann", "b", 0), ("ann", "c", 1)]


def test_the_top_of_a_discord_thread_brings_the_message_that_started_it(thread):
    start = {"id": "10", "content": "a", "timestamp": ISO, "edited_timestamp": None}
    top = start | {"id": "11", "type": 21, "content": "", "message_reference": {"message_id": "10"}}
    assert thread("a.json", [top | {"referenced_message": start}]) == [(None, "a", None), (None, "", 0)]


def test_reddit_records_that_name_or_hold_another(posts):
    assert posts("a.json", SUBMISSION | {"crosspost_parent": "t3_zz"})[0].parent_id == "t3_zz"
    assert outline(posts("a.json", COMMENT | {"submission": SUBMISSION})) == REDDIT[:2]
