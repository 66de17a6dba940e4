import datetime as dt

import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm
from pytest import approx

import lsrl


def flagged(data=None, **arguments):
    return {each.kind: each for each in lsrl.fit(data, **arguments).check() if each.status == "flagged"}


def line(n, seed=0):
    generator = np.random.default_rng(seed)
    x = np.sort(generator.uniform(1, 11, n))
    return x, generator.normal(size=n)


@pytest.mark.parametrize("n", [8, 30, 200])
def test_clean_data_is_seldom_flagged(n):
    alarms = 0
    for seed in range(120):
        x, noise = line(n, seed)
        alarms += bool(
            flagged({"x": x, "y": (2 * x + noise).round(1), "group": np.arange(n) % 3}, x="x", y="y")
        )
    assert alarms <= 9  # a true rate of 4% passes this 98 times in 100


@pytest.mark.parametrize("size", [12, 1e4, 1e15])
@pytest.mark.parametrize("n", [15, 200, 700_000])
def test_one_wild_point_is_not_also_a_curve_and_a_fan(n, size):
    x, noise = line(n)
    y = 2 * x + noise
    y[n // 3] += size
    found = flagged(x=x, y=y)
    assert list(found) == ["outlier"] and (found["outlier"].count, found["outlier"].rows) == (1, [n // 3])


def test_an_outlier_is_named_with_the_fit_without_it():
    found = flagged(
        {"town": list("abcdefgh"), "x": range(8), "y": [0.1, 1.9, 4.1, 5.9, 8.1, 30, 12.1, 13.9]}
    )["outlier"]
    slope = np.polyfit([0, 1, 2, 3, 4, 6, 7], [0.1, 1.9, 4.1, 5.9, 8.1, 12.1, 13.9], 1)[0]
    assert "Row 5 (f)" in found.message and f"the slope is {slope:.2f} instead of" in found.message


def test_bad_points_cannot_hide_one_another():
    x, noise = line(40)
    x[-8:], noise[-8:] = x[-8:] + 20, noise[-8:] - 55
    assert flagged(x=x, y=2 * x + noise)["outlier"].rows == list(range(32, 40))


def test_many_outliers_in_a_large_table_are_counted():
    x, noise = line(400_000)
    noise[::400] += 30
    found = flagged(x=x, y=x + noise)["outlier"]
    assert (found.count, len(found.rows)) == (1000, 100)
    noise[::20] += 30
    assert flagged(x=x, y=x + noise)["outlier"].count == approx(20_000, rel=0.1)


@pytest.mark.parametrize(
    ("curve", "remedy"),
    [
        (lambda x, e: np.exp(0.5 * x + 0.05 * e), "(log_y=True)"),
        (lambda x, e: 5 * np.log(x) + 0.1 * e, "(log_x=True)"),
        (lambda x, e: x**2.5 * np.exp(0.05 * e), "(log_x=True, log_y=True)"),
        (lambda x, e: (x - 6) ** 2 + e, "(degree=2)"),
        (lambda x, e: (x - 6) ** 3 + e, "(degree=3)"),
    ],
)
def test_a_bend_comes_with_what_straightens_it(curve, remedy):
    x, noise = line(60)
    found = flagged(x=x, y=curve(x, noise))
    assert remedy in found["curvature"].message and "outlier" not in found


def test_the_wide_end_of_a_fan_is_not_outliers():
    x, noise = line(400)
    found = flagged(x=x, y=50 + 10 * x + x * noise)
    assert list(found) == ["spread"] and "1/x^2" in found["spread"].message
    assert not flagged(x=x, y=50 + 10 * x + x * noise, weights="1/x^2")


def test_a_million_rows_do_not_flag_a_trifle():
    x, noise = line(1_000_000)
    fit = lsrl.fit(x=x, y=x + 0.005 * x * x + noise * (1 + 0.01 * x))
    assert {each.status for each in fit.check()} == {
        "clear",
        "not_checked",
    } and "random sample" in fit.to_dict()["sampling"]


def test_a_reversal_names_its_column():
    x, noise = line(90)
    group = np.arange(90) % 3
    found = flagged(
        {"x": x + 12 * group, "y": 30 * group - x + noise, "coin": ["h", "t"] * 45, "site": group},
        x="x",
        y="y",
    )
    assert list(found) == ["reversal"] and "by='site'" in found["reversal"].message


@pytest.mark.parametrize("n", [120, 100_000])
def test_residuals_that_follow_one_another_in_time(n):
    noise = np.convolve(line(n + 5)[1], np.ones(6), "valid")
    assert "serial" in flagged({"year": np.arange(n), "y": np.arange(n) + noise})
    assert "serial" not in flagged({"dose": np.arange(n), "y": np.arange(n) + noise})


def test_several_predictors():
    a, b, c, noise = np.random.default_rng(1).normal(size=(4, 80))
    data = {"a": a, "b": b, "twin": a + 0.05 * c}
    assert flagged(x=data, y=a + b + noise)["collinearity"].message.startswith("a and twin")
    assert "bends with b" in flagged(x={"a": a, "b": b}, y=a + 2 * b * b + noise)[
        "curvature"
    ].message.replace("still bend", "bends")
    assert flagged(x={"a": a, "b": b}, y=a + b + noise + 9 * (np.arange(80) == 7))["outlier"].rows == [7]


def test_a_poor_line_is_called_so_before_it_is_interpreted():
    text = " ".join(str(lsrl.fit(x=range(12), y=[at**2 for at in range(12)])).split())
    assert text.index("poor summary") < text.index("linear association") < text.index("For each")


def test_too_few_rows_are_said_to_be_so():
    assert all("too few rows" in each.message for each in lsrl.fit(x=[1, 2, 3], y=[1, 2, 9]).check())


def test_a_point_that_a_usual_test_would_reject_is_named_though_not_flagged():
    x, y = np.arange(20.0), np.arange(20.0) + np.tile([-1, 0.5, 1, -0.5], 5)
    y[9] += 2.7
    peer = sm.OLS(y, sm.add_constant(x)).fit().get_influence().resid_studentized_external[9]
    (finding,) = (each for each in lsrl.fit(x=x, y=y).check() if each.kind == "outlier")
    assert finding.status == "clear"
    assert f"row 9, {peer:.1f} standard deviations" in finding.message


@pytest.mark.parametrize("is_predictor", [True, False])
def test_a_season_goes_by_the_clock_of_the_data(is_predictor):
    """In UTC, London's first of the month falls in the month before all summer."""
    rng = np.random.default_rng(0)
    months = pl.datetime_range(dt.datetime(2015, 1, 1), dt.datetime(2022, 12, 1), "1mo", eager=True)
    frame = pl.DataFrame({"when": months.dt.replace_time_zone("Europe/London"), "x": rng.normal(size=96)})
    frame = frame.with_columns(y=9 * (pl.col("when").dt.month() == 4) + pl.Series(rng.normal(size=96)))
    findings = lsrl.fit(frame, x="when" if is_predictor else "x", y="y").check()
    assert [each.kind for each in findings if each.status == "flagged"] == ["season"]
    remedy = next(each.remedy for each in findings if each.kind == "season")
    assert lsrl.fit(frame, **remedy).residual_sd < 1.2


@pytest.mark.parametrize("height", [0, 2])
def test_a_pattern_that_goes_up_and_down_is_a_bend(height):
    x = np.linspace(0, 1, 120)
    y = x + height * np.sin(7 * np.pi * x) + np.random.default_rng(0).normal(size=120)
    assert (lsrl.fit(x=x, y=y).check()[0].status == "flagged") == bool(height)


@pytest.mark.parametrize("off", [0, 6])
def test_a_curve_may_rest_on_a_row_that_is_not_far_out_in_x(off):
    rng = np.random.default_rng(0)
    x = np.append(rng.uniform(-1.7, 1.7, 49), 3.4)
    y = x + rng.normal(size=50) + off * (x > 3)
    found = next(each for each in lsrl.fit(x=x, y=y, degree=2).check() if each.kind == "influence")
    assert found.rows == [49] * bool(off)
