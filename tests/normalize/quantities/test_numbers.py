import pytest

from benchsift.normalize.quantities.numbers import precision_of, read_number, read_token_count

SPELLINGS = {
    0.5: ["0.5", "0,5", ".5", "0.50", "0,500", "half a"],
    12.75: ["12.75", "12,75", " 12.75 "],
    1200: ["1200", "1,200", "1.2k", "1.2K", "1,2k", "1.2 k", "1,200.0", "twelve hundred", "a thousand two hundred"],
    2.5: ["two and a half"],
    17: ["seventeen", "Seventeen"],
    65: ["sixty-five", "sixty five"],
    140: ["a hundred and forty", "one hundred forty"],
    1_500_000: ["1.5M", "1,500,000", "1500k"],
}


@pytest.mark.parametrize(("number", "text"), [(number, text) for number, texts in SPELLINGS.items() for text in texts])
def test_spellings(number, text):
    assert read_number(text) == number


@pytest.mark.parametrize(
    "text", ["", "k", "1.2.3", "1,2,3", "12b", "1e9", "-4", "a", "five six", "nan", "inf", "9" * 400]
)
def test_what_is_no_number(text):
    assert read_number(text) is None
    assert read_token_count(text) is None


@pytest.mark.parametrize(
    ("text", "prompt", "window"),
    [
        ("32k", 32_000, 32_768),
        ("128K", 128_000, 131_072),
        ("1M", 1_000_000, 1_048_576),
        ("100k", 100_000, 100_000),
        ("2.5k", 2500, 2500),
        ("8,192", 8192, 8192),
    ],
)
def test_only_a_window_is_counted_in_powers_of_two(text, prompt, window):
    assert (read_token_count(text), read_token_count(text, window=True)) == (prompt, window)


@pytest.mark.parametrize(
    ("text", "precision"), [("35", 1), ("9.80", 0.01), ("0,5", 0.1), ("1,200", 1), ("1.2k", 100), ("3k", 1000)]
)
def test_precision_is_the_last_written_digit(text, precision):
    assert precision_of(text) == pytest.approx(precision)
