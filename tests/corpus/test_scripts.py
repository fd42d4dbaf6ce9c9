"""Tables as people's own scripts and scraping services lay them out. All are made up."""

import pytest

from benchsift.corpus.ids import is_site_wide

LINK = "https://www.reddit.com/r/x/comments/1qq7aa/rig/"
# A post, a comment on it, and a reply to that.
CHAIN = [("ann", "Rig\n\nfirst", None), ("bo", "second", 0), ("cy", "third", 1)]
# A post, and two comments on it.
FAN = [("ann", "Rig\n\nfirst", None), ("bo", "second", 0), ("cy", "third", 0)]

LAYOUTS = {
    "bare ids and full parents": (
        CHAIN,
        """id,parent_id,author,title,body
        1qq7aa,,ann,Rig,first
        m8aaaa1,t3_1qq7aa,bo,,second
        m8aaaa2,t1_m8aaaa1,cy,,third""",
    ),
    "bare ids and bare parents": (
        CHAIN,
        """type,id,parent_id,subreddit,author,title,text
        post,1qq7aa,,x,ann,Rig,first
        comment,m8aaaa1,1qq7aa,x,bo,,second
        comment,m8aaaa2,m8aaaa1,x,cy,,third""",
    ),
    "a column for each kind of id": (
        CHAIN,
        """post_id,comment_id,parent_id,author,title,body
        1qq7aa,,,ann,Rig,first
        1qq7aa,m8aaaa1,t3_1qq7aa,bo,Rig,second
        1qq7aa,m8aaaa2,t1_m8aaaa1,cy,Rig,third""",
    ),
    "the post copied beside each comment": (
        CHAIN,
        """post_id,post_title,post_body,post_author,comment_id,comment_parent_id,comment_author,comment_body
        1qq7aa,Rig,first,ann,m8aaaa1,t3_1qq7aa,bo,second
        1qq7aa,Rig,first,ann,m8aaaa2,t1_m8aaaa1,cy,third""",
    ),
    "the post's columns have plain names": (
        FAN,
        """id,title,selftext,author,comment_author,comment_body
        1qq7aa,Rig,first,ann,bo,second
        1qq7aa,Rig,first,ann,cy,third""",
    ),
    "the comment's columns have plain names": (
        FAN,
        """Submission Title,Submission Text,Submission Author,ID,Author,Body
        Rig,first,ann,m8aaaa1,bo,second
        Rig,first,ann,m8aaaa2,cy,third""",
    ),
    "the title repeated, under pandas' index": (
        FAN,
        """,title,id,author,body,score
        0,Rig,1qq7aa,ann,first,1
        1,Rig,m8aaaa1,bo,second,1
        2,Rig,m8aaaa2,cy,third,1""",
    ),
    "a kind, and the post's id on every row": (
        FAN,
        """Type,Post_id,Title,Author,Text
        Post,1qq7aa,Rig,ann,first
        Comment,1qq7aa,Rig,bo,second
        Comment,1qq7aa,Rig,cy,third""",
    ),
    "a kind and nothing else": (
        FAN,
        """type,title,author,text
        post,Rig,ann,first
        comment,,bo,second
        comment,,cy,third""",
    ),
    "a submission's id": (
        FAN,
        """id,submission_id,author,title,body
        1qq7aa,1qq7aa,ann,Rig,first
        m8aaaa1,1qq7aa,bo,,second
        m8aaaa2,1qq7aa,cy,,third""",
    ),
    "permalinks alone": (
        FAN,
        f"""permalink,author,title,body
        {LINK},ann,Rig,first
        {LINK}m8aaaa1/,bo,,second
        {LINK}m8aaaa2/,cy,,third""",
    ),
    "a forum's topic and post numbers": (
        FAN,
        """topic_id,post_id,username,subject,message
        40,901,ann,Rig,first
        40,902,bo,Re: Rig,second
        40,903,cy,Re: Rig,third""",
    ),
    "a thread's title and address": (
        FAN,
        """thread_title,thread_url,author,content
        Rig,https://example.org/t/4,ann,first
        Rig,https://example.org/t/4,bo,second
        Rig,https://example.org/t/4,cy,third""",
    ),
    "Apify, with full ids": (
        CHAIN,
        f"""body,createdAt,dataType,id,parentId,parsedId,postId,title,url,username
        first,2026-02-01T10:00:00Z,post,t3_1qq7aa,,1qq7aa,,Rig,{LINK},ann
        second,2026-02-01T11:00:00Z,comment,t1_m8aaaa1,t3_1qq7aa,m8aaaa1,t3_1qq7aa,,{LINK}m8aaaa1/,bo
        ,2020-01-01T00:00:00Z,community,t5_aa,,aa,,A community,,
        third,2026-02-01T12:00:00Z,comment,t1_m8aaaa2,t1_m8aaaa1,m8aaaa2,t3_1qq7aa,,{LINK}m8aaaa2/,cy""",
    ),
    "Apify, with parsed ids": (
        CHAIN,
        f"""authorName,body,dataType,id,parsedId,parsedParentId,parsedPostId,postTitle,postUrl,title,url
        ann,first,post,t3_1qq7aa,1qq7aa,,,,{LINK},Rig,
        bo,second,comment,m8aaaa1,,1qq7aa,1qq7aa,Rig,,,{LINK}m8aaaa1/
        cy,third,comment,m8aaaa2,,m8aaaa1,1qq7aa,Rig,,,{LINK}m8aaaa2/""",
    ),
    "floats for ids": (
        CHAIN,
        """id,reply_to,author,title,text
        1,nan,ann,Rig,first
        2,1.0,bo,,second
        3,2.0,cy,,third""",
    ),
}


def table(text):
    return "\n".join(map(str.strip, text.splitlines()))


def records(text):
    names, *rows = (line.split(",") for line in table(text).splitlines())
    return [{name: value for name, value in zip(names, row, strict=True) if value} for row in rows]


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_thread_in_a_table(thread, notes, name):
    expected, text = LAYOUTS[name]
    assert thread("a.csv", table(text)) == expected
    assert notes("a.csv", table(text)) == []


@pytest.mark.parametrize("name", [name for name in LAYOUTS if name != "floats for ids"])
def test_the_same_in_json_without_the_empty_cells(thread, name):
    expected, text = LAYOUTS[name]
    assert thread("a.json", records(text)) == expected


@pytest.mark.parametrize("header", ["post_id,body", "post_id,comment", "submission_id,text", "link_id,body"])
def test_comments_that_only_name_their_post(posts, header):
    found = posts("a.csv", f"{header}\n1qq7aa,one\n1qq7aa,two\n")
    assert [(post.text, post.parent_id) for post in found] == [("one", "t3_1qq7aa"), ("two", "t3_1qq7aa")]
    assert found[0].id != found[1].id


def test_posts_and_comments_in_two_files_meet(posts):
    [post] = posts("posts.csv", "id,title,selftext,score\n1qq7aa,Rig,first,3\n")
    [comment] = posts("comments.csv", "comment_id,post_id,body\nm8aaaa1,1qq7aa,second\n")
    assert comment.parent_id == post.id == "t3_1qq7aa"
    assert comment.id == "t1_m8aaaa1"


def test_post_id_is_the_rows_own_where_nothing_says_otherwise(posts):
    assert [(post.id, post.parent_id) for post in posts("a.csv", "post_id,text\n7,a\n8,b\n")] == [
        ("7", None),
        ("8", None),
    ]


def test_comments_below_several_posts_answer_none_of_them(thread):
    assert [parent for *_, parent in thread("a.csv", "type,text\npost,a\npost,b\ncomment,c\n")] == [None] * 3


def test_ids_may_start_again_in_each_thread(thread):
    found = thread("a.csv", "thread,id,text\n5,1,a\n5,2,b\n6,1,c\n6,2,d\n")
    assert found == [(None, "a", None), (None, "b", 0), (None, "c", None), (None, "d", 2)]


def test_a_threads_first_post_is_its_oldest(thread):
    found = thread("a.csv", "thread_id,date,text\n5,2026-01-03,b\n5,2026-01-02,a\n")
    assert found == [(None, "b", 1), (None, "a", None)]


def test_people_who_chose_one_title_are_no_thread(thread):
    found = thread("a.csv", "id,title,selftext,author\n1qq7aa,Slow?,a,ann\n1qq7bb,Slow?,b,bo\n")
    assert found == [("ann", "Slow?\n\na", None), ("bo", "Slow?\n\nb", None)]


@pytest.mark.parametrize("header", ["id,subreddit,title,body", "id,subreddit,title,selftext", "id,score,title,body"])
@pytest.mark.parametrize("number", ["1", "p1", "row12", "post1234", "c000012"])
def test_a_row_number_is_no_reddit_id(posts, header, number):
    assert not any(is_site_wide(post.id) for post in posts("a.csv", f"{header}\n{number}1,x,A,a\n{number}2,x,,b\n"))


@pytest.mark.parametrize(
    "text",
    [
        "id,parent,is_submitter,body\nm8aaaa1,1qq7aa,False,a",
        f"post_url,comment_text\n{LINK},a",
        f"url,comment_id,comment\n{LINK},1,a",
    ],
)
def test_other_ways_to_name_the_submission(posts, text):
    assert [post.parent_id for post in posts("a.csv", text)] == ["t3_1qq7aa"]


def test_a_parent_may_be_an_object(posts):
    assert posts("a.json", {"id": 2, "parent": {"id": 1}, "text": "a"})[0].parent_id == "1"


@pytest.mark.parametrize(
    ("written", "author"),
    [
        *((name, None) for name in ("None", "nan", "NULL", "[deleted]", "Deleted User", "<NA>")),
        *((name, "ann") for name in ("u/ann", "/u/ann", "Redditor(name='ann')")),
        ("Nan", "Nan"),
        ("zoe\u0308", "zo\xeb"),
    ],
)
def test_authors(posts, written, author):
    assert posts("a.csv", f"author,text\n{written},a\n")[0].author == author


@pytest.mark.parametrize("cell", ["\"['it is 30', 'and 31 here']\"", '"[""it is 30"", ""and 31 here""]"'])
def test_comments_listed_in_one_cell(thread, cell):
    found = thread("a.csv", f"title,selftext,comments\nRig,first,{cell}\n")
    assert found == [(None, "Rig\n\nfirst", None), (None, "it is 30", 0), (None, "and 31 here", 0)]


@pytest.mark.parametrize("is_nested", [True, False])
def test_the_comments_that_urs_saves(posts, thread, is_nested):
    post = {"author": "u/ann", "permalink": "/r/x/comments/1qq7aa/rig/", "selftext": "first", "title": "Rig"}
    common = {"link_id": "t3_1qq7aa", "created_utc": "2026-02-01 10:00:00", "edited": False}
    reply = {"author": "u/cy", "body": "third", "id": "m2", "parent_id": "t1_m1", **common}
    comment = {"author": "u/bo", "body": "second", "id": "m1", "parent_id": "t3_1qq7aa", **common}
    comments = [comment | {"replies": [reply]}] if is_nested else [comment, reply]
    saved = {"scrape_settings": {"url": LINK}, "data": {"submission_metadata": post, "comments": comments}}
    assert thread("a.json", saved) == CHAIN
    assert [post.id for post in posts("a.json", saved)] == ["t3_1qq7aa", "t1_m1", "t1_m2"]


def test_a_subreddit_that_urs_saves_has_rules_that_are_no_posts(thread):
    post = {
        "author": "u/ann",
        "id": "1qq7aa",
        "permalink": "/r/x/comments/1qq7aa/",
        "selftext": "first",
        "title": "Rig",
    }
    rules = {"rules": [{"kind": "all", "description": "Be kind", "short_name": "Kind", "created_utc": 1741948200}]}
    assert thread("a.json", {"scrape_settings": {}, "data": [post], "subreddit_rules": rules}) == CHAIN[:1]


LONG = "With the small model my old card gives about 30 t/s all day long"


def test_a_description_is_the_text_where_there_is_no_other(posts):
    assert posts("a.csv", f"title,description\nRig,{LONG}\n")[0].text == f"Rig\n\n{LONG}"


@pytest.mark.parametrize("header", ["title,Bericht", "text,Bericht"])
def test_a_long_text_that_was_not_read_is_named(notes, header):
    [note] = notes("a.csv", f"{header}\nRig,{LONG}\n")
    assert "'Bericht'" in note
    assert notes("a.csv", f"{header}\nRig,{LONG}\n", columns={"text": "Bericht"}) == []


@pytest.mark.parametrize(
    "frame",
    [
        {"id": {"0": 1, "1": 2}, "text": {"0": "a", "1": "b"}},
        {"0": {"id": 1, "text": "a"}, "1": {"id": 2, "text": "b"}},
        {"columns": ["id", "text"], "index": [0, 1], "data": [[1, "a"], [2, "b"]]},
        {"schema": {"fields": [{"name": "id"}]}, "data": [{"id": 1, "text": "a"}, {"id": 2, "text": "b"}]},
        {"id": [1, 2], "text": ["a", "b"]},
    ],
    ids=["columns", "index", "split", "table", "lists"],
)
def test_json_from_pandas(posts, frame):
    assert [(post.id, post.text) for post in posts("a.json", frame)] == [("1", "a"), ("2", "b")]
