"""Keeps the cost of each test process down."""

import gc
from functools import cache

import pytest
import typer.testing


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers(config):
    """Workers pay for the whole suite only: each takes seconds to start."""
    workers = yield
    return 0 if config.args_source is pytest.Config.ArgsSource.ARGS else workers


def pytest_configure():
    # With spaCy and every test loaded, a full collection is slow.
    gc.set_threshold(20_000)
    # Typer would build all the commands anew for each call.
    typer.testing._get_command = cache(typer.testing._get_command)
