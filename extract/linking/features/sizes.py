"""How a model's weights compare with a rig's memory and bandwidth."""

from benchsift.extract.linking.features.words import Steps
from benchsift.extract.linking.fields.rigs import Rig
from benchsift.extract.linking.telling import Telling
from benchsift.extract.physics import SPECULATION_GAIN, Load, Pace, pace_of
from benchsift.normalize.models.parts import ModelName
from benchsift.normalize.names import Names
from benchsift.normalize.physics import bandwidth_gb_s, memory_gb, weights_gb

USUAL_BITS = 4.5
# In tok/s. Where the setup's sizes are not known, only a speed over the second is taken for too fast.
A_FAST_STREAM, THE_FASTEST_STREAM = 200, 600
FILLED = Steps("the weights are over {} times the memory", 1.05, 2)
USED = Steps("the speed takes over {} times the bandwidth", 0.05, 0.2, 1.2, 2.5)


def bits_of(quant: str | None, names: Names) -> float | None:
    return names.quants.bits_per_weight(quant) if quant else None


def share_of_memory(model: ModelName, rig: Rig, bits: float, names: Names) -> float | None:
    memory = memory_gb(rig, names)
    return weights_gb(model.total_params_b, bits) / memory if memory and model.total_params_b else None


def fit_features(telling: Telling, model: ModelName, rig: Rig, quant: str | None, names: Names) -> list[str]:
    bits = bits_of(quant, names) or USUAL_BITS
    features = [*FILLED(share_of_memory(model, rig, bits, names) or 0)]
    bandwidth, active = bandwidth_gb_s(rig, names), model.active_params_b or model.total_params_b
    if bandwidth and active and telling.metric == "decode":
        features += ("a known bandwidth", *USED(telling.figure.value * weights_gb(active, bits) / bandwidth))
    return features


def pace(telling: Telling, names: Names) -> Pace | None:
    """Of a number whose model, hardware and quant are decided, taken as one stream's."""
    model, rig = telling.value("model"), telling.value("hardware")
    if not (model and rig):
        return None
    return pace_of(Load(model, rig, telling.value("quant"), telling.metric, telling.figure.value), names)


def is_beyond_one_stream(telling: Telling, names: Names) -> bool:
    if telling.metric != "decode" or telling.figure.value <= A_FAST_STREAM:
        return False
    usual = pace(telling, names)
    return usual.factor > SPECULATION_GAIN if usual else telling.figure.value > THE_FASTEST_STREAM
