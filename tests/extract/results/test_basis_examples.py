"""Made-up replies whose speeds are all results, or all no results."""

import pytest

RESULTS = [
    "On Linux I will usually get about 21 t/s.",
    "Same here, about 14 t/s with the Q4.",
    "Around 14 t/s on a 3060.",
    "14 t/s on my M2 Max, which is fine for me.",
    "It's slow, like 3 t/s, but it works.",
    "Mine sits at 22 tok/s if I keep the context short.",
    "If I offload 20 layers I get 9 t/s.",
    "When I tried it last week it would do 9 t/s at best.",
    "I could only get 9 t/s out of it.",
    "I couldn't get more than 9 t/s.",
    "I can't get past 9 t/s no matter what I try.",
    "I never saw more than 9 t/s.",
    "I think I got about 18 t/s last time.",
    "IIRC it was around 18 t/s on my 7900 XTX.",
    "I expected more, but it's only 18 t/s.",
    "Better than I expected: 18 t/s on a Ryzen 7 5800X.",
    "Not bad at all, 18 t/s with Qwen3-32B on the P40.",
    "Why am I only getting 4 t/s?",
    "Is it normal that I get 4 t/s on a 3090?",
    "Any idea why mine runs at 4 t/s?",
    "I'm stuck at 4 t/s and need help.",
    "I want to improve my current 4 t/s.",
    "You need the latest build, it gave me 44 t/s.",
    "Try -fa, that took me to 44 t/s.",
    "You should try ik_llama.cpp, I get 44 t/s with it.",
    "For reference, my 4090 does 44 t/s.",
    "For comparison, Gemma 3 27B runs at 33 tok/s on the same card.",
    "We serve it at 900 tok/s on two H100s.",
    "The 3090 has 936 GB/s and I measure 38 t/s on it.",
    "With only 3B active parameters it flies: 92 tok/s on my M4 Max.",
    "That's 92 tok/s on my laptop, up from last month.",
    "It ended up at 27 t/s after tuning.",
    "Can confirm, 27 t/s here too.",
    "Just ran it for you: 27.4 t/s.",
    "I'd say I average 27 t/s in daily use.",
    "My fine-tune runs at 61 t/s on a 4070.",
    "I trained it myself, and inference is 61 t/s on a 4070.",
    "It is usable at 7 t/s on my old Xeon.",
    "I can live with the 7 t/s I get.",
    "After raising the power limit I see 41 t/s.",
    "I finally hit my goal and got 41 t/s.",
]
NO_RESULTS = [
    "> I am only getting 2 t/s out of it\n\nWhich build is that?",
    "So the predicted speed is about 7.2 t/s.",
    "It ran at 90k t/s during training.",
    "You're looking at 3-4 t/s with that much offloading.",
    "Expect about 3 t/s.",
    "Probably 5 t/s at most.",
    "My guess is 5 t/s.",
    "I'd be surprised if it broke 5 t/s.",
    "You'd be lucky to see 5 t/s.",
    "That card is good for maybe 15 t/s.",
    "It ought to manage 15 t/s.",
    "With 256 GB/s the ceiling is 6 t/s.",
    "256 GB/s over 40 GB gives 6 t/s.",
    "That puts the upper bound at 6 t/s.",
    "I need something that does 30 t/s.",
    "I'm looking for a setup that can do 30 t/s.",
    "I'd like at least 30 t/s.",
    "30 t/s would be perfect.",
    "30 t/s is all I need.",
    "10 t/s is the minimum for coding.",
    "Most people read at about 5 tokens per second.",
    "Human reading speed is 5 t/s.",
    "Nobody wants to wait at 2 t/s.",
    "Who needs 200 t/s anyway?",
    "Is 20 t/s realistic with this build?",
    "Has anyone reached 20 t/s on a Mac?",
    "How do I get 20 t/s?",
    "Anything under 20 t/s feels slow.",
    "I consider 20 t/s usable.",
    "I find anything below 20 t/s annoying.",
    "As long as it stays above 10 t/s I don't care.",
    "Imagine running this at 1000 t/s.",
    "Wake me up when it does 50 t/s on one card.",
    "Say it does 50 t/s, then a long answer takes a minute.",
    "At 50 t/s a million tokens would take 5.5 hours.",
    "With a second card I'd be at 40 t/s.",
    "The next step is to get it to 40 t/s.",
    "Our SLA is 40 t/s per user.",
    "Good luck getting 10 t/s on that.",
    "There is no way it does 100 t/s.",
    "I would rather have a smart model at 5 t/s.",
    "Enjoy your 1 t/s.",
    "Fine-tuning ran at 2,400 tok/s.",
    "The TTS model has a TTFT of 90 ms.",
    "The stream is rate-limited to 20 tokens/s.",
]
STILL_WRONG = {"When I tried it last week it would do 9 t/s at best.", "Human reading speed is 5 t/s."}
MISJUDGED = pytest.mark.xfail(reason="misjudged")


@pytest.mark.parametrize(
    ("text", "is_result"),
    [
        pytest.param(text, texts is RESULTS, marks=[MISJUDGED] if text in STILL_WRONG else [])
        for texts in (RESULTS, NO_RESULTS)
        for text in texts
    ],
)
def test_examples(rows, text, is_result):
    (row,) = rows([("ann", "How fast is it?"), ("bob", text)])
    assert (row.basis != "estimated") == is_result
