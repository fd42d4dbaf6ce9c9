"""Each made-up block is run together as a feed does it, and must get its lines back."""

import pytest

from benchsift.extract.text.plain import PlainText

BLOCKS = {
    "pipes": "| gpu | t/s |\n| --- | --: |\n| A2 | 11.5 |\n| L4 | 31.0 |",
    "an empty cell": "| gpu | pp | tg |\n|---|---|---|\n| A2 | | 11.5 |\n| | 905 | 31.0 |",
    "dashes for results": "| gpu | a | pp | tg |\n|---|---|---|---|\n| A2 | 4 | - | - |\n| L4 | 8 | 905 | 31.0 |",
    "inner pipes, and words last": "card | t/s | fits\nA2 | 11.5 | no\nL4 | 31.0 | yes",
    "one value a row": "Model tok/s\nQwen 2.5 14B 31.5\nPhi-4 28.5\nGemma 3 4B 71.0",
    "values before the last": "model size test t/s\nphi 2.1 GiB pp512 812.9 ± 1.5\nphi 2.1 GiB tg128 40.1 ± 0.2",
    "measures in rows": "Metric old new\nPrefill t/s 662 2306\nDecode t/s 16.6 33.5",
    "a short row": "| gpu | pp | tg |\n|---|---|---|\n| A2 | failed |\n| L4 | 905 | 31.0 |",
    "two tables and a log": (
        "ggml_cuda_init: found 1 CUDA devices:\nDevice 0: NVIDIA L4\n| a | t/s |\n|---|---|\n| x | 1.5 |\n"
        "build: 0a1b2c (77)\n| b | c | t/s |\n|---|---|---|\n| y | z | 2.5 |"
    ),
    "no rule": "| phi 3B | tg128 | 40.1 |\n| phi 3B | pp512 | 812.9 |",
    "no outer pipes": "card | speed\n--- | ---\nRTX A2000 | 11.5 t/s\nRTX A4000 | 31.0 t/s",
    "a drawn box": "┌─────┬──────┐\n| gpu | t/s |\n├─────┼──────┤\n| A2 | 11.5 |\n| L4 | 31.0 |\n└─────┴──────┘",
    "plus signs": "+-----+------+\n| gpu | t/s |\n+=====+======+\n| A2 | 11.5 |\n| L4 | 31.0 |\n+-----+------+",
    "a command": "llama-server -m tiny.gguf \\\n--threads 6 \\\n--ctx-size 9000",
    "timings": "prompt eval count: 21 token(s)\nprompt eval rate: 90.5 tokens/s\neval rate: 12.5 tokens/s",
    "keys and values": "Requests sent: 40\nOutput speed (tok/s): 71.5\nMean TTFT (ms): 88.0",
    "names and speeds": "phi-4 Q4: 31.5 t/s\ngemma-2 9B Q8: 22.0 t/s\nolmo 7B: 40 t/s",
    "a list": "What I measured:\n- the old card at 12 t/s\n- the new card at 30 t/s",
    "a numbered list": "In order:\n1. the old card at 12 t/s\n2. the new card at 30 t/s",
    "headings": "Nothing was tuned.\n---\n## Old card\n- cold 12 t/s\n- warm 14 t/s\n## New card",
}
TYPED = [
    "| Qwen3-8B on the small card | | 41.0 | after the update |",
    "- the small card - bought used - does 12 t/s, and the large one - on loan - does 30 t/s",
    "| ------------------------------ | ---------: | ---------: |",
    "    | model                |       size |       test |        t/s |",
]


@pytest.mark.parametrize("block", BLOCKS.values(), ids=BLOCKS)
def test_a_block_gets_its_lines_back(block):
    assert PlainText(f"```\n{' '.join(block.split())}\n```").text == f"```\n{block}\n```"


@pytest.mark.parametrize("name", ["pipes", "an empty cell", "a drawn box", "a list"])
def test_also_outside_a_block(name):
    assert PlainText(" ".join(BLOCKS[name].split())).text == BLOCKS[name]


@pytest.mark.parametrize("line", TYPED)
def test_a_line_that_was_typed_as_one_stays(line):
    assert PlainText(line).text == line


def test_a_key_in_bold_opens_a_line():
    plain = PlainText("```\n**Card:** one small and old card **Speed:** 12 t/s\n```")
    assert plain.text.split("\n")[1:3] == ["Card: one small and old card", "Speed: 12 t/s"]


def test_html_becomes_rows_whose_cells_quote_the_source():
    source = (
        "<table>\n<tr><th rowspan=2>GPU</th><th colspan='2'>t/s</th></tr>\n<tr><th>pp<th>tg</tr>\n"
        "<tr>\n <td> L4 </td>\n <td>905</td><td><b>31.5</b></td></tr></table>"
    )
    plain = PlainText(source)
    assert plain.text.split() == ["|GPU|t/s||", "||pp|tg|", "|L4|905|31.5|"]
    start, end = plain.source_span(plain.text.index("31.5"), plain.text.index("31.5") + 4)
    assert source[start:end] == "31.5"
