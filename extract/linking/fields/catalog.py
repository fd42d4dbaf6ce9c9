"""All the fields, in the order in which they are decided: a later one may look at an earlier one."""

from benchsift.extract.linking.fields.counts import Concurrency, Context, Depth
from benchsift.extract.linking.fields.field import Field
from benchsift.extract.linking.fields.flags import FLAG_PREFIX, SPECULATIVE, Flag, Speculation
from benchsift.extract.linking.fields.hardware import Hardware
from benchsift.extract.linking.fields.host import HostCpu, HostPart
from benchsift.extract.linking.fields.model import Model
from benchsift.extract.linking.fields.placement import Placement
from benchsift.extract.linking.fields.qualifiers import Metric, SpeedScope, Statistic, Wording
from benchsift.extract.linking.fields.software import Engine, EngineVersion, KvCache, Quant
from benchsift.normalize.names import Names


class Fields:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.metric = Metric("metric", names)
        model = Model("model", names)
        hardware = Hardware("hardware", names, [model])
        engine = Engine("engine", names, [model, hardware])
        self._run = run = [model, hardware, engine]
        self.before_flags = (
            *run,
            Quant("quant", names, run),
            KvCache("kv", names, run),
            Depth("depth", names, run),
            Context("context", names, run),
            Concurrency("concurrency", names, run),
            SpeedScope("scope", names),
            Statistic("statistic", names),
            Wording("prompt_cache", names),
            Wording("workload", names),
        )
        self.after_flags = (
            Placement("placement", names, run),
            HostCpu("host_cpu", names, [hardware]),
            HostPart("host_ram_gb", names, [hardware]),
            EngineVersion("engine_version", names, [hardware, engine]),
            Field("backend", names, [hardware, engine]),
        )
        self._by_name = {field.name: field for field in (self.metric, *self.before_flags, *self.after_flags)}

    def flag(self, flag: str) -> Flag:
        return (Speculation if flag == SPECULATIVE else Flag)(flag, self.names, self._run)

    def get(self, decision: str) -> Field | None:
        """None for a decision that fills no field from mentions."""
        if decision.startswith(FLAG_PREFIX):
            return self.flag(decision.removeprefix(FLAG_PREFIX))
        return self._by_name.get(decision)

    def named(self, name: str) -> Field:
        return self._by_name.get(name) or self.flag(name.removeprefix(FLAG_PREFIX))

    def tables_of(self, decision: str) -> tuple[str, ...]:
        return field.tables if (field := self.get(decision)) else (decision,)
