import pytest


@pytest.fixture
def dates(read):
    def dates(*cells):
        found, refusals = read("a.tsv", "date\ttext\n" + "".join(f"{cell}\ta\n" for cell in cells))
        return [post.created and f"{post.created:%Y-%m-%d %H:%M}" for post in found], [each.cause for each in refusals]

    return dates


@pytest.mark.parametrize(
    "cell",
    [
        "Mon Jun 02 2025 23:15:00 GMT-0700 (Pacific Daylight Time)",
        "Tue Jun 03 2025 08:15:00 GMT+0200",
        "Tue Jun 03 06:15:00 +0000 2025",
        "2025-06-03 08:15:00 UTC+02:00",
        "2025-06-03 06:15:00 UTC",
        "June 3, 2025 at 2:15 AM EDT",
        "3 June 2025 06:15",
        "03-Jun-25 06:15 AM",
        "2025.06.03 06:15",
        "20250603061500",
        "202506030615",
        "1748931300,0",
        "1748931300000",
        "1748931300000000000",
    ],
)
def test_one_moment_in_many_spellings(dates, cell):
    assert dates(cell) == (["2025-06-03 06:15"], [])


@pytest.mark.parametrize(
    "cells",
    [("03/06/2025", "20/06/2025"), ("6/3/25", "6/20/25"), ("03.06.2025", "20.06.2025"), ("6-3-2025", "6-20-2025")],
)
def test_a_later_date_shows_the_order_of_day_and_month(dates, cells):
    assert dates(*cells) == (["2025-06-03 00:00", "2025-06-20 00:00"], [])


def test_dates_that_show_no_order_or_both_are_not_guessed(dates):
    found, [cause] = dates("03/06/2025", "04/06/2025")
    assert (found, "ambiguous" in cause) == ([None, None], True)
    found, [cause] = dates("03/06/2025", "20/06/2025", "06/20/2025")
    assert (found[0], "ambiguous" in cause) == (None, True)


@pytest.mark.parametrize("cell", ["2025", "1.74893E+09", "3 months ago", "2025-06-03 06:15 XYZ", "99999999999"])
def test_what_is_no_date_is_reported(dates, cell):
    found, [cause] = dates(cell)
    assert found == [None]
    assert cell in cause
