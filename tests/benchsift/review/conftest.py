import pytest

from benchsift.corpus.post import Post
from benchsift.extract.row import Evidence


@pytest.fixture
def quote():
    """`quote("model", post, "Qwen")`: evidence on the `nth` place, from 0, where the post has these words."""

    def make(field, post, words, nth=0):
        start = -1
        for _ in range(nth + 1):
            start = post.text.index(words, start + 1)
        span = {"start_char": start, "end_char": start + len(words)}
        return Evidence(field=field, post_id=post.id, text=words, rule="by hand", confidence=0.9, **span)

    return make


@pytest.fixture
def quoted_row(make_row, quote):
    """A doubtful row whose fields quote these words: `quoted_row(35, post, {"hardware": "3090"})`."""

    def make(value, post, words=(), **fields):
        row = make_row(value, post=post, **{"confidence": 0.4, **fields})
        row.evidence += [quote(field, post, text) for field, text in dict(words).items()]
        return row

    return make


@pytest.fixture
def post():
    return Post("t3_a", "Qwen3 32B at Q4_K_M on my 3090 gives 35 t/s. The P40 is slower, with 12 t/s in that test.")


@pytest.fixture
def two_rows(store, quoted_row, post):
    """Two stored rows that share a post and their setup's words."""
    words = {"model": "Qwen3 32B", "quant": "Q4_K_M", "hardware": "3090"}
    rows = [
        quoted_row(35, post, words, id="aaaa11110000", doubts=["hardware: two readings are close (a or b)"]),
        quoted_row(12, post, words, id="aaaa22220000", doubts=["hardware: two readings are close (c or d)"]),
    ]
    store(rows, [post])
    return rows


@pytest.fixture
def misquoted(sql):
    """The evidence whose text is not what its post has there, or that a row lacks or has for an empty field."""

    def find():
        wrong = sql("""
            SELECT field, evidence.text FROM evidence JOIN posts ON posts.id = post_id
            WHERE substr(posts.text, start_char + 1, end_char - start_char) <> evidence.text
        """)
        for field in ("value", "model", "hardware", "quant"):
            quoted = f"id IN (SELECT measurement_id FROM evidence WHERE field = '{field}')"
            wrong += sql(f"SELECT '{field}', id FROM measurements WHERE ({field} IS NOT NULL) <> ({quoted})")
        return wrong

    return find


@pytest.fixture
def two_tables(store, make_row):
    """The rows `row31`, `row900` (one run) and `row32` in a table, `row33` in the next, and `row34` in prose."""
    head = "| Run | Prefill t/s | Decode t/s |\n| --- | --- | --- |\n"
    text = f"Two tests\n\n{head}| a | 900 | 31 |\n| b | | 32 |\n### Later\n{head}| c | | 33 |\n\nToday I get 34 t/s."
    post = Post("t3_tables", text)
    rows = {
        value: make_row(value, post=post, id=f"row{value}", confidence=0.5, doubts=["hardware: far"])
        for value in (900, 31, 32, 33, 34)
    }
    rows[900].metric, rows[900].run_id = "prefill", rows[31].run_id
    rows[32].doubts.append("quant: far")
    store(rows.values(), [post])
