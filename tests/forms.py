"""The page's forms, sent without a browser, and some data to send."""

import html
import io
import re
from html.parser import HTMLParser

import numpy as np
import openpyxl
import polars as pl

from lsrl.web.app import create_app

SIZES, HEIGHTS = [6, 7, 8, 8.5, 9, 10, 11, 12], [64, 65, 68, 66, 70, 69, 72, 74]
STUDENTS = "shoe size\theight (inches)\n" + "".join(f"{x}\t{y}\n" for x, y in zip(SIZES, HEIGHTS))
SUMMARY = {"source": "summary", "r": "0.5", "mean_x": "6", "sd_x": "4", "mean_y": "70", "sd_y": "10"}
GENERATOR = np.random.default_rng(1)
AREA, AGE = GENERATOR.integers(50, 200, 60), GENERATOR.integers(1, 40, 60)
REGION = np.array(["North", "South", "West"] * 20)
HOUSES = pl.DataFrame(
    {
        "area": AREA,
        "price": (50 + 2 * AREA - AGE + 30 * (REGION == "West") + GENERATOR.normal(0, 5, 60)).round(),
        "age": AGE,
        "region": REGION,
        "rooms": np.arange(60) // 2 % 4 + 2,
    }
)
CLIENT = create_app().test_client()


class FormReader(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.values, self._open = {}, None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag in ("select", "textarea"):
            self._open = tag, given["name"]
        elif tag == "option" and ("selected" in given or self._open[1] not in self.values):
            self.values[self._open[1]] = given["value"]
        elif tag == "input" and ("checked" in given or given.get("type") in (None, "hidden")):
            self.values[given["name"]] = given.get("value", "on")

    def handle_data(self, text):
        if self._open and self._open[0] == "textarea":
            self.values[self._open[1]], self._open = text.removeprefix("\n"), None


class Answer:
    def __init__(self, path="/", **fields):
        response = CLIENT.post(path, data=fields)
        assert response.status_code == 200
        self.html = response.text
        self.text = " ".join(html.unescape(re.sub(r"<[^>]*>", " ", self.html)).split())
        self.errors = {
            name: html.unescape(text) for name, text in re.findall(r'id="e-(\w+)"[^>]*>([^<]*)', self.html)
        }
        self.path, self.values = path, FormReader(self.html).values

    def then(self, **fields):
        """The next request, as a browser would send it."""
        return Answer(self.path, **self.values | fields)

    def action(self, label):
        return html.unescape(re.search(rf'value="([^"]*)"[^>]*>{label}', self.html)[1])

    @property
    def slope(self):
        return slope_in(equation_in(self.html))


def equation_in(page):
    return html.unescape(re.search(r'class="equation">([^<]*)', page)[1])


def slope_in(equation):
    return float(re.search(r"= .*?(-?[ ]?[\d.]+) ×", equation)[1].replace(" ", ""))


def upload(content, name="data.csv", **fields):
    return Answer(**fields | {"source": "file", "file": (io.BytesIO(content), name)})


def workbook(**sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cell in sheet["B"]:
            cell.number_format = "0%" if rows[0][1] == "share" else "General"
    book.save(stream)
    return stream.getvalue()
