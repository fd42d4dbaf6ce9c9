"""`nlp.add_pipe("benchsift")`. spaCy imports this for every pipeline that anyone makes, so the rules load later."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc, Span

if TYPE_CHECKING:
    from benchsift.extract.row import Measurement

MENTIONS, MEASUREMENTS = "benchsift_mentions", "benchsift_measurements"


@Language.factory("benchsift", default_config={"gazetteer": None}, assigns=["doc.spans"])
def make_component(nlp: Language, name: str, gazetteer: str | None) -> "Component":
    Doc.set_extension("measurements", getter=_measurements, force=True)
    Span.set_extension("measurement", getter=_measurement, force=True)
    return Component(Path(gazetteer) if gazetteer else None)


class Component:
    """Reads a Doc as one post. It keeps only plain data on the Doc, which can so be saved or sent to a process."""

    def __init__(self, gazetteer: Path | None) -> None:
        from benchsift.api import rules_with

        self._rules = rules_with(gazetteer)

    def __call__(self, doc: Doc) -> Doc:
        from benchsift.run.job import extract_alone

        # Posts are read with "\n" for a line's end. The space keeps every offset.
        found = extract_alone(self._rules, doc.text.replace("\r\n", " \n"))
        doc.user_data[MEASUREMENTS] = {row.id: row.model_dump(mode="json") for row in found.rows}
        doc.spans[MEASUREMENTS] = _spans(doc, ((r.start_char, r.end_char, r.metric, r.id) for r in found.rows))
        doc.spans[MENTIONS] = _spans(doc, sorted((m.start_char, m.end_char, m.kind, m.value) for m in found.mentions))
        return doc


def _spans(doc: Doc, marks: Iterable[tuple[int, int, str, str]]) -> list[Span]:
    """A span takes in the whole of any token that the words are part of, such as `35t/s`."""
    spans = (doc.char_span(start, end, label, kb_id, alignment_mode="expand") for start, end, label, kb_id in marks)
    return [span for span in spans if span is not None]


def _measurements(doc: Doc) -> list["Measurement"]:
    from benchsift.extract.row import Measurement
    from benchsift.frames import Rows

    rows = map(Measurement.model_validate, doc.user_data.get(MEASUREMENTS, {}).values())
    return Rows(rows, list(Measurement.model_fields))


def _measurement(span: Span) -> "Measurement | None":
    from benchsift.extract.row import Measurement

    row = span.doc.user_data.get(MEASUREMENTS, {}).get(span.kb_id_)
    return Measurement.model_validate(row) if row else None
