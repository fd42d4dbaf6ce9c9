"""What the text around a number is about. A comparison keeps the setup's other fields, but none that it contradicts."""

from benchsift.extract.figure import Figure
from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.fields.field import Field
from benchsift.extract.linking.ranking import Alternative
from benchsift.extract.linking.relations import IN_PARAGRAPH, IN_ROW, UNRELATED, Relation
from benchsift.extract.linking.scopes import Lane
from benchsift.extract.linking.telling import Telling

BESIDE_IN_A_TABLE = (Relation.SAME_COLUMN, Relation.OTHER_ROW, Relation.OTHER_COLUMN)
OVER_IT = (Relation.LABEL_ABOVE, Relation.HEADING_ABOVE)
NEAR = ("in its clause", "in its sentence", "in its row or column")


def add_subject(
    field: Field, telling: Telling, lane: Lane, ties: list[tuple[Candidate, Relation]], alternatives: list[Alternative]
) -> bool:
    """`ties` are the candidates in the number's post, in the order of the text. True if it has a name of its own."""
    ties = [(found, tie) for found, tie in ties if field.may_be_the_subject(telling, found)]
    figure = telling.figure
    own = [
        (found, tie)
        for found, tie in ties
        if tie.rank <= IN_ROW and (found.place.cell or lane.owner(found)[0] is telling)
    ]
    earlier = [
        (found, tie)
        for found, tie in ties
        if found.start < figure.start and tie.rank < UNRELATED and not found.is_unread
    ]
    if not own and any(tie in BESIDE_IN_A_TABLE for _, tie in ties):
        alternatives[0].features.append("none, where other rows or columns name one")
    elif not own:
        # A name in the corner, with none below or beside it, is the table's title.
        own = [(found, Relation.COLUMN_HEADER) for found, tie in ties if tie is Relation.TABLE_CORNER]
    if own:
        subject, tie = min(own, key=lambda each: _remoteness(figure, *each))
        where = NEAR[tie.rank]
    elif earlier:
        subject, tie = earlier[-1]
        where = "last used close above" if tie.rank <= IN_PARAGRAPH else "last used further up"
        where = "in its label or heading" if tie in OVER_IT else where
        where = "that ends a list above" if subject.is_listed else where
    else:
        return False
    for alternative in alternatives:
        if alternative.relation is Relation.IMPLIED:
            continue
        if alternative.value is not None and alternative.gist == subject.gist:
            if own and alternative.candidate is subject and subject.is_part:
                alternative.features.append("a part that heads the number's row")
            continue
        is_from_elsewhere = own and alternative.relation and alternative.relation.rank > IN_ROW
        agrees = alternative.value is not None and field.agree(alternative.value, subject.value)
        if alternative.value is None:
            if subject.value is None:
                continue
            alternative.features.append(f"none, with a name {where}")
        elif not agrees:
            alternative.features.append(f"contradicts the name {where}")
            if tie in OVER_IT and alternative.candidate and alternative.candidate.place.line.kind == "title":
                alternative.features.append("the title's, against the name in its label or heading")
        elif difference := field.difference(alternative.value, subject.value):
            alternative.features.append(f"{difference} than the name {'above' if not own else 'beside it'}")
        if is_from_elsewhere and not agrees and alternative.candidate and alternative.candidate.is_of_the_setup:
            alternative.features.append("of the main setup, against a name of the number's own")
        if is_from_elsewhere:
            alternative.features.append(f"comes from elsewhere, {'unlike' if agrees else 'against'} the name {where}")
    return bool(own)


def _remoteness(figure: Figure, found: Candidate, tie: Relation) -> tuple[int, bool, int]:
    """A name further along the row, such as a winner's, counts for less than the column's header."""
    return tie.rank, tie is Relation.SAME_ROW and found.start > figure.start, found.gap_to(figure.start, figure.stop)
