"""Spares an ingest the queries that sum up its changes, which take longer than all else on a few posts.

A test of those, or of the estimate's part in review, has `@pytest.mark.with_changes`.
"""

import pytest

from benchsift.changes import watching


@pytest.fixture(autouse=True)
def changes_are_not_summed_up(request):
    with pytest.MonkeyPatch.context() as patch:
        if not request.node.get_closest_marker("with_changes"):
            for name in ("refresh_estimates", "_compare"):
                patch.setattr(watching, name, lambda *_: None)
        yield
