"""Adjusted means and differences. The figures are from R's emmeans 1.8, with proportional weights."""

import numpy as np
import polars as pl
import pytest
from pytest import approx

import lsrl

# Each has the table, the formula and the question; then each mean with its standard error; then each pair's
# difference, limits and p by Tukey's method.
STUDIES = {
    "one category": (
        ("plantgrowth", "weight ~ group", {"variable": "group"}),
        [(5.032, 0.1971283658), (4.661, 0.1971283658), (5.526, 0.1971283658)],
        [
            (-0.371, -1.062216051, 0.3202160514, 0.3908711442),
            (0.494, -0.1972160514, 1.185216051, 0.1979959913),
            (0.865, 0.1737839486, 1.556216051, 0.01200642398),
        ],
    ),
    "with a covariate": (
        ("anorexia", "Postwt ~ Prewt + Treat", {"variable": "Treat"}),
        [(85.57432831, 1.296609173), (81.47726279, 1.375385325), (90.13739097, 1.697624457)],
        [
            (-4.097065528, -8.634034705, 0.4399036489, 0.08487671393),
            (4.563062653, -0.548591488, 9.674716794, 0.08957823105),
            (8.660128181, 3.405155838, 13.91510052, 0.0005484109335),
        ],
    ),
    "by a second category": (
        ("warpbreaks", "breaks ~ wool * tension", {"variable": "tension", "by": "wool"}),
        [
            (mean, 3.646761346)
            for mean in (24.55555556, 44.55555556, 24, 18.77777778, 28.22222222, 28.77777778)
        ],
        [
            (20, 7.527135375, 32.47286462, 0.0009185484904),
            (-0.5555555556, -13.02842018, 11.91730907, 0.9936237722),
            (-20.55555556, -33.02842018, -8.082690931, 0.0006572744592),
            (9.444444444, -3.02842018, 21.91730907, 0.1703517915),
            (10, -2.472864625, 22.47286462, 0.1388570254),
            (0.5555555556, -11.91730907, 13.02842018, 0.9936237722),
        ],
    ),
    "unbalanced, with an interaction": (
        ("salaries", "salary ~ rank * sex + discipline + yrs.service", {"variable": "rank"}),
        [(93055.5777, 2940.685063), (78051.91399, 3289.192964), (127553.6997, 1508.922097)],
        [
            (-15003.66372, -24798.74304, -5208.584396, 0.001030618698),
            (34498.12202, 26476.30017, 42519.94387, 0),
            (49501.78574, 40391.72463, 58611.84684, 0),
        ],
    ),
    "at values of a number": (
        ("whiteside", "Gas ~ Temp * Insul", {"variable": "Insul", "by": "Temp", "at": [2, 8]}),
        [
            (4.167979765, 0.08164922058),
            (6.067350055, 0.09842561379),
            (2.500370054, 0.1002544565),
            (3.707917121, 0.08697011744),
        ],
        [(1.89937029, 1.642753218, 2.155987362, 0), (1.207547067, 0.9412237015, 1.473870433, 0)],
    ),
}


def study(reference, name, formula, **options):
    return lsrl.fit(reference / "models" / f"{name}.csv", formula=formula, **options)


def figures(table, *columns):
    return table.select(columns).to_numpy()


@pytest.mark.parametrize("name", STUDIES)
@pytest.mark.parametrize("is_saved", [False, True])
def test_means_and_pairs_are_those_of_emmeans(reference, name, is_saved):
    (table, formula, question), means, pairs = STUDIES[name]
    fit = study(reference, table, formula, errors="classical")
    if is_saved:
        fit.save("model.json")
        fit = lsrl.load("model.json")
    assert figures(fit.adjusted_means(**question), "mean", "std_error") == approx(np.array(means), rel=1e-8)
    found = figures(fit.differences(**question), "estimate", "low", "high", "p_value")
    assert found == approx(np.array(pairs), rel=1e-6, abs=1e-9)


def test_after_a_log_means_are_in_the_units_of_y_and_differences_are_percentages(reference):
    fit = study(reference, "birthwt", "log(bwt) ~ factor(race) + lwt + age", errors="classical")
    means = [
        (3005.557366, 2841.973835, 3178.556737),
        (2554.193012, 2287.549696, 2851.917032),
        (2732.874327, 2553.987041, 2924.291301),
    ]
    ratios = [
        (0.8498234107, 0.7323935979, 0.9860815707),
        (0.90927372, 0.8176982506, 1.011104888),
        (1.069956074, 0.9144192765, 1.251948673),
    ]
    pairs = fit.differences("race")
    assert figures(fit.adjusted_means("race"), "mean", "low", "high") == approx(np.array(means), rel=1e-8)
    assert 1 + figures(pairs, "percent", "percent_low", "percent_high") / 100 == approx(np.array(ratios))
    assert figures(pairs, "estimate", "low", "high")[0] == approx(
        [-451.36435416, -846.03329361, -56.69541471]
    )
    assert pairs["p_value"].to_list() == approx([0.02818024039, 0.08917492228, 0.5670246545], rel=1e-6)


def test_comparisons_with_one_level_are_by_dunnetts_method(reference):
    """The p-values are from R's mvtnorm."""
    fit = study(reference, "anorexia", "Postwt ~ Prewt + Treat", errors="classical")
    found = fit.differences("Treat", versus="Cont")
    assert found["level"].to_list() == ["CBT", "FT"]
    assert found["p_value"].to_list() == approx([0.06293904803, 0.0003732355], rel=1e-3)


def test_a_value_outside_the_data_is_refused(reference):
    with pytest.raises(lsrl.ExtrapolationError):
        study(reference, "whiteside", "Gas ~ Temp * Insul").adjusted_means("Temp", at=[40])


def test_whether_it_holds_has_the_fit_and_the_unadjusted_figure(reference):
    """The limits are from R's confint."""
    fit = study(reference, "salaries", "salary ~ sex + rank + discipline", focus="sex", errors="classical")
    limits = {name: ends for name, *ends in fit.sensitivity().select("analysis", "low", "high").rows()}
    assert limits["this model"] == approx([-3097.56171942, 12081.16448841])
    assert limits["unadjusted"] == approx([4131.10739151, 24044.9100845])


def test_the_error_of_prediction_leaves_each_row_out(reference):
    """From R's residuals and hatvalues."""
    path = reference / "models" / "uscrime.csv"
    fit = lsrl.fit(path, x=pl.read_csv(path).columns[:-1], y="y")
    assert (fit.prediction_error, fit.predicted_r_squared) == approx((274.424012786, 0.485606956152))
    assert "overfit" in [each.kind for each in fit.check() if each.status == "flagged"]
    assert len(str(fit).splitlines()) <= 75


def test_five_predictors_take_sixty_lines_and_open_with_the_focus(reference):
    formula = "salary ~ sex + rank + discipline + yrs.since.phd + yrs.service"
    lines = str(study(reference, "salaries", formula, focus="sex")).splitlines()
    assert len(lines) <= 60 and "4,783" in " ".join(lines[:8])


def test_inflation_factors_are_not_raised_by_powers_or_products(reference):
    """The second is from R's car."""
    assert study(reference, "warpbreaks", "breaks ~ wool * tension").terms()[
        "vif"
    ].drop_nans().max() == approx(1)
    curved = study(reference, "salaries", "salary ~ poly(yrs.service, 2) + rank + sex")
    assert curved.terms()["vif"].to_list() == approx([2.4799744774, 2.47426673914, 1.03219663606])


def test_a_yes_or_no_gets_probabilities():
    fit = lsrl.fit(x=range(20), y=[0] * 8 + [1, 0, 0, 1] + [1] * 8)
    table = fit.predictions([0, 10, 19])
    assert table["status"].to_list() == ["refused", "ok", "refused"]
    assert table["low"].fill_nan(None).null_count() == 3
    assert fit.to_dict()["errors"]["kind"] == "robust"
    with pytest.raises(lsrl.ExtrapolationError, match="probability"):
        fit.predict(0)


def test_a_y_that_only_passes_through_zero_and_one_is_no_probability():
    fit = lsrl.fit(x=range(20), y=[0] * 8 + [1, 0, 0, 1] + [1] * 7 + [2])
    assert fit.predictions([0, 19])["status"].to_list() == ["ok", "ok"]


@pytest.mark.parametrize("words", [("no", "yes"), ("FALSE", "TRUE"), ("Died", "Lived")])
@pytest.mark.parametrize("is_file", [False, True])
def test_a_y_of_two_words_is_fitted_as_zero_and_one(words, is_file):
    ones = np.arange(3000) > 2500
    ones[2700:2800] = False
    data = pl.DataFrame({"x": range(3001), "y": [*(words[each] for each in ones.tolist()), "NA"]})
    data.write_csv("t.csv")
    fit = lsrl.fit("t.csv" if is_file else data, x="x", y="y")
    slope, intercept = np.polyfit(range(3000), ones, 1)
    assert (fit.slope, fit.n) == (approx(slope), 3000)
    fit.save("model.json")
    assert f"probability that y is {words[1]}" in lsrl.load("model.json").sentences.slope
    residuals = fit.predictions("t.csv" if is_file else data)["residual"]
    assert residuals[2600] == approx(1 - intercept - 2600 * slope)


def test_a_y_of_three_words_is_refused():
    with pytest.raises(lsrl.DataError, match="holds text"):
        lsrl.fit(x=range(6), y=list("abcabc"))


def test_a_model_with_no_clear_check_is_still_printed():
    rng = np.random.default_rng(0)
    for _ in range(20):
        y = rng.poisson(np.repeat([15, 2, 4, 16], 12))
        assert "Answer" in str(lsrl.fit(x=np.repeat(list("abcd"), 12), y=y))


def test_levels_are_not_compared_where_they_have_no_rows():
    rng = np.random.default_rng(0)
    g, x = np.repeat(["low", "high"], 30), rng.uniform(size=60)

    def text(gap, **options):
        data = {"g": g, "x": x + gap * (g == "high"), "y": 9 * x + 3 * (g == "high") + rng.normal(size=60)}
        return " ".join(str(lsrl.fit(data, formula="y ~ x * g", **options)).split())

    assert "On average over x" not in text(3) and "On average over x" in text(0)
    assert "That is an extrapolation" in text(3, focus="g")
    assert "That is an extrapolation" not in text(0, focus="g")
