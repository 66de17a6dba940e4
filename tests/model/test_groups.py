import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from exact import digits, exact_fit
from pytest import approx
from scipy import stats

import lsrl
from lsrl.data.sources import text_stream


def test_a_group_that_cannot_be_fitted_spoils_no_other():
    rows = [
        ("NA", 1, 2),
        ("NA", 2, 4),
        ("NA", 3, 7),
        ("one", 1, 1),
        ("flat", 2, 1),
        ("flat", 2, 5),
        ("gaps", 1, None),
        ("wild", 1, np.inf),
        ("wild", 2, 1),
        ("wild", 3, 2),
        (None, 1, 1),
        (None, 2, 2),
    ]
    table = lsrl.fit_groups(
        pl.DataFrame(rows, {"g": str, "x": float, "y": float}, orient="row"), x="x", y="y", by="g"
    )
    assert table.columns == ["g", "n", "slope", "intercept", "r", "r_squared", "residual_sd", "status"]
    assert table.select("g", "n", "slope", "status").rows() == [
        ("NA", 3, 2.5, "ok"),
        ("flat", 2, None, "constant_x"),
        ("gaps", 0, None, "too_few_rows"),
        ("one", 1, None, "too_few_rows"),
        ("wild", 2, None, "unusable_values"),
        (None, 2, 1, "ok"),
    ]


def many_groups(noise, offset=0, groups=120, size=12):
    generator = np.random.default_rng(3)
    key = generator.permutation(groups * size) % groups
    t = generator.integers(0, 10_000, len(key))
    return pl.DataFrame(
        {
            "g": key,
            "x": t + offset + key * 10**6,
            "y": 1e3 * key + (1 + key / 7) * t + generator.normal(0, noise, len(key)),
        }
    )


def assert_exact(table, frame):
    assert table.height == frame["g"].n_unique()
    for row in table.iter_rows(named=True):
        mine = frame.filter(pl.col("g") == row["g"])
        (_, slope), sd = exact_fit([mine["x"].to_list()], mine["y"].to_list())
        assert min(digits(row["slope"], slope), digits(row["residual_sd"], sd)) >= 11


@pytest.mark.parametrize("noise", [1e4, 10, 1e-7])
@pytest.mark.parametrize("offset", [0, 1_700_000_000_000_000_000])
def test_each_group_keeps_its_digits(noise, offset):
    frame = many_groups(noise, offset)
    assert_exact(lsrl.fit_groups(frame, x="x", y="y", by="g"), frame)


@pytest.mark.parametrize(
    "key",
    [
        pl.col("g") * 10**12,
        pl.col("g").cast(str),
        pl.col("g") / 4,
        pl.col("g").cast(pl.Date),
        pl.col("g").cast(str).cast(pl.Categorical),
    ],
)
def test_keys_of_any_type(key):
    frame = many_groups(10).with_columns(key)
    assert_exact(lsrl.fit_groups(frame, x="x", y="y", by="g"), frame)


@pytest.mark.parametrize("noise", [1e4, 10])
def test_groups_spread_over_many_batches(noise, monkeypatch):
    monkeypatch.setattr(text_stream, "CHUNK_BYTES", 2000)
    frame = many_groups(noise, 1_700_000_000)
    frame.write_csv("many.csv")
    assert_exact(lsrl.fit_groups("many.csv", x="x", y="y", by="g"), frame)
    assert_exact(lsrl.fit_groups(pa.table(frame).to_reader(100), x="x", y="y", by="g"), frame)


@pytest.mark.parametrize(
    "model",
    [
        {"degree": 2},
        {"log_x": True, "log_y": True},
        {"through_origin": True},
        {"weights": "w"},
        {"x": ["x", "w"]},
    ],
)
def test_each_group_matches_its_own_fit(model):
    values = np.random.default_rng(0).uniform(1, 9, (3, 900))
    frame = pd.DataFrame(dict(zip("xyw", values)) | {"g": np.arange(900) % 30, "h": np.arange(900) // 450})
    arguments = {"x": "x", "y": "y"} | model
    for row in lsrl.fit_groups(frame, by=["g", "h"], **arguments).head(5).iter_rows(named=True):
        own = lsrl.fit(frame, where={"g": row["g"], "h": row["h"]}, **arguments)
        assert (row["intercept"], row["r_squared"], row["residual_sd"]) == approx(
            (own.intercept, own.r_squared, own.residual_sd), rel=1e-10
        )


def test_the_overall_and_the_within_group_slope_are_contrasted(cli):
    pl.DataFrame(
        {"site": [10] * 3 + [9] * 3, "x": [1, 2, 3, 11, 12, 13], "y": [3, 1, 1, 16, 14, 10]}
    ).write_csv("sites.csv")
    arguments = ("fit", "sites.csv", "-x", "x", "-y", "y", "--by", "site")
    record = json.loads(
        cli(*arguments, "--json", "--table", "out.csv", "--report", "out.html", "--plot", "out.png").out
    )
    assert (record["within_slope"], record["overall_slope"]) == approx((-2, 167 / 154))
    assert pl.read_csv("out.csv").select("site", "slope").rows() == [(9, -3), (10, -1)]
    assert "Simpson" in cli(*arguments).text


def test_a_report_cannot_overwrite_its_input_even_where_no_overall_line_exists():
    frame = pl.DataFrame({"g": ["a", "a", "b"], "x": [1, 1, 1], "y": [1, 2, 3]})
    frame.write_csv("flat.csv")
    with pytest.raises(lsrl.UsageError, match="overwritten"):
        lsrl.analyse_groups("flat.csv", x="x", y="y", by="g").report("flat.csv")
    assert pl.read_csv("flat.csv").equals(frame)


def test_groups_say_what_was_fitted_and_what_was_left_out():
    groups = lsrl.analyse_groups(
        x=[1, 1, 1, 1], y=[2, 4, None, 7], by=list("aabb"), log_y=True, weights="1/x"
    )
    text = " ".join(str(groups).split())
    assert groups.overall is None
    assert "Each fit is of ln(y) on x. The table is on that log scale. Rows are weighted by 1/x" in text
    assert "Left out 1 row (a value is missing): row 2." in text


def two_sites():
    rng = np.random.default_rng(5)
    x, site = rng.uniform(0, 10, 60), np.array(["North", "South"] * 30)
    y = np.where(site == "North", 2, -1) * x + rng.normal(size=60)
    pl.DataFrame({"x": x, "y": y, "site": site}).write_csv("two.csv")
    return x[::2], y[::2]


def test_a_group_is_a_fit_of_its_own_rows():
    x, y = two_sites()
    groups, peer = lsrl.analyse_groups("two.csv", x="x", y="y", by="site"), stats.linregress(x, y)
    north = groups["North"]
    assert list(groups) == ["North", "South"] and "30 rows of two.csv, where site = North" in str(north)
    assert north.coefficients()["std_error"][1] == pytest.approx(peer.stderr, rel=1e-10)
    assert north.predict(5) == pytest.approx(peer.intercept + 5 * peer.slope, rel=1e-12)
    assert north.observations()["row"].to_list() == list(range(2, 62, 2))
    assert north.reverse().slope == pytest.approx(stats.linregress(y, x).slope, rel=1e-12)
    with pytest.raises(lsrl.DataError, match=r"no group 'West'.*'North', 'South'"):
        groups["West"]


def test_groups_predict_and_show_their_tests_and_working(cli):
    x, y = two_sites()
    asked = ("fit", "two.csv", "-x", "x", "-y", "y", "--by", "site", "--inference", "--steps", "--predict")
    north = json.loads(cli(*asked, 5, "--json").out)["groups"][0]
    assert north["predictions"][0]["predicted"] == pytest.approx(np.polyval(np.polyfit(x, y, 1), 5))
    assert north["steps"][0]["value"] == pytest.approx(x.mean())
    refused = cli(*asked, 50)
    assert refused.status == 3 and "The working: South" in refused.text and "std error" in refused.text


@pytest.mark.parametrize("kind", ["decimals", "thirds", "nanoseconds", "cubic"])
def test_many_groups_that_fit_perfectly_keep_their_digits(kind):
    """What is left is nothing at all, or the rounding of y. Each group by itself is summed exactly."""
    rng, keys = np.random.default_rng(3), np.arange(2400) // 8
    x = rng.permutation(2400) * 3 if kind != "decimals" else rng.uniform(1, 9, 2400)
    y = {"decimals": 0.1 + x * 0.7, "cubic": (x / 7) ** 3}.get(kind, x // 3 + keys)
    x = (x * 10**13 + 1_700_000_000_000_000_001).astype("M8[ns]") if kind == "nanoseconds" else x
    degree = 3 if kind == "cubic" else 1
    table = lsrl.fit_groups({"x": x, "y": y, "g": keys}, x="x", y="y", by="g", degree=degree)
    alone = [lsrl.fit(x=x[keys == key], y=y[keys == key], degree=degree) for key in range(0, 300, 7)]
    assert table["residual_sd"][::7].to_list() == pytest.approx(
        [each.residual_sd for each in alone], rel=1e-10, abs=0
    )
    assert table["slope"][::7].to_numpy() == pytest.approx(
        [each.slope for each in alone], rel=1e-12, nan_ok=True
    )


@pytest.mark.parametrize("groups", [3, 4000, 60_000])
def test_many_rows_of_text_keys_are_grouped_as_polars_groups_them(groups):
    rng = np.random.default_rng(groups)
    frame = pl.DataFrame(
        {"x": rng.normal(size=90_000), "y": rng.normal(size=90_000), "k": rng.integers(0, groups, 90_000)}
    )
    frame = frame.with_columns(
        a=pl.when(pl.col("k") > 0).then(pl.format("a long name {}", "k")), b=pl.col("k") % 7 / 2
    )
    for by in (["a"], ["b", "a"]):
        expected = frame.group_by(by).len().sort(by, nulls_last=True)
        assert lsrl.fit_groups(frame, x="x", y="y", by=by).select(*by, "n").rows() == expected.rows()


def _shops(count, sds, slopes, rows=40):
    rng = np.random.default_rng(count)
    shop, x = np.repeat(np.arange(count), rows), rng.uniform(0, 10, count * rows)
    y = np.asarray(slopes)[shop] * x + np.asarray(sds)[shop] * rng.normal(size=len(x))
    return {"x": x, "y": y, "shop": shop}


@pytest.mark.parametrize("count", [12, 13, 30])
def test_one_noisy_group_does_not_hide_that_the_slopes_of_the_others_differ(count):
    data = _shops(count, [300] + [0.1] * (count - 1), 1 + np.arange(count) / 10)
    groups = lsrl.analyse_groups(data, x="x", y="y", by="shop")
    assert groups.to_dict()["slopes_differ"]["p_value"] < 1e-6
    assert np.isnan(groups.within_slope)
    assert ("among the largest groups" in " ".join(groups.to_dict()["sentences"])) == (count > 12)


@pytest.mark.parametrize(("sds", "is_settled"), [([1] * 20, True), ([1, 9] * 10, False)])
def test_many_groups_are_called_alike_only_where_the_test_suits_them(sds, is_settled):
    said = " ".join(
        lsrl.analyse_groups(_shops(20, sds, [2] * 20, 11), x="x", y="y", by="shop").to_dict()["sentences"]
    )
    assert ("Chance could explain" in said, "not settled" in said) == (is_settled, not is_settled)


def test_a_curve_has_no_r_in_the_table_either():
    table = lsrl.fit_groups(_shops(2, [1, 1], [-1, -2]), x="x", y="y", by="shop", degree=2)
    assert table["r"].null_count() == 2
