import pytest
from pydantic import ValidationError

from benchsift.gazetteers.cues.hardware import HardwareCues, HardwareForms
from benchsift.gazetteers.cues.models import ModelCues
from benchsift.gazetteers.cues.phrases import CuePhrases, cue_phrases
from benchsift.gazetteers.cues.settings import EngineCues, FlagCues, OffloadingCues, QuantCues
from benchsift.gazetteers.loader import read_data

FILES = {
    "models": ModelCues,
    "quants": QuantCues,
    "flags": FlagCues,
    "engines": EngineCues,
    "offloading": OffloadingCues,
    "hardware": HardwareCues,
    "hardware_forms": HardwareForms,
}


@pytest.mark.parametrize(("name", "model"), FILES.items())
def test_a_misspelt_key_is_an_error(name, model):
    data = read_data(f"cues/{name}")
    model.model_validate(data)
    with pytest.raises(ValidationError, match="publishrs"):
        model.model_validate(data | {"publishrs": ["acme"]})


def test_a_misspelt_value_of_a_cue_is_an_error():
    with pytest.raises(ValidationError, match="prefil"):
        CuePhrases.model_validate(cue_phrases() | {"metric": {"prefil": ["reads"]}})
