"""The entries of `models.toml`."""

from pydantic import PositiveFloat, PositiveInt

from benchsift.gazetteers.entry import Entry


class ModelEntry(Entry):
    """A language model. Parameters are in billions, and empty where no source gives them."""

    family: str
    total_params_b: PositiveFloat | None = None
    active_params_b: PositiveFloat | None = None
    experts: tuple[PositiveInt, PositiveInt] | None = None
    widest_bits: PositiveFloat | None = None
    hosted: bool = False
    releases: tuple[str, ...] = ()
    layers: PositiveInt | None = None
    kv_bytes_per_token: PositiveInt | None = None
    max_context: PositiveInt | None = None
