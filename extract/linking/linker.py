"""Decides every field of every number in a post."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, zip_longest

from benchsift.extract.linking.chooser import Chooser, Numbers
from benchsift.extract.linking.features.of_candidates.above import inherited
from benchsift.extract.linking.fields.catalog import Fields
from benchsift.extract.linking.fields.field import Field
from benchsift.extract.linking.fields.flags import flag_groups
from benchsift.extract.linking.fields.qualifiers import share_metrics
from benchsift.extract.linking.ranking import Alternative, certain
from benchsift.extract.linking.relations import Relation
from benchsift.extract.linking.survey import Thread
from benchsift.extract.linking.telling import Telling
from benchsift.extract.linking.weights import Weights


def link_in_step(posts: Iterable[Iterator[None]]) -> None:
    """One field for all the posts, and then the next, so that its code stays in the processor's cache."""
    for _ in zip_longest(*posts):
        pass


class PostLinker:
    """`keeps_rankings` is for those who explain or learn from a choice, and so need all its alternatives."""

    def __init__(self, thread: Thread, fields: Fields, weights: Weights, *, keeps_rankings: bool = False) -> None:
        self._thread, self._fields, self._weights, self._keeps_rankings = thread, fields, weights, keeps_rankings
        self._reading = thread.post.reading

    def steps(self, tellings: Sequence[Telling]) -> Iterator[None]:
        """Links the numbers, and pauses after each field."""
        for _, in_card in groupby(tellings, key=lambda telling: telling.place.line.card):
            yield from self._link_card(list(in_card))

    def _link_card(self, tellings: list[Telling]) -> Iterator[None]:
        speeds = [telling for telling in tellings if telling.figure.is_speed]
        for telling in tellings:
            self._take_given(telling)
        if unsaid := [telling for telling in speeds if not telling.figure.metric]:
            self._decide(self._fields.metric, unsaid, Numbers(self._thread.post, speeds))
            share_metrics(speeds, self._reading)
        for telling in tellings:
            telling.metric = telling.figure.metric or telling.value("metric") or "decode"
        numbers = Numbers(self._thread.post, tellings)
        for field in self._fields.before_flags:
            yield
            self._decide(field, tellings, numbers)
        yield
        self._decide_flags(tellings, numbers)
        for field in self._fields.after_flags:
            yield
            self._decide(field, tellings, numbers)

    def _take_given(self, telling: Telling) -> None:
        """What a format states outright is not ranked."""
        for name, mention in telling.figure.given.items():
            found = self._fields.named(name).candidate(self._reading, mention.value, [mention])
            telling.choices[name] = certain(Alternative(mention.value, [], found, Relation.GIVEN))

    def _decide(self, field: Field, tellings: list[Telling], numbers: Numbers) -> None:
        offer, above = numbers.survey.offer(field, numbers.card), inherited(self._thread, field)
        if not (offer.candidates or above or field.may_be_implied):
            return
        chooser = Chooser(field, numbers, offer, above, self._weights.of(field.tables))
        for telling in tellings:
            if field.name not in telling.choices:
                choice = telling.choices[field.name] = chooser.choice_for(telling)
                if not self._keeps_rankings and choice.runner_up:
                    choice.alternatives = ()

    def _decide_flags(self, tellings: list[Telling], numbers: Numbers) -> None:
        """Flags that always stand in the same commands go together, so one of them is ranked for all."""
        above = [each.reading for each in self._thread.above if self._reading.has_writer_of(each.reading)]
        given = {name for telling in tellings for name in telling.figure.given}
        for leader, followers in flag_groups([self._reading, *above], given, self._fields.flag):
            self._decide(leader, tellings, numbers)
            shared = {telling: choice for telling in tellings if (choice := telling.choices.get(leader.name))}
            for follower in followers:
                choices = {choice: follower.choice_like(choice) for choice in dict.fromkeys(shared.values())}
                for telling, choice in shared.items():
                    telling.choices[follower.field.name] = choices[choice]
