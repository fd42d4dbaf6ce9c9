"""How a model's weights compare with a rig's memory and bandwidth."""

from benchsift.extract.linking.features.words import Steps
from benchsift.extract.linking.fields.rigs import Rig
from benchsift.extract.linking.telling import Telling
from benchsift.extract.physics import SPECULATION_GAIN, Load, Pace, pace_of
from benchsift.normalize.models.parts import ModelName
from benchsift.normalize.names import Names
from benchsift.normalize.physics import bandwidth_gb_s, bits_per_weight, memory_gb, weights_gb

USUAL_BITS = 4.5
# In tok/s. Where the setup's sizes are not known, only a speed over the second is taken for too fast.
A_FAST_STREAM, THE_FASTEST_STREAM = 200, 600
FILLED = Steps("the weights are over {} times the memory", 1.05, 2)
USED = Steps("the speed takes over {} times the bandwidth", 0.05, 0.2, 1.2, 2.5)
PACES = ("a speed", "an offloaded speed", "a prefill")
TOO_SLOW = {kind: Steps(f"{kind} over {{}} times slower than usual", 1.5, 2.5, 5) for kind in PACES}
TOO_FAST = {kind: Steps(f"{kind} over {{}} times faster than usual", 1.5, 2.5, 5) for kind in PACES}


def memory_features(model: ModelName, rig: Rig, quant: str | None, names: Names) -> tuple[str, ...]:
    memory, bits = memory_gb(rig, names), bits_per_weight(model, quant, names) or USUAL_BITS
    return FILLED(weights_gb(model.total_params_b, bits) / memory) if memory and model.total_params_b else ()


def fit_features(telling: Telling, model: ModelName, rig: Rig, quant: str | None, names: Names) -> list[str]:
    features = [*memory_features(model, rig, quant, names)]
    bandwidth, active = bandwidth_gb_s(rig, names), model.active_params_b or model.total_params_b
    if bandwidth and active and telling.metric == "decode":
        read = weights_gb(active, bits_per_weight(model, quant, names) or USUAL_BITS)
        features += ("a known bandwidth", *USED(telling.figure.value * read / bandwidth))
    if usual := pace_of(Load(model, rig, quant, telling.metric, telling.figure.value), names):
        kind = "a prefill" if telling.metric == "prefill" else "a speed" if usual.fits else "an offloaded speed"
        features += (f"{kind} with a usual pace", *TOO_SLOW[kind](1 / usual.factor), *TOO_FAST[kind](usual.factor))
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
