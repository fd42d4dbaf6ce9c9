"""Counts of tokens and of requests, as they are marked before any is linked to a speed."""

import pytest

from benchsift.corpus.post import Post

COUNTS = {
    "depth 16000": [
        *("at a depth of 16k", "16k deep", "with 16k tokens already in the context", "at d16000", "16K cached"),
        *(
            "once the context grows to 16k",
            "when the context reaches ~16k tokens",
            "filled up to 16k",
            "16k in, that is",
        ),
        *("on a 16k prompt", "on a 16,000-token prompt", "on a 16.000 token prompt", "with 16 000 tokens of input"),
        *("after feeding it 16k", "having processed 16,000 tokens", "Input token count: 16000", "prompt_tokens: 16000"),
        *("16000 in / 500 out", "ISL 16000, OSL 500", "at long context (16k tokens)", "Prompt\n- Tokens: 16000"),
        "PP-16000",
        *(
            "on a 16k-token system prompt",
            "16k tokens into the chat",
            "p16000/g128",
            "prompt: 16000 tokens",
        ),
    ],
    "context 16000": ["a 16k context window", "context length: 16000", "max context of 16k", "context set to 16000"],
    "tokens 16000": ["with 16k context", "at 16k", "ctx 16k", "mit 16k Kontext"],
    "depth 0, depth 4096, depth 16384": ["at depths 0 / 4096 / 16384", "at depth 0, 4096 and 16384"],
    "depth 2000, depth 8000, depth 32000": ["on 2k, 8k and 32k prompts", "on 2/8/32k prompts"],
    "concurrency 8": [
        *("with 8 concurrent requests", "with eight parallel agents", "at concurrency 8", "at c=8", "at c8", "at bs=8"),
        *("8 requests in flight", "with 8-way concurrency", "across 8 streams", "on 8 slots", "at batch 8", "Users: 8"),
        *(
            "8 prompts at once",
            "8 simultaneous coding sessions",
            "at batch size 8",
            "with 8x parallel requests",
            "with 8x requests",
        ),
    ],
    "concurrency 1": ["single-stream", "for one user", "unbatched"],
    "concurrency 1, concurrency 4, concurrency 16": ["with 1, 4 and 16 concurrent users", "at c=1/4/16"],
    "": [
        *("over 25 prompts", "after two prompts", "in the x16 slot", "on a board with 4 slots", "in pure C99"),
        *("at 38 req/min", "with a 16k budget", "with a reasoning budget of 16k", "on my Intel 265K", "for $2k"),
        *(
            "and it generated 800 tokens",
            "for 800 output tokens",
            "with MTP depth 3",
            "with micro batch 16",
            "in both M.2 slots",
            "with DDR4 C18 sticks",
            "as it drafts 15 tokens",
        ),
        "or 31.4 tok/sec, 820 tokens, 0.45s to first token",
    ],
}


@pytest.mark.parametrize(("words", "counts"), [(words, counts) for counts, all_ in COUNTS.items() for words in all_])
def test_examples(extract, words, counts):
    mentions = extract([Post("1", f"I get 55 t/s here\n\n{words}")]).mentions
    found = [each for each in mentions if each.kind in ("depth", "context", "tokens", "concurrency")]
    assert ", ".join(f"{each.kind} {each.value}" for each in sorted(found, key=lambda each: each.start_char)) == counts
