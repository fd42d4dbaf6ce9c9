"""The fields that the words right around a number give: its metric, its scope, its statistic and the like."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import regex

from benchsift.extract.figures.prose.patterns import ARROW, HEDGE, TOLD_AS
from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.features.sizes import is_beyond_one_stream, pace
from benchsift.extract.linking.features.words import Steps, bucket, gap_between
from benchsift.extract.linking.fields.field import Field, Reach, Situation
from benchsift.extract.linking.ranking import Alternative, Choice
from benchsift.extract.linking.relations import IN_PARAGRAPH, Relation, relation_of
from benchsift.extract.linking.telling import Telling
from benchsift.extract.reading import Reading

OWN_TIME = regex.compile(r"(?: time)? ?[:=]? ?~?[\d.,]+ ?m?s\b(?! ?/| per)")
OWN_TIME_REACH = 24
CHANGES_TO = regex.compile(rf"(?: (?:up |down )?to | vs\.? | ?{ARROW} ?){HEDGE}?")
IS_SAID_OF = regex.compile(rf" {TOLD_AS} {HEDGE}?")
FAR_APART, MOST_CUES = 4, 12
FAST = Steps("a sum of over {} tok/s", 100)
TIMES_ONE_STREAM = Steps("a sum of over {} times one stream's usual speed", 2)
TIMES_APART = Steps("like a speed that is over {} times apart", 1.5, 3)


class Wording(Field):
    reach = Reach.NEAR
    shared_tables = ("wording",)

    def candidates(self, reading: Reading) -> Iterator[Candidate]:
        lower = reading.passage.lower
        for cue in reading.mentions.of(self.name):
            found = self.candidate(reading, cue.value, [cue], f"cue: {lower[cue.start : cue.end]}")
            if OWN_TIME.match(lower, cue.end, cue.end + OWN_TIME_REACH):
                found.features.append("the cue has a time of its own")
            yield found


class Metric(Wording):
    may_be_implied = True

    def implied(self, telling: Telling, situation: Situation) -> list[Alternative]:
        return [*self._like_the_last(telling, situation), *self._like_the_post(situation)]

    def _like_the_post(self, situation: Situation) -> list[Alternative]:
        """A post that speaks only of prefill may not say so again at each number."""
        cues = situation.reading.mentions.of(self.name)[:MOST_CUES]
        if not cues or any(cue.value != "prefill" for cue in cues):
            return []
        found = self.candidate(situation.reading, "prefill", cues[:1])
        where = "title" if found.place.line.kind == "title" else "text"
        return [Alternative("prefill", [f"the only metric of the post, in its {where}"], found, Relation.IMPLIED)]

    def _like_the_last(self, telling: Telling, situation: Situation) -> list[Alternative]:
        """A speed with no cue of its own may be one more of the kind before it."""
        previous, _ = situation.numbers.neighbours(telling)
        cue = previous and previous.chosen(self.name)
        if not previous or not cue or cue.value in (None, "decode") or telling.place.cell:
            return []
        tie = relation_of(telling.place, previous.place)
        if tie.rank > IN_PARAGRAPH:
            return []
        ratio = max(telling.figure.value, previous.figure.value) / min(telling.figure.value, previous.figure.value)
        features = ["like the speed before it", f"like the speed before it: {tie.label}", *TIMES_APART(ratio)]
        return [Alternative(cue.value, features, cue, Relation.IMPLIED)]

    def add_features(self, telling: Telling, alternatives: list[Alternative], situation: Situation) -> None:
        previous, following = situation.numbers.neighbours(telling)
        sizes = [f"at a speed {bucket(telling.figure.value, 30, 100, 250, 1000)}"]
        for other in filter(None, (previous, following)):
            if other.figure.unit == "tok/s" and abs(other.place.line.index - telling.place.line.index) <= 1:
                ratio = telling.figure.value / other.figure.value
                if not 1 / FAR_APART < ratio < FAR_APART:
                    sizes.append(f"far {'faster' if ratio > 1 else 'slower'} than the number beside it")
        earlier = link = None
        if previous and previous.place.sentence == telling.place.sentence:
            earlier = previous.figure.metric or previous.value(self.name)
            link = gap_between(situation.reading, previous.figure.stop, telling.start)
        for alternative in alternatives:
            metric = alternative.value or "decode"
            alternative.features += (f"is {metric}", *(f"{metric}, {size}" for size in sizes))
            cue = alternative.candidate
            if cue and following and telling.start < cue.start and _leads_to(cue, following):
                alternative.features.append("the cue leads to a speed of its own")
            if link and earlier and alternative.value == earlier:
                alternative.features.append(f"as for the number before it, joined by '{link}'")

    def circumstances(self, telling: Telling, reading: Reading) -> Hashable:
        """The cells of a column share their metric, however their sizes differ."""
        return telling.place.cell.column if telling.place.cell else telling

    def columns(self, value: str | None) -> dict[str, Any]:
        return {self.name: value or "decode"}


def _leads_to(cue: Candidate, number: Telling) -> bool:
    """As in "prompt processing is around 900"."""
    is_near = 0 < number.start - cue.end <= OWN_TIME_REACH
    return is_near and IS_SAID_OF.fullmatch(cue.reading.passage.lower, cue.end, number.start) is not None


def share_metrics(speeds: Sequence[Telling], reading: Reading) -> None:
    """Both ends of "from 50 t/s to 120 t/s" are of one phase, at whichever end it is named."""
    for first, second in pairwise(speeds):
        if first.place.cell or first.figure.metric or second.figure.metric:
            continue
        if CHANGES_TO.fullmatch(reading.passage.lower, first.figure.stop, second.start):
            for named, other in ((first, second), (second, first)):
                ours, theirs = named.choices.get("metric"), other.choices.get("metric")
                if ours and ours.value and _firmness(ours) > _firmness(theirs):
                    other.choices["metric"] = ours


def _firmness(metric: Choice | None) -> int:
    if metric is None or metric.value is None:
        return 0
    return 2 if metric.relation is Relation.GIVEN else 1


class SpeedScope(Wording):
    """Whether a speed is one stream's, or the sum over all requests."""

    may_be_implied = True

    def implied(self, telling: Telling, situation: Situation) -> list[Alternative]:
        """With no word beside it, a count of requests may say that a speed is their sum, or a word further off."""
        requests, reading = telling.chosen("concurrency"), situation.reading
        if requests and (requests.value or 0) > 1:
            found = self.candidate(requests.reading, "aggregate", [requests.mention])
            return [Alternative("aggregate", ["implied by the count of requests"], found, Relation.IMPLIED)]
        if requests or not is_beyond_one_stream(telling, self.names):
            return []
        signs = [each for each in reading.mentions.of("concurrency")[:MOST_CUES] if each.value > 1]
        signs += (cue for cue in reading.mentions.of(self.name)[:MOST_CUES] if cue.value == "aggregate")
        if not signs:
            return []
        features = ["a speed beyond one stream, in a post on many requests"]
        return [Alternative("aggregate", features, self.candidate(reading, "aggregate", signs[:1]), Relation.IMPLIED)]

    def add_features(self, telling: Telling, alternatives: list[Alternative], situation: Situation) -> None:
        requests = telling.value("concurrency") or 0
        load = "several requests" if requests > 1 else "one request" if requests else "no count of requests"
        sizes = FAST(telling.figure.value) if requests > 1 else ()
        if requests > 1 and telling.metric == "decode" and (usual := pace(telling, self.names)):
            sizes += TIMES_ONE_STREAM(usual.factor)
        for alternative in alternatives:
            if scope := alternative.value:
                alternative.features += (f"{scope}, with {load}", f"{scope}, for {telling.metric}")
                alternative.features += sizes if scope == "aggregate" else ()
                if requests > 1 and alternative.candidate and _says_single(alternative.candidate):
                    alternative.features.append("a single stream, with several requests")

    def circumstances(self, telling: Telling, reading: Reading) -> Hashable:
        return telling.chosen("concurrency"), telling.metric, is_beyond_one_stream(telling, self.names)


def _says_single(found: Candidate) -> bool:
    return found.reading.passage.lower.startswith("single", found.start)


class Statistic(Wording):
    def add_features(self, telling: Telling, alternatives: list[Alternative], situation: Situation) -> None:
        line = telling.place.line
        for alternative in alternatives:
            if line.kind == "pair" and alternative.candidate and alternative.candidate.start == line.start:
                alternative.features.append("opens the key of the number's line")
