"""Groups and times are found from the values of a column, wherever it stands and whatever its name."""

import json
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

import lsrl


def errors_of(data, **options):
    errors = lsrl.fit(data, **({"x": "x", "y": "y"} | options)).ask().analysis.model.errors
    return errors.covariance.kind, errors.column


def clean(rng, n):
    return pd.DataFrame({"x": rng.normal(size=n), "y": rng.normal(size=n)})


def fan(rng, n):
    x = rng.lognormal(size=n)
    return pd.DataFrame({"x": x, "y": x * rng.normal(size=n)})


def counties(rng, n, size=10):
    county, year = np.divmod(np.arange(n), size)
    x, level = rng.normal(size=(2, n // size + 1))[:, county]
    data = {"county": county, "year": 2000 + year, "x": x + 0.3 * rng.normal(size=n)}
    return pd.DataFrame(data | {"y": level + rng.normal(size=n)})


def series(rng, n):
    when = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(n), "h")
    x, y = lfilter([1], [1, -0.9], rng.normal(size=(2, n)))
    return pd.DataFrame({"when": when, "x": x, "y": y})


def with_idle_columns(frame, rng):
    n = len(frame)
    idle = {f"flag {at}": rng.choice(["yes", "no"], n) for at in range(6)}
    idle |= {"colour": rng.integers(20, size=n).astype(str), "noise": rng.normal(size=n)}
    idle |= {"born": pd.Timestamp("1950-01-01") + pd.to_timedelta(rng.integers(20_000, size=n), "D")}
    return pd.concat([pd.DataFrame(idle).assign(exported=pd.Timestamp("2024-05-01")), frame], axis=1)


@pytest.mark.parametrize("n", [190, 210, 1990, 2010, 20_000, 20_010, 45_000])
@pytest.mark.parametrize(
    ("make", "kind"), [(clean, "classical"), (fan, "robust"), (counties, "clustered"), (series, "serial")]
)
def test_order_names_and_idle_columns_leave_the_kind_of_errors_alone(make, kind, n):
    rng = np.random.default_rng([n, len(kind)])
    frame = make(rng, n)
    forms = [
        frame,
        frame.sample(frac=1, random_state=1),
        frame.sort_values("y"),
        frame[frame.columns[::-1]].rename(columns={"county": "q7"}),
        with_idle_columns(frame, rng),
    ]
    found = [lsrl.fit(each, x="x", y="y").coefficients().row(1, named=True) for each in forms]
    assert [each["errors"] for each in found] == [kind] * len(forms)
    assert [each["high"] for each in found] == pytest.approx([found[0]["high"]] * len(forms), rel=1e-6)


@pytest.mark.parametrize("make", [clean, fan])
def test_idle_columns_seldom_pass_for_groups(make):
    rng = np.random.default_rng(1)
    labels = lambda: {f"c{count}": rng.integers(count, size=150) for count in (8, 20, 40)}  # noqa: E731
    kinds = [
        lsrl.fit(make(rng, 150).assign(**labels()), x="x", y="y").coefficients()["errors"][0]
        for _ in range(400)
    ]
    assert kinds.count("clustered") <= 8


def test_missing_labels_do_not_hide_the_groups_and_are_counted():
    rng = np.random.default_rng(0)
    frame = counties(rng, 3000).astype({"county": float})
    frame.loc[::9, "county"] = np.nan
    errors = lsrl.fit(frame, x="x", y="y").to_dict()["errors"]
    assert errors["column"] == "county" and "blank in 334 rows" in errors["why"]


def test_labels_in_a_file_follow_the_rule_for_spelling(cli):
    frame = counties(np.random.default_rng(0), 200).drop(columns="year")
    names = "site " + frame.county.astype(str)
    frame.assign(county=names.where(frame.index % 2 == 0, names.str.title() + " ")).to_csv("t.csv")
    errors = json.loads(cli("fit", "t.csv", "-x", "x", "-y", "y", "--json").out)["errors"]
    assert "over 20 groups" in errors["why"]


@pytest.mark.parametrize("n", [800, 40_000])
def test_of_nested_groups_the_outer_is_taken(n):
    rng = np.random.default_rng(0)
    pupil = np.arange(n) // 4
    school = pupil % 20
    y = rng.normal(size=20)[school] + rng.normal(size=n // 4)[pupil] + rng.normal(size=n)
    data = {"pupil": pupil, "school": school, "x": rng.normal(size=20)[school], "y": y}
    assert errors_of(data) == ("clustered", "school")


@pytest.mark.parametrize("n", [600, 30_000])
def test_crossed_groups_are_clustered_both_ways(n):
    rng = np.random.default_rng(0)
    a, b = rng.integers(30, size=(2, n))
    x, y = rng.normal(size=(2, 30))[:, a] + rng.normal(size=(2, 30))[:, b] + rng.normal(size=(2, n))
    assert errors_of({"a": a, "b": b, "x": x, "y": y})[1] in ("a and b", "b and a")


def test_two_clusters_are_close_to_rs(reference):
    fit = lsrl.fit(reference / "reported" / "two_clusters.csv", x="x", y="y", cluster=["firm", "period"])
    # sandwich::vcovCL(type = "HC2"), which scales the two ways a little differently.
    assert fit.coefficients()["std_error"].to_list() == pytest.approx([0.6370629, 0.8540289], rel=0.02)


def test_a_number_that_was_left_out_is_no_group():
    rng = np.random.default_rng(0)
    age, x = rng.integers(20, 65, 2000), rng.normal(size=2000)
    y = x + age / 10 + rng.normal(size=2000)
    assert errors_of({"age": age, "x": x, "y": y, "rounded": y.round(1)}) == ("classical", None)


def test_very_many_groups_cost_little_memory():
    rng, n = np.random.default_rng(0), 100_000
    person = rng.integers(20_000, size=n)
    data = {"state": (person % 50).astype(str), "person": person, "x": rng.normal(size=n)}
    fit = lsrl.fit(
        data | {"y": rng.normal(size=20_000)[person] + rng.normal(size=n)}, formula="y ~ x + state"
    )
    tracemalloc.start()
    kinds = set(fit.coefficients()["errors"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert kinds == {"clustered"} and peak < 200e6


def test_one_treated_group_has_no_interval():
    rng, school = np.random.default_rng(0), np.arange(400) // 20
    data = {"school": school, "x": (school == 0) * 1, "y": rng.normal(size=20)[school] + rng.normal(size=400)}
    fit = lsrl.fit(data, x="x", y="y")
    control, treated = fit.coefficients()["low"].to_list()
    text = " ".join(str(fit).split())
    assert treated is None and control is not None
    assert "rests on too few values of school" in text and "could well be zero" not in text


def test_a_level_in_two_groups_is_not_said_to_be_zero(reference):
    text = " ".join(str(lsrl.fit(reference / "reported" / "thin_groups.csv", x="grade", y="age")).split())
    assert "too few values of team" in text and "could well be zero" not in text


@pytest.mark.parametrize(
    ("split", "name"),
    [
        (lambda when: {"date": when.dt.date, "hour": when.dt.hour}, "date and hour"),
        (
            lambda when: {"day": when.dt.strftime("%Y-%m-%d"), "time": when.dt.strftime("%H:%M")},
            "day and time",
        ),
    ],
)
def test_a_date_and_an_hour_apart_are_one_clock(split, name):
    frame = series(np.random.default_rng(0), 200)
    frame.assign(**split(frame.when)).drop(columns="when").sample(frac=1, random_state=0).to_csv("t.csv")
    assert errors_of("t.csv") == ("serial", name)


def test_a_year_and_the_name_of_a_month_are_one_clock():
    frame, months = series(np.random.default_rng(0), 96), pd.date_range("2001-01-01", periods=96, freq="MS")
    frame = frame.drop(columns="when").assign(month=months.strftime("%b"), year=months.year)
    assert errors_of(frame.sample(frac=1, random_state=0)) == ("serial", "year and month")


@pytest.mark.parametrize("n", [20_000, 20_001])
def test_two_stretches_far_apart_are_a_series(n):
    frame = series(np.random.default_rng(0), n)
    frame["when"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(
        np.arange(n) + (np.arange(n) > 9999) * 3e7, "s"
    )
    assert errors_of(frame) == ("serial", "when")


def test_runs_widen_the_intercept(reference):
    fit = lsrl.fit(reference / "reported" / "intercept_runs.csv", x="market", y="fund")
    assert fit.coefficients()["std_error"][0] == pytest.approx(0.2512, rel=0.25)  # nlme::gls with AR(1)


def test_a_name_does_not_make_a_cross_section_a_series(reference):
    frame = pd.read_csv(reference / "models" / "salaries.csv")
    tests = [
        lsrl.fit(
            frame.rename(columns={"yrs.since.phd": name}), x=["sex", "rank", name], y="salary"
        ).coefficients()
        for name in ("yrs.since.phd", "seniority")
    ]
    assert (
        tests[0]["p_value"].to_list() == tests[1]["p_value"].to_list() and tests[0]["errors"][0] == "robust"
    )


def test_a_bend_or_a_step_is_tried_before_runs(reference):
    hours = np.arange(16)
    growth = {"time": hours, "count": 20 * 1.3**hours}
    for fit, kind in [(lsrl.fit(growth), "curvature"), (lsrl.fit(reference / "models" / "nile.csv"), "step")]:
        assert fit.coefficients()["errors"][0] != "serial" and "could well be" not in " ".join(
            str(fit).split()
        )
        assert kind in [each.kind for each in fit.check() if each.status == "flagged"]


def test_shuffled_hours_have_a_daily_season():
    frame = series(np.random.default_rng(0), 24 * 900).sample(frac=1, random_state=0)
    assert list(lsrl.fit(frame, formula="y ~ season(when)").to_dict(checks=False)["levels"]) == ["hour"]


def test_the_output_names_the_errors_and_the_textbooks_other_conclusion():
    frame = counties(np.random.default_rng(4), 3000)
    frame["y"] += frame.x * (0.07 - lsrl.fit(frame, x="x", y="y").slope)
    text = " ".join(str(lsrl.fit(frame, x="x", y="y")).split())
    assert "same county being alike (clustered" in text and "errors='classical'" in text
    assert "textbook's interval would conclude otherwise" in text
