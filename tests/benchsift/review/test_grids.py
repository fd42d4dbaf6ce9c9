"""A table that is wider than the screen's pane."""

import pytest
from rich.console import Console

from benchsift.corpus.post import Post
from benchsift.review.screen.panes import View, post_text
from benchsift.warehouse.decisions.cases import Case

LINES = [
    "| model               |      size | backend | n_ubatch | flash_attn |  test |     t/s |",
    "| ------------------- | --------: | ------- | -------: | ---------: | ----: | ------: |",
    "| otter 8B Q4_K - Med |  4.68 GiB | Vulkan  |     2048 |          1 | pp512 | 2210.50 |",
    "| otter 8B Q4_K - Med |  4.68 GiB | Vulkan  |     2048 |          1 | tg128 |   71.25 |",
]


@pytest.fixture
def shown(make_row):
    def show(text, width):
        post = Post("t3_a", text)
        case = Case(make_row(71.25, post=post), [post])
        whole, before = post_text(case, [], View("model", True, width))
        assert whole.plain.removeprefix(before.plain).startswith("71.25")
        return [" ".join(line.plain.split()) for line in whole.wrap(Console(), width or 200)]

    return show


@pytest.mark.parametrize("line_end", ["\n", " "], ids=["in lines", "run together"])
def test_each_row_keeps_to_a_line_and_the_numbers_row_loses_no_cell(shown, line_end):
    lines = shown(f"My runs\n\n{line_end.join(LINES)}\n\nThat is all.", 46)
    assert (lines[0], lines[-1]) == ("My runs", "That is all.")
    assert [line.split()[-2:] for line in lines[1:4]] == [["test", "t/s"], ["pp512", "2210.50"], ["tg128", "71.25"]]
    for cell in ("otter 8B Q4_K - Med", "4.68 GiB", "n_ubatch: 2048", "flash_attn: 1"):
        assert cell in " ".join(lines[3:])


@pytest.mark.parametrize("width", [120, None], ids=["it fits", "as written"])
def test_otherwise_it_stays_as_it_is(shown, width):
    assert shown("My runs\n\n" + "\n".join(LINES), width)[-1] == " ".join(LINES[-1].split())
