"""Feeds, saved pages and pasted text that hold several people's posts. All are made up."""

import quopri
from html import escape

import pytest

CHAIN = [("ann", "Rig\n\nfirst", None), ("bo", "second", 0), ("cy", "third", 1)]
FAN = [*CHAIN[:2], ("cy", "third", 0)]
CHAT = [("ann", "first", None), ("bo", "second", None), ("cy", "third", None)]
LINK = "https://www.reddit.com/r/x/comments/1qq7aa/rig/"


def reddit_entry(name, link, author, title, text):
    html = f'<!-- SC_OFF --><div class="md"><p>{text}</p></div><!-- SC_ON -->' if text else ""
    html += f' submitted by <a href="/user/{author}">/u/{author}</a> <a href="{link}">[comments]</a>'
    return f"""<entry><author><name>/u/{author}</name></author><content type="html">{escape(html)}</content>
        <id>{name}</id><link href="{link}"/><updated>2025-03-14T10:30:00Z</updated><title>{title}</title></entry>"""


def atom(*entries):
    return f'<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom"><title>x</title>{"".join(entries)}</feed>'


@pytest.mark.parametrize("name", ["a.rss", "a.xml", "a.txt", "feed"])
def test_the_feed_of_a_reddit_thread(thread, name):
    feed = atom(
        reddit_entry("t3_1qq7aa", LINK, "ann", "Rig", "first"),
        reddit_entry("t1_m1", f"{LINK}m1/", "bo", "/u/bo on Rig", "second"),
        reddit_entry("t1_m2", f"{LINK}m2/", "cy", "/u/cy on Rig", "third"),
    )
    assert thread(name, feed) == FAN


def test_a_link_in_reddits_feed_is_only_its_title(posts):
    [post] = posts("a.rss", atom(reddit_entry("t3_1qq7aa", LINK, "ann", "A &amp; B", "")))
    assert (post.id, post.text, post.created.day, post.edited) == ("t3_1qq7aa", "A & B", 14, None)


RSS = """<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>Forum</title>
    <item><title>Rig</title><dc:creator>ann</dc:creator><description><![CDATA[<p>first</p>]]></description></item>
    </channel></rss>"""


def test_rss(thread, read):
    assert thread("a.rss", RSS) == CHAIN[:1]
    [_], [refusal] = read("a.rss", RSS.removesuffix("</rss>"))
    assert "truncated" in refusal.cause


def test_a_feed_with_entities_of_its_own_is_refused(read):
    found, [refusal] = read("a.rss", f'<!DOCTYPE rss [<!ENTITY a "aaa">]>{RSS}')
    assert not found
    assert "entities" in refusal.cause


def test_other_xml_is_passed_over(posts, notes):
    assert posts("a.xml", "<settings/>") == []
    assert len(notes("a.xml", "<settings/>")) == 1


def old_reddit(kind, name, author, text, inside=""):
    title = '<a class="title">Rig</a>' if kind == "link" else ""
    return f"""<div class="thing {kind}" data-fullname="{name}" data-author="{author}"><div class="entry">{title}
        <div class="usertext-body"><p>{text}</p></div></div><div class="child">{inside}</div></div>"""


def hacker_news(number, author, text, links):
    return f"""<tr class="athing comtr" id="{number}"><td><a class="hnuser">{author}</a>
        <span class="age" title="2025-03-14T10:30:00 1741948200"></span><span class="navs">{links}</span>
        <div class="commtext c00">{text}</div></td></tr>"""


def each_post(template):
    return "".join(template.format(n=n, author=author, text=text) for n, (author, text, _) in enumerate(CHAT, 1))


SAVED = {
    "Reddit": (
        CHAIN,
        """<shreddit-post id="t3_1qq7aa" author="ann" post-title="Rig"><div slot="text-body">first</div></shreddit-post>
        <shreddit-comment thingid="t1_m1" author="bo"><div slot="comment"><p>second</p></div>
        <shreddit-comment thingid="t1_m2" author="cy"><div slot="comment"><p>third</p></div></shreddit-comment>
        </shreddit-comment><aside>More posts: 99 t/s</aside>""",
    ),
    "old Reddit": (
        CHAIN,
        old_reddit("link", "t3_1qq7aa", "ann", "first")
        + old_reddit("comment", "t1_m1", "bo", "second", old_reddit("comment", "t1_m2", "cy", "third")),
    ),
    "Hacker News": (
        CHAIN,
        """<table class="fatitem"><tr class="athing submission" id="1"><td><span class="titleline"><a>Rig</a></span>
        <tr><td><a class="hnuser">ann</a><tr><td><div class="toptext">first</div></table><table>"""
        + hacker_news(2, "bo", "second", '<a href="#4">next</a>')
        + hacker_news(3, "cy", "third", '<a href="#2">parent</a> | <a href="#4">next</a>'),
    ),
    "Discourse": (
        FAN,
        '<div id="topic-title"><h1><a class="fancy-title">Rig</a></h1></div>'
        + each_post("""<article id="post_{n}" data-post-id="9{n}"><div class="names"><a data-user-card="{author}"></a>
            </div><div class="cooked"><p>{text}</p></div></article>"""),
    ),
    "Discourse without scripts": (
        FAN,
        '<div id="topic-title"><h1><a>Rig</a></h1></div>'
        + each_post("""<div id="post_{n}" class="topic-body crawler-post"><span class="creator"><span itemprop="name">
            {author}</span></span><div class="post" itemprop="text"><p>{text}</p></div></div>"""),
    ),
    "XenForo": (
        FAN,
        '<h1 class="p-title-value">Rig</h1>'
        + each_post("""<article class="message message--post" data-author="{author}" data-content="post-{n}">
            <article class="message-body"><div class="bbWrapper">{text}</div></article>
            <aside class="message-signature"><div class="bbWrapper">My old card</div></aside></article>"""),
    ),
    "DiscordChatExporter": (
        [("ann", "a\nb", None), ("ann", "c", None), ("bo", "d", 0)],
        """<div class="chatlog__message-container" data-message-id="1"><span class="chatlog__author" title="ann"></span>
        <div class="chatlog__content"><span class="chatlog__markdown-preserve">a\nb</span></div></div>
        <div class="chatlog__message-container" data-message-id="2"><div class="chatlog__forwarded-content">
        <span class="chatlog__markdown-preserve">c</span></div></div>
        <div class="chatlog__message-container" data-message-id="3"><span class="chatlog__author" title="bo"></span>
        <span class="chatlog__reply-link" onclick="scrollToMessage(event, '1')">a</span>
        <div class="chatlog__content"><span class="chatlog__markdown-preserve">d</span></div></div>""",
    ),
    "Telegram": (
        [("ann", "a", None), ("ann", "b", 0)],
        """<div class="message default" id="message5"><div class="body"><div class="from_name">ann</div>
        <div class="date" title="03.06.2025 10:00:00 UTC+02:00"></div><div class="text">a</div></div></div>
        <div class="message default joined" id="message6"><div class="body"><div class="text">b</div>
        <div class="reply_to"><a href="#go_to_message5">this message</a></div></div></div>""",
    ),
}


@pytest.mark.parametrize("site", SAVED)
def test_a_saved_thread(thread, site):
    expected, body = SAVED[site]
    assert thread("a.html", f"<html><title>Rig : a site</title><body>{body}") == expected


def test_a_page_saved_as_a_single_file(thread):
    html = quopri.encodestring(SAVED["Reddit"][1].replace("third", "30–35").encode()).decode()
    header = 'From: <Saved>\nMIME-Version: 1.0\nContent-Type: multipart/related;\n\tboundary="cut"\n\n'
    part = f"--cut\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n{html}\n--cut--\n"
    assert thread("a.mhtml", header + part) == [*CHAIN[:2], ("cy", "30–35", 1)]


def test_the_top_post_of_a_later_page_opens_no_thread(thread):
    assert thread("a.html", SAVED["XenForo"][1] + '<a class="pageNav-jump--prev">Prev</a>') == CHAT
    assert thread("a.html", SAVED["Discourse"][1].replace("post_", "post_2")) == CHAT


def test_a_page_whose_markup_has_changed_keeps_its_text(posts, notes):
    page = '<shreddit-comment author="bo"><div slot="words">second</div></shreddit-comment>'
    assert [post.text for post in posts("a.html", page)] == ["second"]
    assert "one post" in notes("a.html", page)[0]


PASTED = {
    "Reddit": (
        [("ann", "Rig\nfirst", None), *FAN[1:]],
        "r/x\n•\n2d ago\nann\n\nRig\nfirst\n\nUpvote\n7\n\nDownvote\n\nShare\nu/bo avatar\nbo\n•\n5h ago\n"
        "Top 1% Commenter\nsecond\n\nUpvote\n2\n\nDownvote\nReply\ncy\nOP\n•\n1 hr. ago\n•\nEdited 3m ago\nthird\n",
    ),
    "old Reddit": (
        FAN,
        "Rig\nsubmitted 2 days ago by ann\nfirst\n2 commentssharesave\n[–]bo 3 points 5 hours ago\nsecond\n"
        "permalinkembedsave\n[–]cy 1 point an hour ago\nthird\npermalinkembedsave\n",
    ),
    "Hacker News": (
        FAN,
        "Rig\n9 points by ann 2 days ago | hide | 2 comments\nfirst\n\nbo 5 hours ago | next [–]\n\nsecond\nreply\n\n"
        "cy 1 hour ago | parent | prev [–]\n\nthird\nreply\n",
    ),
    "GitHub": (
        [("ann", "first", None), *FAN[1:]],
        "ann commented on Mar 3, 2025\nfirst\n@bo\nMember\n"
        "bo commented last week\nsecond\ncy commented 2 days ago\nthird",
    ),
    "YouTube": (
        [(f"@{author}", text, None) for author, text, _ in CHAT],
        each_post("@{author}\n{n} days ago\n{text}\n4\nReply\n"),
    ),
    "Discord": (CHAT, each_post("{author} — Yesterday at {n}:05 PM\n{text}\n")),
    "DiscordChatExporter": (CHAT, "Guild: g\nChannel: c\n\n" + each_post("[3/14/2025 {n}:05 PM] {author}\n{text}\n\n")),
    "Telegram": (CHAT, each_post("{author}, [14.03.2025 1{n}:05]\n{text}\n\n")),
}


@pytest.mark.parametrize("site", PASTED)
def test_a_pasted_thread(thread, notes, site):
    expected, text = PASTED[site]
    assert thread("a.txt", text)[-3:] == expected
    assert thread("a.txt", text.replace("\n", " \r\n"))[-3:] == expected
    assert site.lower() in notes("a.txt", text)[0].lower()


def test_a_post_that_quotes_one_byline_stays_whole(posts):
    text = "As was said:\n\nbo\n•\n5h ago\nit is 30 t/s\n"
    assert [post.text for post in posts("a.txt", text)] == [text]
