"""benchsift as a step of someone else's spaCy pipeline."""

import tomllib
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc

import benchsift
from benchsift import spacy_pipe

TEXT = "Qwen3-32B Q4_K_M on my 3090: 35t/s."


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("benchsift")
    return nlp


def test_spacy_finds_the_step_without_an_import():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    module, _, name = project["entry-points"]["spacy_factories"]["benchsift"].partition(":")
    assert module == spacy_pipe.__name__
    assert callable(getattr(spacy_pipe, name))


def test_a_doc_gets_its_mentions_and_measurements(nlp):
    doc = nlp(TEXT)
    assert [(span.label_, span.kb_id_) for span in doc.spans["benchsift_mentions"]] == [
        ("model", "Qwen3-32B"),
        ("quant", "Q4_K_M"),
        ("hardware", "RTX 3090"),
    ]
    (span,) = doc.spans["benchsift_measurements"]
    assert (span.label_, span.text[:2]) == ("decode", "35")
    assert [span._.measurement] == doc._.measurements == benchsift.extract_text(TEXT)


def test_a_text_with_no_speed_has_its_mentions(nlp):
    doc = nlp("My 3090 is loud.")
    assert ([span.text for span in doc.spans["benchsift_mentions"]], doc._.measurements) == (["3090"], [])
    assert nlp("")._.measurements == []


def test_offsets_hold_with_windows_line_ends(nlp):
    doc = nlp("My run\r\n\r\nQwen3-32B\r\nRTX 3090\r\n35 t/s")
    (row,) = doc._.measurements
    assert {doc.text[item.start_char : item.end_char] for item in row.evidence} == {"35", "Qwen3-32B", "RTX 3090"}


def test_a_doc_can_be_saved_and_loaded(nlp):
    loaded = Doc(nlp.vocab).from_bytes(nlp(TEXT).to_bytes())
    assert loaded.spans["benchsift_measurements"][0]._.measurement.value == 35
