"""How a candidate stands to a number. The lower a relation's rank, the tighter the tie."""

from enum import Enum

from benchsift.extract.layout.page import Place
from benchsift.extract.layout.tables import Cell


class Relation(Enum):
    GIVEN = "given by the format", 0
    SAME_CLAUSE = "same clause", 0
    SAME_SENTENCE = "same sentence", 1
    SAME_ROW = "same row", 2
    COLUMN_HEADER = "column header", 2
    SAME_LINE = "same line", 3
    SAME_COLUMN = "same column", 4
    LABEL_ABOVE = "label above", 4
    TABLE_CORNER = "table corner", 5
    HEADING_ABOVE = "heading above", 5
    SAME_PARAGRAPH = "same paragraph", 6
    UNDER_THE_SAME_LABEL = "under the same label", 6
    SAME_SECTION = "same section", 7
    OPENING_OF_ITS_CHAPTER = "opening of its chapter", 7
    ENCLOSING_SECTION = "enclosing section", 8
    OTHER_COLUMN = "other column", 9
    OTHER_ROW = "other row", 9
    OTHER_TABLE = "other table", 9
    OTHER_SECTION = "other section", 9
    OTHER_CARD = "other card", 10
    OWN_POST_ABOVE = "own post above", 11
    ANOTHERS_POST_ABOVE = "another's post above", 12
    IMPLIED = "implied by other fields", 13

    def __init__(self, label: str, rank: int) -> None:
        self.label, self.rank = label, rank

    # Enum hashes its name, in Python, and relations are keys in the linker's innermost loop.
    __hash__ = object.__hash__


IN_SENTENCE = Relation.SAME_SENTENCE.rank
IN_ROW = Relation.SAME_ROW.rank
IN_LINE = Relation.SAME_LINE.rank
UNDER_IT = Relation.HEADING_ABOVE.rank
IN_PARAGRAPH = Relation.SAME_PARAGRAPH.rank
UNRELATED = Relation.OTHER_ROW.rank


def relation_of(number: Place, mention: Place) -> Relation:
    if number.sentence == mention.sentence:
        return Relation.SAME_CLAUSE if number.clause == mention.clause else Relation.SAME_SENTENCE
    here, there = number.line, mention.line
    if (
        number.cell
        and mention.cell
        and (mention.cell.row.table.has_speeds or number.cell.row.table is mention.cell.row.table)
    ):
        return _in_tables(number.cell, mention.cell)
    if here is there:
        return Relation.SAME_LINE
    if here.card != there.card:
        return Relation.ENCLOSING_SECTION if there.card == 0 else Relation.OTHER_CARD
    if there.kind == "heading" and here.section.within(there.section):
        return Relation.HEADING_ABOVE
    if there.index == here.label:
        return Relation.LABEL_ABOVE
    if here.section is not there.section:
        if not here.section.within(there.section):
            return Relation.OTHER_SECTION
        return Relation.OPENING_OF_ITS_CHAPTER if there.section.heading > 0 else Relation.ENCLOSING_SECTION
    if here.paragraph == there.paragraph:
        return Relation.SAME_PARAGRAPH
    return Relation.UNDER_THE_SAME_LABEL if here.label == there.label >= 0 else Relation.SAME_SECTION


def _in_tables(ours: Cell, theirs: Cell) -> Relation:
    if ours.row.table is not theirs.row.table:
        return Relation.OTHER_TABLE
    beside = ours.row.cell(theirs.column)
    if ours.row is theirs.row or (beside and beside.ditto is theirs):
        return Relation.SAME_ROW
    if theirs.row.is_header:
        if theirs in ours.headers:
            return Relation.COLUMN_HEADER
        return Relation.OTHER_COLUMN if theirs.column else Relation.TABLE_CORNER
    return Relation.SAME_COLUMN if ours.column == theirs.column else Relation.OTHER_ROW
