"""What is one level, what is none, and what is said of it, from any source."""

import datetime as dt
import json
import unicodedata
from zoneinfo import ZoneInfo

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pyarrow import feather, ipc, parquet
from pytest import approx

import lsrl

SOURCES = ["csv", "json", "parquet", "dict", "pandas", "polars"]


def source(kind, **columns):
    frame = pl.DataFrame(columns)
    if kind in ("csv", "json", "parquet"):
        getattr(frame, f"write_{kind}")(f"t.{kind}")
        return f"t.{kind}"
    return {"dict": columns, "pandas": pd.DataFrame(columns), "polars": frame}[kind]


def fit(labels, kind="csv", **options):
    data = source(kind, g=labels, y=[at * at % 7 for at in range(len(labels))])
    return lsrl.fit(data, x="g", y="y", read=lsrl.ReadOptions(**options))


def levels(fitted):
    return fitted.to_dict()["levels"]["g"]


def said(fitted):
    return fitted.to_dict()["read_as"].get("g", "")


@pytest.mark.parametrize("kind", SOURCES)
@pytest.mark.parametrize("others", [("TRUE", "FALSE"), ("OH", "TX"), ("CC", "CT"), ("Good", "Poor")])
def test_na_is_missing_beside_any_labels_unless_it_is_kept(others, kind):
    labels = [*others, "NA"] * 4
    (lost,) = fit(labels, kind).left_out
    assert (lost["reason"], lost["count"]) == ("marker", 4) and "keep_markers" in lost["message"]
    assert set(levels(fit(labels, kind, keep_markers=True))) == {*others, "NA"}


def test_the_option_is_named_where_markers_leave_one_level():
    with pytest.raises(lsrl.DataError, match=r"does not vary.*keep_markers"):
        fit(["Good", "NA"] * 4)


def test_a_declared_level_is_neither_a_marker_nor_a_slip():
    frame = pd.DataFrame({"g": pd.Categorical(["NA", "CO", "Co"] * 2), "y": [1, 2, 3, 3, 6, 9]})
    assert lsrl.fit(frame, x="g", y="y").predict(["NA", "CO", "Co"]) == approx([2, 4, 6])


@pytest.mark.parametrize("kind", ["csv", "polars"])
def test_in_new_rows_na_means_what_it_did_in_the_fit(kind):
    data = {"g": ["NA", "CO", "Co"] * 2, "y": [1, 2, 3, 3, 6, 9]}
    kept = lsrl.fit(data, x="g", y="y", read=lsrl.ReadOptions(keep_markers=True, keep_spellings=True))
    new = source(kind, id=[1, 2, 3], g=["NA", "CO", "Co"], y=[1, 2, 3])
    assert kept.predictions(new)["predicted"].to_list() == approx([2, 4, 6])
    dropped = lsrl.fit(data, x="g", y="y", read=lsrl.ReadOptions(keep_spellings=True))
    assert dropped.predictions(new)["status"].to_list() == ["missing", "ok", "ok"]


@pytest.mark.parametrize("kind", SOURCES)
def test_spellings_are_pooled_under_the_commonest_and_that_is_said(kind):
    labels = ["north", "North", "North", "South", "South", "South"]
    for order in (labels, labels[::-1]):
        assert levels(fit(order, kind)) == ["North", "South"]
        assert said(fit(order, kind)) == "with 'north' as 'North'"
    assert "keep spellings" in " ".join(str(fit(labels, kind)).split())
    assert levels(fit(labels, kind, keep_spellings=True)) == ["North", "north", "South"]
    assert said(fit(labels[1:], kind)) == ""


@pytest.mark.parametrize("kind", SOURCES)
def test_groups_filters_and_categories_pool_alike(kind):
    composed, decomposed = (unicodedata.normalize(form, "Zürich") for form in ("NFC", "NFD"))
    data = source(kind, g=[composed, decomposed, "1", "1.0"] * 3, x=range(12), y=[3, 1, 4, 1, 5, 9] * 2)
    assert lsrl.fit_groups(data, x="x", y="y", by="g")["n"].to_list() == [6, 6]
    assert lsrl.fit(data, x="x", y="y", where={"g": decomposed}).n == 6
    assert levels(lsrl.fit(data, formula="y ~ factor(g)")) == ["1", composed]


@pytest.mark.parametrize(
    ("common", "rare", "is_pointed_out"),
    [
        ("St. Louis", "St Louis", True),
        ("part-time", "part time", True),
        ("North", "Ｎｏｒｔｈ", True),
        ("yes", "yes.", True),
        ("A", "A-", False),
        ("C", "C++", False),
        ("v1.1", "v11", False),
        ("AA", "Aa", False),
    ],
)
def test_a_rare_level_that_looks_like_a_slip_is_pointed_out(common, rare, is_pointed_out):
    fitted = fit([common] * 5 + [rare] + ["other"] * 3)
    assert len(levels(fitted)) == 3
    assert (f"{rare!r} apart from {common!r}" in said(fitted)) == is_pointed_out
    assert said(fit([common] * 5 + [rare] * 3)) == ""


@pytest.mark.parametrize("kind", ["csv", "json", "pandas"])
@pytest.mark.parametrize(
    "labels",
    [
        ["1A", "2A", "3A"],
        ["1Fam", "2fmCon", "Duplex"],
        ["1.5Fin", "1Story", "2Story"],
        ["1Lvl", "2Lvl", "3Lvl"],
        ["1a", "1b", "2a"],
        ["2 BHK", "3 BHK", "4 Bedroom"],
    ],
)
def test_labels_may_begin_with_a_digit(labels, kind):
    fitted = fit(labels * 3, kind)
    assert (levels(fitted), said(fitted)) == (labels, "as a category")


@pytest.mark.parametrize(
    ("cells", "step"),
    [
        (["1 kg", "2 kg", "3 kg"], 1),
        (["1g", "2g", "3g"], 1),
        (["1 rooms", "2 rooms", "3 rooms"], 1),
        (["0.5A", "1.0A", "1.5A"], 0.5),
        (["10V", "20V", "30V"], 10),
        (["1mL", "2mL", "3mL"], 1),
        (["500K", "1M", "1.5M"], 500_000),
    ],
)
def test_amounts_with_a_unit_are_still_numbers(cells, step):
    assert lsrl.fit(source("csv", g=cells, y=[2, 4, 6]), x="g", y="y").slope == approx(2 / step)


def test_a_letter_that_is_taken_for_a_unit_is_said():
    assert said(fit(["10A", "11A", "12A"] * 2)) == "as numbers, with A as their unit"


SIZES = pd.DataFrame(
    {
        "g": pd.Categorical(["high", "low", "mid"] * 2, ["mid", "low", "high"], ordered=True),
        "k": pd.Categorical([8, 4, 16] * 2),
        "y": [1.0, 2, 3, 3, 6, 9],
    }
)


def saved(write, name):
    write(pa.table(SIZES), name)
    return name


def as_stream(table, name):
    with ipc.new_stream(name, table.schema) as writer:
        writer.write(table)


TYPED = {
    "table": lambda: pa.table(SIZES),
    "reader": lambda: pa.table(SIZES).to_reader(max_chunksize=2),
    "ArrowDtype": lambda: pa.table(SIZES).to_pandas(types_mapper=pd.ArrowDtype),
    "frames": lambda: iter([SIZES[:3], SIZES[3:]]),
    "Parquet": lambda: saved(parquet.write_table, "t.parquet"),
    "Arrow": lambda: saved(feather.write_feather, "t.arrow"),
    "Arrow stream": lambda: saved(as_stream, "t.arrows"),
}


@pytest.mark.parametrize("kind", TYPED)
def test_a_dictionary_is_a_category_in_its_declared_order(kind):
    assert levels(lsrl.fit(TYPED[kind](), x="g", y="y")) == ["mid", "low", "high"]
    by_number = lsrl.fit(TYPED[kind](), x="k", y="y")
    assert by_number.coefficients()["estimate"].to_list() == approx([4, -2, 2])


def test_an_enum_of_duckdb_keeps_its_order():
    table = pa.table(SIZES.astype({"g": str}))
    relation = duckdb.from_arrow(table).project("g::ENUM('mid', 'low', 'high') AS g, y")
    assert levels(lsrl.fit(relation, x="g", y="y")) == ["mid", "low", "high"]


def test_an_unordered_dictionary_has_one_baseline_whatever_the_first_row():
    table = pa.table({"g": pa.array([8, 4, 16] * 2).dictionary_encode(), "y": SIZES["y"]})
    for data in (table, table.to_reader(), table.to_pandas(types_mapper=pd.ArrowDtype)):
        assert levels(lsrl.fit(data, x="g", y="y")) == ["4", "8", "16"]


@pytest.mark.parametrize(("first", "second"), [("North", "north"), ("1", "1.0")])
def test_a_merge_does_not_make_two_levels_of_one(first, second):
    parts = [fit([label, "South", "West"] * 2, "dict") for label in (first, second, first)]
    with pytest.raises(lsrl.DataError, match=f"'{first}' in one fit and '{second}' in another"):
        lsrl.merge(*parts[:2])
    assert levels(lsrl.merge(parts[0], parts[2])) == [first, "South", "West"]


def test_a_merge_joins_accents_and_keeps_spellings_that_were_kept():
    parts = [fit([unicodedata.normalize(form, "é"), "z"] * 2, "dict") for form in ("NFC", "NFD")]
    assert levels(lsrl.merge(*parts)) == ["z", "é"]
    kept = fit(["CO", "Co"] * 2, "dict", keep_spellings=True)
    assert levels(lsrl.merge(kept, kept)) == ["CO", "Co"]


def by_hour(zone, month=1):
    start = dt.datetime(2024, month, 1, tzinfo=zone)
    times = [start + dt.timedelta(hours=at) for at in range(72)]
    frame = pd.DataFrame({"t": times, "y": [time.hour + at // 24 for at, time in enumerate(times)]})
    return lsrl.fit(frame, formula="y ~ season(t)")


def test_seasons_merge_only_by_one_clock():
    tokyo, paris = ZoneInfo("Asia/Tokyo"), ZoneInfo("Europe/Paris")
    winter, summer, far = (dt.timezone(dt.timedelta(hours=hours)) for hours in (1, 2, 9))
    for first, second in ((tokyo, paris), (winter, far), (None, tokyo)):
        with pytest.raises(lsrl.DataError, match="different time zones"):
            lsrl.merge(by_hour(first), by_hour(second))
    assert lsrl.merge(by_hour(paris), by_hour(paris, 7)).predict("2024-07-02 05:00") == approx(6)
    assert lsrl.merge(by_hour(winter), by_hour(summer, 7)).predict("2024-07-02 05:00+02:00") == approx(6)


@pytest.mark.parametrize(
    ("fitted", "new", "is_alike"),
    [
        ("m²", "ft²", False),
        ("m2", "sq ft", False),
        ("ha", "acres", False),
        ("m³", "l", False),
        ("kPa", "psi", False),
        ("mph", "km/h", False),
        ("m²", "m^2", True),
        ("sqft", "square feet", True),
        ("cm³", "mL", True),
        ("kph", "km/h", True),
    ],
)
def test_new_rows_must_be_in_the_models_unit(fitted, new, is_alike):
    line = lsrl.fit({f"size ({fitted})": [1, 2, 3], "y": [2, 4, 6]})
    for kind in ("csv", "pandas"):
        rows = source(kind, id=[1, 2], **{f"size ({new})": [2, 3]})
        if is_alike:
            assert line.predictions(rows)["predicted"].to_list() == approx([4, 6])
        else:
            with pytest.raises(lsrl.DataError, match="The model has 'size' in"):
                line.predictions(rows)


@pytest.mark.parametrize("kind", ["csv", "json", "polars"])
def test_clusters_are_spelt_by_the_same_rule(kind):
    random = np.random.default_rng(0)
    names = [f"{town} end" for town in "north south east west top far near back".split()] * 4  # noqa: SIM905
    columns = {"x": random.normal(size=32).round(2), "y": random.normal(size=32).round(2)}

    def error(labels):
        fitted = lsrl.fit(source(kind, g=labels, **columns), x="x", y="y", cluster="g")
        return fitted.coefficients()["std_error"][1]

    assert error([*names[:16], *map(str.title, names[16:])]) == approx(error(names))


def test_a_flagged_row_is_named_only_by_what_tells_it_apart(cli):
    y = [at + at % 3 / 10 + 30 * (at == 9) for at in range(20)]
    idle = {"smoker": ["yes", "no"] * 10, "code": ["A7"] * 20, "note": [""] * 9 + [","] + [""] * 10}
    towns = {"town": [f"Town {chr(65 + at)}" for at in range(20)]}

    def messages(**columns):
        record = json.loads(cli("fit", source("csv", **columns, x=range(20), y=y), "--json").out)
        return " ".join(each["message"] or "" for each in record["findings"]).lower()

    assert "row 11" in messages(**idle) and "row 11 (" not in messages(**idle)
    assert "row 11 (town j)" in messages(**idle, **towns)
