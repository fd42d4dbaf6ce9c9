"""Tables of random cells, in any form and however ragged, are read without a fault and quoted exactly."""

import random

from benchsift.corpus.post import Post

LABELS = [
    "", "Model", "t/s", "PP", "pp/tg", "Decode", "TTFT", "TPOT (ms)", "Context", "Depth", "Users", "Batch", "Requests",
    "Prompt", "Output", "Cached", "KV", "ctk", "ngl", "GPUs", "Speedup", "Winner", "Test", "Total", "per user",
    "VRAM (GB)", "Users \\ Depth", "tg128 @ d4096", "c=8", "32k", "Expected", "İ",
]  # fmt: skip
VALUES = [
    "", "-", "0", "1", "8", "512", "32k", "41.5", "0.0", "1,250", "1 250", "981/69", "3–6k", "41.5 ± 0.2", "31 t/s",
    "1.2 s", "+5%", "OOM", "q8_0", "Phi-4", "RTX 3090", "same", "²", "٤", "9" * 30,
]  # fmt: skip
JOINTS = [" | ", "|", "\t", "   ", " ", ",", ";", " - ", " / ", ": ", "\n"]
CAPTIONS = ["", "Decode in tok/s:", "## TTFT (ms)", "By depth (pp/tg):", "It does 41.5 t/s."]


def any_table(chance):
    width, joint = chance.randint(1, 5), chance.choice(JOINTS)
    rows = [chance.choices(LABELS, k=width) for _ in range(chance.choice([0, 1, 1, 1, 2]))]
    header = len(rows)
    for _ in range(chance.randint(1, 4)):
        rows.append([chance.choice(LABELS + VALUES), *chance.choices(VALUES, k=width - chance.choice([0, 1, 1, 1, 2]))])
    edge = "|" if "|" in joint and chance.random() < 0.7 else ""
    lines = [f"{edge}{joint.join(row)}{edge}" for row in rows]
    if chance.random() < 0.5:
        lines.insert(header, "|" + "---|" * width if "|" in joint else " ".join(["---"] * width))
    table = chance.choice(["\n", "\n", "\n\n", " "]).join(lines)
    return f"{chance.choice(CAPTIONS)}\n\n" + chance.choice(["{}", "```\n{}\n```"]).format(table)


def test_any_table(extract):
    chance = random.Random(1)
    posts = {str(n): f"Some tok/s\n\n{any_table(chance)}\n\n{any_table(chance)}" for n in range(150)}
    rows = extract([Post(name, text, None, None) for name, text in posts.items()]).rows
    assert len(rows) > 100
    for row in rows:
        assert row.value > 0
        for quote in row.evidence:
            assert quote.text == posts[quote.post_id][quote.start_char : quote.end_char] != ""
