"""One random case for each parser. Junk holds no digit, sign or decimal mark, so the truth stays the same."""

import csv
import gzip
import hashlib
import io
import json
import math
import sys
from functools import cache
from pathlib import Path

import numpy as np
import openpyxl
import polars as pl

import lsrl

TESTS = Path(__file__).resolve().parent.parent / "tests"
JUNK = "qzQZ!@&_~`?é€\t \n\r\0\x1b\u200b\u202e漢"


class MisreadError(Exception):
    pass


def require(found, truth, text, tolerance=1e-9):
    if not np.allclose(found, truth, rtol=tolerance, atol=0):
        raise MisreadError(f"{found} for {truth} in {text!r}")


def with_junk(dice, text, alphabet=JUNK):
    at = dice.randrange(len(text) + 1)
    return text[:at] + "".join(dice.choices(alphabet, k=dice.randint(1, 3))) + text[at:]


def points(dice):
    """With two decimal places, of any size."""
    scale = 10 ** dice.randint(0, 5)
    xs = [round(dice.uniform(1, 9) * scale, 2) for _ in range(dice.randint(5, 40))]
    return xs, [round(dice.uniform(-3, 3) * scale + x, 2) for x in xs]


def layout(dice):
    xs, ys = points(dice)
    separator = dice.choice([",", ";", "\t", "|", " ", "   ", ", "])
    columns = {"depth": xs, "load": ys}
    columns |= {"site": [dice.choice(["Oak", "Elm", "Ash"]) for _ in xs]} if dice.random() < 0.5 else {}
    columns |= {"year": [dice.randint(1990, 2024) for _ in xs]} if dice.random() < 0.3 else {}
    names = dice.sample(list(columns), len(columns))
    quote = '"' if dice.random() < 0.2 else ""

    def line(cells):
        return separator.join(f"{quote}{cell}{quote}" for cell in cells)

    def summary(label, measure):
        return line(label if name == "site" else round(measure(columns[name]), 2) for name in names)

    above = [
        "Site survey 2024",
        "",
        "# exported 2024-03-05",
        line(["Rate", 50]),
        line(["Gain", 2, 4]),
        "-" * 9,
    ]
    among = ["", "# checked", line(names)]
    below = ["", "Source: field notes, 2024", "# end", "(5 rows)"]
    rows = [line(row) for row in zip(*(columns[name] for name in names))]
    for extra in dice.sample(among, dice.choice([0, 0, 1, 2])):
        rows.insert(dice.randint(2, len(rows)), extra)
    if "site" in columns:
        feet = [("Total", sum), ("Mean", np.mean), ("Median", np.median), ("Max", max)]
        rows += [summary(*each) for each in dice.sample(feet, dice.randint(0, 3))]
    units = [line({"depth": "m", "load": "kg"}.get(name, "-") for name in names)] * (dice.random() < 0.2)
    lines = [*dice.sample(above, dice.randint(0, 3)), line(names), *units, *rows]
    text = dice.choice(["\n", "\r\n", "\r"]).join(lines + dice.sample(below, dice.randint(0, 2)))
    Path("table.txt").write_bytes(text.encode(dice.choice(["utf-8", "utf-8-sig", "utf-16"])))
    fit = lsrl.fit("table.txt", x="depth", y="load")
    require([fit.n, fit.slope], [len(xs), np.polyfit(xs, ys, 1)[0]], text, 1e-7)


def numbers(dice):
    _, ys = points(dice)
    group, decimal = dice.choice([("", "."), (",", "."), (".", ","), ("", ","), (" ", ","), ("'", ".")])
    positive = dice.choice(["{}", "${}", "{} €", "{}%", " {} ", "+{}", "{} kg"])
    negative = dice.choice(["-{}", "−{}", "({})", "{}-"]).format(positive.replace("+", "").strip())
    cells = [
        (positive if y >= 0 else negative).format(f"{abs(y):,.2f}".translate({44: group, 46: decimal}))
        for y in ys
    ]
    if dice.random() < 0.7:
        at = dice.randrange(len(cells))
        cells[at] = with_junk(dice, cells[at], JUNK.replace("\t", "").replace("\n", "").replace("\r", ""))
    text = "x\ty\n" + "".join(f"{at}\t{cell}\n" for at, cell in enumerate(cells))
    Path("table.txt").write_text(text)
    fit = lsrl.fit("table.txt", x="x", y="y")
    read = fit.observations()
    require(read["y"].to_list(), [ys[int(at)] for at in read["x"]], text)
    require(fit.n + sum(each["count"] for each in fit.left_out), len(ys), text)


@cache
def sound_files():
    frame = pl.DataFrame({"site": list("abcdefgh"), "x": range(8), "y": [2.5, 4, 5, 4, 5, 7, 8, 8]})
    book, streams = openpyxl.Workbook(), [io.BytesIO() for _ in range(3)]
    for row in [frame.columns, *frame.rows()]:
        book.active.append(row)
    book.active["C2"].number_format = "0%"
    for write, stream in zip((book.save, frame.write_parquet, frame.write_ipc), streams):
        write(stream)
    text = frame.write_csv()
    return [
        text.encode(),
        text.encode("utf-16"),
        gzip.compress(text.encode()),
        *(s.getvalue() for s in streams),
    ]


def damaged(dice, content):
    content = bytearray(content)
    for _ in range(dice.randint(1, 4)):
        at, length = dice.randrange(len(content) + 1), dice.choice([0, 1, 1, 8, 200])
        repeated = content[at : at + length] * dice.choice([2, 3000])
        content[at : at + length] = dice.choice([dice.randbytes(length), dice.randbytes(1), b"", repeated])
    return bytes(content)


def files(dice):
    """Bytes that are changed may be other numbers, so only a crash counts."""
    Path("table").write_bytes(damaged(dice, dice.choice(sound_files())))
    str(lsrl.fit("table", **dice.choice([{}, {"x": "x", "y": "y"}])))


def pasted(dice):
    sys.path[:0] = [] if str(TESTS) in sys.path else [str(TESTS)]
    import test_pasted as samples

    text = dice.choice(list(samples.FULL.values()))[0]
    if dice.random() < 0.02:  # repetition is what makes a pattern slow
        start = dice.randrange(len(text))
        piece = text[start : start + dice.randint(1, 12)]
        lsrl.from_output(f"y = 1 + 2 {piece * (580 // len(piece))}^\n" * 160 + "r = 2")
    for _ in range(dice.randint(1, 3)):
        text = with_junk(dice, text)
    fit = lsrl.from_output(text)
    found = np.array([fit.slope, fit.intercept, fit.r_squared, fit.residual_sd, fit.n])
    truth = np.array([samples.SLOPE, samples.INTERCEPT, samples.R_SQUARED, samples.S, 8])
    require(found[~np.isnan(found)], truth[~np.isnan(found)], text, 2e-3)
    str(fit)


@cache
def sound_fits():
    x, y, z = [6, 7, 8, 8.5, 9, 10, 11, 12], [64, 65, 68, 66, 70, 69, 72, 74], [3, 1, 4, 1, 5, 9, 2, 6]
    table = {"shoe size": x, "height (inches)": y, "age": z, "day": [f"2024-01-{day + 10}" for day in z]}
    shapes = [
        {},
        {"log_y": True},
        {"degree": 2},
        {"weights": "1/x"},
        {"x": ["shoe size", "age"]},
        {"x": "day"},
    ]
    fits = [lsrl.fit(table, **{"x": "shoe size", "y": "height"} | shape) for shape in shapes]
    return [*fits, lsrl.from_equation(slope=2, intercept=1, r=0.5, n=9)]


@cache
def claim_words():
    claims = json.loads((TESTS / "fixtures" / "claims_tidy.json").read_text())
    return [
        *json.dumps(claims, ensure_ascii=False).split(),
        *["1e999", "0", "-0", "$", "%", "r²", "(", "=", "2024-01-15"],
    ]


def claims(dice):
    """A random text has no right review, so only a crash counts."""
    start = dice.randrange(len(claim_words()))
    words = claim_words()[start : start + 25] + dice.choices(claim_words(), k=dice.randint(1, 8))
    words += dice.choices(["shoe size", "height", "inches", "predicted", "9", "68.6"], k=4)
    for _ in range(dice.randint(0, 8)):
        words.insert(dice.randrange(len(words)), words.pop())
    text = with_junk(dice, " ".join(words))
    text = (text[: dice.randint(1, 40)] * 5000)[:5000] if dice.random() < 0.02 else text
    json.dumps(dice.choice(sound_fits()).review(text).to_dict(), allow_nan=False)


def changed(dice, value):
    """With one of its parts, at any depth, replaced."""
    if isinstance(value, dict | list) and value and dice.random() < 0.85:
        key = dice.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = changed(dice, value[key])
        return value
    fractions = ["0x0/0x1", "-0x1/0x1", "0x1/0x0", "0x" + "f" * 20_000 + "/0x1", "0x1/0x" + "f" * 400]
    return dice.choice(
        [None, True, 0, -1, 2, 10**400, 1e308, math.nan, 0.5, "", "date", [], {}, [[1]], *fractions]
    )


def saved(dice):
    fit = dice.choice(sound_fits())
    fit.save(path := Path("model.json"))
    if is_accident := dice.random() < 0.4:
        path.write_bytes(damaged(dice, path.read_bytes()))
    else:  # edited by someone who mends the checksum
        record = changed(dice, json.loads(path.read_text()))
        if isinstance(record, dict) and "numbers" in record:
            record["checksum"] = hashlib.sha256(
                json.dumps(record["numbers"], sort_keys=True).encode()
            ).hexdigest()
        path.write_text(json.dumps(record))
    loaded = lsrl.load(path)
    if is_accident:
        require(loaded.coefficients()["estimate"], fit.coefficients()["estimate"], path.read_bytes())
    json.dumps(loaded.to_dict(), allow_nan=False)
    str(loaded), loaded.predictions({name: [9] for name in loaded.to_dict()["x"]}), loaded.calibrate(68)


@cache
def formula_table():
    generator = np.random.default_rng(0)
    table = {name: generator.uniform(1, 9, 60) for name in ("y", "a", "b", "c d")}
    return table | {"g": list("uvw") * 20, "day": np.datetime64("2024-01-01") + np.arange(60) * 11}


def formulas(dice):
    """A sound formula must give the fit of the columns that it spells. A damaged one must not crash."""
    table = formula_table()
    a, b, c, g = table["a"], table["b"], table["c d"], np.array(table["g"])
    spelt = {
        "a": [a],
        "log(a)": [np.log(a)],
        "I(a^3)": [a**3],
        "poly(b, 2)": [b, b**2],
        "sqrt(`c d`)": [np.sqrt(c)],
        "a:b": [a * b],
        "a * `c d`": [a, c, a * c],
        "(a + b)^2": [a, b, a * b],
        "factor(g)": [g == "v", g == "w"],
        "g * b": [g == "v", g == "w", b, b * (g == "v"), b * (g == "w")],
    }
    terms = dice.sample(list(spelt), dice.randint(1, 4))
    text = "y ~" + dice.choice(["+", " + ", "\n+\t"]).join(terms)
    if dice.random() < 0.3:
        design = np.array([np.ones(60), *(column for term in terms for column in spelt[term])]).T
        truth = design @ np.linalg.lstsq(design, table["y"])[0]
        return require(lsrl.fit(table, formula=text).predict(table), truth, text, 1e-7)
    pieces = [
        *"~+-*:^()`,=.\\01@",
        "**",
        "-1",
        "^20",
        "@9",
        "1e9",
        "y",
        "day",
        "season(day)",
        "poly(",
        *spelt,
    ]
    for _ in range(dice.randint(1, 3)):
        at, piece = dice.randrange(len(text) + 1), dice.choice([*pieces, *JUNK[:8], ""])
        piece = dice.choice(["", *"+*:-"]) + piece
        at = len(text) if dice.random() < 0.5 else at
        text = text[:at] + piece * dice.choice([1] * 20 + [30, 3000]) + text[at + dice.randint(0, 2) :]
    fit = lsrl.fit(table, formula=text)
    return str(fit), json.dumps(fit.to_dict(), allow_nan=False)


@cache
def quiz():
    return lsrl.practice(x=[1, 2, 3, 4, 5], y=[2, 4, 5, 4, 5], topics=["line", "meaning", "prediction"])


def marks(dice):
    """Whatever else the class wrote, the first student's slope of 0.6 is right and the second's 7 is not."""
    odd = ["", "1e999", "-0", "9" * 400, "1/0", "=1+1", "nan", "½", "٣", "0,6", "60%", '"', "<b>", "(" * 6000]

    def cell():
        text = dice.choice([dice.choice(odd), " ".join(dice.choices(claim_words(), k=dice.randint(1, 20)))])
        return with_junk(dice, text) if dice.random() < 0.3 else text

    headers = ["Name", "Worksheet", *(f"Q{number}" for number in range(1, 5))]
    rows = [[f"Student {at}", "1", cell(), cell(), cell(), cell()] for at in range(dice.randint(2, 6))]
    rows[0][2], rows[1][2] = "0.6", "7"
    for row in rows[2:]:
        row[dice.randrange(2)] = dice.choice([cell(), "2", "Student 0"])
    text = io.StringIO()
    csv.writer(text, delimiter=dice.choice(",;\t")).writerows([headers, *rows])
    content = text.getvalue().encode(dice.choice(["utf-8", "utf-8-sig", "utf-16"]))
    is_damaged = dice.random() < 0.3
    Path("form.csv").write_bytes(damaged(dice, content) if is_damaged else content)
    marked = lsrl.mark("form.csv", quiz())
    str(marked), marked.slips(), json.dumps(marked.to_dict(), allow_nan=False)
    book = marked.gradebook()
    if not is_damaged:
        require([len(book), *book["Q1"][:2]], [len(rows), 1, 0], text.getvalue()[:500])


PARSERS = {each.__name__: each for each in (layout, numbers, files, pasted, claims, saved, formulas, marks)}
