"""A value's meaning changes only on its own column's evidence, and the output says when it did."""

import datetime as dt
import json
from pathlib import Path
from zoneinfo import ZoneInfo

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx

import lsrl


def saved(cells, header="x", separator="\t", beside="a"):
    rows = [(header, "y", "id"), *((cell, at, beside) for at, cell in enumerate(cells))]
    Path("t.csv").write_text("".join(separator.join(map(str, row)) + "\n" for row in rows))
    return "t.csv"


def values(*arguments, **keywords):
    return lsrl.fit(saved(*arguments, **keywords), x="@1", y="y").observations()[:, 1].to_list()


@pytest.mark.parametrize(
    ("cells", "separator", "beside", "expected"),
    [
        (["1,025", "1,023"], ";", "a", None),
        (["1,025", "1,023"], ";", "1,5", [1.025, 1.023]),
        (["1.025", "1.023"], ";", "1,5", [1025, 1023]),
        (["2,400", "1,900", "800"], "\t", "a", [2400, 1900, 800]),
        (["1,025", "1,023"], ";", "1.1", None),
        (["1,025", "1,023"], "\t", "1.1", None),
        (["1,025", "1,023"], "\t", "1,5", None),
        (["1.025", "1.023"], ";", "1.1", None),
        (["1.025", "1.023"], "\t", "1,5", None),
        (["1.025", "1.023"], "\t", "1.1", [1.025, 1.023]),
        (["1,025", "1,5"], "\t", "1.1", [1.025, 1.5]),
        (["1,234", "950"], "\t", "a", None),
        (["99,023", "100", "101,016", "102"], "\t", "a", None),
        (["1,234", "950", "870"], "\t", "a", [1234, 950, 870]),
    ],
)
def test_a_decimal_mark_comes_from_the_column_or_the_separator(cells, separator, beside, expected):
    if expected:
        assert values(cells, separator=separator, beside=beside) == expected
    else:
        with pytest.raises(lsrl.DataError, match="decimal='comma'"):
            values(cells, separator=separator, beside=beside)


@pytest.mark.parametrize(
    ("header", "cells", "cause"),
    [
        ("x", ["Jan 15", "Feb 12", "Mar 18"], "a month and a day"),
        ("x", ["Jan 5", "Feb 2", "Mar 8"], "a month and a day"),
        ("x", ["25/03/45", "14/07/48", "19/01/55"], "century"),
        ("x", ["2003-04", "2004-05", "2005-06"], "span of two years"),
        ("Date", ["240130", "240131", "240201"], "a number or a date"),
        ("Date", ["30012024", "01022024"], "a number or a date"),
        ("Datum", ["15.01", "12.02"], "a number or a date"),
        ("x", ["37:30", "40:00", "20:15"], "clock="),
        ("x", [f"{hour % 24:02}:00:00" for hour in range(9, 70, 3)], "midnight"),
    ],
)
def test_two_readings_that_give_two_fits_are_asked_about(header, cells, cause):
    with pytest.raises(lsrl.DataError, match=cause):
        values(cells, header)


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("x", ["Nov 14", "Dec 14", "Jan 15"], [(2014, 11, 1), (2014, 12, 1), (2015, 1, 1)]),
        ("x", ["Jan '15", "Feb '12"], [(2015, 1, 1), (2012, 2, 1)]),
        ("x", ["25/03/98", "14/07/03"], [(1998, 3, 25), (2003, 7, 14)]),
        ("x", ["2003-04", "2003-05"], [(2003, 4, 1), (2003, 5, 1)]),
        ("Date", ["202212", "202301"], [(2022, 12, 1), (2023, 1, 1)]),
        ("Monat", ["12.2022", "01.2023"], [(2022, 12, 1), (2023, 1, 1)]),
        ("month", ["2022.10", "2023.01"], [(2022, 10, 1), (2023, 1, 1)]),
    ],
)
def test_dates_that_leave_no_doubt_are_read(header, cells, expected):
    assert values(cells, header) == [dt.date(*day) for day in expected]


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("price", ["202212", "202301"], [202212, 202301]),
        ("date", ["2022.04", "2022.25"], [2022.04, 2022.25]),
        ("x", ["1.1K", "950", "2.05M"], [1100, 950, 2_050_000]),
        ("x", ["$640.5K", "$1.2bn"], [640_500, 1_200_000_000]),
        ("date", ["45321", "45322"], [45321, 45322]),
        ("period", ["1.2003", "1.1998"], [1.2003, 1.1998]),
        ("x", ["273K", "300K"], [273, 300]),
        ("time of day", ["20:00:00", "22:00:00", "23:00:00", "01:00:00"], [72000, 79200, 82800, 3600]),
        ("x", ["20:00:00", "09:00:00", "23:00:00", "11:00:00"], [72000, 32400, 82800, 39600]),
    ],
)
def test_numbers_that_only_look_like_something_else(header, cells, expected):
    assert values(cells, header) == expected


def test_ordinals_are_a_category():
    assert lsrl.fit(saved(["1st", "2nd", "Crew"] * 2), x="x", y="y").predict("Crew") == 3.5


def test_the_output_says_how_a_column_was_read_only_where_that_was_a_choice(cli):
    Path("t.csv").write_text("day;mass\n13/01/2024;1,025\n14/01/2024;1,023\n16/01/2024;1,02\n")
    assert "Read day day first; mass with a decimal comma." in cli("fit", "t.csv").text
    record = json.loads(cli("fit", "t.csv", "--json").out)
    assert record["read_as"] == {"day": "day first", "mass": "with a decimal comma"}
    plain = cli("fit", saved([1.5, 2.25, 4]), "-x", "x", "-y", "y")
    assert plain.status == 0 and "Read " not in plain.text


def test_compact_dates_are_dates_from_any_source():
    frame = pl.DataFrame({"date": [20240130, 20240131, 20240201, 20240203], "y": [0, 2, 4, 8]})
    frame.write_csv("t.csv")
    frame.write_parquet("t.parquet")
    for source in (
        "t.csv",
        "t.parquet",
        frame,
        frame.lazy(),
        dd.from_pandas(frame.to_pandas(), npartitions=2),
    ):
        fit = lsrl.fit(source, x="date", y="y")
        assert (fit.slope, fit.predict("2024-02-02"), fit.predict(20240202)) == approx((2, 6, 6))


@pytest.mark.parametrize("frequency", ["Y", "Y-JUN", "Q", "Q-MAR", "M", "W", "W-TUE", "D", "h", "min"])
def test_a_period_in_parquet_is_its_first_day(frequency):
    periods = pd.period_range("2020-01-01", periods=5, freq=frequency)
    pd.DataFrame({"x": periods, "y": range(5)}).to_parquet("t.parquet")
    assert lsrl.fit("t.parquet").observations()["x"].to_list() == list(periods.start_time)


@pytest.mark.parametrize("n", [5, 50_000])
@pytest.mark.parametrize("start", [2**63 - 3, 2**64 - 60_000])
def test_the_largest_unsigned_numbers_keep_every_digit(n, start):
    frame = pl.DataFrame({"x": np.arange(n, dtype=np.uint64) + np.uint64(start), "y": 3.0 * np.arange(n)})
    frame.write_csv("t.csv")
    assert lsrl.fit(frame).slope == lsrl.fit("t.csv").slope == approx(3, rel=1e-12)
    assert lsrl.fit_groups(frame.with_columns(g=1), x="x", y="y", by="g")["slope"][0] == approx(3, rel=1e-12)


@pytest.mark.parametrize("zone", ["Asia/Tokyo", "America/New_York", "Europe/Berlin"])
@pytest.mark.parametrize("form", ["pandas", "polars", "text"])
def test_a_typed_date_is_by_the_datas_own_clock(zone, form, cli):
    frame = pd.DataFrame({"day": pd.date_range("2024-03-01", "2024-04-10", tz=zone)})
    frame["y"] = (frame["day"] - frame["day"][0]).dt.total_seconds()
    frame.to_csv("t.csv", index=False)
    fit = lsrl.fit({"pandas": frame, "polars": pl.from_pandas(frame), "text": "t.csv"}[form])
    fit.save("model.json")
    last, moment = approx(frame["y"].iloc[-1]), dt.datetime(2024, 4, 10, tzinfo=ZoneInfo(zone))
    for model in (fit, lsrl.load("model.json")):
        assert model.predict("2024-03-01") == approx(0, abs=1e-5)
        for typed in ("2024-04-10", moment.date(), moment, moment.astimezone(dt.UTC).isoformat()):
            assert model.predict(typed) == last
    Path("new.csv").write_text("day\n2024-04-10\n")
    assert fit.predictions("new.csv")["predicted"][0] == last
    assert "2024-03-01 to 2024-04-10" in (text := " ".join(str(fit).split()))
    assert "counted from 2024-03-01," in text
    for typed in ("2024-04-10", moment.isoformat()):
        ran = cli("predict", "model.json", typed, "--json")
        assert json.loads(ran.out)["predictions"][0]["predicted"] == last


@pytest.mark.parametrize("form", ["frame", "text"])
def test_seasons_go_by_the_local_clock(form):
    frame = pd.DataFrame({"at": pd.date_range("2024-03-28", periods=24 * 7, freq="h", tz="Europe/Berlin")})
    frame["y"] = (frame["at"].dt.hour == 9) * 10.0
    frame.to_csv("t.csv", index=False)
    fit = lsrl.fit(frame if form == "frame" else "t.csv", formula="y ~ season(at)")
    assert fit.r_squared == approx(1) and fit.predict("2024-04-02 09:00") == approx(10)


def test_a_named_zone_is_allowed_for():
    assert lsrl.fit(saved(["2024/03/10 1:00 AM PST", "2024/03/10 3:00 AM PDT"]), x="x", y="y").slope == 24


def test_a_subclass_of_a_series_is_paired_by_label():
    class Readings(pd.Series):
        pass

    assert lsrl.fit(x=Readings([1, 2, 3], list("abc")), y=Readings([6, 4, 2], list("cba"))).slope == 2


@pytest.mark.parametrize("rows", [3, 30, 300])
@pytest.mark.parametrize("sign", "£€")
def test_currency_signs_survive_in_windows_text(rows, sign):
    Path("t.csv").write_bytes(
        ("x,y\n" + "".join(f"{x},{sign}{37 * x}\n" for x in range(rows))).encode("cp1252")
    )
    assert lsrl.fit("t.csv").to_dict(checks=False)["units"] == {"y": sign}


@pytest.mark.parametrize(
    ("name", "encoding"), [("Цена", "cp1251"), ("体重", "cp932"), ("Größe", "mac_roman")]
)
def test_other_alphabets_survive_too(name, encoding):
    Path("t.csv").write_bytes(f"{name} 1,{name} 2\n1,2\n2,5\n".encode(encoding))
    assert lsrl.fit("t.csv").to_dict(checks=False)["y"] == f"{name} 2"


@pytest.mark.parametrize(
    ("text", "n"),
    [
        ("x 1, 2, 3, 4\ny 2, 4, 5, 9\n", 4),
        ("1, 2, 3, 4\n2, 4, 5, 9\n", 4),
        ("Quiz 1, 5, 6, 7\nTest 1, 50, 60, 80\n", 3),
    ],
)
def test_a_label_across_the_page_keeps_its_own_number(text, n):
    Path("t.txt").write_text(text)
    assert lsrl.fit("t.txt").n == n
