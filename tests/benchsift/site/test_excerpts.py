from hypothesis import given, settings
from hypothesis import strategies as st

from benchsift.site.content.excerpts import Span, excerpt


def span(text, words, field="value"):
    return Span(text.index(words), text.index(words) + len(words), field)


def test_a_short_post_is_kept_whole():
    assert excerpt("🙂 a 3090 does 35 t/s", [Span(14, 16, "value"), Span(4, 8, "hardware")]) == [
        ("🙂 a ", None),
        ("3090", "hardware"),
        (" does ", None),
        ("35", "value"),
        (" t/s", None),
    ]


def test_a_long_post_is_cut_at_lines_and_whole_words():
    filler = "word " * 100
    text = f"{filler}\nI get 35 t/s\r\n{filler}on a 3090 {filler}in ollama"
    pieces = excerpt(text, [span(text, "35"), span(text, "3090", "hardware")], [span(text, "ollama", "engine")])
    assert "".join(piece.text for piece in pieces) == "… I get 35 t/s … word word word on a 3090 word word word word …"
    assert [piece.field for piece in pieces if piece.field] == ["value", "hardware"]


def test_a_number_inside_other_evidence_is_still_marked():
    assert excerpt("tg 35 t/s", [Span(3, 5, "value")], [Span(0, 9, "metric")])[1] == ("35", "value")


@settings(derandomize=True, max_examples=100)
@given(st.lists(st.tuples(st.integers(0, 40), st.integers(1, 9), st.sampled_from(["value", "model"])), min_size=1))
def test_overlapping_marks_neither_drop_nor_repeat_text(marks):
    text = "".join(map(chr, range(65, 115)))
    pieces = excerpt(text, [Span(0, 1, "value")], [Span(start, start + size, field) for start, size, field in marks])
    assert "".join(piece.text for piece in pieces) == text
