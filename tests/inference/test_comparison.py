import json

import numpy as np
import polars as pl
from pytest import approx

import lsrl

GENERATOR = np.random.default_rng(0)
X = np.linspace(1, 10, 30)
DATA = pl.DataFrame(
    {"x": X, "other": X + GENERATOR.normal(0, 4, 30), "y": np.exp(0.4 * X + GENERATOR.normal(0, 0.03, 30))}
)


def fit(**arguments):
    return lsrl.fit(DATA, **({"x": "x", "y": "y"} | arguments))


def test_leave_one_out_error_is_what_refitting_gives_in_ys_own_units():
    y = DATA["y"].to_numpy()
    expected = []
    for scale, back in ((np.asarray, np.asarray), (np.log, np.exp)):
        guesses = [
            back(np.polyval(np.polyfit(np.delete(X, at), scale(np.delete(y, at)), 1), X[at]))
            for at in range(30)
        ]
        expected.append(np.sqrt(np.mean((y - guesses) ** 2)))
    comparison = lsrl.compare(fit(), fit(log_y=True))
    assert comparison.table["leave_one_out"].to_list() == approx(expected)
    assert "“ln(y) on x” predicts better" in " ".join(comparison.sentences)


def test_other_rows_or_another_y_are_shown_but_not_ranked():
    logged = lsrl.fit(x=X, y=DATA["y"].log())
    summary = lsrl.from_summary(r=-0.99, mean_x=6, sd_x=4, mean_y=70, sd_y=10)
    for first, second in (
        (fit(), fit(exclude=[29])),
        (fit(exclude=[0]), fit(exclude=[1])),
        (fit(), logged),
        (fit(), summary),
    ):
        comparison = lsrl.compare(first, second)
        text = " ".join(str(comparison).split())
        assert comparison.table.height == 2 and "predicts better" not in text
        assert "linear association is stronger" in text and "slope" in " ".join(comparison.sentences)
    assert "stronger for “fit 2” (r = -0.99)" in text


def test_predictors_are_ranked_on_the_rows_that_have_them_all(cli):
    DATA.with_columns(other=DATA["other"].clone().scatter(3, None)).write_csv("data.csv")
    record = json.loads(
        cli("compare", "data.csv", "-y", "y", "-x", "other", "-x", "x", "--json", "--plot", "out.png").out
    )
    assert (record["best"], [each["n"] for each in record["fits"]]) == ("x", [29, 29])


def test_one_predictor_is_tried_in_several_shapes(cli):
    DATA.write_csv("data.csv")
    record = json.loads(
        cli("compare", "data.csv", "-y", "y", "-x", "x", "--json", "--report", "out.html").out
    )
    assert (record["best"], len(record["fits"])) == ("ln(y) on x", 5)


def test_the_reverse_line_is_explained(cli, students):
    assert "slope 0.551, not 1/1.64 = 0.610" in cli("compare", students, "--reverse").text
    assert "without 1 row" in cli("compare", students, "--without", 9).text
    assert lsrl.from_summary(r=0.5, mean_x=6, sd_x=4, mean_y=70, sd_y=10).reverse().slope == 0.2


def test_one_predictor_is_ranked_against_two_together(cli, students):
    sales = students.with_name("sales.csv")
    ran = cli("compare", sales, "-y", "sales", "-x", "ad spend", "-x", "ad spend + store visits", "--json")
    record = json.loads(ran.out)
    assert ([fit["fit"] for fit in record["fits"]], record["same_rows"]) == (
        ["Ad spend", "Ad spend + Store visits"],
        True,
    )
