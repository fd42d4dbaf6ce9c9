"""Decides one field for the numbers of one post."""

from collections.abc import Hashable, Iterator

from benchsift.extract.layout.page import Place
from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.features.of_candidates.above import Inherited
from benchsift.extract.linking.features.of_candidates.shorthand import Form, Shorthand
from benchsift.extract.linking.features.of_candidates.support import Support
from benchsift.extract.linking.features.of_numbers.agreement import Anchor
from benchsift.extract.linking.features.of_numbers.neighbours import add_as_before
from benchsift.extract.linking.features.of_numbers.pairs import add_sides
from benchsift.extract.linking.features.of_numbers.position import FORMS, position_features
from benchsift.extract.linking.features.of_numbers.subject import add_subject
from benchsift.extract.linking.features.of_numbers.tags import Tags
from benchsift.extract.linking.features.words import Steps
from benchsift.extract.linking.fields.field import Field, NameField, Reach, Situation
from benchsift.extract.linking.offer import Offer
from benchsift.extract.linking.ranking import Alternative, Choice, certain, choose, settle_for
from benchsift.extract.linking.relations import UNDER_IT, Relation, relation_of
from benchsift.extract.linking.scopes import Lane, Scope, scopes_of
from benchsift.extract.linking.survey import Survey
from benchsift.extract.linking.telling import CITED, Telling
from benchsift.extract.linking.weights import SummedWeights
from benchsift.extract.reading import Reading

# A name that is less likely than this is not given.
A_GUESS = 0.4
VALUES_NAMED = Steps("none, where over {} values are named", 1, 2)
MOST_PROVIDERS = 20
BESIDE = (Relation.SAME_CLAUSE, Relation.SAME_ROW, Relation.COLUMN_HEADER)
NOTHING = certain(Alternative(None, []))

# A candidate with its relation to a number, and the features of its position.
Placed = tuple[Candidate, Relation, tuple[str, ...]]


class Numbers:
    """The tellings of one post, or of one card of a page, with what all their fields share."""

    def __init__(self, survey: Survey, tellings: list[Telling]) -> None:
        self.survey, self.card, self.everything = survey, tellings[0].place.line.card, Lane(tellings)
        self.scopes = scopes_of(tellings, survey.reading.layout.lines)
        by_metric: dict[str, list[Telling]] = {}
        for telling in tellings:
            by_metric.setdefault(telling.metric, []).append(telling)
        self.lanes = {metric: Lane(alike) for metric, alike in by_metric.items()}
        self._providers = _providers(survey.reading)
        self.hosted = frozenset(_hosted(self._providers, tellings))
        self._anchors: dict[Candidate, Anchor] = {}

    def follows_a_provider(self, telling: Telling) -> bool:
        here = telling.place
        return any(place.sentence == here.sentence and place.clause < here.clause for place in self._providers)

    def anchors(self, field: Field, telling: Telling) -> list[Anchor]:
        anchors = []
        for other in field.anchors:
            if (chosen := telling.chosen(other.name)) and chosen.value is not None:
                if chosen not in self._anchors:
                    self._anchors[chosen] = Anchor(other, chosen, self.survey.offer(other, self.card))
                anchors.append(self._anchors[chosen])
        return anchors


class Chooser:
    def __init__(
        self, field: Field, numbers: Numbers, offer: Offer, inherited: list[Inherited], weights: SummedWeights
    ) -> None:
        self._field, self._numbers, self._offer, self._inherited = field, numbers, offer, inherited
        self._reading, self._weights = numbers.survey.reading, weights
        self._is_near = field.reach is Reach.NEAR
        self._situation = Situation(self._reading, numbers.everything)
        self._support = None if self._is_near else Support(field, self._reading, offer, inherited)
        self._shorthand = Shorthand(field, self._reading, offer, inherited) if isinstance(field, NameField) else None
        self._tags = Tags(self._reading, offer) if self._shorthand else None
        self._forms: dict[Candidate, list[Form]] = {}
        self._outside: dict[Scope, list[Placed]] = {}
        self._decided: dict[Hashable, Choice] = {}

    def choice_for(self, telling: Telling) -> Choice:
        """The rows of a table, list or log share a choice, unless their own names or other fields differ."""
        field, scope = self._field, self._numbers.scopes[telling]
        tagged = self._tags and self._tags.meant_by(telling)
        if not scope.is_block:
            return self._rank(telling, self._placed(scope, self._offer.around(scope)), tagged)
        if scope not in self._outside:
            self._outside[scope] = self._placed(scope, self._offer.around(scope))
        exceptions = self._placed(Scope.of(telling), self._offer.inside(scope, telling))
        key = scope, *exceptions, tagged, telling in self._numbers.hosted, field.circumstances(telling, self._reading)
        if key not in self._decided:
            placed = sorted(self._outside[scope] + exceptions, key=lambda each: each[0].start)
            self._decided[key] = self._rank(telling, placed, tagged)
        return self._decided[key]

    def _placed(self, scope: Scope, indexes: list[int]) -> list[Placed]:
        offer, place, lane = self._offer, scope.lead.place, self._numbers.lanes[scope.lead.metric]
        placed = []
        for index in indexes:
            found = offer.candidates[index]
            there = found.place_seen_from(scope.start)
            tie = relation_of(place, there)
            is_just_above = place.line.index - there.line.index == 1 and not there.cell
            if not self._is_near or tie.rank <= UNDER_IT or is_just_above:
                placed.append((found, tie, tuple(position_features(scope, lane, offer, index, there, tie))))
        return placed

    def _rank(self, telling: Telling, placed: list[Placed], tagged: Hashable) -> Choice:
        field, numbers = self._field, self._numbers
        implied = field.implied(telling, self._situation)
        if not (placed or implied or self._inherited):
            return NOTHING
        lane, anchors = numbers.lanes[telling.metric], numbers.anchors(field, telling)
        alternatives = [Alternative(None, self._features_of_none(telling, anchors))]
        for found, tie, position in placed:
            features = [*position, *found.features]
            for anchor in anchors:
                features += anchor.features_in_post(found)
            alternatives += [Alternative(form.value, features + its, form, tie) for form, its in self._forms_of(found)]
        for each in self._inherited:
            features = each.features.copy()
            for anchor in anchors:
                features += anchor.features_above(each.candidate, each.source)
            forms = self._forms_of(each.candidate)
            alternatives += [Alternative(form.value, features + its, form, each.relation) for form, its in forms]
        for alternative in alternatives if tagged else ():
            alternative.features += ["the number has its tag"] if alternative.gist == tagged else ()
        alternatives += implied
        if not self._is_near:
            ties = [(found, tie) for found, tie, _ in placed]
            has_its_own = bool(ties) and add_subject(field, telling, lane, ties, alternatives)
            if not has_its_own and telling not in numbers.hosted:
                add_as_before(field.name, telling, numbers.everything, alternatives)
        if self._shorthand and len(self._offer.by_gist) > 1:
            add_sides(field, telling, lane, self._offer, alternatives)
        field.add_features(telling, alternatives, self._situation)
        choice = choose(alternatives, self._weights)
        return _with_less(field, choice) if isinstance(field, NameField) and choice.probability < A_GUESS else choice

    def _forms_of(self, found: Candidate) -> list[Form]:
        if found not in self._forms:
            forms = self._shorthand.forms_of(found) if self._shorthand else [(found, [])]
            support = self._support
            self._forms[found] = [(form, its + support.features(form)) for form, its in forms] if support else forms
        return self._forms[found]

    def _features_of_none(self, telling: Telling, anchors: list[Anchor]) -> list[str]:
        features = ["none", f"none, for a number in {FORMS.get(telling.place.line.kind, 'a list')}"]
        if self._reading.post.parent_id:
            features.append("none, in a reply")
        if "depth" in telling.figure.given:
            features.append(f"none, for a {'table of tests' if telling.place.cell else 'log'}")
        if telling.value(CITED):
            features.append("none, for hearsay")
        if self._field.is_local and telling in self._numbers.hosted:
            features.append("none, for a provider's speed")
        elif self._field.is_local and self._numbers.follows_a_provider(telling):
            features.append("none, after a provider in its sentence")
        if self._shorthand:
            features += VALUES_NAMED(len(self._offer.by_gist))
            features += [f"none, for another {each.field.name} than the main" for each in anchors if each.is_aside]
        return features


def _providers(reading: Reading) -> list[Place]:
    signs = [cue.start for cue in reading.mentions.of("placement") if cue.value == "cloud"]
    signs += (engine.start for engine in reading.mentions.of("engine") if "hosted" in engine.traits)
    return [reading.place(start) for start in signs[:MOST_PROVIDERS]]


def _hosted(places: list[Place], tellings: list[Telling]) -> Iterator[Telling]:
    """Those with a provider, or a word for one, in their clause, line of a list, row's label or header."""
    for telling in tellings if places else ():
        is_listed = telling.place.line.kind in ("item", "pair")
        if any(
            relation_of(telling.place, place) in BESIDE or (is_listed and place.line is telling.place.line)
            for place in places
        ):
            yield telling


def _with_less(field: NameField, choice: Choice) -> Choice:
    """A vague name is better than a wrong one, and no name is better than a guess."""
    if choice.value is None or not (guess := choice.candidate):
        return choice
    for alternative in choice.alternatives:
        found = alternative.candidate
        is_as_written = found and found.sources == guess.sources[:1] != guess.sources and field.is_partial(found)
        if is_as_written and alternative.gist != guess.gist:
            return settle_for(choice, alternative)
    return settle_for(choice, choice.alternatives[0])
