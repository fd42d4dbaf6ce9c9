import pytest

from benchsift import ingest


@pytest.fixture(autouse=True)
def no_quotes_are_stored(request, monkeypatch):
    """No test here reads them, but for those of an ingest's changes."""
    if not request.node.get_closest_marker("with_changes"):
        monkeypatch.setattr("benchsift.run.ingest.refresh_quotes", lambda _: None)


@pytest.fixture
def scrape(write_posts):
    """Forty small threads, each with two speeds."""
    posts = []
    for n in range(40):
        posts.append({"id": f"t3_{n}", "author": "ann", "text": f"I get {n + 5} t/s with Qwen3-32B on my RTX 3090"})
        posts.append(
            {"id": f"t1_{n}", "parent_id": f"t3_{n}", "author": "ann", "text": f"With Q4_0 I get {n + 9} t/s."}
        )
    return write_posts(*posts)


@pytest.fixture
def expected(scrape, contents, tmp_path):
    """What one process makes of the scrape, undisturbed."""
    db = tmp_path / "expected.duckdb"
    assert ingest(scrape, db, workers=1).total_rows == 80
    return contents(db)
