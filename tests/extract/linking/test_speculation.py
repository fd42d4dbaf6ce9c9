"""Which runs had a draft, in posts that measure with and without one. All posts are made up."""

import pytest

BENCH = """| model | size | params | test | t/s |
|---|---|---|---|---|
| qwen3 32B Q4_K | 18.4 GiB | 32.76 B | tg128 | 37.12 ± 0.1 |"""


@pytest.mark.parametrize(
    ("text", "drafted"),
    [
        ("Qwen3-32B on a 3090\n\nMTP - Off | 35 t/s\n\nMTP - On | 58 t/s", [False, True]),
        ("Trying MTP on my 3090\n\nllama.cpp: 36 t/s\nllama.cpp + MTP: 57 t/s", [False, True]),
        ("Qwen3-32B on a 3090\n\nWith DFlash my best run was 81.5 vs 36.2 tok/s.", [True, False]),
        ("Qwen3-32B on a 3090\n\nI now see 52 t/s with specdec.", [True]),
        (
            "DFlash on a 3090\n\n| Model | Baseline t/s | Tuned t/s |\n|---|---|---|\n| Qwen3-32B | 36.1 | 74.3 |",
            [False, True],
        ),
        (f"Qwen3-32B with MTP on a 3090\n\nMTP gives me 61 t/s in chat.\n\n{BENCH}", [True, False]),
    ],
)
def test_only_the_runs_with_a_draft_are_speculative(rows, text, drafted):
    assert [bool((row.flags or {}).get("speculative")) for row in rows(text)] == drafted
