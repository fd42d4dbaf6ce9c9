"""The last step of the confidence: `calibration.toml`."""

from functools import cache

from pydantic import BaseModel, ConfigDict, Field

from benchsift.gazetteers.loader import read_data


class Calibration(BaseModel):
    """A straight line in log odds, two shifts of it, and the bar for trust. The defaults change nothing."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    offset: float = 0
    slope: float = Field(default=1, gt=0)
    without_model_or_hardware: float = 0
    with_a_vague_name: float = 0
    least_trusted_chance: float = Field(default=0, ge=0, le=1)


@cache
def shipped_calibration() -> Calibration:
    return Calibration.model_validate(read_data("calibration"))
