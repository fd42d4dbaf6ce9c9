"""One fit to a warehouse, which then answers any number of setups."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self

from benchsift.answers.question import model_names
from benchsift.estimates.model.coefficients import Coefficients, shipped
from benchsift.estimates.model.fitting import fit
from benchsift.estimates.model.reports import reports_of
from benchsift.estimates.nearest import Neighbours
from benchsift.estimates.reading import Reading, SetupReader
from benchsift.estimates.setups import Estimate, Setup
from benchsift.estimates.specs import NoEstimateError, Specs
from benchsift.frames import Rows
from benchsift.gazetteers.loader import Gazetteers
from benchsift.user_gazetteers import gazetteers_with, load_gazetteers
from benchsift.warehouse.answers.fitting import fitting_records
from benchsift.warehouse.answers.selection import Record
from benchsift.warehouse.connection import reading
from benchsift.warehouse.names.taught import taught_files

# The shipped fit is near already.
ROUNDS = 3
MANY_DRAFT = 3
DRAFTING = "People also run it with MTP or a draft, which this leaves out: see `benchsift compare speculation`."


class Estimator:
    """Holds no connection. Making one takes a fraction of a second, and a setup then about a millisecond."""

    def __init__(
        self, gazetteers: Gazetteers, records: Iterable[Record] = (), start: Mapping[str, Coefficients] | None = None
    ) -> None:
        """`records` are those of `fitting_records`. `start` takes the place of the shipped coefficients."""
        self.specs = Specs(gazetteers)
        self.reader = SetupReader(self.specs)
        self.reports = list(reports_of(records, self.specs))
        self.fits = {metric: fit(metric, self.reports, own, ROUNDS) for metric, own in (start or shipped()).items()}

    @classmethod
    def of(cls, db: Path, gazetteer: Path | None = None) -> Self:
        """Where there is no warehouse, the shipped coefficients answer alone."""
        if not db.exists():
            return cls(load_gazetteers(db, gazetteer))
        with reading(db) as connection, ThreadPoolExecutor(1) as pool:
            taught = taught_files(connection)
            records = pool.submit(fitting_records, connection)
            # The names are loaded while DuckDB works, which takes as long.
            gazetteers = gazetteers_with(taught, db, gazetteer)
            model_names(gazetteers)
            found = records.result()
        return cls(gazetteers, found)

    def estimate(self, setup: Setup) -> Estimate:
        return self.estimate_all([setup])[0]

    def estimate_all(self, setups: Sequence[Setup]) -> Rows[Estimate]:
        """In the order of the setups. One that cannot be answered has a `reason` and no figure."""
        read = [self._read_or_refuse(setup) for setup in setups]
        runnable = [each for each in read if isinstance(each, Reading)]
        cases = [each.case for each in runnable]
        decode, prefill = (zip(*self.fits[metric].predict(cases)[:3], strict=True) for metric in ("decode", "prefill"))
        answers = map(self._answer, runnable, decode, prefill)
        return Rows(next(answers) if isinstance(each, Reading) else each for each in read)

    def read(self, setup: Setup) -> Reading:
        read = self.reader.read(setup)
        rig = read.case.rig
        # Phones and integrated GPUs work from RAM of much the same speed. Any other device needs a spec or a report.
        is_small = not rig.sizes and rig.vendor != "NVIDIA"
        if not (rig.bandwidth or is_small or self.fits["decode"].reporters("unrated_device", rig.main)):
            raise NoEstimateError(f"{rig.main} has no known bandwidth and no report. Add it to your own names.")
        return read

    @cached_property
    def _neighbours(self) -> Neighbours:
        return Neighbours(self.reports, self.fits["decode"])

    def _read_or_refuse(self, setup: Setup) -> Reading | Estimate:
        try:
            read = self.read(setup)
        except NoEstimateError as error:
            return Estimate(setup.model, setup.hardware, setup.quant, setup.engine, reason=str(error))
        if read.room.verdict != "no":
            return read
        needed, memory = read.need.on(read.case.rig.cards), read.room.memory
        has = f"{memory:g} GB" + (f" and {setup.ram_gb:g} GB of RAM" if setup.ram_gb and read.room.on_host else "")
        return replace(_sized(read), reason=f"It does not fit: it needs {needed:,.0f} GB, and the rig has {has}.")

    def _answer(self, read: Reading, decode: Sequence[float], prefill: Sequence[float]) -> Estimate:
        case, fitted = read.case, self.fits["decode"]
        near, traits = self._neighbours.of(case), case.traits()
        has_kin = any(fitted.reporters(kind, traits[kind]) for kind in ("device_density", "model", "unlisted_model"))
        # Two doubtful rows by different people are seldom misread alike.
        is_reported = near.reporters or near.doubtful_reporters > 1
        return replace(
            _sized(read),
            decode=_rounded(decode[0]),
            low=_rounded(decode[1]),
            high=_rounded(decode[2]),
            prefill=_rounded(prefill[0]),
            prefill_low=_rounded(prefill[1]),
            prefill_high=_rounded(prefill[2]),
            ttft=_rounded(case.depth / prefill[0]),
            ttft_low=_rounded(case.depth / prefill[2]),
            ttft_high=_rounded(case.depth / prefill[1]),
            rests_on="reports" if is_reported else "like setups" if has_kin else "physics",
            reporters=near.reporters,
            doubtful_reporters=near.doubtful_reporters,
            nearest=near.reports,
            notes=read.notes + [DRAFTING] * (self._neighbours.drafted[case.model.base or ""] >= MANY_DRAFT),
        )


def _sized(read: Reading) -> Estimate:
    case, need, room, notes = read
    return Estimate(
        case.model.name,
        case.rig.name,
        case.quant,
        case.engine,
        int(case.depth),
        case.concurrency,
        fit=room.verdict,
        weights_gb=_rounded(need.weights),
        kv_gb=_rounded(need.cache),
        memory_gb=room.memory,
        host_gb=_rounded(room.on_host),
        notes=notes,
    )


def _rounded(value: float) -> float:
    return float(f"{value:.3g}")
