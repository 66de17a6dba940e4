"""Categories, interactions and a transform for each term."""

import datetime as dt
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from statsmodels.stats.anova import anova_lm

import lsrl


def invented(n=120, seed=0):
    """Unbalanced, with a slope that differs between the groups."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "a": rng.uniform(1, 9, n),
            "b": rng.normal(50, 5, n),
            "g": rng.choice(["east", "north", "west"], n, p=[0.5, 0.3, 0.2]),
            "h": rng.choice(["no", "yes"], n, p=[0.6, 0.4]),
            "k": rng.choice([4, 6, 8, 12], n),
            "w": rng.uniform(0.5, 2, n),
        }
    )
    return frame.assign(y=30 + frame.a * (1 + (frame.g == "west")) + frame.b / 5 + rng.normal(size=n))


def same_fit(ours, theirs, rel=1e-9):
    a, b = (each.ask(checks=False).to_dict()["coefficients"] for each in (ours, theirs))
    assert [row["term"] for row in a] == [row["term"] for row in b]
    for key in ("estimate", "std_error"):
        assert [row[key] for row in a] == approx([row[key] for row in b], rel=rel)


@pytest.mark.parametrize("at", range(11))
def test_r_agrees(reference, at):
    case = json.loads((reference / "models" / "cases.json").read_text())["cases"][at]
    fit = lsrl.fit(reference / "models" / case["file"], formula=case["formula"], errors="classical")
    for name in ("n", "residual_sd", "r_squared", "adjusted_r_squared"):
        assert getattr(fit, name) == approx(case[name], rel=1e-9)
    for table, rows, keys in (
        (fit.coefficients(), case["coefficients"], ("estimate", "std_error")),
        (fit.terms(), case["type_2_tests"], ("df", "f", "p_value")),
    ):
        for key in keys:
            assert table[key].to_list() == approx([row[key] for row in rows], rel=1e-9, abs=0)
    if "gvif" in case:
        assert fit.terms()["vif"].to_list() == approx(case["gvif"], rel=1e-9)
    wanted = case["prediction"]
    made = fit.predictions(wanted["at"]).select("predicted", "mean_low", "mean_high", "low", "high").row(0)
    assert made == approx((wanted["predicted"], *wanted["mean"], *wanted["one_case"]), rel=1e-9)
    assert "predicted" in str(fit) and json.dumps(fit.to_dict(), allow_nan=False) and fit.report()


FORMULAS = [
    "y ~ g", "y ~ g - 1", "y ~ a + g + h", "y ~ a * g", "y ~ g * h", "y ~ g:h", "y ~ a:g", "y ~ g + a:g - 1",
    "y ~ a * b", "y ~ a:b", "y ~ a * g * h", "y ~ a * g + b * h", "log(y) ~ log(a) * g + sqrt(b)",
    "sqrt(y) ~ a + I(a**2) + factor(k)", "y ~ (a + g + h)**2 - g:h", "y ~ a + log(a)", "y ~ h + g:h + b",
]  # fmt: skip


def for_patsy(formula):
    return formula.replace("log(", "np.log(").replace("sqrt(", "np.sqrt(").replace("factor(", "C(")


@pytest.mark.parametrize("formula", FORMULAS)
@pytest.mark.parametrize(("n", "weights"), [(90, None), (300, "w"), (9000, None), (9000, "w")])
def test_statsmodels_agrees_on_unbalanced_designs(formula, n, weights):
    frame = invented(n, seed=len(formula))
    fit = lsrl.fit(frame, formula=formula, weights=weights, errors="classical")
    peer = smf.wls(for_patsy(formula), frame, weights=frame.w if weights else np.ones(n)).fit(method="qr")
    table = fit.coefficients()
    assert sorted(table["estimate"]) == approx(sorted(peer.params), rel=1e-8)
    assert sorted(table["std_error"]) == approx(sorted(peer.bse), rel=1e-8)
    assert fit.observations()["leverage"].sum() == approx(len(peer.params))
    undo = {"log": np.exp, "sqr": np.square}.get(formula[:3], np.asarray)
    assert fit.predict(frame) == approx(undo(peer.fittedvalues.to_numpy()), rel=1e-9)


@pytest.mark.parametrize("formula", ["y ~ a * g * h", "y ~ a * b + g * h", "y ~ factor(k) + g + a"])
def test_type_2_tests_agree_with_statsmodels(formula):
    frame = invented(200)
    peer = anova_lm(smf.ols(for_patsy(formula), frame).fit(), typ=2)[:-1]
    ours = lsrl.fit(frame, formula=formula, errors="classical").terms()
    assert sorted(ours["sum_of_squares"]) == approx(sorted(peer["sum_sq"]), rel=1e-8)
    assert sorted(ours["p_value"]) == approx(sorted(peer["PR(>F)"]), rel=1e-7)


@pytest.mark.parametrize("formula", FORMULAS)
def test_every_model_is_shown_saved_and_scored(formula, cli):
    invented().to_csv("t.csv", index=False)
    ran = cli("fit", "t.csv", "--formula", formula, "--inference", "--save", "m.json", "--plot", "p.svg")
    assert ran.status == 0 and "nan" not in ran.text.split() and "undefined" not in ran.text
    fit, loaded = lsrl.fit("t.csv", formula=formula), lsrl.load("m.json")
    assert loaded.predictions("t.csv").equals(fit.predictions("t.csv"))
    assert set(loaded.predictions("t.csv")["status"]) == {"ok"}
    assert loaded.sentences == fit.sentences and loaded.terms().equals(fit.terms())


@pytest.mark.parametrize("n", [60, 30_000])
def test_a_near_perfect_fit_with_an_offset_keeps_its_digits(n):
    rng = np.random.default_rng(1)
    x, g = 1_700_000_000 + rng.integers(0, 10**4, n), rng.integers(0, 3, n)
    noise = rng.integers(-1, 2, n)
    y = (x - 1_700_000_000) * (5 + g) * 10**3 + g * 10**9 + noise
    fit = lsrl.fit({"x": x, "g": g, "y": y}, formula="y ~ x * factor(g)")
    alone = smf.ols("e ~ x * C(g)", pd.DataFrame({"e": noise, "x": x - 1_700_000_000, "g": g})).fit()
    assert fit.residual_sd == approx(np.sqrt(alone.scale), rel=1e-11)
    assert fit.coefficients()["estimate"][1] == approx(5000 + alone.params["x"], rel=1e-14)


KINDS = {
    "pandas category": lambda k: pd.Series(k, dtype="category"),
    "Polars Enum": lambda k: pl.Series(list(map(str, k)), dtype=pl.Enum(["4", "6", "8", "12"])),
    "Polars Categorical": lambda k: pl.Series(list(map(str, k)), dtype=pl.Categorical),
    "text": lambda k: [f"{'abc'[[4, 6, 8].index(each)] if each < 12 else 'd'} class" for each in k],
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_declared_category_is_never_one_number(kind):
    frame = invented()
    fit = lsrl.fit({"k": KINDS[kind](frame.k.tolist()), "y": frame.y.to_numpy()}, x="k", y="y")
    assert fit.coefficients()["estimate"].to_list() == approx(
        smf.ols("y ~ C(k)", frame).fit().params.tolist()
    )


def test_the_baseline_is_the_first_declared_or_the_one_asked_for():
    frame = invented()
    means = frame.groupby("g").y.mean()
    declared = frame.assign(g=pd.Categorical(frame.g, ["west", "unused", "east", "north"]))
    assert lsrl.fit(declared, x="g", y="y").intercept == approx(means["west"])
    assert lsrl.fit(frame, x="g", y="y", baseline={"g": "North"}).intercept == approx(means["north"])
    truth = lsrl.fit(frame.assign(h=frame.h == "yes"), x="h", y="y")
    assert truth.coefficients()["term"][1] == "h[True]"
    assert truth.predict(True) == truth.predict(1) == approx(frame.y[frame.h == "yes"].mean())


@pytest.mark.parametrize(
    ("change", "arguments", "message"),
    [
        ({"a": ["3..5", *range(119)]}, {"x": "a"}, "'3..5' .row 2 of t.csv. is not a number"),
        (
            {"a": ["low"] * 70 + list(range(50))},
            {"x": "a"},
            "holds numbers, such as .*, and text, such as 'low'",
        ),
        ({"a": [f"id-{at}x" for at in range(120)]}, {"x": ["a", "b"]}, "'a' has a level for every row"),
        (
            {"h": lambda f: f.h.where(f.g != "west", "no")},
            {"formula": "y ~ g * h"},
            "No row has g = 'west' and h = 'yes'",
        ),
        ({"h": lambda f: f.g == "west"}, {"formula": "y ~ g + h"}, "Cannot tell 'g' and 'h' apart"),
        ({"a": lambda f: f.g.str.len()}, {"formula": "y ~ a + g"}, "Cannot tell 'a' and 'g' apart"),
        (
            {"a": lambda f: f.a.where(f.g != "west", 0.1)},
            {"formula": "y ~ a * g"},
            "g = 'west' cannot have a slope",
        ),
        ({}, {"formula": "y ~ log(g)"}, "'g' holds text"),
        ({}, {"formula": "y ~ a + gg"}, "at character 9: there is no column 'gg'.*Did you mean 'g'"),
        ({}, {"formula": "y ~ lgo(a)"}, "at character 5: there is no function 'lgo'. Did you mean log"),
        ({}, {"formula": "y ~ a +"}, "at character 8: expected the name of a column, but found the end"),
        ({}, {"formula": "y ~ a^2"}, r"write poly\(x, 2\)"),
        ({}, {"formula": "y ~ sale date"}, "needs backticks"),
        ({}, {"formula": "y ~ __import__('os')"}, "there is no function"),
        ({}, {"formula": "y ~ " + "(" * 500 + "a"}, "nested too deeply"),
        ({}, {"formula": "y ~ k + factor(k)"}, "both as a category and as a number"),
        ({}, {"formula": "y ~ season(a)"}, "A season needs dates"),
        ({}, {"formula": "y ~ a", "log_x": True}, "does not go with log_x="),
        ({}, {"x": "g", "baseline": {"g": "wets"}}, "Did you mean 'west'"),
        ({}, {"x": "a", "baseline": {"a": 1}}, "has no baseline"),
    ],
)
def test_what_cannot_be_fitted_is_refused_by_name(change, arguments, message):
    invented().assign(**change).to_csv("t.csv", index=False)
    with pytest.raises(lsrl.LsrlError, match=message):
        lsrl.fit("t.csv", **arguments, **({"y": "y"} if "x" in arguments else {}))


def test_switches_leave_categories_alone():
    frame = invented()
    same_fit(
        lsrl.fit(frame, x=["a", "g"], y="y", log_x=True, degree=2),
        lsrl.fit(frame, formula="y ~ poly(log(a), 2) + g"),
    )


@pytest.mark.parametrize(
    ("spellings", "sizes"),
    [
        (["North", "north ", "NORTH", "South"], {"North": 15, "South": 5}),
        (["1.1", "1.10", "2", "2.0"], {"1.1": 5, "1.10": 5, "2": 10}),
        (["AA", "Aa", "aa", "NA x"], {"AA": 5, "Aa": 5, "aa": 5, "NA x": 5}),
    ],
)
def test_categories_by_and_where_agree_on_what_is_one_level(spellings, sizes):
    Path("t.csv").write_text(
        "g,x,y\n" + "".join(f"{spellings[at % 4]},{at},{at * at % 7}\n" for at in range(20))
    )
    assert dict(lsrl.fit_groups("t.csv", x="x", y="y", by="g").select("g", "n").rows()) == sizes
    assert {key: lsrl.fit("t.csv", x="x", y="y", where={"g": key}).n for key in sizes} == sizes
    assert set(lsrl.fit("t.csv", formula="y ~ factor(g)").to_dict()["levels"]["g"]) == set(sizes)


@pytest.mark.parametrize(
    ("step", "period"), [("MS", "month"), ("QS", "quarter"), ("D", "weekday"), ("h", "hour"), ("W", "month")]
)
def test_a_season_follows_from_the_spacing(step, period):
    dates = pd.date_range("2020-01-01", periods=130, freq=step)
    frame = pd.DataFrame({"sale date": dates, "y": np.random.default_rng(0).normal(size=130)})
    frame.sample(frac=1, random_state=0).to_csv("t.csv", index=False)
    fit = lsrl.fit("t.csv", formula="y ~ `sale date` + season(`sale date`)")
    days = (dates - dt.datetime(1970, 1, 1)) / dt.timedelta(days=1)
    peer = smf.ols(
        "y ~ t + C(s)",
        frame.assign(t=days - days[0], s=getattr(dates, period.replace("weekday", "day_of_week"))),
    ).fit()
    assert fit.terms()["term"].to_list() == ["sale date", period]
    assert fit.predict(dates) == approx(peer.fittedvalues.to_numpy(), rel=1e-8)
    assert f"By {period}, apart from the trend" in fit.sentences.slope and fit.report()


def test_levels_may_come_late_or_in_one_part_only(monkeypatch):
    import dask.dataframe as dd

    frame = invented(3000).sort_values("g", ascending=False, ignore_index=True)
    arguments = {"formula": "y ~ a * g + b + h"}
    whole, parts = lsrl.fit(frame, **arguments), [frame[:500], frame[500:1700], frame[1700:]]
    monkeypatch.setattr("lsrl.data.sources.text_stream.CHUNK_BYTES", 20_000)
    monkeypatch.setattr("lsrl.data.sources.text_stream._PREFIX_BYTES", 10_000)
    frame.to_csv("t.csv", index=False)
    same_fit(lsrl.fit("t.csv", **arguments), whole)
    same_fit(lsrl.fit(iter(map(pl.from_pandas, parts)), **arguments), whole)
    same_fit(lsrl.fit(dd.from_pandas(frame, npartitions=5), **arguments), whole)
    same_fit(lsrl.merge(*(lsrl.fit(part, **arguments) for part in parts)), whole)


@pytest.mark.parametrize("seed", range(20))
def test_a_merged_fit_takes_in_its_own_rows(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.lognormal(size=(80, 3)), columns=["a", "b", "y"])
    parts = [lsrl.fit(frame[at::2], x=["a", "b"], y="y") for at in range(2)]
    for at, part in enumerate(parts):
        part.save(f"{at}.json")
    for merged in (lsrl.merge(*parts), lsrl.merge(lsrl.load("0.json"), lsrl.load("1.json"))):
        assert set(merged.predictions(frame)["status"]) == {"ok"}


def test_an_unseen_level_is_refused_and_so_is_an_x_beyond_a_levels_own_slope():
    frame = invented().query("g != 'west' or a < 5")
    common, own = (lsrl.fit(frame, formula=f"y ~ a {sign} g") for sign in "+*")
    asked = {"a": [7, 7, 7], "g": ["east", "west", "south"]}
    assert common.predictions(asked)["status"].to_list() == ["ok", "ok", "refused"]
    assert own.predictions(asked)["status"].to_list() == ["ok", "refused", "refused"]
    assert own.predictions(asked, extrapolate=True)["status"].to_list() == ["ok", "extrapolated", "refused"]
    with pytest.raises(lsrl.ExtrapolationError, match=r"a runs from .* where g = west"):
        own.predict({"a": 7, "g": "west"})
    with pytest.raises(lsrl.ExtrapolationError, match="no row of the data has g = south"):
        common.predict({"a": 7, "g": "south"}, extrapolate=True)


def test_an_interaction_reads_as_each_groups_own_slope():
    frame = invented()
    fit = lsrl.fit(frame, formula="y ~ a * g", units={"y": "kg"})
    peer = smf.ols("y ~ g + a:g - 1", frame).fit()
    (low, high), slope = peer.conf_int().loc["a:g[west]"], peer.params["a:g[west]"]
    lines = fit.sentences.slope.split("\n")
    assert lines[2] == (
        f"Where g = west: for each increase of 1 in a, the predicted y increases by {slope:.2f} kg "
        f"(95% interval: +{low:.2f} kg to +{high:.2f} kg)."
    )
    assert "held fixed" not in str(fit) and "Correlation" not in str(fit) and "adjusted" in str(fit)
    assert [len(line.get_xdata()) > 2 for line in fit.plot().axes[0].lines] == [True] * 3


def test_a_category_reads_as_a_difference_from_its_baseline():
    frame = invented()
    gap = smf.ols("y ~ a + g", frame).fit().params["g[T.west]"]
    said = lsrl.fit(frame, x=["a", "g"], y="y", units={"y": "kg"}).sentences.slope
    assert f"For g = west, with a held fixed, the predicted y is {gap:.2f} kg higher than for east." in said


def test_an_added_variable_plot_has_the_coefficient_as_its_slope():
    frame = invented()
    peer = smf.ols("y ~ a + b + g", frame).fit()
    for ax, name in zip(lsrl.fit(frame, x=["a", "b", "g"], y="y").plot(kind="added-variable").axes, "ab"):
        x, y = np.concatenate([each.get_offsets() for each in ax.collections]).T
        assert np.polyfit(x, y, 1)[0] == approx(peer.params[name])


@pytest.mark.parametrize(
    ("small", "large"),
    [("y ~ a", "y ~ a * g"), ("y ~ k + a", "y ~ factor(k) + a"), ("y ~ a", "y ~ poly(a, 3)")],
)
def test_nested_fits_get_the_f_test(small, large, cli):
    (frame := invented()).to_csv("t.csv", index=False)
    peers = [
        smf.ols(for_patsy(each).replace("poly(a, 3)", "a + I(a**2) + I(a**3)"), frame).fit()
        for each in (small, large)
    ]
    (test,) = json.loads(
        cli("compare", "t.csv", "--formula", large, "--against", small, "--errors", "classical", "--json").out
    )["nested"]
    assert (test["f"], test["p_value"], test["df"]) == approx(peers[1].compare_f_test(peers[0]), rel=1e-8)


def test_other_fits_get_none():
    frame = invented()
    others = [
        lsrl.fit(frame, formula="y ~ b + g"),
        lsrl.fit(frame[1:], formula="y ~ a + g"),
        lsrl.fit(frame, formula="log(y) ~ a + g"),
    ]
    assert [lsrl.compare(lsrl.fit(frame, x="a", y="y"), each).to_dict()["nested"] for each in others] == [
        []
    ] * 3


@pytest.mark.parametrize("xs", [["a"], ["a", "b"]])
def test_groups_are_tested_for_different_slopes(xs):
    frame, right = invented(), " + ".join(xs)
    f, p, df = (
        smf.ols(f"y ~ ({right}) * g", frame).fit().compare_f_test(smf.ols(f"y ~ {right} + g", frame).fit())
    )
    groups = lsrl.analyse_groups(frame, x=xs, y="y", by="g", errors="classical")
    test = groups.to_dict()["slopes_differ"]
    assert (test["f"], test["p_value"], test["df"]) == approx((f, p, df), rel=1e-8)
    assert "common slope" not in str(groups) and np.isnan(groups.within_slope)


def test_groups_may_have_categories_of_their_own():
    frame = invented()
    row = lsrl.fit_groups(frame, formula="y ~ a + h", by="g").row(0, named=True)
    peer = smf.ols("y ~ a + h", frame[frame.g == "east"]).fit().params
    assert (row["coefficient of a"], row["coefficient of h[yes]"]) == approx((peer["a"], peer["h[T.yes]"]))


def test_a_reversal_is_found_among_several_predictors():
    frame = invented()
    frame["a"] += 8 * (frame.h == "yes")
    frame["y"] = 25 * (frame.h == "yes") - frame.a + frame.b + np.random.default_rng(1).normal(size=120)
    (found,) = [each for each in lsrl.fit(frame, x=["b", "a"], y="y").check() if each.status == "flagged"]
    within = smf.ols("y ~ a + b + h", frame).fit().params["a"]
    assert (
        found.kind == "reversal" and "the slope for a" in found.message and f"{within:.3g}" in found.message
    )


@pytest.mark.parametrize(("start", "values"), [(8, [8, 10]), (20, [])])
def test_levels_with_their_own_slopes_are_compared_only_where_both_have_data(start, values):
    x = np.r_[np.arange(11), np.arange(11) + start]
    data = {"x": x, "g": ["a"] * 11 + ["b"] * 11, "y": x * np.repeat([1, 3], 11) + np.arange(22) % 3}
    said = lsrl.fit(data, formula="y ~ x * g").sentences.slope
    found = [float(each) for each in re.findall(r"here x = ([\d.]+)", said)]
    assert found[:1] + found[-1:] == values


@pytest.mark.parametrize(
    ("step", "period"), [("1h", "hour"), ("1d", "weekday"), ("1mo", "month"), ("3mo", "quarter")]
)
@pytest.mark.parametrize("rows", [1, 300])
def test_the_season_goes_by_the_spacing_of_the_dates_however_many_rows_share_one(step, period, rows):
    dates = pl.datetime_range(dt.datetime(2001, 1, 1), dt.datetime(2020, 1, 1), step, eager=True)[:60]
    frame = pl.DataFrame(
        {"when": dates.gather(np.arange(60 * rows) // rows), "y": np.sin(np.arange(60 * rows))}
    )
    fit = lsrl.fit(frame, formula="y ~ season(when)")
    assert fit.to_dict(checks=False)["model"]["formula"] == f"y ~ season(when, {period})"
