"""Times a worker's job on texts that make patterns and linkers go quadratic, at one size and at four times that.

Linear growth is a ratio near 4, and quadratic near 16. Exits with 1 if any ratio is above 8.
"""

import sys
import time
from collections.abc import Callable

from benchsift.corpus.post import Post
from benchsift.gazetteers.loader import shipped_gazetteers
from benchsift.run.job import read_batch
from benchsift.run.rules import Rules
from benchsift.warehouse.planning.pending import Batch

SPEED = "I get 35 t/s with Qwen3-32B Q4_K_M on my RTX 3090."
WORST_RATIO = 8
# A quicker case is run again until it has taken this long, and its best time counts.
LEAST_SECONDS = 0.2

Posts = list[Post]


def one_post(text: str) -> Posts:
    return [Post("0", text)]


def run_of(piece: str) -> Callable[[int], Posts]:
    return lambda count: one_post(f"{SPEED} {piece * count} t/s {SPEED}")


def lines(pattern: str, head: str = "") -> Callable[[int], Posts]:
    return lambda count: one_post(head + "".join(pattern.format(n=n + 1) for n in range(count)))


def deep_thread(count: int) -> Posts:
    return [Post(str(n), SPEED, str(n - 1), "ann") for n in range(count)]


def wide_thread(count: int) -> Posts:
    replies = [Post(str(n + 1), "I get 35 t/s.", "0", "ann") for n in range(count)]
    return one_post("Qwen3-32B Q4_K_M on an RTX 3090.\n" * count) + replies


CASES: dict[str, tuple[Callable[[int], Posts], int]] = {
    **{
        f"a run of {piece!r}": (run_of(piece), 100_000) for piece in ("1", "|", "*", "-", " ", "\n", "(", "`", "_", ">")
    },
    **{f"a run of {piece!r}": (run_of(piece), 20_000) for piece in ("1 ", "1,", "1.", "1/", "1x", "a-", " -c", "**a ")},
    "speeds in one sentence": (lines("{n} t/s, "), 5000),
    "speeds with their setups": (lines("Qwen3-32B Q4_K_M on an RTX 3090 gives {n} t/s.\n"), 5000),
    "one speed, told again and again": (lines(SPEED + " "), 5000),
    "a long table": (lines("| Qwen3-32B | {n} |\n", "| model | t/s |\n|---|---|\n"), 5000),
    "a table of depths and users": (
        lines("| {n} | 4 | 9{n} | {n}.5 |\n", "| ctx | users | pp | tg t/s |\n|-|-|-|-|\n"),
        4000,
    ),
    "a table of measures in rows": (lines("| tg128 run {n} | {n}.5 | 7 |\n", "| test | A | B |\n|-|-|-|\n"), 4000),
    "a table in CSV": (lines("a{n},{n}.5\n", "model,tok/s\n"), 4000),
    "a table as a list": (lines("- run {n}: {n}.5\n", "In tok/s:\n"), 4000),
    "a table with a line for each cell": (lines("a{n}\n{n}.5\n", "model\ntok/s\n"), 4000),
    "small tables under captions": (lines("## tg128, run {n}\n| a | b |\n|-|-|\n| x | {n}.5 |\n"), 2000),
    "a table on one line": (lines(" | Qwen3-32B | {n} |", "| model | t/s | |---|---|"), 5000),
    "tables on one line": (lines("| model | t/s | |---|---| | Qwen3-32B | {n} | "), 2000),
    "a block on one line": (lines("Key {n}: 1 t/s - a: ## b --- \\ ", "```\n"), 2000),
    "a table in HTML": (lines("<tr><td rowspan=9>Qwen3-32B<td colspan=9>{n} t/s", "<table>"), 2000),
    "output: a long log": (
        lines("task {n} | eval time = 9.0 ms / 9 tokens ( 1.0 ms per token, {n}.5 tokens per second) "),
        2000,
    ),
    "output: JSON lines": (lines('{{"response": "a", "eval_count": {n}, "eval_duration": 9000}}\n'), 2000),
    "output: JSON left open": (lines('{{"avg_ts": 1, "a{n}": [[1, "text": ["b", '), 2000),
    "output: CSV": (lines("128,0,0,{n} ", "n_gen,n_prompt,n_depth,avg_ts "), 2000),
    "output: keys without quotes": (lines("eval_duration=1 avg_ts,avg_ts: a-b = {n} "), 2000),
    "prose: labelled numbers": (lines("{n} pp {n} tg / pp/tg: 9/{n} "), 2000),
    "prose: a list under its unit": (lines("RTX 3090 - {n} (x)\n", "Speeds (t/s)\n"), 2000),
    "prose: verbs and no speed's unit": (lines("I get only to be able {n} ", SPEED), 2000),
    "prose: a series of counts": (lines("{n}k / ", f"{SPEED} At depths "), 4000),
    "prose: first-token times": (lines("TTFT {n} ms vs "), 2000),
    "prose: speeds set against each other": (lines("from {n}.5 vs {n}.7 to {n} for decode (", SPEED), 2000),
    "names: series of cache types": (lines("f16, q8_0 vs q4_0 KV cache or ", SPEED), 2000),
    "names and one speed": (lines("RTX 3090 Qwen3-{n}B Q4_0 ", SPEED), 5000),
    "names in lists": (lines("GLM 4.5/4.6, Qwen3 4/8/14B, a 4B FooLM model, cluster of 4 ", SPEED), 2000),
    "names: one list of versions": (lines("/4.6", f"{SPEED} GLM 4.5"), 8000),
    "a deep thread": (deep_thread, 2000),
    "many replies to a long post": (wide_thread, 2000),
}


def seconds(rules: Rules, posts: Posts) -> float:
    batch = Batch(posts, [post.id for post in posts])
    times: list[float] = []
    while sum(times) < LEAST_SECONDS:
        started = time.process_time()
        failures = read_batch(rules, batch).failures
        times.append(time.process_time() - started)
        if failures:
            sys.exit(str(failures[0]))
    return min(times)


def main() -> None:
    rules = Rules.of(shipped_gazetteers())
    too_steep = False
    print("| Input | Size | CPU | Against a quarter of the size |\n| --- | --- | --- | --- |")
    for name, (make, size) in CASES.items():
        if all(word in name for word in sys.argv[1:]):
            # Patterns are compiled when they are first needed, which is no part of the timing.
            read_batch(rules, Batch(make(10), []))
            small, large = (seconds(rules, make(count)) for count in (size // 4, size))
            ratio = large / small
            too_steep |= ratio > WORST_RATIO
            shown = name.replace("|", "\\|")
            print(f"| {shown} | {size:,} | {large:.3f} s | {ratio:.1f} |", flush=True)
    sys.exit(too_steep)


if __name__ == "__main__":
    main()
