"""Results, hearsay, and numbers that are no result."""

import pytest

BASES = {
    "measured": [
        "I get 12 t/s with Qwen3-32B on my P40.",
        "Just tested it: 12.4 tok/s.",
        "My old laptop manages 12 t/s.",
        "I'm only getting 12 t/s on my P40, is that normal?",
        "I was able to get 12 t/s.",
        "Getting 12 t/s with the new build.",
        "Quite happy with 12 t/s from a used card.",
        "I do not want a record, but the box gets 12 t/s.",
        "It should be faster, but I only see 12 t/s.",
        "It will never be quick (it gets 12 t/s with Qwen3-32B).",
    ],
    "cited": [
        "A friend of mine gets 12 t/s on his P40.",
        "According to their blog post, it reaches 12 t/s on a P40.",
        "Someone reported 12 t/s on a P40.",
        "He gets 12 t/s on a P40.",
        "The README says it does 12 t/s on a P40.",
        "I saw a post where a P40 did 12 t/s.",
        "That is close to their 12 t/s on a P40.",
    ],
    "estimated": [
        "You should get 8-10 t/s with that card.",
        "I would expect maybe 12 t/s.",
        "My target is at least 20 t/s.",
        "I hope to reach 20 t/s.",
        "Would a P40 give me 15 t/s?",
        "In theory, 400 GB/s of bandwidth / 20 GB = 20 t/s.",
        "Anything above 5 t/s is usable.",
        "You should be able to get 12 t/s.",
        "Can I get 12 t/s out of a P40?",
        "I am trying to push it to 30 t/s.",
        "If you get 12 t/s, something is wrong.",
        "What is the cheapest way to run it at a decent speed (about 10 t/s)?",
        "For me even 2 t/s is plenty.",
        "A card that does 50 t/s saves you hours.",
        "The agent has a sub-2s TTFT budget.",
        "0.7 * 400 / 16 = 17.5 tokens per second.",
        "Your 12 t/s looks odd.",
        "The planner now estimates:\n\n- Qwen3-32B: ~37 tok/s",
        "### Expected behavior\n\nAround 130 tokens/s",
    ],
}
PARENT = ("ann", "Qwen3-32B on a P40\nI get 12 t/s out of it with the default settings.")


@pytest.mark.parametrize(("basis", "text"), [(basis, text) for basis, texts in BASES.items() for text in texts])
def test_bases(rows, basis, text):
    assert [row.basis for row in rows([("ann", "Speeds"), ("bob", text)])] == [basis]


@pytest.mark.parametrize(
    "lines",
    [
        "- Qwen3-32B: ~37 tok/s\n- Gemma 3 12B: ~83 tok/s",
        "| Model | t/s |\n|---|---|\n| Qwen3-32B | 37 |\n| Gemma 3 12B | 83 |",
    ],
)
@pytest.mark.parametrize(
    ("lead_in", "values"),
    [
        ("My estimates:", []),
        ("Projected speeds for this card (not measured):", []),
        ("I typed my card and both models into a site that says what fits. " * 2 + "It predicts:", []),
        ("Faster than expected:", [37, 83]),
        ("Estimated vs measured, and these are the measured ones:", [37, 83]),
    ],
)
def test_the_words_above_a_list_hold_for_it(results, lead_in, lines, values):
    assert results(f"A new card\n\n{lead_in}\n\n{lines}") == values


def test_a_title_may_introduce_guesses(results):
    assert results("For my card, the planner predicts:\n\n- Qwen3-32B: ~37 tok/s\n- Gemma 3 12B: ~83 tok/s") == []


def test_a_guess_beside_a_result(rows):
    found = rows("I get 35 t/s on my RTX 3090. A 5090 would probably get 60 t/s.")
    assert [(row.value, row.basis, row.headline) for row in found] == [(35, "measured", True), (60, "estimated", False)]
    assert any(doubt.startswith("basis: ") for doubt in found[1].doubts)


@pytest.mark.parametrize(
    ("reply", "values"),
    [
        ("> I get 12 t/s out of it\n\nThat is slow.", []),
        ("&gt; I get 12 t/s out of it\n\nI get 35 t/s on my RTX 3090.", [35]),
        ("12 t/s? That sounds too slow for your card.", []),
        ("I also get 12 t/s on my P40.", [12]),
    ],
)
def test_a_quotation_or_an_echo_of_the_parent_is_no_result(results, reply, values):
    assert results([PARENT, ("bob", reply)]) == values


@pytest.mark.parametrize(
    "text",
    [
        "Flash attention made it 5 t/s faster.",
        "I lost 3 t/s with the new driver.",
        "I get 2x the t/s now.",
        "I get 2.5 it/s in Stable Diffusion, no idea about t/s.",
        "My LoRA training runs at 1800 tokens/s.",
    ],
)
def test_differences_and_other_speeds_are_no_results(results, text):
    assert results(text) == []
