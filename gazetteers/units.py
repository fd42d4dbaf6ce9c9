"""The spellings of units, as `units.toml` lists them."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, StringConstraints

# Posts are read in lower case.
Spellings = tuple[Annotated[str, StringConstraints(to_lower=True)], ...]


class UnitWords(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    token: Spellings
    phase_token: Spellings
    per: Spellings
    per_mark: Spellings
    second: Spellings
    microsecond: Spellings
    millisecond: Spellings
    minute: Spellings
    hour: Spellings
    rate: Spellings
    rate_after_a_number: Spellings
    each_second: Spellings
    prefill: Spellings
    decode: Spellings
    prefill_loosely: Spellings
    decode_loosely: Spellings
    speed: Spellings
    qualifier: Spellings
    parts_of_token_time: Spellings
    token_time: Spellings
    first_token: Spellings
    first_output: Spellings
    signs: Spellings
