import pytest

from benchsift.extract.text.plain import PlainText


@pytest.mark.parametrize(
    ("source", "plain"),
    [
        ("Q4\\_K\\_M at \\~20", "Q4_K_M at ~20"),
        ("**34** t/s, *really*, with `-fa`", "34 t/s, really, with -fa"),
        ("2*3090 and 4 * 8", "2*3090 and 4 * 8"),
        ("&gt; 5 &amp; &lt; 9&#x200B;", "> 5 & < 9"),
        ("[my run](https://example.org/rtx-4090) is here", "[my run] is here"),
        ("see https://example.org/70b now", "see  now"),
        ("https://huggingface.co/Qwen/Qwen3-8B", "https://huggingface.co/Qwen/Qwen3-8B"),
        ("it’s\u00a012\u2011ish│（ok）", "it's 12-ish|(ok)"),
        ("my ~~3090 at ~30 t/s~~ 4090", "my  4090"),
        ("about ~~30 or ~~40 t/s", "about ~~30 or ~~40 t/s"),
        ("C:\\models", "C:\\models"),
    ],
)
def test_markup_is_seen_through(source, plain):
    assert PlainText(source).text == plain


@pytest.mark.parametrize(
    ("source", "words", "written"),
    [
        ("**34** t/s", "34", "34"),
        ("a **b** Q4\\_K\\_M c", "Q4_K_M", "Q4\\_K\\_M"),
        ("🦙 &amp; [x](https://example.org/1) 20\\~23", "20~23", "20\\~23"),
        ("RTX&nbsp;3090!", "RTX 3090", "RTX&nbsp;3090"),
    ],
)
def test_spans_lead_back_to_the_stored_text(source, words, written):
    plain = PlainText(source)
    start = plain.text.index(words)
    assert source[slice(*plain.source_span(start, start + len(words)))] == written


def test_a_terminals_colours_are_seen_through():
    assert PlainText("I get \x1b[1;32m31 t/s\x1b[0m").text == "I get 31 t/s"
