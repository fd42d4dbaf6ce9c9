"""The keys of `models.toml`."""

from functools import cache

from benchsift.gazetteers.cues.checked import Checked, Words
from benchsift.gazetteers.loader import read_data


class CoinedCues(Checked):
    suffixes: Words
    weak_suffixes: Words
    word_endings: Words
    quant_stems: Words
    verbs: Words
    callings: Words


class ModelCues(Checked):
    publishers: Words
    passing: Words
    fine_tune_words: Words
    endings: Words
    variants: Words
    grades: Words
    ordinary_variants: Words
    ordinary_families: Words
    proper_nouns: Words
    lookalikes: Words
    programs: Words
    shorthand: Words
    not_shorthand_after: Words
    not_shorthand_before: Words
    between_parts: Words
    not_size_before: Words
    llama_programs: Words
    not_model_after: Words
    products: Words
    format_options: Words
    helper_options: Words
    helpers: Words
    plurals: Words
    other_media: Words
    architectures_like_names: Words
    common: str
    not_models: str
    coined: CoinedCues
    synonyms: dict[str, str]
    nicknames: dict[str, str]
    architectures: dict[str, Words]


@cache
def model_cues() -> ModelCues:
    return ModelCues.model_validate(read_data("cues/models"))
