"""Counts of tokens and of requests: the depth, the window and the concurrency."""

from collections.abc import Hashable, Iterator

from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.features.of_numbers.programs import add_programs
from benchsift.extract.linking.features.sizes import is_beyond_one_stream
from benchsift.extract.linking.features.words import Steps, word_before
from benchsift.extract.linking.fields.field import Field, Reach, Situation
from benchsift.extract.linking.ranking import Alternative
from benchsift.extract.linking.relations import IN_LINE
from benchsift.extract.linking.telling import Telling
from benchsift.extract.mention import Mention
from benchsift.extract.reading import Reading

TOKENS = Steps("over {} tokens", 0, 127, 2047, 16000, 120000)
SETTINGS_REACH, CUE_REACH, SPEED_REACH = 50, 70, 30


class TokenCount(Field):
    """A bare count of tokens may be the window or the depth, so it is a candidate for both."""

    shared_tables: tuple[str, ...] = ("setup", "count")

    def candidates(self, reading: Reading) -> Iterator[Candidate]:
        mentions = reading.mentions
        windows = {each.value for each in mentions.of("context")}
        counts = {each.value for kind in ("context", "depth", "tokens") for each in mentions.of(kind)}
        stated = {each.value for each in mentions.of(self.name)}
        largest = max(counts, default=0)
        with_speeds = {each.value for each in mentions.of("tokens") if _has_a_speed_beside(each, reading)}
        for mention in (*mentions.of(self.name), *mentions.of("tokens")):
            tokens = mention.value
            shape = "a power of two" if tokens.bit_count() == 1 else "round" if tokens % 100 == 0 else "uneven"
            found = self.candidate(reading, tokens, [mention], f"tokens: {shape}", *TOKENS(tokens))
            if mention.kind == self.name:
                found.features.append("said to be of this kind")
                found.features += ["the only one said to be of this kind"] if len(stated) == 1 else ()
            elif windows:
                found.features.append(f"{'equal to' if tokens in windows else 'other than'} a window that is stated")
            if mention.kind == "tokens":
                if len(with_speeds) > 1 and tokens in with_speeds:
                    found.features.append("one of several counts that have speeds")
                start, end = reading.layout.sentence_span(found.place.sentence)
                cues = mentions.within("fill", max(start, mention.start - CUE_REACH), min(end, mention.end + CUE_REACH))
                found.features += dict.fromkeys(f"a count beside a word for {cue.value}" for cue in cues)
            if tokens == largest:
                found.features.append(f"the post's {'largest' if len(counts) > 1 else 'only'} count")
            start, end = mention.start - SETTINGS_REACH, mention.end + SETTINGS_REACH
            if mentions.within("kv", start, end) or mentions.within("flag", start, end):
                found.features.append("a count among settings")
            if opener := word_before(reading, mention.start):
                found.features += [f"{trait}, after '{opener}'" for trait in sorted(mention.traits)]
            yield found

    def add_features(self, telling: Telling, alternatives: list[Alternative], situation: Situation) -> None:
        for alternative in alternatives:
            if alternative.candidate and alternative.relation:
                where = "in its line" if alternative.relation.rank <= IN_LINE else "elsewhere"
                for trait in sorted(alternative.candidate.mention.traits):
                    alternative.features += (f"{trait}, {where}", f"{trait}, for {telling.metric}")
            else:
                alternative.features.append(f"none, for {telling.metric}")


def _has_a_speed_beside(count: Mention, reading: Reading) -> bool:
    line = reading.place(count.start).line
    start, end = max(line.start, count.start - SPEED_REACH), min(line.end, count.end + SPEED_REACH)
    return reading.figures_before(start) < reading.figures_before(end)


class Depth(TokenCount):
    reach = Reach.POST

    def candidates(self, reading: Reading) -> Iterator[Candidate]:
        for found in super().candidates(reading):
            if found.mention.kind == self.name and "command" in found.mention.traits:
                found.features.append("set by an option")
            yield found

    def add_features(self, telling: Telling, alternatives: list[Alternative], situation: Situation) -> None:
        """The tokens that were just read are the depth at which the answer is written, unless they were a test's."""
        super().add_features(telling, alternatives, situation)
        previous, _ = situation.numbers.neighbours(telling)
        if not previous or (previous.metric, telling.metric) != ("prefill", "decode"):
            return
        prompt = previous.chosen(self.name)
        if (
            prompt
            and "bench prompt" not in prompt.mention.traits
            and telling.place.line.index - previous.place.line.index <= 1
        ):
            for alternative in alternatives:
                alternative.features += (
                    ["the prompt of the prefill before it"] if alternative.gist == prompt.gist else ()
                )

    def circumstances(self, telling: Telling, reading: Reading) -> Hashable:
        return super().circumstances(telling, reading), telling.metric


class Context(TokenCount):
    shared_tables = ("setup", "setting", "count")

    def may_be_the_subject(self, telling: Telling, found: Candidate) -> bool:
        is_window = found.mention.kind == "context" or "context" in found.mention.rule
        return is_window and found.in_use and found.value != telling.value("depth")

    def add_features(self, telling: Telling, alternatives: list[Alternative], situation: Situation) -> None:
        super().add_features(telling, alternatives, situation)
        add_programs(telling, alternatives, situation.reading)
        if not (depth := telling.chosen("depth")) or depth.value is None:
            return
        for alternative in alternatives:
            if found := alternative.candidate:
                if found.mention is depth.mention:
                    alternative.features.append("it is the depth")
                elif found.value < depth.value:
                    alternative.features.append("smaller than the depth")

    def circumstances(self, telling: Telling, reading: Reading) -> Hashable:
        return super().circumstances(telling, reading), telling.value("depth")


class Concurrency(Field):
    reach = Reach.POST
    shared_tables = ("setup", "count")

    def add_features(self, telling: Telling, alternatives: list[Alternative], situation: Situation) -> None:
        if is_beyond_one_stream(telling, self.names):
            for alternative in alternatives:
                alternative.features += ["several, for a speed beyond one stream"] * ((alternative.value or 0) > 1)
