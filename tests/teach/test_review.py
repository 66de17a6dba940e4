"""The review of written answers. Expected figures are worked by hand, or by NumPy."""

import json
import random
from dataclasses import astuple
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pytest

import lsrl
from lsrl.advice import PYTHON
from lsrl.analysis.analysis import Step
from lsrl.inference.prediction import STATUSES
from lsrl.teach.review import KINDS
from lsrl.teach.review.verdict import QUESTIONS
from lsrl.words.equation import equation
from lsrl.words.predictions import (
    interval_sentence,
    prediction_sentence,
    range_sentences,
)

DATA = Path(__file__).parents[1] / "fixtures"
SHOES = {"shoe size": [6, 7, 8, 8.5, 9, 10, 11, 12], "height (inches)": [64, 65, 68, 66, 70, 69, 72, 74]}
FIGURES = ("slope", "intercept", "association", "r_squared", "residual_sd")
NAMES = {"x": "study time", "y": "score"}


def kinds(fit, text):
    return {mistake.kind for mistake in fit.review(text).mistakes}


@pytest.fixture(scope="module")
def shoes():
    return lsrl.fit(SHOES, x="shoe size", y="height")


def test_the_claim_about_a_negative_correlation_has_two_mistakes():
    text = "r² is 0.64, so 64% of the scores lie on the line, and studying more makes scores drop"
    for names in (NAMES, {"x": "hours", "y": "result"}, None):
        fit = lsrl.from_summary(r=-0.8, mean_x=6, sd_x=4, mean_y=70, sd_y=10, names=names)
        assert {mistake.kind: mistake.words for mistake in fit.review(text).mistakes} == {
            "points_on_line": "64% of the scores lie on the line",
            "causal": "studying more makes scores drop",
        }


def rates(path):
    named, accused = [], []
    for context in json.loads(path.read_text())["contexts"]:
        units = {role: context[f"{role}_unit"] for role in "xy" if context[f"{role}_unit"]}
        fit = lsrl.fit(**context["data"], names={role: context[role] for role in "xy"}, units=units)
        for claim in context["claims"]:
            review = fit.review(claim["text"])
            found = {mistake.kind for mistake in review.mistakes}
            assert all(each.words and each.words in claim["text"] for each in review.mistakes)
            named += [kind in found for kind in claim["mistakes"]]
            accused += [] if claim["mistakes"] else [bool(found)]
    return np.mean(named), np.mean(accused)


def test_the_reference_claims_meet_the_targets(reference):
    named, accused = rates(reference / "claims.json")
    assert named >= 0.9 and accused <= 0.03


@pytest.mark.parametrize("path", sorted(DATA.glob("claims_*.json")), ids=lambda path: path.stem)
def test_claims_in_other_contexts_meet_the_targets(path):
    named, accused = rates(path)
    assert named >= 0.9 and accused <= 0.03


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A bigger shoe size causes greater height.", {"causal"}),
        ("A bigger shoe size does not cause greater height.", set()),
        ("Ann says that shoe size causes height, but that is wrong.", set()),
        ("It is not the height of the line that matters, but shoe size causes height.", {"causal"}),
        ("For every 2 sizes, the predicted height rises by 3.3 inches.", set()),
        ("For every 2 sizes, the predicted height rises by 1.64 inches.", {"wrong_number"}),
        ("For each extra size, the predicted height rises by 4.2 cm.", set()),
        ("For each extra size, height rises by 1.64 inches.", {"deterministic"}),
        ("For each extra inch of height, the predicted shoe size rises by 1.64.", {"swapped_roles"}),
        ("r² is 0.90, so the association is positive.", {"wrong_direction"}),
        ("The line is 90% accurate.", {"points_on_line"}),
        ("95% of the variation in height is explained by shoe size.", {"r_vs_r_squared"}),
        ("At size 20 the predicted height is 86.6 inches.", {"extrapolation"}),
        ("At size 20 the predicted height is 86.6 inches. That is an extrapolation.", set()),
        ("The student with size 10 is 1.24 inches shorter than predicted.", set()),
        ("The student with size 10 is 1.24 inches taller than predicted.", {"wrong_direction"}),
    ],
)
def test_answers_on_the_running_example(shoes, text, expected):
    assert kinds(shoes, text) == expected


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Shoe size and height are strongly related: r = 0.95 inches per size.", "r_has_no_unit"),
        ("For each extra shoe size, height rises by about 1.64 inches.", "say_predicted"),
    ],
)
def test_advice_is_kept_apart_from_mistakes(shoes, text, kind):
    review = shoes.review(text)
    assert ([each.kind for each in review.advice], review.mistakes) == ([kind], [])


def test_a_sentence_on_no_known_question_is_not_checked(shoes):
    stray = shoes.review("My dog likes biscuits.")
    assert (stray.grade, stray.about, stray.status) == ("unsure", None, "not_understood")
    assert stray.summary.startswith("Not checked. Could not tell")


def test_equations_and_saved_fits_are_reviewed_without_rows(shoes):
    line = lsrl.from_equation(slope=-2, intercept=90, names=NAMES)
    assert kinds(line, "For a study time of 5, the predicted score is 70.") == {"wrong_number"}
    assert kinds(line, "For a study time of 5, the predicted score is 80. r is -0.3.") == set()
    shoes.save("model.json")
    text = "At size 9 the actual height was 70 inches, so the line overestimated it."
    assert kinds(lsrl.load("model.json"), text) == {"wrong_direction"}


def test_logs_dates_and_several_predictors_are_checked_in_their_own_terms():
    growth = lsrl.fit({"day": [0, 1, 2, 3], "cells": [100, 121, 143, 173]}, x="day", y="cells", log_y=True)
    assert kinds(growth, "Each extra day, the predicted cells increase by 20%.") == set()
    assert kinds(growth, "Each extra day, the predicted cells increase by 35%.") == {"wrong_number"}
    dated = lsrl.fit(
        {"date": [date(2020 + n, 1, 1) for n in range(4)], "sales": [1, 3, 2, 5]}, x="date", y="sales"
    )
    assert kinds(dated, "Predicted sales rise by 1.1 per year.") == set()
    assert kinds(dated, "In 2040 the predicted sales are 23.") == {"extrapolation"}
    table = {"area": [1, 2, 3, 4, 5], "age": [3, 1, 4, 1, 5], "price": [17, 29, 26, 49, 45.1]}
    homes = lsrl.fit(table, x=["area", "age"], y="price")
    sign = np.linalg.lstsq(np.c_[np.ones(5), table["area"], table["age"]], table["price"])[0][2]
    assert sign < 0
    assert "wrong_direction" in kinds(
        homes, f"For each extra year of age, the predicted price rises by {-sign:.2f}."
    )


VARIABLES = [
    ("x", None), ("y", None), ("car age", "years"), ("price", "dollars"), ("income", "thousands of dollars"),
    ("drop height", "cm"), ("rebound height", "cm"), ("weight loss", "kg"), ("effect size", None),
    ("unemployment rate", "%"), ("turnout", "percent"), ("screen time", "minutes"), ("sleep", "hours"),
    ("speed", "miles per hour"), ("PM2.5", "µg/m³"), ("hours", None), ("sales increase", "units"),
    ("cause of delay", None), ("temperature", "°C"), ("year", None), ("area", "square feet"),
    ("points", None),
]  # fmt: skip
SHAPES = [
    {},
    {},
    {"log_x": True},
    {"log_y": True},
    {"degree": 2},
    {"through_origin": True},
    {"weights": "1/x"},
]
SHAPES += [{"log_x": True, "log_y": True}, "date", "several", "summary", "equation"]


def random_fit(seed):
    """A fit, and cases inside and outside its data."""
    rng, shape = np.random.default_rng(seed), SHAPES[seed % len(SHAPES)]
    (x, x_unit), (y, y_unit), (other, _) = random.Random(seed).sample(VARIABLES, 3)
    scale_x, scale_y, sign = 10.0 ** rng.integers(-2, 5), 10.0 ** rng.integers(-2, 5), rng.choice([-1, 1])
    u = np.sort(rng.uniform(1, 9, 12)).round(2)
    xs, ys = u * scale_x, (40 + sign * 2 * u + rng.normal(0, rng.choice([0.01, 1, 6]), 12)).round(2) * scale_y
    units = {role: unit for role, unit in (("x", x_unit), ("y", y_unit)) if unit}
    labels, cases = {"names": {"x": x, "y": y}, "units": units}, [xs[4], xs[-1] * 3]
    if shape == "summary":
        figures = {"mean_x": 5 * scale_x, "sd_x": 2 * scale_x, "mean_y": 40 * scale_y, "sd_y": 5 * scale_y}
        return lsrl.from_summary(r=sign * rng.uniform(), n=20, **figures, **labels), cases, ys[4]
    if shape == "equation":
        return lsrl.from_equation(slope=sign * 2.5, intercept=ys[0], r_squared=0.5, **labels), cases, ys[4]
    if shape == "date":
        days = [date(2020, 1, 1) + timedelta(int(each * rng.choice([3, 300]))) for each in u]
        return lsrl.fit({"date": days, y: ys}, x="date", y=y), [days[4], date(2040, 1, 1)], ys[4]
    if shape == "several":
        table = {x: xs, other: rng.uniform(0, 50, 12).round(), y: ys}
        named = {name: unit for name, unit in ((x, x_unit), (y, y_unit)) if unit}
        return (
            lsrl.fit(table, x=[x, other], y=y, units=named),
            {x: cases, other: [table[other][4]] * 2},
            ys[4],
        )
    return lsrl.fit(x=xs, y=ys, **labels, **shape), cases, ys[4]


def own_sentences(seed):
    fit, cases, observed = random_fit(seed)
    model = fit.model
    texts = [*astuple(fit.sentences), *range_sentences(model), equation(model)]
    for extrapolate in (False, True):
        made = fit.analysed(Step.LEVERAGE_LIMIT).asking(cases, None, extrapolate=extrapolate).predictions
        assert STATUSES[made.status[1]] in ("refused", "extrapolated", "range_unknown")
        texts += [PYTHON(prediction_sentence(model, made, at)) for at in range(2)]
    texts.append(interval_sentence(model, made, 0))
    first = {name: values[0] for name, values in cases.items()} if isinstance(cases, dict) else cases[0]
    texts.append(fit.residual(x=first, y=observed).sentence)
    return fit, list(dict.fromkeys(filter(None, texts)))


@pytest.mark.parametrize("seed", range(36))
def test_own_sentences_always_pass(seed):
    fit, texts = own_sentences(seed)
    for text in [*texts, "\n\n".join(texts)]:
        assert fit.review(text).mistakes == [], text


@pytest.mark.parametrize("seed", range(24))
def test_own_sentences_are_complete_wherever_there_is_a_rubric(seed):
    fit = random_fit(seed)[0]
    for about in FIGURES:
        sentence = getattr(fit.sentences, about.replace("association", "r"))
        review = fit.review(sentence, about=about)
        is_plain = SHAPES[seed % len(SHAPES)] in ({}, "summary")
        assert review.grade == "complete" or (not is_plain and "no rubric" in review.summary), sentence


def test_jumbled_words_never_break_it():
    claims = json.loads((DATA / "claims_tuned.json").read_text())["contexts"]
    words = [word for context in claims for claim in context["claims"] for word in claim["text"].split()]
    words += [
        "0",
        "1e999",
        "1e-999",
        "9" * 400,
        "2024-13-45",
        "2021-05-05",
        "\x1b[2J",
        "\ud800",
        "½",
        "ſ",
        "$",
        "\n",
    ] * 9
    rng = random.Random(1)
    for seed in range(len(SHAPES)):
        fit = random_fit(seed)[0]
        for _ in range(15):
            text = "a " + " ".join(rng.choices(words, k=rng.randint(1, 30)))
            review = fit.review(text, about=rng.choice([None, *QUESTIONS]))
            assert {mistake.kind for mistake in review.mistakes} <= set(KINDS)
            assert "\x1b" not in str(review) and json.dumps(review.to_dict(), allow_nan=False)


@pytest.mark.parametrize(
    ("text", "cause"), [("a" * 5001, "limit is 5,000"), (" ", "empty"), (3, "must be text")]
)
def test_what_cannot_be_reviewed_is_refused_with_the_cause(shoes, text, cause):
    with pytest.raises(lsrl.LsrlError, match=cause):
        shoes.review(text)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("There is a weak, negative, curved relationship.", "wrong_direction"),
        ("The predicted height for a shoe size of 9 is 75.", "wrong_number"),
        ("Because r² is high, a linear model is appropriate.", "form_from_r"),
        ("For each extra shoe size, the predicted height decreases by -1.64 inches.", "double_negative"),
        ("For each extra shoe size, the predicted height increases by 1.64%.", "wrong_number"),
        ("90% of the variation in predicted height is explained by shoe size.", "predicted_variation"),
        ("r = 0.95 inches per shoe size.", "r_has_no_unit"),
        ("height = 53.85 + 1.64(shoe size)", "say_predicted"),
    ],
)
def test_slips_that_cost_marks_are_named(students, text, kind):
    review = lsrl.fit(students).review(text)
    assert kind in [remark.kind for remark in (*review.mistakes, *review.advice)]


def test_an_intercept_inside_the_data_is_not_to_be_dismissed():
    review = lsrl.fit(x=[0, 1, 2], y=[2, 4, 5]).review("The intercept has no meaning here.")
    assert "intercept_inside" in [remark.kind for remark in review.advice]
