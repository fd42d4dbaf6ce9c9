"""Faults that a user can act on. The command line prints their message, with no traceback, and exits with 1."""


class BenchsiftError(Exception):
    """A fault in the input, the warehouse or the run."""


class WarehouseError(BenchsiftError):
    """The warehouse is missing, foreign, damaged, too new, or cannot be written."""


class WarehouseLockedError(WarehouseError):
    """Another process has the warehouse open."""


class QueryError(BenchsiftError):
    """The user's SQL is wrong, or does more than read."""


class NoWarehouseError(WarehouseError):
    """The file is a DuckDB database without our tables."""
