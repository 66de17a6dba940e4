"""The whole model on the page. Each equation is set against the library's for the same choices."""

import io
import re
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from forms import CLIENT, HOUSES, Answer, equation_in

import lsrl

TEXT = HOUSES.write_csv()


def field(page, label):
    return page.html.partition(f'">{label}</label>')[0].rpartition('for="f-')[2]


@pytest.mark.parametrize(
    ("fields", "arguments"),
    [
        ({"x_2": "@3", "x_3": "@4"}, {"x": ["area", "age", "region"], "y": "price"}),
        ({"x": "@4", "y": "@2"}, {"x": "region", "y": "price"}),
        ({"x_2": "@4", "interact": "on"}, {"formula": "price ~ area * region"}),
        (
            {"x_2": "@4", "interact": "on", "log_x": "on", "log_y": "on", "degree": "2"},
            {"formula": "log(price) ~ poly(log(area), 2) * region"},
        ),
        ({"formula": "price ~ age + factor(rooms)"}, {"formula": "price ~ age + factor(rooms)"}),
        ({"formula": "price ~ . - rooms"}, {"x": ["area", "age", "region"], "y": "price"}),
        ({"errors": "robust"}, {"x": "area", "y": "price", "errors": "robust"}),
        ({"cluster": "@5"}, {"x": "area", "y": "price", "cluster": "rooms"}),
        ({"sigma": "@3"}, {"x": "area", "y": "price", "sigma": "age"}),
    ],
)
def test_the_controls_ask_the_library_for_its_own_fit(fields, arguments):
    page, fit = Answer(text=TEXT, exclude="5", **fields).then(), lsrl.fit(HOUSES, exclude=3, **arguments)
    assert equation_in(page.html) == fit.equation
    said = fit.document().sections[0].items[0].text if fit.model.is_larger else fit.sentences.slope
    assert all(" ".join(line.split()) in page.text for line in said.splitlines())
    assert page.html.count('id="scatter-') == 60


def test_a_number_can_be_a_category_with_a_chosen_baseline():
    page = Answer(text=TEXT, x_2="@5")
    page = page.then(**{field(page, "Name of x2").replace("name", "category"): "on"})
    page = page.then(**{field(page, "Baseline of x2"): "4"})
    fit = lsrl.fit(HOUSES, formula="price ~ area + factor(rooms)", baseline={"rooms": 4})
    assert equation_in(page.html) == fit.equation


@pytest.mark.parametrize(
    ("fields", "name", "words"),
    [
        ({"formula": "price ~ aera"}, "formula", "area"),
        ({"formula": "price ~ (area"}, "formula", "character"),
        ({"errors": "serial", "cluster": "@5"}, "errors", "“Kind of errors”"),
        ({"weights": "@3", "sigma": "@3"}, "sigma", "“Weights”"),
        ({"readings": "many"}, "readings", "'many'"),
        ({"x_2": "@3", "predict": "100", "do": "predict"}, "predict_", "needs this value"),
        ({"do": "download scores"}, "new_rows", "Choose"),
    ],
)
def test_a_fault_in_the_model_is_told_by_its_control_in_the_page_s_words(fields, name, words):
    ((at, message),) = Answer(text=TEXT, **fields).errors.items()
    assert at.startswith(name)
    assert words in message
    assert "=" not in message


def test_a_remedy_that_needs_a_formula_is_a_button_too():
    fit = lsrl.fit(Path(lsrl.__file__).parent / "web/examples/tutoring.csv", x="@1", y="@2")
    remedy = next(each.remedy for each in fit.check() if each.kind == "reversal")
    page = Answer(example="tutoring")
    page = page.then(do=page.action("Fit a level for each"))
    assert equation_in(page.html) == lsrl.fit(fit.model.inputs[0], **remedy).equation
    assert equation_in(page.then(do=page.action("Go back to the menus")).html) == fit.equation


def test_groups_keep_prediction_tests_flags_and_what_was_left_out():
    stray = HOUSES.with_columns(price=pl.when(pl.int_range(60) == 6).then(2000).otherwise("price"))
    page = Answer(text=stray.write_csv(), by="@4", predict="120", inference="on", exclude="3")
    south = lsrl.fit(stray, x="area", y="price", where={"region": "South"}, exclude=1)
    said = re.search(r"South: (For area = 120, the predicted price is ([\d.]+))\. ", page.text)
    assert float(said[2]) == pytest.approx(south.predict(120), abs=0.5)
    assert "std error" in page.text
    assert "shape-0 flagged" in page.html
    report = CLIENT.post("/", data=page.values | {"do": "download report"}).text
    assert "With and without row 3" in report
    assert said[1] in report


def test_scored_rows_download_as_text_that_no_spreadsheet_will_run():
    def sent(content, **fields):
        return {"text": TEXT, "new_rows": (io.BytesIO(content), "new.csv"), **fields}

    reply = CLIENT.post("/", data=sent(b"note,area\n=1+1,100\nfar,9000\n", do="download scores"))
    scores = pl.read_csv(reply.data)
    assert scores["note", "status"].rows() == [("'=1+1", "ok"), ("far", "refused")]
    assert scores["predicted"][0] == pytest.approx(
        np.polyval(np.polyfit(HOUSES["area"], HOUSES["price"], 1), 100)
    )
    message = Answer(**sent(b"size,age\n1,2\n")).errors["new_rows"]
    assert "new.csv" in message
    assert "lsrl-" not in message


def test_a_calibration_is_refused_outside_the_standards_until_the_user_insists():
    page = Answer(text="x,y\n0,0.01\n1,0.2\n2,0.41\n3,0.59\n4,0.8", readings="0.41, 0.43")
    assert "the estimated x is 2.09" in page.text
    assert "2.09" in CLIENT.post("/", data=page.values | {"do": "download report"}).text
    refused = page.then(readings="2")
    assert "press “Estimate anyway”" in refused.text
    assert "the estimated x is 10" in refused.then(do=refused.action("Estimate anyway")).text
