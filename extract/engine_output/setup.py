"""The setup that a run's output states outright, as `Figure.given` takes it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from benchsift.extract.engine_output.run import Run, Value
from benchsift.extract.mention import Mention
from benchsift.extract.mentions.flags.placing import ALL_ON_THE_GPU, OFFLOADS, placement_by
from benchsift.extract.mentions.index import MentionIndex
from benchsift.normalize.names import Names

TRAITS = frozenset({"log"})
VAGUE_MODELS = frozenset({"family_only", "size_only"})


def stated(run: Run, kind: str, source: Value, value: Any) -> Mention:
    return Mention(kind, source.start, source.end, value, run.format, traits=TRAITS)


def labelled(run: Run, kind: str, source: Value, value: Any) -> Mention:
    """For what the words before a number say, and not the number itself."""
    return Mention(kind, *(source.label or (source.start, source.end)), value, run.format, traits=TRAITS)


def counts_of(run: Run) -> Iterator[tuple[str, Mention]]:
    if depth := _depth(run):
        yield "depth", stated(run, "depth", *depth)
    yield from windows_of(run).items()
    if requests := run.count("concurrency"):
        yield "concurrency", stated(run, "concurrency", run.setup["concurrency"], requests)
    elif run.count("requests") == 1:
        yield "concurrency", stated(run, "concurrency", run.setup["requests"], 1)
    if depth and _was_mostly_cached(run, depth[1] or 0):
        yield "prompt_cache", stated(run, "prompt_cache", depth[0], "warm")


def windows_of(run: Run) -> dict[str, Mention]:
    role = "full_context" if "full_context" in run.setup else "context"
    window = run.count(role)
    return {"context": stated(run, "context", run.setup[role], window)} if window else {}


def _was_mostly_cached(run: Run, depth: int) -> bool:
    new = run.count("prompt")
    counts_a_cache = "cached" in run.setup or "filled" in run.setup
    return bool(new and counts_a_cache and not run.setup["prompt"].slot.rough and depth > 2 * new)


def _depth(run: Run) -> tuple[Value, int | None] | None:
    """The tokens before the first that was written, with the value that says most of it. None where it has none."""
    setup, prompt, cached = run.setup, run.count("prompt") or 0, run.count("cached") or 0
    requests = run.count("requests") or run.count("concurrency")
    # A batched benchmark's cache holds all its requests.
    is_shared = "prompt" in setup and "test" not in setup and (requests or 1) > 1 and "generated" in setup
    if (depth := run.count("depth")) and not is_shared:
        return setup["depth"], depth
    for role in ("filled", "full_context"):
        if filled := run.count(role):
            depth = filled - (run.count("generated") or 0)
            # The last token that was written is not in the cache.
            return (setup["prompt"], prompt) if prompt and depth <= prompt + 1 else (setup[role], max(depth, 0) or None)
    if (total := run.count("all_prompts")) and requests:
        return setup["all_prompts"], round(total / requests)
    # A prompt that was all in the cache is counted as one token.
    if prompt == 1 and not cached:
        return setup["prompt"], None
    if prompt:
        return setup["cached" if cached > prompt else "prompt"], cached + prompt
    nothing_before = setup.get("depth") or setup.get("test")
    return (nothing_before, None) if nothing_before else None


def settings_of(run: Run, names: Names) -> Iterator[tuple[str, Mention]]:
    for value in run.setup.values():
        if value.slot.flag and (flag := names.flags.read(value.slot.flag, value.text)):
            yield f"flags.{flag.value[0]}", stated(run, "flag", value, flag.value[1])
    for value in run.results:
        if value.slot.role == "draft_acceptance":
            yield "flags.speculative", labelled(run, "flag", value, value=True)
    if build := run.count("build"):
        yield "engine_version", stated(run, "engine_version", run.setup["build"], f"b{build}")
    sides = [run.setup[side] for side in ("kv_k", "kv_v") if side in run.setup]
    types = [found for side in sides if (found := names.kv_types.read(side.text))]
    if len(types) == 2:
        start, end = min(side.start for side in sides), max(side.end for side in sides)
        known = all(each.known for each in types)
        yield "kv", Mention("kv", start, end, tuple(each.value for each in types), run.format, known, traits=TRAITS)


def names_of(run: Run, mentions: MentionIndex) -> Iterator[tuple[str, Mention]]:
    """Only names that leave nothing to fill in: the post around a vague one may know better."""

    def inside(kind: str, role: str) -> list[Mention]:
        value = run.setup.get(role)
        return list(mentions.within(kind, value.start, value.end)) if value else []

    models = [model for model in inside("model", "model") if model.value.total_params_b and not model.value.hosted]
    if models and models[-1].traits.isdisjoint(VAGUE_MODELS):
        yield "model", models[-1]
    is_rough = "quant" in run.setup and run.setup["quant"].slot.rough
    own, in_the_name = inside("quant", "quant"), inside("quant", "model")
    if quants := (in_the_name or own) if is_rough else (own or in_the_name):
        yield "quant", quants[-1]
    if backends := inside("backend", "backend"):
        yield "backend", backends[0]
    on_the_cpu = "cpu" in run.setup and (
        "gpus" not in run.setup or _flag(run, "--n-gpu-layers") == "0" or _flag(run, "--device") == "none"
    )
    devices = inside("hardware", "cpu" if on_the_cpu else "gpus")
    uses_all = _flag(run, "--split-mode") != "none" and _flag(run, "--device") in (None, "auto")
    if devices and (uses_all or len(devices) == 1):
        yield "hardware", rig_of(devices)
    if on_the_cpu:
        yield "placement", stated(run, "placement", run.setup["cpu"], "cpu")


def rig_of(devices: Sequence[Mention]) -> Mention:
    """From a list that names each device, also those of one kind."""
    counts = Counter(device.value for device in devices)
    rig = tuple(replace(device, count=count) for device, count in counts.items())
    return replace(devices[0], end=devices[-1].end, value=rig)


def placement_of(given: dict[str, Mention]) -> dict[str, Mention]:
    """Only where the output's own flags leave no doubt: a count of layers may or may not be all of them."""
    flags = {name.removeprefix("flags."): flag for name, flag in given.items() if flag.kind == "flag"}
    signs = {placement_by(name, flag.value): flag for name, flag in flags.items()}
    may_move_tensors = any(str(flags[name].value) != "0" for name in ("override_tensor", "fit_target") if name in flags)
    for sign in (OFFLOADS,) if may_move_tensors else (OFFLOADS, ALL_ON_THE_GPU):
        if flag := signs.get(sign):
            return {"placement": replace(flag, kind="placement", value=sign[0])}
    return {}


def _flag(run: Run, spelling: str) -> str | None:
    return run.setup[spelling].text if spelling in run.setup else None
