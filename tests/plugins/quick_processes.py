"""Keeps the cost of each test process down."""

import gc
import os
import sys
from functools import cache

import pytest
import typer.testing


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers(config):
    """Workers pay for the whole suite only: each takes seconds to start."""
    workers = yield
    return 0 if config.args_source is pytest.Config.ArgsSource.ARGS else workers


def pytest_configure():
    # Dozens of processes import the package, and each would compile it anew where Python is told to keep no bytecode.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    gc.disable()
    # Typer would build all the commands anew for each call.
    typer.testing._get_command = cache(typer.testing._get_command)


def pytest_collection_finish():
    """What is loaded by now stays to the end, and with spaCy among it, a full collection would be slow."""
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
