"""Builds the reader and the normalizers once for the shipped gazetteers. Any others get their own."""

import sys
from functools import cache

import pytest

from benchsift import user_gazetteers
from benchsift.gazetteers.loader import shipped_gazetteers
from benchsift.normalize.hardware.names import DeviceNames
from benchsift.normalize.models.names import ModelNames


@cache
def once_for_shipped(build):
    shipped = cache(lambda: build(shipped_gazetteers()))
    return lambda gazetteers: shipped() if gazetteers == shipped_gazetteers() else build(gazetteers)


def indexing_once(index):
    shipped = {}

    def init(self, gazetteers):
        if gazetteers is not shipped_gazetteers():
            return index(self, gazetteers)
        if not shipped:
            index(self, gazetteers)
            shipped.update(vars(self))
        return vars(self).update(shipped)

    return init


def pytest_configure():
    # Before any module has imported it by name.
    user_gazetteers.names_of = once_for_shipped(user_gazetteers.names_of)
    # Answers and estimates build these two by themselves.
    for kind in (ModelNames, DeviceNames):
        kind.__init__ = indexing_once(kind.__init__)


@pytest.fixture(autouse=True)
def the_reader_is_built_once():
    """Importing the pipeline takes seconds, so that is left to the tests that need it."""
    with pytest.MonkeyPatch.context() as patch:
        if pipeline := sys.modules.get("benchsift.extract.pipeline"):
            patch.setattr(pipeline, "PostReader", once_for_shipped(pipeline.PostReader))
        yield
