"""A post is known by what it is: the same one again is one post, and different ones never merge."""

import pytest

RUN = "My old RTX 3090 manages 35 t/s with Qwen3-32B at Q4_K_M"
OTHER_RUN = "Gemma 3 12B crawls along at 9 t/s on this laptop"
EDITED = f"{RUN}. Edit: that is with flash attention on."
ANN, BOB = {"author": "ann"}, {"author": "bob"}
NOON = {"created": "2025-06-01T12:00:07Z"}


def test_a_moved_or_renamed_file_adds_nothing(shelf):
    page = shelf.folder / "a.txt"
    page.write_text(RUN)
    shelf.load(page)
    [(post_id,)] = shelf.sql("SELECT id FROM posts")
    summary = shelf.load(page.rename(shelf.folder / "b.txt"))
    assert (summary.new_posts, summary.changed_posts, shelf.sql("SELECT id FROM posts")) == (0, 0, [(post_id,)])
    assert shelf.folder.name not in post_id


def test_a_page_with_a_source_is_one_post_by_any_path(shelf, monkeypatch):
    (shelf.folder / "a.txt").write_text(RUN)
    monkeypatch.chdir(shelf.folder)
    assert [shelf.load(path, source="f").new_posts for path in ("a.txt", shelf.folder / "a.txt")] == [1, 0]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"id": 1, **ANN}, {"id": 7, **ANN}),
        ({"id": 1, **ANN, **NOON}, {"id": "t1_x", **ANN, **NOON}),
        ({"id": "t1_x", **ANN, **NOON}, {"id": 1, **ANN, "created": "2025-06-01"}),
        ({"id": 1, **ANN, **NOON}, {"id": 1, "author": "[deleted]"}),
        ({"id": 1}, {"id": 2}),
    ],
)
def test_one_post_under_two_labels(shelf, first, second):
    shelf.add(first | {"text": RUN}, name="a.jsonl")
    shelf.add(second | {"text": RUN}, name="b.jsonl")
    assert shelf.sql("SELECT text, author FROM posts") == [(RUN, first.get("author"))]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"id": 1, "text": RUN, **ANN}, {"id": 1, "text": OTHER_RUN, **BOB}),
        ({"id": 1, "text": RUN, **ANN}, {"id": 1, "text": OTHER_RUN, **ANN}),
        ({"id": 1, "text": RUN}, {"id": 1, "text": OTHER_RUN}),
        ({"id": 1, "text": RUN, **ANN}, {"id": 1, "text": RUN, **BOB}),
        ({"id": 1, "text": RUN, **ANN}, {"id": 1, "text": RUN.replace("35", "36"), **BOB}),
        ({"id": 1, "text": RUN, **ANN, **NOON}, {"id": 1, "text": EDITED, **ANN, "created": "2025-06-02T09:00:00Z"}),
        ({"id": "t1_a", "text": RUN, **ANN}, {"id": "t1_b", "text": RUN, **ANN}),
    ],
)
@pytest.mark.parametrize("in_one_file", [True, False])
def test_two_posts_stay_two(shelf, first, second, in_one_file):
    for posts in [(first, second)] if in_one_file else [(first,), (second,)]:
        shelf.add(*posts)
    assert shelf.texts() == sorted([first["text"], second["text"]])


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"id": "t1_a"}, {"id": "t1_a"}),
        ({"id": 1}, {"id": 1}),
        ({"id": 1, **ANN}, {"id": 5, **ANN}),
        ({"id": 1, **ANN, **NOON}, {"id": 5, **ANN, **NOON}),
    ],
)
def test_an_edit_is_that_post_and_keeps_the_earlier_text(shelf, first, second):
    shelf.add(first | {"text": RUN})
    summary = shelf.add(second | {"text": EDITED})
    assert (summary.new_posts, summary.changed_posts) == (0, 1)
    assert (shelf.texts(), shelf.texts("earlier_texts")) == ([EDITED], [RUN])


def test_a_rewritten_post_is_known_by_its_author_and_second(shelf):
    shelf.add({"id": 1, "text": RUN, **ANN, **NOON})
    shelf.add({"id": 2, "text": "Never mind, I had misread the log.", **ANN, **NOON})
    assert shelf.texts("earlier_texts") == [RUN]


def test_ids_that_restart_in_each_thread_keep_replies_with_their_own(shelf):
    def thread(name):
        return [
            {"id": 1, "text": f"About {name}", "author": f"{name}-fan"},
            {"id": 2, "parent_id": 1, "text": f"More on {name}", "author": f"{name}-foe"},
        ]

    shelf.add(*thread("cats"), *thread("dogs"))
    shelf.add(*thread("owls"), *thread("cats"))
    assert shelf.replies() == {f"More on {name}": f"About {name}" for name in ("cats", "dogs", "owls")}
    assert len(shelf.texts()) == 6


def test_the_same_words_under_two_parents_are_two_posts(shelf):
    for name in ("cats", "dogs"):
        shelf.add({"id": 1, "text": f"About {name}"}, {"id": 2, "parent_id": 1, "text": "Same here", **ANN})
    assert shelf.texts().count("Same here") == 2


def test_a_reply_takes_no_parent_from_a_night_with_other_numbers(shelf):
    shelf.add({"id": 1, "text": RUN, **ANN}, {"id": 2, "text": "Nice.", **BOB})
    shelf.add({"id": 2, "parent_id": 1, "text": "I get 61 t/s.", "author": "cy"})
    assert shelf.replies() == {}


def test_a_reply_finds_its_parent_in_a_later_file_with_steady_ids(shelf):
    shelf.add({"id": "k9x2mq7", "parent_id": "b7f3zz1", "text": "I get 61 t/s."}, name="comments.jsonl")
    shelf.add({"id": "b7f3zz1", "text": RUN}, name="topics.jsonl")
    assert shelf.replies() == {"I get 61 t/s.": RUN}


@pytest.mark.parametrize(
    "mark",
    [
        "",
        "[removed]",
        "[ Removed by moderator ]",
        "[deleted by user]",
        "(post deleted by author)",
        "[flagged]",
        "*This message was deleted.*",
    ],
)
def test_a_mark_of_removal_replaces_nothing(shelf, mark):
    shelf.add({"id": "t1_a", "text": RUN, **ANN})
    shelf.add({"id": "t1_a", "text": mark, "author": "[deleted]", "edited": "2030-01-01"})
    assert shelf.sql("SELECT text, author FROM posts") == [(RUN, "ann")]


@pytest.mark.parametrize("title", ["[deleted by user]", "My speeds"])
def test_a_title_with_no_body_replaces_nothing(shelf, title):
    shelf.add({"id": "t3_a", "title": "My speeds", "selftext": RUN})
    shelf.add({"id": "t3_a", "title": title, "selftext": ""})
    assert shelf.texts() == [f"My speeds\n\n{RUN}"]


def test_words_about_removal_are_an_edit(shelf):
    shelf.add({"id": "t1_a", "text": RUN})
    shelf.add({"id": "t1_a", "text": "I removed the second card (removed for noise), and get 33 t/s"})
    assert shelf.texts("earlier_texts") == [RUN]


def test_the_newer_file_wins_whatever_its_name_or_turn(shelf):
    old = shelf.write([{"id": "t1_a", "text": RUN}], "s/day9.jsonl")
    new = shelf.write([{"id": "t1_a", "text": EDITED}], "s/day10.jsonl")
    shelf.load(new)
    shelf.load(old)
    assert shelf.texts() == [EDITED]


def test_a_copy_of_an_old_file_brings_no_old_text_back(shelf):
    shelf.add({"id": "t1_a", "text": RUN})
    shelf.add({"id": "t1_a", "text": EDITED})
    shelf.add({"id": "t1_a", "text": RUN}, name="backup/monday.jsonl")
    assert shelf.texts() == [EDITED]


def test_an_edit_that_is_taken_back_is_followed(shelf):
    for text in (RUN, EDITED, RUN):
        shelf.add({"id": "t1_a", "text": text})
    assert (shelf.texts(), shelf.texts("earlier_texts")) == ([RUN], [EDITED])


def test_in_a_file_that_dates_edits_a_copy_with_no_date_is_the_first_text(shelf):
    shelf.add({"id": "t1_a", "text": EDITED, "edited": "2025-06-02"})
    shelf.add({"id": "t1_a", "text": RUN}, {"id": "t1_b", "text": OTHER_RUN, "edited": "2025-06-01"})
    assert shelf.texts() == sorted([EDITED, OTHER_RUN])


@pytest.mark.parametrize("later", ["Thanks", "Thanks, that was it"])
def test_a_few_words_under_a_removed_post_are_not_taken_for_an_earlier_reply(shelf, later):
    shelf.add({"id": 1, "text": RUN, **BOB}, {"id": 2, "parent_id": 1, "text": "Thanks", **ANN})
    shelf.add({"id": 3, "text": "[deleted]"}, {"id": 4, "parent_id": 3, "text": later, **ANN})
    assert shelf.sql("SELECT count(*) FROM posts WHERE author = 'ann'") == [(2,)]
