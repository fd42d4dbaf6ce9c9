import pytest

from benchsift.normalize.quantities.units import convert


@pytest.mark.parametrize(
    ("value", "unit", "converted"),
    [
        (1234.56789, "token / s", (1234.56789, "tok/s")),
        (90, "token / minute", (1.5, "tok/s")),
        (250, "ms / token", (4, "tok/s")),
        (3, "s / token", (0.333333, "tok/s")),
        (850, "ms", (0.85, "s")),
        (2.6, "minute", (156, "s")),
        (512, "MiB", (0.5, "GiB")),
        (1.2, "kW", (1200, "W")),
        (72, "percent", (0.72, "ratio")),
    ],
)
def test_a_value_comes_in_the_unit_of_its_row(value, unit, converted):
    assert convert(value, unit) == converted


def test_a_unit_of_no_row_is_refused():
    with pytest.raises(ValueError, match="no row unit"):
        convert(1, "GiB / s")
