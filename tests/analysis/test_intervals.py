"""Errors that allow for what the residuals show."""

import json
import re
from pathlib import Path

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from pytest import approx
from scipy import stats
from scipy.signal import lfilter

import lsrl


def kind(fit):
    return fit.to_dict()["errors"]["kind"]


def finding(fit, name):
    return next(each for each in fit.check() if each.kind == name)


def runs(rng, n, lag):
    return lfilter([1], [1, -lag], rng.normal(size=n + 200))[200:]


def fan(n=200, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.uniform(1, 10, n)
    return pd.DataFrame({"x": x, "z": rng.normal(size=n), "y": 3 + 5 * x + x * rng.normal(size=n) / 2})


def visits(subjects=30, seed=0):
    rng = np.random.default_rng(seed)
    who, x = np.repeat(np.arange(subjects), 8), np.tile(np.arange(8.0), subjects)
    return pd.DataFrame(
        {"who": who, "x": x, "y": rng.normal(size=subjects)[who] * (x - 3.5) + rng.normal(size=len(x))}
    )


def series(n=120, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame({"t": np.arange(n), "x": runs(rng, n, 0.8), "y": runs(rng, n, 0.8)})


@pytest.mark.parametrize("at", range(11))
def test_robust_and_clustered_errors_agree_with_r(reference, at):
    case = json.loads((reference / "models" / "cases.json").read_text())["cases"][at]
    asked = {"robust": {"errors": "robust"}} | (
        {"clustered": {"cluster": "Chick"}} if "clustered" in case else {}
    )
    for name, arguments in asked.items():
        table = lsrl.fit(
            reference / "models" / case["file"], formula=case["formula"], **arguments
        ).coefficients()
        # For the raw product of two large numbers, R's errors are 3e-8 from those of exact arithmetic.
        rel = 2e-6 if case["formula"].endswith("Horsepower * Weight") else 1e-8
        for key in ("std_error", "df", "p_value"):
            assert table[key].to_list() == approx(case[name][key], rel=rel, abs=0)
        assert table["classical_std_error"].to_list() == approx(
            [row["std_error"] for row in case["coefficients"]]
        )


@pytest.mark.parametrize(
    ("file", "formula", "errors"),
    [
        ("chickweight", "weight ~ Time", "clustered"),
        ("seatbelts", "drivers ~ PetrolPrice + law + kms", "serial"),
        ("huron", "level ~ year", "serial"),
        ("whiteside", "Gas ~ Temp + Insul", "classical"),
        ("toothgrowth", "len ~ supp * factor(dose)", "classical"),
    ],
)
def test_real_data_gets_the_errors_that_it_needs(reference, file, formula, errors):
    fit = lsrl.fit(reference / "models" / f"{file}.csv", formula=formula)
    assert kind(fit) == errors
    if file == "seatbelts":
        assert fit.coefficients()["p_value"][-1] > 0.05  # R's gls gives 0.36, and lm 0.0016


def by_the_book(design, residuals, clusters, contrast):
    """CR2 and Satterthwaite's degrees of freedom, from the n × n matrices."""
    bread = np.linalg.inv(design.T @ design)
    rest = np.eye(len(design)) - design @ bread @ design.T
    columns, variance = [], 0
    for each in np.unique(clusters):
        mine = clusters == each
        sizes, vectors = np.linalg.eigh(rest[np.ix_(mine, mine)])
        weights = vectors / np.sqrt(sizes) @ vectors.T @ design[mine] @ bread @ contrast
        variance += (weights @ residuals[mine]) ** 2
        columns.append(rest[:, mine] @ weights)
    products = np.array(columns) @ np.array(columns).T
    return np.sqrt(variance), np.trace(products) ** 2 / np.square(products).sum()


@pytest.mark.parametrize("clusters", [np.arange(200), np.arange(200) % 23])
def test_the_interval_for_a_mean_has_its_own_degrees_of_freedom(clusters):
    frame = fan()
    peer, at = smf.ols("y ~ x + z", frame).fit(), np.array([1, 8, 0.5])
    error, dof = by_the_book(peer.model.exog, peer.resid.to_numpy(), clusters, at)
    asked = {"errors": "robust"} if clusters[-1] == 199 else {"cluster": clusters}
    made = lsrl.fit(frame, x=["x", "z"], y="y", **asked).predictions({"x": 8, "z": 0.5}).row(0, named=True)
    assert made["mean_high"] - made["predicted"] == approx(stats.t.ppf(0.975, dof) * error, rel=1e-9)


def test_robust_errors_keep_their_digits_beside_a_large_offset():
    frame = fan().assign(x=lambda f: (f.x * 1024).round() / 1024)
    near, far = (
        lsrl.fit(frame.assign(x=frame.x + shift), formula="y ~ x * z", errors="robust")
        for shift in (0, 2**30)
    )
    assert far.coefficients().row(3)[1:-1] == approx(near.coefficients().row(3)[1:-1], rel=1e-11)


def test_a_terms_test_is_its_coefficients_where_it_has_one():
    for fit in (lsrl.fit(fan(), x=["x", "z"], y="y"), lsrl.fit(series(), x=["x", "t"], y="y")):
        assert kind(fit) != "classical"
        assert fit.terms()["p_value"].to_list() == approx(
            fit.coefficients()["p_value"][1:].to_list(), rel=1e-9
        )


def test_a_long_table_has_the_robust_errors_of_statsmodels():
    frame = fan(60_000).assign(w=np.random.default_rng(1).uniform(1, 2, 60_000))
    peer = smf.wls("y ~ x + z", frame, weights=frame.w).fit(cov_type="HC2")
    assert lsrl.fit(frame, x=["x", "z"], y="y", weights="w").coefficients()["std_error"].to_list() == approx(
        peer.bse.tolist(), rel=1e-9
    )


@pytest.mark.parametrize(
    ("make", "errors"), [(fan, "robust"), (lambda n: visits(n // 8), "clustered"), (series, "serial")]
)
@pytest.mark.parametrize("n", [400, 90_000])
def test_a_file_in_blocks_and_dask_give_the_same_figures(make, errors, n, monkeypatch):
    frame = make(n)
    monkeypatch.setattr("lsrl.data.sources.text_stream.CHUNK_BYTES", 300_000)
    frame.to_csv("t.csv", index=False)
    whole = lsrl.fit(frame, x="x", y="y")
    assert kind(whole) == errors
    for source in ("t.csv", dd.from_pandas(frame, npartitions=7)):
        assert lsrl.fit(source, x="x", y="y").coefficients().row(1)[1:-1] == approx(
            whole.coefficients().row(1)[1:-1], rel=1e-8
        )


def test_a_long_series_has_the_error_of_its_true_model():
    fit = lsrl.fit(series(200_000), x="t", y="y")
    assert fit.coefficients()["std_error"][1] == approx(np.sqrt(12 / 200_000**3) / (1 - 0.8), rel=0.1)
    assert finding(fit, "serial").status == "flagged"


DESIGNS = {
    "fan": lambda rng: {"x": (x := rng.lognormal(size=100)), "y": x * rng.normal(size=100)},
    "runs": lambda rng: {"x": np.arange(100).astype("M8[D]"), "y": runs(rng, 100, 0.85)},
    "walks": lambda rng: {"day": np.arange(100), "x": runs(rng, 100, 1), "y": runs(rng, 100, 1)},
    "visits": lambda rng: visits(seed=rng),
}


@pytest.mark.parametrize("design", DESIGNS)
def test_intervals_hold_the_truth_where_the_textbooks_do_not(design):
    rng = np.random.default_rng(7)
    rows = [
        lsrl.fit(DESIGNS[design](rng), x="x", y="y").coefficients().row(1, named=True) for _ in range(150)
    ]
    assert 0.88 < np.mean([row["low"] < 0 < row["high"] for row in rows]) < 0.995
    assert np.mean([abs(row["estimate"]) < 2 * row["classical_std_error"] for row in rows]) < 0.7


def test_clean_data_mostly_keeps_the_textbooks_figures():
    rng = np.random.default_rng(8)
    tables = ({"year": np.arange(48), "id": np.arange(48) // 4, "y": rng.normal(size=48)} for _ in range(300))
    rows = [lsrl.fit(table, x="year", y="y").coefficients().row(1, named=True) for table in tables]
    assert np.mean([row["std_error"] == row["classical_std_error"] for row in rows]) >= 0.9


def test_a_new_case_follows_the_spread_at_its_own_x():
    made = lsrl.fit(fan(5000), x="x", y="y").predictions([2, 5, 9])
    assert ((made["high"] - made["low"]) / 2).to_list() == approx([1.96, 4.9, 8.82], rel=0.08)


@pytest.mark.parametrize(
    "name", ["Years", "days", "time_s", "elapsed", "Time (min)", "ElapsedTime", "week no"]
)
def test_time_is_found_by_its_name_in_any_order_of_rows(name):
    frame = series().rename(columns={"t": name})
    ordered, shuffled = (
        lsrl.fit(each, x="x", y="y") for each in (frame, frame.sample(frac=1, random_state=0))
    )
    assert kind(shuffled) == "serial" and finding(shuffled, "serial").status == "flagged"
    assert shuffled.coefficients()["high"].to_list() == approx(ordered.coefficients()["high"].to_list())


def test_a_measurement_is_no_clock_and_no_subject():
    rng = np.random.default_rng(0)
    hours, doors = rng.uniform(0, 9, 90).round(1), rng.integers(2, 14, 90)
    fit = lsrl.fit(
        {"hours": hours, "doors": doors, "x": rng.normal(size=90), "y": hours + doors}, x="x", y="y"
    )
    assert [finding(fit, name).status for name in ("serial", "repeats")] == ["not_checked", "clear"]


def test_time_may_be_named_and_serial_errors_need_one():
    frame = series().rename(columns={"t": "shot"})
    assert [kind(lsrl.fit(frame, x="x", y="y", time=time)) for time in (None, "shot")] == [
        "classical",
        "serial",
    ]
    with pytest.raises(lsrl.DataError, match="Name one with time="):
        lsrl.fit(frame, x="x", y="y", errors="serial").coefficients()


def test_a_fit_whose_checks_are_turned_off_says_that_it_uses_the_textbook(cli):
    (frame := fan()).to_csv("t.csv", index=False)
    record = json.loads(cli("fit", "t.csv", "-x", "x", "-y", "y", "--no-checks", "--json").out)
    assert record["errors"]["kind"] == "classical" and "untested" in record["errors"]["why"]
    assert record["coefficients"][1]["std_error"] == approx(stats.linregress(frame.x, frame.y).stderr)


def test_the_textbooks_figures_stand_beside_lsrls_own(cli):
    fan().to_csv("t.csv", index=False)
    asked = ("fit", "t.csv", "-x", "x", "-y", "y", "--inference")
    assert (
        "the textbook's std error" in cli(*asked).text
        and "because the residuals are wider" in cli(*asked).text
    )
    assert "the textbook's std error" not in cli(*asked, "--errors", "classical").text


@pytest.mark.parametrize(("make", "flag"), [(fan, "spread"), (visits, "repeats"), (series, "serial")])
def test_a_saved_model_keeps_its_errors_and_its_flags(make, flag, cli):
    fit = lsrl.fit(make(), x="x", y="y")
    fit.save("m.json")
    loaded = lsrl.load("m.json")
    assert loaded.coefficients().equals(fit.coefficients()) and loaded.predictions([2, 3]).equals(
        fit.predictions([2, 3])
    )
    assert finding(loaded, flag).status == "flagged"
    assert "When it was fitted" in cli("predict", "m.json", 2).text
    Path("new.csv").write_text("x\n2\n3\n")
    assert "When it was fitted" in cli("predict", "m.json", "new.csv").err


def test_a_saved_flag_names_nobody():
    x = np.arange(20)
    lsrl.fit(
        {"name": [f"case {each}b" for each in x], "x": x, "y": x + (x == 7) * 90 + x % 3}, x="x", y="y"
    ).save("m.json")
    assert (
        "Row 7 lies far above" in Path("m.json").read_text() and "case 7b" not in Path("m.json").read_text()
    )


def test_a_poor_curve_is_not_ok_in_a_table_of_samples():
    x = np.repeat([1, 2, 4, 8, 16, 32.0], 2)
    fit = lsrl.fit(x=x, y=x / (8 + x) + np.tile([-0.002, 0.002], 6))
    fit.save("m.json")
    assert [each.calibrations({"y": [0.5]})["status"][0] for each in (fit, lsrl.load("m.json"))] == [
        "poor_fit"
    ] * 2


def test_nested_fits_and_groups_use_the_same_errors():
    frame = visits(40).assign(arm=lambda f: np.where(f.who < 20, "a", "b"))
    small, large = (lsrl.fit(frame, formula=f"y ~ x {sign} arm") for sign in "+*")
    p = large.coefficients()["p_value"][-1]
    assert kind(large) == "clustered" and lsrl.compare(small, large).to_dict()["nested"][0][
        "p_value"
    ] == approx(p)
    record = lsrl.analyse_groups(frame, x="x", y="y", by="arm").to_dict()
    slopes = frame.groupby("who").apply(lambda f: np.polyfit(f.x, f.y, 1)[0])
    assert record["slopes_differ"]["p_value"] == approx(
        stats.ttest_ind(slopes[:20], slopes[20:], equal_var=False).pvalue
    )


def test_the_interval_is_in_the_step_of_the_slopes_sentence():
    days, y = np.arange(0, 3000, 300), np.array([1, 3, 2, 5, 4, 7, 6, 9, 8, 12]) * 10
    peer = stats.linregress(days, y)
    low, high = (peer.slope + np.array([-1, 1]) * stats.t.ppf(0.975, 8) * peer.stderr) * 365.25
    said = lsrl.fit(x=days.astype("M8[D]"), y=y).sentences.slope_interval
    assert (
        f"for each increase of 1 year in x the predicted y changes by between +{low:.2f} and +{high:.1f}"
        in said
    )


def test_a_slope_that_could_be_zero_says_so():
    assert "could well be zero" in str(lsrl.fit(x=range(6), y=[3, 1, 4, 1, 5, 3]))
    assert "could well be" not in str(lsrl.fit(x=range(6), y=[1, 2, 4, 4, 5, 7]))


@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
def test_a_slope_is_tested_against_any_value(alternative, cli, students):
    frame = pd.read_csv(students).to_numpy().T
    peer = stats.linregress(frame[0], frame[1] - frame[0], alternative=alternative)
    test = lsrl.fit(students).test(null=1, alternative=alternative)
    assert test.p_value == approx(peer.pvalue) and ("not convincing" in test.conclusion) == (
        alternative == "less"
    )
    asked = ("--null", 1, "--alternative", alternative, "--json")
    for source in ([students], ["--slope", peer.slope + 1, "--std-error", peer.stderr, "--n", 8]):
        assert json.loads(cli("test", *source, *asked).out)["p_value"] == approx(peer.pvalue)


@pytest.mark.parametrize(("scale", "status"), [(1, "clear"), (0.4, "flagged"), (3, "flagged")])
def test_known_uncertainties_are_taken_as_they_are(scale, status):
    frame = fan(40).assign(sd=lambda f: scale * f.x / 2)
    (slope, intercept), matrix = np.polyfit(frame.x, frame.y, 1, w=1 / frame.sd, cov="unscaled")
    fit = lsrl.fit(frame, x="x", y="y", sigma="sd")
    assert fit.coefficients()["high"][1] == approx(slope + stats.norm.ppf(0.975) * np.sqrt(matrix[0, 0]))
    assert fit.to_dict()["chi_squared"]["value"] == approx(
        (((frame.y - intercept - slope * frame.x) / frame.sd) ** 2).sum()
    )
    assert finding(fit, "chi_squared").status == status
    fit.save("m.json")
    assert lsrl.load("m.json").coefficients().equals(fit.coefficients()) and "χ²" in str(fit)


def test_one_uncertainty_may_serve_for_every_row():
    assert lsrl.fit(x=[0, 1, 2], y=[1, 2, 4], sigma=0.5).coefficients()["std_error"][1] == approx(
        0.5 / np.sqrt(2)
    )


@pytest.mark.parametrize("name", ["Std. Dev.", "err", "y_err", "dy", "u(y)", "±", "SEM", "uncertainty (g)"])
def test_weights_named_like_a_spread_are_sent_to_sigma(name):
    frame = fan(20).assign(**{name: 0.5})
    with pytest.raises(lsrl.UsageError, match="sigma="):
        lsrl.fit(frame, x="x", y="y", weights=name)
    assert kind(lsrl.fit(frame, x="x", y="y", sigma=name)) == "known"


@pytest.mark.parametrize(
    "name", ["w", "n", "count", "inv_var", "population", "terr", "size", "signal", "days"]
)
def test_other_names_are_weights(name):
    assert lsrl.fit(fan(20).assign(**{name: 2}), x="x", y="y", weights=name).n == 20


def test_limits_of_detection_and_quantitation():
    x, y = np.arange(6), np.array([0.01, 0.2, 0.41, 0.59, 0.8, 1.02])
    peer = smf.ols("y ~ x", pd.DataFrame({"x": x, "y": y})).fit()
    made = lsrl.fit(x=x, y=y).calibrate(0.5)
    assert [made.detection_limit, made.quantitation_limit] == approx(
        np.array([3.3, 10]) * np.sqrt(peer.scale) / peer.params["x"]
    )
    assert "ICH Q2" in str(made)


def test_known_uncertainties_are_spoken_of_in_their_own_terms():
    y, sigma = np.array([5200, 6900, 9300, 10800, 13400, 14700]), np.array([200, 200, 300, 300, 400, 400])
    fit = lsrl.fit({"x": range(6), "y": y, "u": sigma}, x="x", y="y", sigma="u")
    chi_squared = np.polyfit(range(6), y, 1, w=1 / sigma, full=True)[1][0]
    assert f"about {np.sqrt(chi_squared / 4):.3g} times its stated uncertainty" in fit.sentences.residual_sd
    assert "." not in fit.sentences.intercept.partition(" is ")[2].partition(". ")[0].rstrip(".")
    with pytest.raises(lsrl.UsageError, match="cannot be reversed"):
        fit.reverse()


def test_the_errors_do_not_depend_on_how_the_rows_are_split_into_files():
    """The first file's codes come in runs, as a subject's would; the whole shows that they recur."""
    rng = np.random.default_rng(0)
    code = np.r_[np.repeat(np.arange(10), 6), rng.integers(0, 10, 120)]
    x = rng.normal(size=180)
    frame = pl.DataFrame({"x": x, "y": x + rng.normal(size=10)[code] + rng.normal(size=180), "tax": code})
    frame.write_csv("whole.csv")
    for at, part in enumerate(frame.iter_slices(60)):
        part.write_csv(f"part{at}.csv")
    whole, parts = (lsrl.fit(each, x="x", y="y").to_dict()["errors"] for each in ("whole.csv", "part*.csv"))
    assert parts == whole


def test_the_textbooks_test_stands_beside_a_robust_one():
    rng = np.random.default_rng(1)
    x = rng.uniform(1, 9, 40)
    y = x + x * rng.normal(size=40)
    shown = str(lsrl.fit(x=x, y=y, errors="robust").test())
    assert f"= {sm.OLS(y, sm.add_constant(x)).fit().tvalues[1]:.2f} on 38 degrees of freedom" in shown
    assert "textbook's test" not in str(lsrl.fit(x=x, y=y, errors="classical").test())


def _panel(seed, lag, shared=0.0, units=20, years=15):
    """Each unit has its own level. Within it, x and the errors each follow their last value by `lag`."""
    rng = np.random.default_rng(seed)
    x, errors = lfilter([1], [1, -lag], rng.normal(size=(2, units, years)))
    y = x + errors + rng.normal(0, 3, (units, 1)) + shared * rng.normal(size=years).cumsum()
    names, times = np.meshgrid([f"land {at}" for at in range(units)], 2000 + np.arange(years), indexing="ij")
    return {"country": names.ravel(), "year": times.ravel(), "x": x.ravel(), "y": y.ravel()}


@pytest.mark.parametrize("formula", ["y ~ x + country", "y ~ x + country + factor(year)"])
def test_a_panel_with_a_level_for_each_unit_is_clustered_only_if_its_rows_still_run_together(formula):
    for seed in range(2):
        found, asked = (
            lsrl.fit(_panel(seed, 0.8), formula=formula, cluster=each) for each in (None, "country")
        )
        ours, theirs = (each.coefficients().row(1, named=True) for each in (found, asked))
        assert ours["high"] >= theirs["high"] - 1e-9
        assert "year" not in formula or ours == pytest.approx(theirs)
        assert asked.terms().filter(term="country")["p_value"].item() is None
        clean = lsrl.fit(_panel(seed, 0), formula=formula).coefficients().row(1, named=True)
        assert clean["df"] > 50 and clean["std_error"] == pytest.approx(clean["classical_std_error"], rel=0.1)


def test_a_trend_that_all_units_share_is_not_made_certain_by_clusters():
    fit = lsrl.fit(_panel(0, 0, shared=2), formula="y ~ year + country")
    row = fit.coefficients().row(1, named=True)
    assert row["std_error"] > 2 * row["classical_std_error"]


def test_runs_cannot_be_asked_for_where_each_time_has_its_own_term():
    with pytest.raises(lsrl.DataError, match="a term for each time"):
        lsrl.fit(_panel(0, 0), formula="y ~ x + factor(year)", errors="serial").coefficients()


@pytest.mark.parametrize("is_numbered", [True, False])
def test_whole_numbers_name_subjects_in_any_order(is_numbered):
    rng = np.random.default_rng(0)
    prof = np.r_[np.arange(30), rng.integers(0, 30, 120)] if is_numbered else rng.integers(0, 30, 150)
    x = rng.normal(size=150)
    fit = lsrl.fit(
        {"x": x, "y": x + rng.normal(size=30)[prof] + rng.normal(size=150), "prof": prof}, x="x", y="y"
    )
    assert fit.to_dict()["errors"]["kind"] == "clustered"


def test_the_verdict_does_not_deny_what_the_errors_allow_for():
    errors = lfilter([1], [1, -0.2], np.random.default_rng(1).normal(size=900))
    record = lsrl.fit({"year": np.arange(900), "y": errors + np.arange(900) / 9}, x="year", y="y").to_dict()
    assert record["errors"]["kind"] == "serial"
    assert not re.search(r"No sign of[^.]*follow one another", record["verdict"])


@pytest.mark.parametrize("baseline", [1, 3])
def test_a_terms_test_is_clubsandwichs_htz_whatever_the_baseline(reference, baseline):
    chicks = reference / "models" / "chickweight.csv"
    fit = lsrl.fit(
        chicks, formula="weight ~ Time + factor(Diet)", cluster="Chick", baseline={"Diet": baseline}
    )
    overall = fit.to_dict()["overall_test"]
    assert fit.terms().select("f", "residual_df").row(1) == approx((7.115474161, 23.92993086))
    assert (overall["f"], overall["residual_df"]) == approx((94.99399432, 28.68595276))
    looms = lsrl.fit(
        reference / "models" / "warpbreaks.csv", formula="breaks ~ wool + tension", errors="robust"
    )
    assert looms.terms().select("f", "residual_df").row(1) == approx((6.561971083, 36.87878788))


def test_the_table_of_variation_adds_up_and_a_hint_costs_no_test(reference):
    crime = pd.read_csv(reference / "models" / "uscrime.csv")
    record = lsrl.fit(crime, x=list(crime.columns.drop("y")), y="y").to_dict()
    table, peer = record["anova"], sm.OLS(crime.y, sm.add_constant(crime.drop(columns="y"))).fit()
    assert (
        table["f"] == approx(table["regression_ss"] / 15 / (table["residual_ss"] / 31)) == approx(peer.fvalue)
    )
    assert record["overall_test"]["p_value"] < 0.01
