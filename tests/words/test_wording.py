import re
from dataclasses import astuple
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

import lsrl
from lsrl.words.units import with_unit


@pytest.mark.parametrize(
    ("number", "unit", "text"),
    [
        ("1", "inches", "1 inch"),
        ("2", "inch", "2 inches"),
        ("1", "square feet", "1 square foot"),
        ("1", "degrees Celsius", "1 degree Celsius"),
        ("1", "miles per hour", "1 mile per hour"),
        ("1", "ms", "1 ms"),
        ("1,429", "dollars", "$1,429"),
        ("-2.5", "USD", "-$2.50"),
        ("3", "thousands of dollars", "$3 thousand"),
        ("3", "$1000s", "$3 thousand"),
        ("2", "%", "2 percentage points"),
        ("1", "percent", "1 percentage point"),
    ],
)
def test_amounts_read_as_a_person_writes_them(number, unit, text):
    assert with_unit(number, unit, is_difference=True) == text


def slope_sentence(x, y, **arguments):
    return lsrl.fit(x=x, y=y, **arguments).sentences.slope


def test_the_step_is_readable():
    assert "$1,000 in x, the predicted y decreases by $43" in slope_sentence(
        [0, 1e5, 2e5], [9000, 4700, 400], units={"x": "$", "y": "$"}
    )
    assert "0.01 in x, the predicted y increases by 2" in slope_sentence([0.3, 0.35, 0.4], [0, 10, 20])
    assert "1 year in x, the predicted y increases by 365" in slope_sentence(
        ["2020-01-01", "2024-01-01"], [0, 1461]
    )


def test_sentences_fit_the_model():
    assert "increases by 100%; it doubles" in slope_sentence([1, 2, 3], [2, 4, 8], log_y=True)
    assert "each doubling of x, the predicted y increases by 3" in slope_sentence(
        [1, 2, 4], [0, 3, 6], log_x=True
    )
    assert "no single slope" in slope_sentence([1, 2, 3, 4], [1, 4, 9, 16], degree=2)
    assert "with b held fixed, the predicted y increases by 2" in slope_sentence(
        {"a": [1, 2, 3, 1], "b": [0, 1, 0, 2]}, [2, 5, 6, 4]
    )
    assert "ln(y)" in lsrl.fit(x=[1, 2, 3], y=[2, 5, 8], log_y=True).sentences.r_squared


def test_the_intercept_is_dismissed_only_outside_the_data():
    assert "anchors" in lsrl.fit(x=[1, 2, 3], y=[2, 5, 7]).sentences.intercept
    assert "anchors" not in lsrl.fit(x=[-1, 2, 3], y=[2, 5, 7]).sentences.intercept


@pytest.mark.parametrize("error", [1e-2, 1e-5, 1e-11])
def test_only_a_perfect_fit_reads_100_percent(error):
    sentences = lsrl.fit(x=[1, 2, 3, 4], y=[1, 2 + error, 3, 4]).sentences
    assert (
        sentences.r_squared.startswith("99.9")
        and "r = 0.9999" in sentences.r
        and "perfect" not in sentences.r
    )


@given(
    seed=st.integers(0, 10**6),
    offset=st.sampled_from([0, 2019, 1.7e9]),
    scale=st.sampled_from([1e-6, 1, 1e7]),
    degree=st.integers(1, 3),
)
def test_the_printed_equation_reproduces_the_predictions(seed, offset, scale, degree):
    generator = np.random.default_rng(seed)
    x, y = offset + np.arange(8), scale * generator.normal(size=8)
    fit = lsrl.fit(x=x, y=y, degree=degree)
    assume("10^" not in fit.equation)
    coefficients = [
        Fraction(text.replace(" ", "")) for text in re.findall(r"(?:[-+] ?)?[\d.]+", fit.equation)
    ]
    by_hand = [
        float(sum(c * Fraction(at) ** power for power, c in enumerate(coefficients))) for at in x.tolist()
    ]
    assert by_hand == approx(fit.predict(x), abs=0.005 * y.std(ddof=1))
    assert not re.search(
        r"\+ -|\de[-+]\d|effect|impact|leads to|cause[sd]", " ".join([fit.equation, *astuple(fit.sentences)])
    )


@pytest.mark.parametrize(
    ("slope", "unit", "said"),
    [
        (12.34, "dollars", "$12.34"),
        (7.19, "$m", "$7.19 million"),
        (3, "per minute", "3 per minute"),
        (2, "ft.", "2 ft"),
        (2, "in", "2 inches"),
    ],
)
def test_units_read_as_a_person_would_write_them(slope, unit, said):
    assert f"by {said}." in lsrl.from_equation(slope=slope, intercept=10, units={"y": unit}).sentences.slope


def test_monthly_data_has_a_slope_per_month_and_ticks_at_months():
    fit = lsrl.fit({"month": [f"2024-{month:02}" for month in range(1, 13)], "y": list(range(12))})
    assert "increase of 1 month in month" in fit.sentences.slope
    assert re.search(r"2024-01 +2024-04 +2024-07 +2024-10\n", str(fit))


def test_r_is_not_left_to_call_a_curve_linear():
    assert "and this one bends" in " ".join(str(lsrl.fit(x=range(10), y=[x * x for x in range(10)])).split())


def test_a_report_names_no_options():
    page = lsrl.fit(x=range(10), y=[x * x for x in range(10)]).report()
    assert "Fitting the square root of y leaves no bend" in page


def test_a_curve_that_rises_at_both_ends_says_where_it_falls():
    x = np.arange(61)
    y = x**3 / 3 - 35 * x**2 + 1000 * x  # its slope is (x - 20)(x - 50)
    assert "a high near 20 and a low near 50." in lsrl.fit(x=x, y=y, degree=3).sentences.slope
    assert "turns" not in lsrl.fit(x=x[:19], y=y[:19], degree=3).sentences.slope
