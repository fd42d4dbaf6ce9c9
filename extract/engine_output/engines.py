"""The engine that an output's format gives away."""

from collections.abc import Iterator, Sequence

from benchsift.extract.engine_output.run import Run
from benchsift.extract.engine_output.setup import TRAITS
from benchsift.extract.mention import Mention
from benchsift.extract.mentions.index import MentionIndex
from benchsift.normalize.engines import EngineNames


def engines_of(runs: Sequence[Run], mentions: MentionIndex, names: EngineNames) -> Iterator[Mention]:
    """Mentions and no certainties, since front ends and forks print their engine's output too."""
    named = {mention.value for mention in mentions.of("engine")}
    logged = {mention.value for mention in mentions.of("engine") if "log" in mention.traits}
    parents = {entry.fork_of for name in named if (entry := names.entry(name))}
    spans = set()
    for run in runs:
        if run.engine is None:
            continue
        entry = names.entry(run.engine)
        name = entry.name if entry else run.engine
        # Where a fork or its parent is named, the writer's words tell better which of the two it was.
        if name in logged or name in parents or (entry and entry.fork_of in named):
            continue
        first = run.results[0]
        span = run.header or first.label or (first.start, first.end)
        if span not in spans:
            spans.add(span)
            traits = TRAITS | {"front_end"} if entry and entry.front_end else TRAITS
            yield Mention("engine", *span, name, run.format, known=entry is not None, traits=traits)


def foreign_engines(runs: Sequence[Run], mentions: MentionIndex) -> Iterator[Mention]:
    """A tool that times any server may copy the header of one engine's table."""
    for start, end in {run.header for run in runs if run.header and not run.engine}:
        # The words of a header include the bar before its first cell.
        yield from (engine for engine in mentions.within("engine", start - 2, end) if "log" in engine.traits)
