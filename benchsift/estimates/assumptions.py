"""The entries of `assumptions.toml`."""

import tomllib
from functools import cache
from importlib.resources import files

from pydantic import BaseModel, ConfigDict


class Assumptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    quant: str
    depth: int
    context: int
    kv_bytes_per_token: int
    routed_share: float
    extra_bits: float
    buffers_gb: float
    system_gb: float
    largest_desktop_gb: float
    largest_server_gb: float
    host_bandwidth_gb_s: float
    diffusion_models: tuple[str, ...]
    serving_engines: frozenset[str]
    serving_quants: tuple[str, ...]
    server_cpus: tuple[str, ...]
    native: dict[str, str]
    engine_quants: dict[str, str]
    room: dict[str, tuple[float, float]]

    def quant_for(self, engine: str | None) -> str:
        if engine in self.serving_engines:
            return self.serving_quants[0]
        return self.engine_quants.get(engine or "", self.quant)


@cache
def assumptions() -> Assumptions:
    return Assumptions.model_validate(tomllib.loads(files(__package__).joinpath("assumptions.toml").read_text("utf-8")))
