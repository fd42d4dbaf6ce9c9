"""Words that count cards settle the size of a rig, whatever they call it."""

from benchsift.extract.linking.ranking import Alternative
from benchsift.extract.linking.relations import IN_PARAGRAPH, IN_ROW, UNRELATED, Relation
from benchsift.extract.linking.telling import Telling
from benchsift.normalize.physics import count_of


def add_card_counts(telling: Telling, alternatives: list[Alternative]) -> None:
    _add_counts_in_row(alternatives)
    _add_last_count(telling, alternatives)


def _add_counts_in_row(alternatives: list[Alternative]) -> None:
    """A row that counts its cards has just so many, whatever the post's whole rig is."""
    in_row = (each.candidate.mention for each in alternatives if each.candidate and each.relation is Relation.SAME_ROW)
    counts = {gpus.value.count for gpus in in_row if gpus.kind == "unnamed_gpu" and (gpus.value.count or 0) > 0}
    for alternative in alternatives if counts else ():
        if alternative.value and count_of(alternative.value) not in counts:
            alternative.features.append("not as many cards as its row counts")


def _add_last_count(telling: Telling, alternatives: list[Alternative]) -> None:
    """After "on two of the cards", the rig has two. A distant count says nothing of a name beside the number."""
    counts = [
        (found, each.relation)
        for each in alternatives
        if (found := each.candidate) and each.relation and each.relation.rank < UNRELATED and not found.is_filled_in
        if "counted" in found.mention.traits and "cpu" not in found.mention.traits and found.in_use
        if found.start < telling.start or each.relation is Relation.SAME_CLAUSE
    ]
    if not counts:
        return
    last, tie = max(counts, key=lambda each: (each[1] is Relation.SAME_CLAUSE, each[0].start))
    ties = (each.relation for each in alternatives if each.value and each.relation)
    if tie.rank > IN_PARAGRAPH and any(other.rank <= IN_ROW for other in ties):
        return
    count = count_of(last.value) if last.value else last.mention.value.count
    where = "close to it" if tie.rank <= IN_PARAGRAPH else "further up"
    for alternative in alternatives:
        if alternative.value and (cards := count_of(alternative.value)) != count:
            alternative.features.append(f"{'more' if cards > count else 'fewer'} cards than are counted {where}")
