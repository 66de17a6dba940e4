import json
import math
from fractions import Fraction
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy import stats

import lsrl

X = [0, 0, 2, 2, 4, 4, 6, 6, 8, 8]
Y = [0.01, 0.0, 0.21, 0.19, 0.42, 0.39, 0.58, 0.61, 0.81, 0.79]


@pytest.mark.parametrize("readings", [[0.33], [0.41, 0.43, 0.42]])
def test_fiellers_interval_in_exact_arithmetic(readings):
    x, y, n, m = list(map(Fraction, X)), list(map(Fraction, Y)), len(X), len(readings)
    mean_x, mean_y = sum(x) / n, sum(y) / n
    sxx = sum((a - mean_x) ** 2 for a in x)
    slope = sum((a - mean_x) * b for a, b in zip(x, y)) / sxx
    variance = (sum((b - mean_y) ** 2 for b in y) - slope**2 * sxx) / (n - 2)
    t = Fraction(stats.t.ppf(0.975, n - 2))
    away, g = (sum(map(Fraction, readings)) / m - mean_y) / slope, t**2 * variance / slope**2 / sxx
    half = math.sqrt(
        t**2 * variance / slope**2 * (away**2 / sxx + (1 - g) * (Fraction(1, m) + Fraction(1, n)))
    )
    found = lsrl.fit(x=X, y=Y).calibrate(readings)
    expected = [mean_x + away, mean_x + (away - half) / (1 - g), mean_x + (away + half) / (1 - g)]
    assert [found.x, found.low, found.high] == approx(list(map(float, expected)), rel=1e-12)


@pytest.mark.parametrize(
    ("model", "truth", "sd"),
    [
        ({}, lambda x: 1 + 2 * x, lambda x: 1.0),
        ({"weights": "1/x^2"}, lambda x: 1 - 2 * x, lambda x: 0.1 * x),
        ({"degree": 2}, lambda x: 3 * x - 0.1 * x * x, lambda x: 0.1),
        ({"log_x": True}, np.log, lambda x: 0.05),
    ],
)
def test_intervals_cover_as_often_as_they_say(model, truth, sd):
    generator, x, trials = np.random.default_rng(5), np.repeat([1.0, 3, 5, 7, 9], 2), 400
    hits = 0
    for _ in range(trials):
        fit = lsrl.fit(x=x, y=generator.normal(truth(x), sd(x)), level=0.9, **model)
        found = fit.calibrate(generator.normal(truth(4.0), sd(4.0), 2), extrapolate=True)
        hits += found.low <= 4 <= found.high
    assert hits / trials == approx(0.9, abs=3 * math.sqrt(0.09 / trials))


def test_a_reading_beyond_the_standards_is_refused():
    fit = lsrl.fit(x=X, y=Y)
    with pytest.raises(lsrl.ExtrapolationError, match="0 to 8"):
        fit.calibrate(1.5)
    assert fit.calibrate(1.5, extrapolate=True).status == "extrapolated"


def test_an_uncertain_slope_gives_no_bounds():
    found = lsrl.fit(x=[1, 2, 3, 4, 5], y=[2, 4, 5, 4, 5]).calibrate(4)
    assert (found.x, found.low, found.high) == approx((3, -math.inf, math.inf))
    assert "too uncertain" in found.sentence


def test_a_curve_that_turns_cannot_be_read_backwards():
    with pytest.raises(lsrl.DataError, match="two values"):
        lsrl.fit(x=[-2, -1, 0, 1, 2], y=[4, 1, 0, 1, 4], degree=2).calibrate(1)


@pytest.mark.parametrize("bad", [1, 2, 3, 4])
def test_a_level_that_is_off_together_is_found(bad, cli):
    x = np.repeat([0, 2, 4, 6, 8, 10], 3)
    y = (0.1 * x + np.random.default_rng(bad).normal(0, 0.003, 18) + 0.03 * (x == 2 * bad)).round(4)
    Path("standards.csv").write_text("x,y\n" + "".join(f"{a},{b}\n" for a, b in zip(x, y)))
    record = json.loads(cli("calibrate", "standards.csv", "--reading", 0.5, "--json").out)
    flagged = [(each["kind"], each["rows"]) for each in record["findings"] if each["count"]]
    assert record["findings"][0]["status"] == "clear"
    assert flagged == [("lack_of_fit", [3 * bad + 2, 3 * bad + 3, 3 * bad + 4])]
    slope, intercept = np.polyfit(x, y, 1)
    assert record["recovery"][bad]["recovery"] == approx(
        100 * (y[x == 2 * bad].mean() - intercept) / slope / (2 * bad)
    )


def test_readings_of_different_samples_are_not_averaged():
    standards = lsrl.fit(x=[0, 1, 2, 3, 4], y=[0.01, 0.2, 0.41, 0.59, 0.8])
    with pytest.raises(lsrl.DataError, match="too far apart"):
        standards.calibrate([0.1, 0.7])


def test_a_table_of_samples_gets_a_row_for_each(cli):
    lsrl.fit(x=[0, 1, 2, 3], y=[1, 3, 5, 7], names={"y": "area"}).save("m.json")
    Path("samples.csv").write_text("id,area\nA,3.9\nA,4.1\nB,6\nC,\nD,99\nE,1\nE,7\n")
    ran = cli(
        "calibrate", "m.json", "--samples", "samples.csv", "--sample-column", "id", "--table", "out.csv"
    )
    assert ran.status == 3
    assert "B: For area = 6, the estimated x is 2.5" in ran.text
    assert pl.read_csv("out.csv").select("sample", "n", "status", pl.col("x").round(9)).rows() == [
        ("A", 2, "ok", 1.5),
        ("B", 1, "ok", 2.5),
        ("C", 0, "missing", None),
        ("D", 1, "refused", None),
        ("E", 2, "discordant", None),
    ]


def test_a_straight_fan_is_not_told_to_take_logs():
    levels = np.repeat([0, 1, 5, 20, 50, 100.0], 5)
    areas = 20 + 1500 * levels + (1 + 20 * levels) * np.tile([-1.2, -0.5, 0, 0.6, 1.1], 6)
    (fan,) = (each for each in lsrl.fit(x=levels, y=areas).check() if each.kind == "spread")
    assert "log_y" not in fan.message
    assert "without the rows where x is 0" in fan.message


def _standards(**arguments):
    x = np.repeat([0.0, 2, 4, 6, 8], 3)
    y = 0.1 * x + np.tile([-0.01, 0, 0.01], 5)
    return lsrl.fit({"x": x, "y": y, "sd": np.full(15, 0.01)}, x="x", y="y", **arguments)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_table_says_on_which_side_or_under_which_limit_a_sample_lies(sign):
    """With a sd of 0.01 and a slope of 0.1, the limits are 0.33 and 1."""
    fit = lsrl.fit(x=[0, 2, 4, 6, 8], y=sign * np.array([0.001, 0.19, 0.41, 0.6, 0.799]), sigma=0.01)
    table = fit.calibrations({"y": sign * np.array([-0.1, 0.02, 0.07, 0.4, 0.9]), "name": list("abcde")})
    assert table.select("sample", "note").rows() == [
        ("a", "below the standards"),
        ("b", "below the limit of detection"),
        ("c", "below the limit of quantitation"),
        ("d", None),
        ("e", "above the standards"),
    ]


def test_samples_bring_their_own_uncertainties():
    table = _standards(sigma="sd").calibrations({"y": [0.4, 0.4], "sd": [0.02, None]})
    assert table["std_error"].to_list() == [pytest.approx((0.02**2 + 0.01**2 / 15) ** 0.5 / 0.1), None]
    assert "1/sd^2 as its weight (weight=)" in _standards(sigma="sd").calibrate(0.4).sentence


def test_a_line_through_a_curve_has_no_limit_of_detection():
    x = np.repeat([0.0, 2, 4, 6, 8], 3)
    bent = lsrl.fit(x=x, y=np.sqrt(x) + np.tile([-0.01, 0, 0.01], 5))
    assert np.isnan(bent.calibrate(2).detection_limit)
    assert _standards().calibrate(0.4).detection_limit == pytest.approx(3.3 * (0.001 / 13) ** 0.5 / 0.1)


def test_a_saved_curve_remembers_that_its_checks_were_clear():
    _standards().save("curve.json")
    assert (
        lsrl.load("curve.json")
        .to_dict()["verdict"]
        .startswith("When the line was fitted, its checks flagged nothing")
    )
    lsrl.merge(lsrl.load("curve.json"), _standards()).save("both.json")
    assert "not checked" in lsrl.load("both.json").to_dict()["verdict"]


def test_a_square_root_is_not_called_a_log():
    fit = lsrl.fit({"x": [1, 2, 3, 4, 5], "y": [1.1, 3.9, 9.2, 15.8, 25.1]}, formula="sqrt(y) ~ x")
    assert "on the square root scale" in " ".join(str(fit.calibrate(9)).split())
