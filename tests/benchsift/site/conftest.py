import runpy
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

LINK_CHECK = Path(__file__).parents[3] / "benchmarks" / "site_links.py"


@pytest.fixture
def site(tmp_path):
    return tmp_path / "site"


@pytest.fixture
def build(cli, site):
    """Builds the site, which must pass the link check. What it gives opens a page by its path, with no script."""
    faults = runpy.run_path(str(LINK_CHECK))["faults"]

    def run(*options):
        result = cli("site", "-o", site, *options)
        assert result.exit_code == 0, result.stderr
        assert list(faults(site)) == []
        return lambda path: LexborHTMLParser((site / path).read_text("utf-8"))

    return run
