import json
import math
from fractions import Fraction

import pytest
from pytest import approx

import lsrl

SLOPE, INTERCEPT, R_SQUARED = Fraction(1480, 903), Fraction(48628, 903), Fraction(34225, 37926)
SUMMARY = {"r": 0.5, "mean_x": 6, "sd_x": 4, "mean_y": 70, "sd_y": 10}
FLAGS = [part for name, value in SUMMARY.items() for part in ("--" + name.replace("_", "-"), value)]


def test_the_library_gives_every_figure(students):
    fit = lsrl.fit(students, x="shoe size", y="height")
    assert (fit.slope, fit.intercept, fit.r_squared, fit.n) == (
        float(SLOPE),
        float(INTERCEPT),
        float(R_SQUARED),
        8,
    )
    assert fit.r == approx(0.94996, abs=5e-6)
    assert fit.residual(x=9, y=70) == approx(1.3976, abs=5e-5)
    assert fit.residual(x=10, y=69) == approx(-1.2414, abs=5e-5)
    assert fit.reverse().slope == 185 / 336
    assert fit.predict(20, extrapolate=True) == approx(86.63, abs=5e-3)
    with pytest.raises(lsrl.ExtrapolationError, match=r"shoe size = 20.*6 to 12.*extrapolate=True"):
        fit.predict(20)


def test_the_command_line_gives_every_figure(cli, students):
    ran = cli("fit", students, "--predict", 9, "--observed", 70, "--predict", 20, "--observed", 80, "--json")
    record = json.loads(ran.out)
    assert ran.status == 3
    assert (record["slope"], record["intercept"]) == (float(SLOPE), float(INTERCEPT))
    assert record["means"] == {"shoe size": 8.9375, "height": 68.5}
    assert record["sds"] == approx({"shoe size": 2.0078, "height": 3.4641}, abs=5e-5)
    assert record["units"] == {"height": "inches"}
    inside, outside = record["predictions"]
    assert (inside["status"], inside["residual"]) == ("ok", approx(1.3976, abs=5e-5))
    assert (outside["status"], outside["predicted"]) == ("refused", None)


def test_the_checklist_comes_in_order(cli, students):
    ran = cli("fit", students, "--predict", 20, "--extrapolate")
    expected = [
        "●",
        "r = 0.950",
        "53.85 + 1.639 × shoe size",
        "1.64 inches",
        "86.63 inches",
        "This is an extrapolation",
        "90.2%",
        "7. Range",
    ]
    places = [ran.text.index(text) for text in expected]
    assert ran.status == 0
    assert places == sorted(places)
    assert "x is the first (shoe size)" in ran.text


def test_a_summary_gives_the_line_and_says_what_it_cannot_know(cli):
    fit = lsrl.from_summary(**SUMMARY)
    assert (fit.intercept, fit.slope, fit.predict(9), fit.residual(x=9, y=70)) == (62.5, 1.25, 73.75, -3.75)
    assert math.isnan(fit.n) and math.isnan(fit.residual_sd)
    assert fit.predictions(9)["status"].to_list() == ["range_unknown"]
    assert {finding.status for finding in fit.check()} == {"not_checked"}
    with pytest.raises(lsrl.LsrlError, match="no rows"):
        fit.observations()
    text = cli("from-summary", *FLAGS, "--predict", 9).text
    assert all(
        part in text
        for part in ("62.5 + 1.25 × x", "73.75", "0.75 standard deviations above", "n was not given")
    )


def test_a_summary_with_n_and_a_range_has_intervals_and_a_guard(cli):
    assert lsrl.from_summary(**SUMMARY, n=26).residual_sd == approx(math.sqrt(25 * 100 * 0.75 / 24))
    assert cli("from-summary", *FLAGS, "--x-range", 0, 14, "--predict", 15).status == 3


@pytest.mark.parametrize(
    "change",
    [
        {"r": 1.01},
        {"sd_x": 0},
        {"sd_y": -1},
        {"mean_x": math.nan},
        {"n": 1},
        {"n": 2},
        {"x_range": (7, 20)},
        {"x_range": (5, 7)},
        {"slope": -1.25},
    ],
)
def test_impossible_summaries_are_rejected(change):
    with pytest.raises(lsrl.DataError):
        lsrl.from_summary(**(SUMMARY | change))
