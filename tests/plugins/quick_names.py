"""Builds the reader and the normalizers once for the shipped gazetteers. Any others get their own."""

import sys
from functools import cache

import pytest

from benchsift import user_gazetteers
from benchsift.gazetteers.loader import shipped_gazetteers


@cache
def once_for_shipped(build):
    shipped = cache(lambda: build(shipped_gazetteers()))
    return lambda gazetteers: shipped() if gazetteers == shipped_gazetteers() else build(gazetteers)


def pytest_configure():
    # Before any module has imported it by name.
    user_gazetteers.names_of = once_for_shipped(user_gazetteers.names_of)


@pytest.fixture(autouse=True)
def the_reader_is_built_once():
    """Importing the pipeline takes seconds, so that is left to the tests that need it."""
    with pytest.MonkeyPatch.context() as patch:
        if pipeline := sys.modules.get("benchsift.extract.pipeline"):
            patch.setattr(pipeline, "PostReader", once_for_shipped(pipeline.PostReader))
        yield
