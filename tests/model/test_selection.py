"""Which predictors? Expected values are from R's leaps, or from trying every subset in exact arithmetic."""

import io
import json
import math
from itertools import combinations

import numpy as np
import polars as pl
import pytest
from exact import exact_fit

import lsrl

# summary(regsubsets(y ~ ., MASS::UScrime, nvmax = 15)): which, rsq and bic.
LEAPS = [
    ("Po1", 0.472799887508023, -22.38793367021),
    ("Po1 Ineq", 0.580317170061488, -29.25759012546),
    ("Ed Po1 Ineq", 0.665632666222862, -36.08861875813),
    ("M Ed Po1 Ineq", 0.700425160848946, -37.40263957131),
    ("M Ed Po1 Ineq Prob", 0.737929188584784, -39.8387197303),
    ("M Ed Po1 U2 Ineq Prob", 0.765866328518744, -41.28653159864),
    ("M Ed Po1 U2 GDP Ineq Prob", 0.77457295608121, -39.21747821229),
    ("M Ed Po1 M.F U1 U2 Ineq Prob", 0.7888267628966, -38.43726489628),
    ("M Ed Po1 M.F U1 U2 GDP Ineq Prob", 0.792677006363492, -35.45195924842),
    ("M Ed Po1 M.F Pop U1 U2 GDP Ineq Prob", 0.795924441518704, -32.34382992424),
    ("M Ed Po1 Po2 M.F Pop U1 U2 GDP Ineq Prob", 0.798352361382725, -29.05620177712),
    ("M Ed Po1 Po2 M.F Pop NW U1 U2 GDP Ineq Prob", 0.800049027950285, -25.60318604292),
    ("M Ed Po1 Po2 LF M.F Pop NW U1 U2 GDP Ineq Prob", 0.801579803964953, -22.11424343075),
    ("M Ed Po1 Po2 LF M.F Pop NW U1 U2 GDP Ineq Prob Time", 0.803082605672378, -18.62142092122),
    ("M So Ed Po1 Po2 LF M.F Pop NW U1 U2 GDP Ineq Prob Time", 0.803086758316908, -14.77226447802),
]
# regsubsets(y ~ . - Pop, MASS::UScrime, weights = Pop, nvmax = 5)
WEIGHTED_LEAPS = ["Po2", "GDP Ineq", "Po2 GDP Ineq", "Ed Po2 GDP Ineq", "Po2 M.F GDP Ineq Prob"]


def table(rows, predictors, slopes=(), seed=0):
    generator = np.random.default_rng(seed)
    xs = generator.normal(size=(predictors, rows))
    y = np.array(slopes) @ xs[: len(slopes)] + generator.normal(size=rows)
    return pl.DataFrame({f"x{at}": x for at, x in enumerate(xs)} | {"y": y})


def among_all(frame, **options):
    return lsrl.select(frame, x=[name for name in frame.columns if name != "y"], y="y", **options)


def squared_error(columns, y):
    return exact_fit(columns, y)[1] ** 2 * (len(y) - len(columns) - 1)


def assert_best_of_all(selection, blocks, y, needs=frozendict(), tolerance=1e-13):
    for size, terms, r_squared, *_ in selection.table.rows():
        allowed = [
            subset
            for subset in combinations(blocks, size)
            if all(set(needs.get(term, ())) <= set(subset) for term in subset)
        ]
        errors = {each: squared_error([c for term in each for c in blocks[term]], y) for each in allowed}
        best = min(errors, key=errors.get)
        assert set(terms) == set(best)
        assert r_squared == pytest.approx(1 - errors[best] / squared_error([], y), abs=tolerance)


def test_subsets_are_those_of_leaps(reference):
    crime = pl.read_csv(reference / "models" / "uscrime.csv")
    selection = among_all(crime)
    assert selection.table.columns == ["size", "terms", "r_squared", "bic", "prediction_error"]
    assert [" ".join(terms) for terms in selection.table["terms"]] == [row[0] for row in LEAPS]
    assert selection.table["r_squared"].to_list() == pytest.approx([row[1] for row in LEAPS], rel=1e-13)
    assert selection.table["bic"].to_list() == pytest.approx([row[2] for row in LEAPS], rel=1e-11)
    weighted = lsrl.select(crime, x=crime.drop("y", "Pop").columns, y="y", weights="Pop")
    assert [" ".join(terms) for terms in weighted.table["terms"][:5]] == WEIGHTED_LEAPS


@pytest.mark.parametrize("seed", range(6))
def test_categories_stay_whole_and_interactions_keep_their_parts(seed):
    generator = np.random.default_rng(seed)
    a, b, c, noise = generator.integers(-9, 10, (4, 40))
    g, h = generator.permutation(np.arange(40) % 3), generator.permutation(np.arange(40) % 4)
    y = a * b // 9 + a * (g == 1) * (seed % 2) + 3 * noise
    data = {"a": a, "b": b, "c": c, "g": list(map("pqr".__getitem__, g)), "h": h, "y": y}
    blocks = {
        "a": [a],
        "b": [b],
        "poly(c, 2)": [c, c * c],
        "g": [g == 1, g == 2],
        "h": [h == 1, h == 2, h == 3],
        "a:b": [a * b],
        "a:g": [a * (g == 1), a * (g == 2)],
    }
    blocks = {term: [column.astype(int).tolist() for column in each] for term, each in blocks.items()}
    selection = lsrl.select(data, formula="y ~ a * b + poly(c, 2) + a * g + factor(h)")
    assert_best_of_all(selection, blocks, y.tolist(), {"a:b": "ab", "a:g": "ag"})


def test_a_pair_that_steps_would_miss_is_found():
    generator = np.random.default_rng(1)
    common, a, b, c, d, noise = generator.normal(size=(6, 30))
    y = a - b + noise / 10
    data = {"a": 9 * common + a, "b": 9 * common + b, "c": y + c, "d": y + d, "e": y + c + d / 2 + a}
    blocks = {name: [values.tolist()] for name, values in data.items()}
    assert_best_of_all(among_all(pl.DataFrame(data | {"y": y})), blocks, y.tolist())


def test_no_digit_is_lost_to_an_offset_or_to_nearly_collinear_terms():
    generator = np.random.default_rng(2)
    t, b, c, noise = generator.integers(-50, 50, (4, 30))
    data = {"t": t + 10**11, "b": b * 10**5, "near": b * 10**5 + c, "year": t * t % 7 + 2020}
    y = t + c + noise
    blocks = {name: [values.tolist()] for name, values in data.items()}
    blocks["year^2"] = [(data["year"] ** 2).tolist()]
    selection = lsrl.select(data | {"y": y}, formula="y ~ t + b + near + year + I(year^2)")
    assert_best_of_all(selection, blocks, y.tolist(), {"year^2": ["year"]})


def test_with_few_rows_the_error_is_that_of_a_search_without_each_row():
    frame = (table(10, 3, [1, 0.5]) * 100).cast(pl.Int64)
    *xs, y = (column.to_list() for column in frame)
    for size, error in enumerate(among_all(frame).table["prediction_error"], start=1):
        total = 0
        for row in range(10):
            *rest, rest_y = (column[:row] + column[row + 1 :] for column in (*xs, y))
            subsets = combinations(range(3), size)
            best = min(subsets, key=lambda each: squared_error([rest[at] for at in each], rest_y))
            (intercept, *slopes), _ = exact_fit([rest[at] for at in best], rest_y)
            total += (y[row] - intercept - sum(b * xs[at][row] for b, at in zip(slopes, best))) ** 2
        assert error == pytest.approx(math.sqrt(total / 10), rel=1e-11)


def test_noise_has_no_predicted_r_squared():
    found = [among_all(table(50, 30, seed=seed)) for seed in range(5)]
    assert np.mean([each.predicted_r_squared for each in found]) < 0
    assert not any(each.beats_mean for each in found)
    assert "may owe its place to chance" in found[0].sentences[0]


@pytest.mark.parametrize("rows", [60, 9000])
def test_neither_order_nor_source_changes_the_answer(rows):
    frame = table(rows, 3, [1, 0.5]).with_columns(
        g=pl.Series(list("pqr")).gather(np.arange(rows) % 3),
        day=pl.Series(np.arange(rows) % 41 + 19_000).cast(pl.Date),
        count=np.arange(rows) % 11,
    )
    expected = among_all(frame).table["prediction_error"].to_list()
    shuffled = frame.sample(fraction=1, shuffle=True, seed=1).cast({"count": float, "day": pl.Datetime})
    frame[:25].write_csv("first.csv")
    frame[25:].write_csv("second.csv")
    sources = [
        shuffled,
        shuffled.iter_slices(7000),
        ["second.csv", "first.csv"],
        io.StringIO(frame.write_csv()),
    ]
    for source in sources:
        selection = lsrl.select(source, formula="y ~ count + day + g + x2 + x1 + x0")
        assert selection.table["prediction_error"].to_list() == pytest.approx(expected, rel=1e-9)
        assert selection.best.n == rows


def test_copies_of_a_row_are_spread_over_the_folds():
    generator = np.random.default_rng(3)
    a, b, y = generator.integers(0, 2, (3, 20_000))
    selection = lsrl.select({"a": a, "b": b, "y": y + a}, formula="y ~ a + b")
    assert selection.prediction_error == pytest.approx(0.5, rel=0.01)


def test_the_chosen_model_has_the_rows_and_labels_of_the_search():
    frame = table(60, 4, [0, 3, 0, 2])
    frame = frame.with_columns(frame["x0"].clone().scatter([3, 5], None))
    labels = {"units": {"x0": "kg", "x3": "cm", "y": "s"}, "names": {"x2": "idle", "x3": "length"}}
    selection = among_all(frame, exclude=[9], **labels)
    rows = frame.with_row_index().filter(~pl.col("index").is_in([3, 5, 9]))
    assert selection.formula == "y ~ x1 + x3"
    expected, _ = exact_fit([rows["x1"], rows["x3"]], rows["y"])
    assert selection.best.coefficients()["estimate"].to_list() == pytest.approx(expected, rel=1e-14)
    assert selection.table["terms"][1].to_list() == ["x1", "length"]
    assert "length" in selection.best.equation and "excludes 2 rows" in " ".join(str(selection).split())


def test_values_logs_and_baselines_reach_the_chosen_model():
    frame = table(80, 3, [2]).with_columns(g=pl.Series(list("pq")).gather(np.arange(80) % 2))
    assert lsrl.select(x=frame[:, :3].to_numpy(), y=frame["y"].to_numpy()).best.to_dict()["x"] == ["x1"]
    frame = frame.with_columns(y=(pl.col("y") + 5 * (pl.col("g") == "p")).exp())
    selection = among_all(frame, log_y=True, baseline={"g": "q"})
    assert "g[p]" in selection.best.coefficients()["term"]
    assert "in ln(y)" in selection.sentences[1]


def test_more_predictors_than_rows_are_searched_forwards():
    selection = among_all(table(30, 60, [5, 4]))
    assert (selection.method, selection.formula) == ("forwards", "y ~ x0 + x1")


def test_many_predictors_are_searched_by_steps():
    selection = among_all(table(300, 55, [2, 1]))
    assert selection.method == "steps" and selection.table["terms"][1].to_list() == ["x0", "x1"]
    assert "may have missed" in " ".join(selection.sentences)


@pytest.mark.parametrize("rare", ["a", "z"])
def test_a_level_may_be_missing_from_a_fold(rare):
    frame = table(40, 3, [3]).with_columns(g=pl.Series([rare, *"pq" * 19, "p"]))
    errors = among_all(frame).table["prediction_error"]
    assert errors.min() > 0.7 and errors.max() < 1.6


def test_a_perfect_fit_takes_no_idle_term():
    frame = table(40, 5).with_columns(y=0.1 * pl.col("x1") + 0.7 * pl.col("x3"))
    selection = among_all(frame)
    assert selection.formula == "y ~ x1 + x3" and "within their rounding" in str(selection)
    whole = (frame * 100).cast(pl.Int64).with_columns(y=pl.col("x1") - pl.col("x3"))
    assert json.dumps(among_all(whole).to_dict(), allow_nan=False)


def test_clusters_are_held_out_whole():
    """Each school's x and y are all but constant, and have nothing to do with each other."""
    schools = pl.concat([table(24, 12)] * 20) + table(480, 12, seed=1) * 0.05
    schools = schools.with_columns(school=np.arange(480) % 24)
    parted = lsrl.select(schools, x=schools.columns[:12], y="y")
    whole = lsrl.select(schools, x=schools.columns[:12], y="y", cluster="school")
    assert "cluster='school'" in " ".join(parted.sentences)
    assert whole.predicted_r_squared < 0 < parted.predicted_r_squared


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda frame: frame[:7], {}, "7 usable rows"),
        (lambda frame: frame[:0], {}, "0 usable rows"),
        (lambda frame: frame.select("x0", "y"), {}, "nothing to choose"),
        (lambda frame: pl.concat([frame] * 30), {"weights": [1e308] * 900}, "too large"),
        (lambda frame: frame.with_columns(y=1.5), {}, "'y' does not vary"),
        (lambda frame: frame.with_columns(x1=2), {}, "'x1' does not vary"),
        (lambda frame: frame.with_columns(x2=pl.col("x0") + pl.col("x1")), {}, "Cannot tell"),
        (lambda frame: frame.with_columns(x2="id " + pl.row_index().cast(str)), {}, "names the rows"),
        (lambda frame: frame.with_columns(x2=pl.col("x2") > 0), {"through_origin": True}, "intercept"),
        (lambda frame: frame.with_columns(x2=pl.col("x2") > 0), {"cluster": "x2"}, "too few groups"),
    ],
)
def test_refusals_name_the_cause(change, options, message):
    with pytest.raises(lsrl.LsrlError, match=message):
        among_all(change(table(30, 3)), **options)


def test_the_command(cli):
    table(60, 3, [3]).write_csv("data.csv")
    arguments = ["compare", "data.csv", "--best", "--formula", "y ~ x0 + x1 + x2"]
    ran = cli(*arguments, "--report", "report.html", "--save", "best.json")
    assert ran.status == 0 and "p-values are too hopeful" in ran.text
    record = json.loads(cli(*arguments, "--json").out)
    assert record["formula"] == "y ~ x0" and len(record["sizes"]) == 3
    assert lsrl.load("best.json").slope == record["best"]["slope"]
    assert cli(*arguments, "--reverse").status == cli("compare", "best.json", "--best").status == 2
