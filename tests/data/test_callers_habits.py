"""What programmers pass, from habit with pandas, scikit-learn and statsmodels."""

import datetime as dt
import io
import pickle
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pytest
import statsmodels.api as sm
from pytest import approx

import lsrl

X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]
RESIDUALS = [-0.8, 0.6, 1, -0.6, -0.2]


@pytest.fixture
def frame():
    return pd.DataFrame({"a": X, "b": Y, "c": [3, 1, 4, 1, 5], "g": list("aabbb")})


@pytest.fixture
def line(frame):
    return lsrl.fit(frame, x="a", y="b")


@pytest.fixture
def plane(frame):
    return lsrl.fit(frame, x=["a", "c"], y="b")


def test_weights_that_were_worked_out_from_a_column_are_not_that_column(frame):
    assert lsrl.fit(frame, x="a", y="b", weights=1 / frame.c**2).predictions(frame)["low"].null_count() == 5
    assert lsrl.fit(frame, x="a", y="b", weights=1 / frame.a).slope == lsrl.fit(x=X, y=Y, weights="1/x").slope


@pytest.mark.parametrize(("rule", "column", "power"), [("1/c^2", "c", 2), ("1/c", "c", 1), ("1/y²", "b", 2)])
def test_a_rule_weights_by_any_column(frame, rule, column, power):
    weights = 1 / frame[column] ** power
    peer = sm.WLS(frame.b, sm.add_constant(frame.a), weights).fit()
    low = peer.get_prediction(sm.add_constant(frame.a), weights=weights).conf_int(obs=True)[:, 0]
    lsrl.fit(frame, x="a", y="b", weights=rule).save("model.json")
    frame.to_csv("new.csv")
    for new in (frame, "new.csv"):
        assert lsrl.load("model.json").predictions(new)["low"].to_list() == approx(list(low))


def test_a_column_of_standard_deviations_is_not_taken_for_weights():
    with pytest.raises(lsrl.UsageError, match=r"sigma='SD'.*weights='1/SD\^2'"):
        lsrl.fit({"x": X, "y": Y, "SD": Y}, x="x", y="y", weights="sd")


def test_series_are_paired_by_index_in_predictions_too(frame, line, plane):
    assert line.residual(x=frame.a, y=frame.b[::-1]) == approx(RESIDUALS)
    assert plane.predict({"a": frame.a, "c": frame.c[::-1]}) == approx(plane.predict(frame))


def test_predictions_take_x_in_each_form_that_a_fit_does(frame, line, plane):
    peer = sm.OLS(frame.b, sm.add_constant(frame[["a", "c"]])).fit().fittedvalues
    assert plane.predict([frame.a[1:3], frame.c[1:3]]) == approx(list(peer[1:3]))
    assert plane.predict([[2, 1], [3, 4]]) == approx(list(peer[1:3]))
    assert line.predict([[2], [3]]) == approx([3.4, 4])
    assert frame.apply(line.predict, axis=1).tolist() == approx(np.subtract(Y, RESIDUALS))


@pytest.mark.parametrize("new", [{"len (m)": [2]}, pd.Series([2], name="len (m)"), "2 m", ["2 m", "3 m"]])
def test_another_unit_is_refused_wherever_it_is_written(new):
    with pytest.raises(lsrl.DataError, match="in cm, but"):
        lsrl.fit({"len (cm)": X, "b": Y}).predict(new)


@pytest.mark.parametrize(("mine", "theirs"), [("$", "$000"), ("ug/L", "mg/L"), ("$", "€"), ("$m", "$bn")])
def test_units_differ_by_scale_and_by_part(mine, theirs):
    with pytest.raises(lsrl.DataError, match="The model has"):
        lsrl.fit({f"v ({mine})": X, "b": Y}).predict({f"v ({theirs})": 2})


def test_scatter_is_not_excused_by_the_rounding_of_a_huge_x():
    assert "perfect" not in lsrl.fit(x=[10**18 + x for x in X], y=[2, 4, 50, 4, 5]).sentences.r


@pytest.mark.parametrize("form", [Decimal, int, lambda value: value])
def test_long_integers_keep_their_digits_beside_a_nan(form):
    assert lsrl.fit(x=[*(form(10**17 + 10 * x) for x in X), np.nan], y=[*Y, 1]).slope == approx(
        0.06, rel=1e-13
    )


def test_the_arrays_inside_series_are_columns(frame):
    table = lsrl.fit_groups(x=frame.a.astype("Int64").array, y=frame.b[::-1].values[::-1], by=frame.g.array)
    assert table["slope"].to_list() == [2, 0]


def test_labels_need_not_be_text(frame, plane):
    numbered = pd.DataFrame(frame[["a", "c", "b"]].to_numpy())
    assert lsrl.fit(numbered, x=[0, 1], y=2).r_squared == plane.r_squared
    nested = pd.concat({"p": frame}, axis=1)
    assert lsrl.fit(nested, x=("p", "a"), y=("p", "b")).slope == 0.6
    assert lsrl.fit_groups(frame.set_index(["g", "c"]), x="a", y="b", by="g")["n"].to_list() == [2, 3]
    assert lsrl.fit_groups(frame, x="a", y="b", by=[frame.a > 2, "g"])["n"].to_list() == [2, 3]


def test_groups_keep_their_type_and_order(frame):
    ordered = pd.Categorical(frame.g, ["b", "a"], ordered=True)
    assert lsrl.fit_groups(frame, x="a", y="b", by=ordered)["by"].to_list() == ["b", "a"]
    days = pd.to_datetime(["2024-01-01"] * 2 + ["2024-01-02"] * 3).tz_localize("Europe/Paris")
    assert lsrl.fit_groups(frame, x="a", y="b", by=days)["by"].dtype.time_zone == "Europe/Paris"


def test_a_partitioned_data_set_has_its_keys_and_may_come_as_a_generator(frame):
    frame.to_parquet("parts", partition_cols=["g"])
    assert lsrl.fit_groups("parts", x="a", y="b", by="g")["slope"].to_list() == [2, 0]
    assert lsrl.fit(Path("parts").rglob("*.parquet"), x="a", y="b").slope == 0.6


def test_where_takes_any_collection_a_blank_and_a_day(frame):
    assert lsrl.fit(frame, x="a", y="b", where={"c": np.array([1, 3])}).n == 3
    assert lsrl.fit(frame.assign(g=["a", None, None, "b", None]), x="a", y="b", where={"g": None}).n == 3
    dated = pl.DataFrame({"a": X, "b": Y, "t": [dt.datetime(2024, 1, 1 + x // 3) for x in X]})
    assert lsrl.fit(dated, x="a", y="b", where={"t": "2024-01-02"}).n == 3


def test_a_model_predicts_after_its_array_is_reused():
    data = np.random.default_rng(1).normal(size=(300, 3))
    fit, peer = lsrl.fit(x=data[:, :2], y=data[:, 2]), sm.OLS(data[:, 2], sm.add_constant(data[:, :2])).fit()
    data *= 2
    assert fit.predict([0, 0]) == approx(peer.params[0])


def test_a_table_of_predictions_never_raises_for_one_row(frame, line):
    assert line.predictions([2, "abc"])["status"].to_list() == ["ok", "missing"]
    weighted = lsrl.fit(frame, x="a", y="b", weights="c")
    assert weighted.predictions(frame.assign(c=[0, 1, 1, 1, 1]))["low"].is_null().to_list()[:2] == [
        True,
        False,
    ]


def test_columns_called_x_and_y_keep_their_roles():
    assert lsrl.fit({"y": Y, "x": X}).slope == 0.6


def test_a_transformed_column_keeps_its_whole_name():
    assert lsrl.fit({"log(a)": X, "log(count)": Y}).equation == "predicted log(count) = 2.2 + 0.6 × log(a)"


def test_the_numbers_that_pandas_writes_for_names_are_not_data():
    numbered = pd.DataFrame(np.c_[X, Y].astype(float))
    numbered.to_csv("indexed.csv")
    assert lsrl.fit("indexed.csv").slope == 0.6
    numbered.to_csv("bare.csv", index=False)
    with pytest.raises(lsrl.DataError, match="header_row=1"):
        lsrl.fit("bare.csv")


def test_a_fit_of_a_generator_can_be_pickled():
    assert pickle.loads(pickle.dumps(lsrl.fit(x=(x for x in X), y=Y))).slope == 0.6


SLIPS = {
    "a mask as where": lambda frame, _: lsrl.fit(frame, x="a", y="b", where=frame.a > 1),
    "a name as log_x": lambda frame, _: lsrl.fit(frame, x=["a", "c"], y="b", log_x="a"),
    "text as units": lambda *_: lsrl.fit(x=X, y=Y, units="cm"),
    "a list as names": lambda *_: lsrl.fit(x=X, y=Y, names=["u", "v"]),
    "a dict as read": lambda *_: lsrl.fit(x=X, y=Y, read={"decimals": "comma"}),
    "a number as x_range": lambda *_: lsrl.from_equation(slope=1, intercept=2, x_range=5),
    "a stream to save to": lambda _, line: line.save(io.StringIO()),
    "a stream to plot to": lambda _, line: line.plot(io.BytesIO()),
    "a dict to load": lambda *_: lsrl.load({}),
    "a path to predict": lambda _, line: line.predict(Path("new.csv")),
    "a complex number": lambda _, line: line.predict(1j),
    "complex x": lambda *_: lsrl.fit(x=np.array(X) * 1j, y=Y),
    "lists as x": lambda *_: lsrl.fit(x=pl.Series([[x] for x in X]), y=Y),
    "a list of frames": lambda frame, _: lsrl.fit([frame, frame], x="a", y="b"),
    "a stream of numbers": lambda *_: lsrl.fit(iter(X), x="a", y="b"),
}


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_gets_one_of_lsrls_own_errors(frame, line, slip):
    with pytest.raises(lsrl.LsrlError):
        SLIPS[slip](frame, line)


@pytest.mark.parametrize(
    ("mine", "theirs"), [("mg/L", "µg/mL"), ("$000", "k$"), ("pounds", "£"), ("ppm", "parts per million")]
)
def test_one_unit_may_be_written_two_ways(mine, theirs):
    assert lsrl.fit({"v": X, "b": Y}, units={"v": mine}).predict({f"v ({theirs})": 3}) == 4


def test_arrays_in_a_list_are_rows_and_series_go_by_name(frame, line, plane):
    expected = plane.predict(frame)
    assert plane.predict(list(frame[["a", "c"]].to_numpy()[1:3])) == approx(expected[1:3])
    assert plane.predict([frame.c, frame.a]) == approx(expected)
    assert line.predict(pd.Series([2, 3], index=["A", "B"])) == approx([3.4, 4])


def test_a_rule_may_name_x_or_y_by_its_column():
    table = {"conc": X, "area": Y}
    by_name, by_role = lsrl.fit(table, weights="1/conc^2"), lsrl.fit(table, weights="1/x^2")
    assert by_name.predictions(3).equals(by_role.predictions(3))
    by_y = lsrl.fit({"conc": X, "area": [2, 4.1, 5.9, 8, 10.1]}, weights="1/area")
    assert by_y.calibrate(4).high == by_y.calibrate(4, weight=1 / 4).high < 3
    assert lsrl.fit(table | {"inverse variance": Y}, x="conc", y="area", weights="inverse variance").n == 5


def test_where_heeds_the_offset_of_a_time(frame):
    times = pd.to_datetime(["2024-01-01 10:00"] * 2 + ["2024-01-01 11:00"] * 3, utc=True)
    assert (
        lsrl.fit(frame.assign(t=times), x="a", y="b", where={"t": pd.Timestamp("2024-01-01 11:00+01:00")}).n
        == 2
    )


@pytest.mark.parametrize("name", [None, "when"])
def test_an_index_of_dates_gives_the_time_and_is_no_predictor(name):
    walks = np.random.default_rng(5).normal(size=(150, 2)).cumsum(axis=0)
    frame = pd.DataFrame(walks, pd.date_range("2000", periods=150, freq="QS", name=name), ["a", "b"])
    expected = lsrl.fit(frame.reset_index(names="t"), x="a", y="b", errors="serial", time="t").coefficients()
    fits = [
        lsrl.fit(frame, x="a", y="b"),
        lsrl.fit(x=frame.a, y=frame.b),
        lsrl.fit(x=frame[["a"]], y=frame.b),
    ]
    for fit in fits if name else [*fits, lsrl.fit(frame)]:
        assert fit.coefficients()["std_error"].to_list() == pytest.approx(expected["std_error"], rel=0.2)
        assert fit.to_dict()["errors"]["kind"] == "serial"


def test_an_arrow_dictionary_is_a_category_in_its_own_order():
    size = pd.Categorical(list("SMLSMLSL"), list("SML"), ordered=True)
    frame = pd.DataFrame(
        {"size": size, "seats": pd.Categorical([2, 2, 4, 4, 7, 7, 4, 2]), "y": [1, 3, 2, 5, 4, 9, 7, 7]}
    )
    levels = lsrl.fit(pa.table(frame), formula="y ~ size + seats").to_dict()["levels"]
    assert levels == {"size": ["S", "M", "L"], "seats": ["2", "4", "7"]}


def test_a_call_in_another_librarys_manner_is_told_what_fit_takes():
    with pytest.raises(TypeError, match=r"fit\(\) takes only the data by position.*x=\.\.\., y="):
        lsrl.fit([1, 2, 3], [2, 4, 5])
    with pytest.raises(TypeError, match=r"^fit\(\) got an unexpected keyword argument 'by'"):
        lsrl.fit(x=[1, 2, 3], y=[2, 4, 5], by=[1, 1, 1])


@pytest.mark.parametrize("cell", [[1, 2], {"a": 1}, b"\xff"])
def test_a_column_that_is_not_used_may_hold_anything(cell):
    x = np.arange(1200.0)
    frame = pl.DataFrame({"x": x, "y": x + np.cos(x), "other": [cell] * len(x), "^a.*$": x.astype(int) % 9})
    frame.drop("x", "y").hstack(frame["x", "y"]).write_parquet("all.parquet")
    for each in (frame, pa.table(frame), "all.parquet", pd.DataFrame(frame.to_dict(as_series=False))):
        fit = lsrl.fit(each, x="x", y="y")
        assert "predicted y" in str(fit) and fit.predictions(each).height == len(x)


def test_an_arrow_type_that_cannot_be_read_is_named():
    with pytest.raises(lsrl.UsageError, match="'x' has the type run_end_encoded"):
        lsrl.fit(x=pc.run_end_encode(pa.array([1, 1, 2, 3])), y=[1, 2, 3, 4])


def test_a_column_whose_values_start_late_is_still_a_category():
    frame = pl.DataFrame(
        {"y": np.arange(900) % 2 * 5 + np.cos(np.arange(900)), "g": [None] * 300 + ["a", "b"] * 300}
    )
    frame = frame.with_columns(z=pl.col("y") * 2)
    frame.write_csv("late.csv")
    frame.write_parquet("late.parquet")
    means = frame.group_by("g").mean().sort("g")["y"]
    for each in (frame, frame.lazy(), frame.to_pandas(), "late.csv", "late.parquet"):
        assert lsrl.fit(each, x="g", y="y").slope == pytest.approx(means[2] - means[1])


@pytest.mark.parametrize("form", ["dates", "arrow", "level", "clash"])
def test_dates_in_any_kind_of_index_give_the_time(form):
    days = pd.date_range("2000", periods=150)
    index = {
        "dates": days.date,
        "arrow": days.astype("timestamp[us][pyarrow]"),
        "level": pd.MultiIndex.from_arrays([["a"] * 150, days]),
    }.get(form, days)
    frame = pd.DataFrame(np.random.default_rng(5).normal(size=(150, 2)).cumsum(axis=0), index, ["a", "b"])
    fit = lsrl.fit(frame.assign(index=1.5) if form == "clash" else frame, x="a", y="b")
    assert fit.to_dict()["errors"]["kind"] == "serial"


def test_a_mask_holds_in_a_matrix_of_new_cases_and_in_dates_as_keys():
    rows = np.arange(20)
    matrix = np.ma.masked_equal(np.c_[np.cos(rows), rows % 5], 3)
    assert np.isnan(lsrl.fit(x=matrix, y=np.sin(rows)).predict(matrix[:5])).tolist() == [False] * 3 + [
        True,
        False,
    ]
    for unit in ("D", "s", "ns"):
        keys = np.ma.array((rows % 2).astype("M8[D]").astype(f"M8[{unit}]"), mask=rows < 4)
        table = lsrl.fit_groups(x=rows, y=np.sin(rows), by=keys)
        assert table["n"].to_list() == [8, 8, 4] and table["by"].dtype.is_temporal()


def test_dates_in_the_other_byte_order():
    days = np.arange(9)
    assert lsrl.fit(x=days.astype("M8[D]").astype(np.dtype("M8[s]").newbyteorder()), y=3 * days).slope == 3
