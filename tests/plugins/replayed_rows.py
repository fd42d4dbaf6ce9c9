"""No plugin: lets a run in other processes replay rows that were extracted before, and spares each the rules' start."""

import os
import pickle
from functools import cache
from pathlib import Path

from benchsift.run import pool, salvage, workers
from benchsift.run.job import BatchResult
from benchsift.warehouse.rows import PackedRows


def install():
    """The variable REPLAYED_ROWS names a pickled `Extraction`."""
    workers.read_batch = salvage.read_batch = read_batch
    pool._warm_up = warm_up


@cache
def extraction():
    return pickle.loads(Path(os.environ["REPLAYED_ROWS"]).read_bytes())


def read_batch(_, batch):
    return BatchResult(PackedRows.of(extraction(), batch.pending), [])


def warm_up(_):
    extraction()
