"""A file as people save it gives the clean file's result, or a message that names the cause."""

import csv
import datetime as dt
import gzip
import io
from pathlib import Path

import pytest
from exact import exact_fit
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

import lsrl

CLEAN = "size,price\n1,2.5\n2,4\n3,5.5\n4,4\n5,5.5\n"
SLOPE = 0.6


def fit(content, name="table.csv", **arguments):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return lsrl.fit(name, **arguments)


def left_out(fitted):
    return {each["reason"]: each["rows"] for each in fitted.left_out}


def column(cells, header="y", separator="\t", **arguments):
    """The values that some cells are read as."""
    text = f"x{separator}{header}\n" + "".join(f"{at}{separator}{cell}\n" for at, cell in enumerate(cells))
    return fit(text, **arguments).observations()[:, 2].to_list()


FORMS = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "bare cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.strip(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "cp1252": ("Größe der Bäume für Käufer\n" + CLEAN).encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "semicolons": CLEAN.replace(",", ";").replace(".", ","),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "pipes": CLEAN.replace(",", " | "),
    "markdown": "| size | price |\n|---|---|\n"
    + "".join(f"| {line.replace(',', ' | ')} |\n" for line in CLEAN.split()[1:]),
    "spaces": CLEAN.replace(",", " "),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "aligned": CLEAN.replace(",", "      "),
    "padded": CLEAN.replace(",", " , "),
    "quoted": "".join('"' + line.replace(",", '", "') + '"\n' for line in CLEAN.split()),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": "size,price\n" + CLEAN[11:].replace("\n", ",\n"),
    "titles": "Survey of 2024, part 2\n\nOperator,Lab 3\nRuns,5\n\n" + CLEAN,
    "comments": '# a 6" pipe, old\n' + CLEAN.replace("3,", "# checked, twice, again\n3,"),
    "a row commented out": "id,size,price\n# z,9,9\n" + "".join(f"a,{line}\n" for line in CLEAN.split()[1:]),
    "commented header": "# " + CLEAN,
    "units row": CLEAN.replace("price\n", "price\ncm,USD\n"),
    "blank rows": "\n\n" + CLEAN.replace("3,", "\n,\n3,") + "\n\n",
    "notes": CLEAN + "\nSource: our own survey, 2024, page 3\n1 Provisional figures\nCount,5\n",
    "header again": CLEAN.replace("3,", "size,price\n3,"),
    "index column": ",size,price\n" + "".join(f"{at},{line}\n" for at, line in enumerate(CLEAN.split()[1:])),
    "printed by pandas": "   size  price\n"
    + "".join(f"{at}     {line.replace(',', '    ')}\n" for at, line in enumerate(CLEAN.split()[1:])),
    "from a database": CLEAN.replace(",", " | ").replace("price\n", "price\n-----+-----\n") + "(5 rows)\n",
    "source below": CLEAN + "Source: our survey, 2024\n",
    "many settings above": "".join(f"Setting {at},{at}\n" for at in range(400)) + CLEAN,
    "units split at spaces": CLEAN.replace(",", " ").replace("size price", "size (cm) price (USD)"),
    "row names": '"size" "price"\n'
    + "".join(f'"{at}" {line.replace(",", " ")}\n' for at, line in enumerate(CLEAN.split()[1:], 1)),
    "stray quotes": "size,price,part\n"
    + "".join(f'{line},{at}" pipe\n' for at, line in enumerate(CLEAN.split()[1:], 2)).replace(
        '" pipe', '" steel pipe'
    ),
    "line break in a cell": "size,price,note\n" + "".join(f'{line},"a\nb"\n' for line in CLEAN.split()[1:]),
    "across": "size, 1, 2, 3, 4, 5\nprice, 2.5, 4, 5.5, 4, 5.5\n",
    "across with colons": "size: 1, 2, 3, 4, 5\nprice: 2.5, 4, 5.5, 4, 5.5\n",
    "across with names": "House,A,B,C,D,E\nsize,1,2,3,4,5\nprice,2.5,4,5.5,4,5.5\n",
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("names", [{}, {"x": "size", "y": "Price"}])
def test_a_resaved_file_gives_the_same_fit(form, names):
    fitted = fit(FORMS[form], **names)
    assert (fitted.n, fitted.slope, fitted.to_dict(checks=False)["y"]) == (5, approx(SLOPE), "price")


@pytest.mark.parametrize("above", ["", "Five houses\n", "# size and price of houses\n"])
@pytest.mark.parametrize("separator", [",", "\t", " "])
def test_a_file_with_no_header_keeps_its_first_row(above, separator):
    assert fit(above + CLEAN[11:].replace(",", separator)).n == 5


@given(
    rows=st.lists(
        st.tuples(st.integers(-(10**8), 10**8), st.integers(-(10**8), 10**8)), min_size=3, max_size=12
    ),
    separator=st.sampled_from(",;\t|"),
    marks=st.sampled_from([(".", ""), (".", ","), (",", ""), (",", "."), (",", "\u00a0"), (".", "'")]),
    style=st.sampled_from(
        ["{sign}{}", "{sign}${}", "{sign}{} €", "{sign}{}%", "{open}{}{close}", "{minus}{}"]
    ),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    title=st.booleans(),
)
def test_a_table_in_a_random_dialect_reads_back(
    tmp_path_factory, rows, separator, marks, style, ending, encoding, quoting, title
):
    assume(len({x for x, _ in rows}) > 1)

    def written(cents):
        digits = f"{abs(cents) / 100:,.2f}".translate({ord("."): marks[0], ord(","): marks[1]})
        sign, minus, opened, closed = "-−()" if cents < 0 else [""] * 4
        return style.format(digits, sign=sign, minus=minus, open=opened, close=closed)

    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting)
    writer.writerows(
        [
            *[["A title"], []] * title,
            ["item", "cost", "price"],
            *(["thing", *map(written, row)] for row in rows),
        ]
    )
    path = tmp_path_factory.getbasetemp() / "dialect.csv"
    read = fit(text.getvalue().encode(encoding), path, read=lsrl.ReadOptions(keep_codes=True)).observations()
    assert read.select("cost", "price").rows() == [(x / 100, y / 100) for x, y in rows]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["($1,200.00)", "$5", "-$7.50", "8"], [-1200, 5, -7.5, 8]),
        (["1.234,50 €", "2.000 €", "3 €"], [1234.5, 2000, 3]),
        (["−3", "+4", "5-", "1E-2", ".5"], [-3, 4, -5, 0.01, 0.5]),
        (["13%", "0", "-2.5 %"], [13, 0, -2.5]),
        (["1,234", "0,981"], [1.234, 0.981]),
        (["1,234", "2,345,678", "12,34,567"], [1234, 2345678, 1234567]),
        (["1,234", "950", "870"], [1234, 950, 870]),
        (["1.234", "2.345"], [1.234, 2.345]),
        (["6 ft", "7 ft"], [6, 7]),
        (["1:02:03", "59:30", "0:00:01.5"], [3723, 3570, 1.5]),
        (["1700000000000000001", "1700000000000000003"], [1700000000000000001, 1700000000000000003]),
    ],
)
def test_numbers_as_people_write_them(cells, values):
    assert column(cells) == values


@pytest.mark.parametrize(
    ("cells", "flag", "option", "values"),
    [
        (["1,234", "2,345"], "decimal='comma'", {"decimal": "comma"}, [1.234, 2.345]),
        (["$5", "-", "$7"], "dash='zero'", {"dash": "zero"}, [5, 0, 7]),
        (["$5", "$ -", "$7"], "dash='missing'", {"dash": "missing"}, [5, 7]),
        (["12:30", "13:00"], "clock='mm:ss'", {"clock": "mm:ss"}, [750, 780]),
        (["5", "absent", "7"], "ReadOptions.missing", {"missing": ("absent",)}, [5, 7]),
    ],
)
def test_two_readings_stop_with_the_option_that_settles_them(cells, flag, option, values):
    with pytest.raises(lsrl.DataError, match=flag):
        column(cells)
    assert column(cells, read=lsrl.ReadOptions(**option)) == values


@pytest.mark.parametrize("at", [0, 2, 4])
@pytest.mark.parametrize("cell", ["12..5", "6 ft", "six", "<0.5", "1,5", "13%", "inf", "2024-01-05"])
def test_a_bad_cell_is_quoted_with_its_column_and_row(cell, at):
    cells = ["1.5", "2.5", "3.5", "4.5"]
    cells.insert(at, cell)
    with pytest.raises(lsrl.DataError, match=f"'y'.*row {at + 2} of") as caught:
        column(cells)
    assert cell in str(caught.value)
    assert column(cells, exclude=[at + 2]) == [1.5, 2.5, 3.5, 4.5]


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d.%m.%Y",
        "%m/%d/%y",
        "%d-%b-%y",
        "%B %d, %Y",
        "%a %d %b %Y",
        "%Y%m%d",
        "%Y-%m-%dT%H:%M:%SZ",
        "%m/%d/%Y %I:%M %p",
        "%Y-%m-%d 00:00:00.000+01:00",
    ],
)
def test_dates_in_the_usual_spellings(spelling):
    days = [dt.datetime(2024, 1, 2) + dt.timedelta(days) for days in (0, 1, 20, 60)]
    fitted = fit("date\tsales\n" + "".join(f"{day:{spelling}}\t{2 * (day - days[0]).days}\n" for day in days))
    assert (fitted.slope, fitted.predict("2024-01-02")) == approx((2, 0), abs=1e-9)


@pytest.mark.parametrize(
    "cells", [["2024-01", "2024-04"], ["Jan 2024", "Apr 2024"], ["Jan-24", "Apr-24"], ["2024 Q1", "2024 Q2"]]
)
def test_months_and_quarters_start_on_their_first_day(cells):
    assert fit(f"month,y\n{cells[0]},0\n{cells[1]},91\n").slope == 1


@pytest.mark.parametrize(
    "dates", [[f"01/{month:02}/2024" for month in range(1, 13)], [f"24-01-{day:02}" for day in range(1, 13)]]
)
def test_dates_in_no_evident_order_are_refused(dates):
    text = "date,y\n" + "".join(f"{date},{at}\n" for at, date in enumerate(dates))
    with pytest.raises(lsrl.DataError, match="date_order='dmy'"):
        fit(text)
    assert fit(text, read=lsrl.ReadOptions(date_order="mdy" if "/" in text else "ymd")).slope == 1


def test_a_day_that_does_not_exist_is_an_error():
    with pytest.raises(lsrl.DataError, match=r"'2023-02-29' \(row 3"):
        fit("date,y\n2023-02-27,1\n2023-02-29,2\n2023-03-01,3\n")


def test_every_row_is_used_or_listed():
    markers = ["", "NA", "n/a", ".", "-", ":", "***", "#N/A", "[c]"]
    text = (
        "name,x,y\na,1,2\nb,2,4\n"
        + "".join(f"m,3,{marker}\n" for marker in markers)
        + "c,4,-999\nd,5,6\ne,6,9\nf,7,8\n"
    )
    fitted = fit(text, exclude=[15], where={"name": list("abcdem")})
    assert left_out(fitted) == {"missing": list(range(4, 13)), "code": [13], "excluded": [15], "where": [16]}
    assert fitted.n == 3 and "rows 4, 5, 6" in str(fitted)
    assert fit(text, read=lsrl.ReadOptions(keep_codes=True)).n == 6


def test_a_negative_number_among_its_like_is_no_code():
    assert column(["-99", "-120", "40"]) == [-99, -120, 40]
    assert column(["-99", "-80", "40"]) == [-99, -80, 40]


ROWS = "name,x,y\nA,10,21\nB,20,39\nC,31,64\n"


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (ROWS + "Total,61,124\n", [5]),
        (ROWS + "Average,20.3,41\n", [5]),
        (ROWS.replace("A,", "All regions,61,124\nA,"), [2]),
        (ROWS + "Subtotal,61,124\nD,1,2\nE,3,4\nSubtotal,4,6\nGrand total,65,130\n", [5, 8, 9]),
        ("x,y\n10,21\n20,39\n31,64\nTotal,124\n", [5]),
        ("day,x,y\n2024-01-01,10,21\n2024-01-02,20,39\n2024-01-03,31,64\nTotal,61,124\n", [5]),
        (ROWS + "Total Wine,25,50\n", None),
        ("grade,x,y\nGood,1,2\nAverage,2,9\nPoor,3,4\nAverage,2,3\nGood,2,3\nAverage,7,1\nPoor,2,3\n", None),
    ],
)
def test_totals_go_only_where_the_figures_bear_them_out(text, rows):
    assert left_out(fit(text, x="x", y="y")).get("total") == rows


def test_totals_can_be_kept():
    assert fit(ROWS + "Total,61,124\n", read=lsrl.ReadOptions(keep_totals=True)).n == 4


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("3,5.5", "1,234,5"),
        CLEAN.replace("1,2.5", "1,234,5"),
        CLEAN + "1,234,5\n",
        CLEAN.replace(",", " ").replace("3 5.5", "5.5"),
        CLEAN.replace(",", " ").replace("3 5.5", "1 234 5"),
    ],
)
def test_a_row_with_the_wrong_number_of_fields_is_never_cut_or_shifted(text):
    with pytest.raises(lsrl.DataError, match=r"fields in row \d"):
        fit(text, x="size", y="price")


@pytest.mark.parametrize("text", ["x,y\n1,1,200\n2,2,400\n3,3,900\n", "name,x,y\na,1,1,200\nb,2,2,400\n"])
def test_names_are_not_shifted_when_every_row_is_too_long(text):
    with pytest.raises(lsrl.DataError, match="more fields than its header"):
        fit(text, x="x", y="y")


def test_a_blank_cell_in_aligned_text_stays_in_its_column():
    text = (
        "city       low   high   rain\nNew York    10     20    300\nLa Paz             22    100\nOslo  "
        "       2     11    200\nRome        12     25    150\n"
    )
    fitted = fit(text, x="high", y="rain")
    assert fitted.slope == approx(exact_fit([[20, 22, 11, 25]], [300, 100, 200, 150])[0][1])
    assert left_out(fit(text, x="low", y="rain")) == {"missing": [3]}


def test_the_header_row_can_be_stated():
    assert fit("a,b\n" + CLEAN, x="size", y="price", read=lsrl.ReadOptions(header_row=2)).n == 5
    assert fit("Title\n\n" + CLEAN[11:], read=lsrl.ReadOptions(header_row=2)).n == 5


def test_a_second_table_is_not_added_to_the_first():
    with pytest.raises(lsrl.DataError, match="another table"):
        fit(CLEAN + "\nage,rent\n1,100\n2,300\n", x="size", y="price")


def test_columns_are_found_loosely_or_suggested():
    text = "Shoe Size,Height (cm),w,w\n1,2,3,4\n2,5,4,9\n"
    assert fit(text, x="shoe_size", y="HEIGHT").to_dict()["units"] == {"Height": "cm"}
    assert fit(text, x="@1", y="@4").slope == 5
    with pytest.raises(lsrl.DataError, match=r"Did you mean 'Height \(cm\)'.*'Shoe Size'"):
        fit(text, x="@1", y="hieght")
    with pytest.raises(lsrl.DataError, match=r"@3.*@4"):
        fit(text, x="@1", y="w")
    with pytest.raises(lsrl.DataError, match="x= and y="):
        fit(text)


def test_names_that_look_like_patterns_are_names():
    Path("d1.csv").write_text(CLEAN)
    assert fit("*,^a$\n1,2\n2,5\n", "d[1].csv", x="*", y="^a$").slope == 3


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "nothing"),
        (b"x,y\n", "0 rows"),
        (bytes(range(256)) * 20, "not text"),
        (gzip.compress(CLEAN.encode() * 50)[:-20], "cut short"),
        (b"PK\x03\x04 and no more", "workbook"),
        (b"PAR1\x15 and no more", "Cannot read"),
        (b'x,y\n1,2\n3,"4\n', "quotation mark"),
        (b"x,y\n1,2\n3," + b"4" * 200_000, "limit"),
        (b"1" * (6 << 20), "limit"),
        (b"a," * 30_000 + b"\n" + b"1," * 30_000, "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_files_get_one_clear_line(cli, content, cause):
    Path("bad.csv").write_bytes(content)
    ran = cli("fit", "bad.csv")
    assert (ran.status, ran.out, ran.err.count("\n")) == (1, "", 1)
    assert cause in ran.err


@given(
    st.lists(
        st.sampled_from([*'0123456789.,,,;\t\n\n\n "-$%#(/:eE', "NA", "x", "Total", "2024-01-05", "\r", "é"]),
        max_size=80,
    )
)
def test_any_text_gives_a_fit_or_a_message(tmp_path_factory, pieces):
    try:
        assert fit("".join(pieces), tmp_path_factory.getbasetemp() / "noise.csv").n >= 2
    except lsrl.LsrlError as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize("foot", ["15, Total, 21.5", "3, Median, 4\nSource: field notes, 2024"])
def test_a_summary_is_found_behind_a_space_and_above_a_note_with_a_year_in_it(foot):
    rows = "".join(f"{x}, Oak, {y}\n" for x, y in zip(range(1, 6), [2.5, 4, 5.5, 4, 5.5]))
    assert fit(f"size, site, price\n{rows}{foot}\n", x="size", y="price").slope == approx(SLOPE)


@pytest.mark.parametrize("cell", ["{} Jan 2025", "202{}", ""])
def test_a_total_is_found_under_any_column(cell):
    rows = [f"{x},{y},1,1,{cell.format(x)}\n" for x, y in [(1, 2), (2, 5), (3, 7), (4, 7), (5, 10)]]
    assert fit("x,y,a,b,when\n" + "".join(rows) + "15,31,5,5,Total\n", x="x", y="y").n == 5


@pytest.mark.parametrize("space", ["\u00a0", "\u202f"])
def test_dates_may_have_spaces_that_do_not_break(space):
    rows = [f"{day} Jan 2025 3:00 PM".replace(" ", space) + f",{2 * day}\n" for day in (1, 2, 5, 19)]
    assert fit("when,y\n" + "".join(rows)).slope == pytest.approx(2)
