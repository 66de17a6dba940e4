"""Advice is carried out before it is given, and a cause is reported once."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from scipy.signal import lfilter

import lsrl


def flagged(fit):
    return {each.kind: each for each in fit.check() if each.status == "flagged"}


def faulty(fault):
    rng = np.random.default_rng(3)
    a, b, e = rng.uniform(1, 10, 120), rng.uniform(1, 10, 120), rng.normal(size=120)
    site, dates = np.arange(120) % 2, pd.date_range("2010-01-01", periods=120, freq="MS")
    columns, arguments = {
        "one term bends": ({"y": 2 * a + 9 * np.log(b) + e / 4}, {"x": ["a", "b"]}),
        "an interaction": ({"y": (a - 3) * (b - 3) + e}, {"x": ["a", "b"]}),
        "a category left out": ({"a": a + 12 * site, "y": 25 * site - a + e}, {"x": "a"}),
        "a season": ({"y": a + 3 * np.cos(dates.month * np.pi / 6) + e}, {"x": "a"}),
        "a fan, half weighted": ({"y": 9 * a + a * e}, {"x": "a", "weights": "1/x"}),
        "a fan under a formula": ({"y": 9 * a + a * e - 30}, {"formula": "y ~ a + b"}),
        "a typing slip": ({"y": a + e + 40 * (np.arange(120) == 7)}, {"x": "a", "exclude": [3]}),
        "twins": ({"b": a + b / 50, "y": a + e}, {"x": ["a", "b"], "units": {"x2": "kg"}}),
        "no intercept": ({"y": 20 + a + e}, {"x": "a", "through_origin": True}),
    }[fault]
    frame = pd.DataFrame({"sale date": dates, "a": a, "b": b, "site": site} | columns)
    return frame, arguments if "formula" in arguments else arguments | {"y": "y"}


@pytest.mark.parametrize(
    ("fault", "kind", "wanted"),
    [
        ("one term bends", "curvature", {"formula": "y ~ a + log(b)"}),
        ("an interaction", "curvature", {"formula": "y ~ a + b + a:b"}),
        ("a category left out", "reversal", {"formula": "y ~ a + factor(site)"}),
        ("a season", "season", {"formula": "y ~ a + season(`sale date`, month)"}),
        ("a fan, half weighted", "spread", {"weights": "1/x^2"}),
        ("a fan under a formula", "spread", {"weights": "1/a^2"}),
        ("a typing slip", "outlier", {"exclude": [3, 7]}),
        ("twins", "collinearity", {}),
        ("no intercept", "curvature", {"x": "a"}),
    ],
)
def test_a_remedy_is_a_whole_fit_in_which_its_finding_is_clear(fault, kind, wanted):
    frame, arguments = faulty(fault)
    fit = lsrl.fit(frame, **arguments)
    found = flagged(fit)[kind]
    assert found.remedy.items() >= wanted.items()
    better = lsrl.fit(frame, **found.remedy)
    assert flagged(better).keys() <= flagged(fit).keys() - {kind}
    if quoted := re.search(r"cuts the squared error by ([\d.]+)%", found.message):
        before, after = ((each.observations()["residual"] ** 2).sum() for each in (fit, better))
        assert float(quoted[1]) == approx(100 * (1 - after / before), abs=0.5)


def test_a_remedy_in_json_keeps_the_other_arguments(cli):
    frame, _ = faulty("one term bends")
    frame.to_csv("t.csv", index=False, sep=";", decimal=",")
    ran = cli(
        "fit", "t.csv", "-x", "a", "-x", "b", "-y", "y", "--where", "site=1", "--decimal", "comma", "--json"
    )
    better = lsrl.fit("t.csv", **json.loads(ran.out)["findings"][0]["remedy"])
    assert better.n == 60 and not flagged(better)


def test_values_and_groups_get_remedies_too():
    frame, _ = faulty("one term bends")
    found = flagged(lsrl.fit(x=frame[["a", "b"]].to_numpy(), y=frame.y.to_numpy()))["curvature"]
    assert not flagged(lsrl.fit(**found.remedy))
    found = flagged(lsrl.analyse_groups(frame, x=["a", "b"], y="y", by="site")[1])["curvature"]
    assert lsrl.fit(frame, **found.remedy).n == 60


def test_where_nothing_works_it_says_so():
    x = np.linspace(-10, 10, 200)
    found = flagged(lsrl.fit(x=x, y=np.abs(x) + np.sin(40 * x) / 100))["curvature"]
    assert (
        found.remedy is None and "that was tried straightens it" in found.message and "%" not in found.message
    )


def test_the_advice_on_real_data(reference):
    def fit(name, **arguments):
        return lsrl.fit(reference / "models" / f"{name}.csv", **arguments)

    remedy = flagged(fit("dnase", x="conc", y="density", where={"Run": 4}))["curvature"].remedy
    assert fit("dnase", **remedy).r_squared > 0.99 and fit("dnase", **remedy).calibrate(1).status == "ok"
    cars = fit("cars93", x=["Horsepower", "Weight", "MPG.city"], y="Price")
    assert "curvature" not in flagged(cars) and "poor summary" not in str(cars)
    deaths = flagged(fit("ldeaths"))
    assert "serial" not in deaths
    assert fit("ldeaths", **deaths["season"].remedy).coefficients()["estimate"][1] == approx(
        -0.162671, abs=1e-6
    )


NO_BENDS = {
    "influence": lambda rng: {
        "x": np.append(rng.normal(10, 2, 14), 30),
        "y": np.append(rng.normal(10, 2, 14), 40),
    },
    "serial": lambda rng: {
        "year": np.arange(100),
        "y": np.arange(100) / 9 + lfilter([1], [1, -0.7], rng.normal(size=100)),
    },
    "outlier": lambda rng: {
        "x": np.arange(30),
        "y": np.arange(30) + rng.normal(size=30) + 8 * (np.arange(30) > 26),
    },
}


@pytest.mark.parametrize("cause", NO_BENDS)
def test_what_only_looks_like_a_bend_is_called_by_its_name(cause):
    rng = np.random.default_rng(1)
    found = [flagged(lsrl.fit(NO_BENDS[cause](rng))) for _ in range(60)]
    assert sum("curvature" in each for each in found) <= 3 and sum(cause in each for each in found) >= 50


def test_a_real_bend_in_time_is_still_one():
    rng, year = np.random.default_rng(1), np.arange(100)
    noises = lfilter([1], [1, -0.5], rng.normal(size=(20, 100)))
    assert all(
        "curvature" in flagged(lsrl.fit({"year": year, "y": (year / 20) ** 2 + each})) for each in noises
    )


@pytest.mark.parametrize(
    ("step", "count", "cycle", "word"),
    [("MS", 48, 12, "yearly"), ("QS", 40, 4, "yearly"), ("D", 70, 7, "weekly"), ("h", 120, 24, "daily")],
)
def test_a_cycle_is_found_and_slow_runs_are_none(step, count, cycle, word):
    rng, dates = np.random.default_rng(2), pd.date_range("2020-01-01", periods=count, freq=step)
    wave = 2 * np.sin(np.arange(count) * 2 * np.pi / cycle)
    assert word in flagged(lsrl.fit(x=dates, y=wave + rng.normal(size=count)))["season"].message
    runs = lfilter([1], [1, -0.8], rng.normal(size=(30, count)))
    assert sum("season" in flagged(lsrl.fit(x=dates, y=each)) for each in runs) <= 2


def test_logs_are_plotted_on_log_axes():
    x = np.geomspace(0.01, 1e4, 25)
    fit = lsrl.fit(x=x, y=x**0.75 * np.exp(np.sin(np.arange(25)) / 9), log_x=True, log_y=True)
    scales = [
        (ax.get_xscale(), ax.get_yscale())
        for kind in ("line", "residuals")
        for ax in fit.plot(kind=kind).axes
    ]
    assert scales == [("log", "log"), ("log", "linear")]
    rows = [line for line in str(fit).splitlines() if re.search("[│┤]", line)]
    assert all("●" in line for line in rows)  # on raw axes, all but the last few share one row


def test_the_report_has_a_normal_plot_and_the_residuals_in_time():
    frame, arguments = faulty("a season")
    report = lsrl.fit(frame, **arguments).report()
    assert "A normal quantile plot" in report and "The residuals, plotted against sale date" in report


@pytest.mark.parametrize(
    ("start", "words"),
    [
        (-1, "."),
        (1, "a slight extrapolation, since the data start at age = 1."),
        (30, "only anchors the line."),
    ],
)
def test_the_intercept_says_how_far_it_reaches(start, words):
    said = lsrl.fit(
        {"age": np.arange(start, start + 9), "price": np.arange(9) % 2 - np.arange(9)}
    ).sentences.intercept
    assert said.endswith(words) and "meaning" not in said and ("extrapolation" in said) == (start > 0)


def test_the_table_counts_dates_as_the_equation_does():
    days, y = np.arange(0, 100, 10), [5, 7, 6, 9, 11, 10, 14, 13, 17, 16]
    peer = stats.linregress(days, y)
    text = str(lsrl.fit(x=(19_000 + days).astype("M8[D]"), y=y).ask(inference=True))
    assert re.search(rf"intercept +{peer.intercept:.4f} +{peer.intercept_stderr:.4f}", text)


def test_a_residual_beyond_2s_is_mentioned_and_not_flagged():
    fit = lsrl.fit(
        x=np.arange(20), y=np.arange(20) + np.tile([-1, 0.5, 1, -0.5], 5) + 2.1 * (np.arange(20) == 9)
    )
    assert not flagged(fit) and "beyond 2s marks an outlier: here, row 9." in " ".join(str(fit).split())


def _remedy_for(kind, **arguments):
    return (
        next(
            each for each in lsrl.fit(**arguments).check() if each.kind == kind and each.status == "flagged"
        ).remedy
        or {}
    )


def test_a_log_that_leaves_no_bend_is_not_given_a_cubic_as_well():
    """The census of the United States, in millions."""
    people = [3.93, 5.31, 7.24, 9.64, 12.9, 17.1, 23.2, 31.4]
    remedy = _remedy_for("curvature", x=list(range(1790, 1861, 10)), y=people)
    assert (remedy.get("log_y"), remedy.get("degree")) == (True, None)


@pytest.mark.parametrize("seed", range(3))
def test_a_cubic_is_offered_only_where_the_rows_hold_it_down(seed):
    rng = np.random.default_rng(seed)
    x = np.repeat(0.1 * 2.0 ** np.arange(8), 2)
    y = 2.4 * x / (4.5 + x) + rng.normal(0, 0.012, 16) + 0.05
    remedy = _remedy_for("curvature", x=x, y=y)
    assert lsrl.fit(**remedy).predict(9.5) == pytest.approx(0.05 + 2.4 * 9.5 / 14, abs=0.08)
    x = np.linspace(-3, 3, 30)
    assert _remedy_for("curvature", x=x, y=x**3 - 4 * x + rng.normal(size=30))["degree"] == 3


@pytest.mark.parametrize(("height", "are_blanks"), [(0, True), (-500, False)])
def test_weights_cost_the_rows_at_zero_only_where_they_are_blanks(height, are_blanks):
    x = np.repeat([0, 1, 2, 5, 10, 20, 50], 8)
    y = height - 10 * x + (0.3 + 0.5 * x) * np.random.default_rng(0).normal(size=len(x))
    assert ("exclude" in _remedy_for("spread", x=x, y=y)) == are_blanks
