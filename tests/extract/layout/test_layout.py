"""Lines, sections, sentences and clauses."""

import pytest

from benchsift.extract.layout.page import Layout
from benchsift.extract.text.passage import PassageReader
from benchsift.extract.text.plain import PlainText

READER = PassageReader([])
KINDS = {
    "heading": ["## Results", "#Results", "<summary>Results</summary>"],
    "label": ["With flash attention on:", "Second rig"],
    "item": ["- a first point", "* a first point", "2. a second point", "Qwen3-8B 61 t/s"],
    "rule": ["|:-|:-|", "+----+----+"],
    "pair": ["GPU: RTX 3090", "- Speed: 35 t/s", "threads = 8"],
    "command": ["llama-server -m a.gguf", "vllm serve Qwen/Qwen3-8B", "--ctx-size 8192 \\", "$ ./run.sh"],
    "log": ["llama_model_loader: loaded meta data", "eval rate: 30 tokens/s", "INFO engine started"],
    "table": ["| a | b |\n|---|---|\n| 1 | 2 |", "a\tb\n1\t2"],
    "prose": ["It runs well enough.", "Is that good?", "Either this | or that, I think."],
}


def layout_of(text, titled=False):
    plain = PlainText(text)
    return Layout(plain, READER.read(plain.text), titled=titled)


def places(text, *words):
    layout = layout_of(text)
    return [layout.place(text.index(word)) for word in words]


@pytest.mark.parametrize(("kind", "text"), [(kind, text) for kind, texts in KINDS.items() for text in texts])
def test_kinds_of_line(kind, text):
    assert layout_of(text).lines[0].kind == kind


def test_only_a_first_post_has_a_title():
    assert [layout_of("It runs.", titled).lines[0].kind for titled in (True, False)] == ["title", "prose"]


def test_quotations_and_code():
    lines = layout_of("> quoted\n>70 t/s is no quotation\n```\n# no heading\n```\n    indented\nplain").lines
    assert [line.quoted for line in lines] == [True, False, False, False, False]
    assert [line.code for line in lines] == [False, False, True, True, False]
    assert lines[2].kind != "heading"


def test_a_section_reaches_to_the_next_heading_that_is_not_deeper():
    text = "# Rigs\n## Old\nalpha\n### Tuned\nbeta\n## New\ngamma"
    old, tuned, new = (place.line.section for place in places(text, "alpha", "beta", "gamma"))
    assert tuned.within(old)
    assert not new.within(old)
    assert new.parent is old.parent


@pytest.mark.parametrize(
    ("text", "is_one"),
    [
        ("It was alpha. Then came beta.", False),
        ("It was alpha vs. beta.", True),
        ("It was alpha at 3.5 and then beta.", True),
        ("- alpha\n- beta", False),
        ("This alpha is in a line of prose that some editor has wrapped at a fixed\nwidth, and so is beta.", True),
        ("llama-server -m alpha \\\n  --alias beta", True),
        ("| alpha | beta |\n|---|---|\n| 1 | 2 |", False),
    ],
)
def test_sentences(text, is_one):
    alpha, beta = places(text, "alpha", "beta")
    assert (alpha.sentence == beta.sentence) == is_one


@pytest.mark.parametrize(
    ("between", "clauses", "contrasts"), [(" with 1,200 ", 0, 0), (", ", 1, 0), (" and ", 1, 0), (" but ", 1, 1)]
)
def test_clauses(between, clauses, contrasts):
    alpha, beta = places(f"alpha{between}beta", "alpha", "beta")
    assert (beta.clause - alpha.clause, beta.contrasts - alpha.contrasts) == (clauses, contrasts)


@pytest.mark.parametrize(
    "text",
    [
        "| x | left | right |\n|---|---|---|\n| row | 11 | 22 |",
        "x\tleft\tright\nrow\t11\t22",
        "\tleft\tright\nrow\t11\t22",
        "left\tright\nrow\t11\t22",
        "| x | left | right |\n|---|---|---|\n| a | 1 | 2 |\nA remark.\n| b | 3 | 4 |\n| row | 11 | 22 |",
    ],
)
def test_a_cell_knows_its_header(text):
    assert [place.cell.header.text for place in places(text, "11", "22")] == ["left", "right"]


def test_a_table_stands_under_the_label_above_its_header():
    label, row = places("Second rig\n\n| a | b |\n|:-|:-|\n| 1 | 27 |", "Second", "27")
    assert row.line.label == label.line.index


def test_an_indented_line_stands_under_its_item():
    outer, inner, following = places("- First rig\n  - Speed: 31\n- Other rig", "First", "31", "Other")
    assert (inner.line.label, following.line.label) == (outer.line.index, -1)
