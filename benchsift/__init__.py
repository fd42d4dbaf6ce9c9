"""benchsift turns posts about local LLM speeds into rows that SQL can query.

The names in `__all__` are the public API. They load on first use, so that the command line starts quickly.
"""

# Not typing's: until the command line has started, Ctrl-C in an import would end in a traceback.
TYPE_CHECKING = False

__all__ = [
    "BenchsiftError",
    "Estimate",
    "Extracted",
    "Measurement",
    "Refusal",
    "Rows",
    "Setup",
    "Summary",
    "compare",
    "estimate",
    "estimator",
    "extract_files",
    "extract_text",
    "ingest",
    "query",
    "speeds",
]

if TYPE_CHECKING:
    from benchsift.api import (
        Extracted,
        compare,
        estimate,
        estimator,
        extract_files,
        extract_text,
        ingest,
        query,
        speeds,
    )
    from benchsift.corpus.post import Refusal
    from benchsift.estimates.setups import Estimate, Setup
    from benchsift.extract.row import Measurement
    from benchsift.frames import Rows
    from benchsift.run.progress import Summary
    from benchsift.warehouse.errors import BenchsiftError
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'benchsift' has no attribute {name!r}")
        import benchsift.api

        return getattr(benchsift.api, name)

    def __dir__() -> list[str]:
        return __all__
