"""Marking an answer against its question. The figures of the engines are worked by SciPy."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

import lsrl
from lsrl.core.terms import Factor, Terms
from lsrl.teach.review import review_text
from lsrl.teach.review.facts import Facts

DATA = Path(__file__).parent / "data"


@pytest.fixture(scope="module")
def engines():
    """Slope -6.454 (-7.98 to -4.93), intercept 46.50, r -0.960, r² 0.922, s 2.208."""
    return lsrl.fit(
        x=[1.2, 1.5, 1.8, 2.0, 2.4, 2.5, 3.0, 3.5, 4.0, 4.6],
        y=[41, 36, 37, 31, 32, 27, 28, 22, 23, 17],
        names={"x": "engine size", "y": "fuel economy"},
        units={"x": "liters", "y": "miles per gallon"},
    )


def assert_targets_are_met(path):
    grades = {True: Counter(), False: Counter()}
    for context in json.loads(path.read_text(encoding="utf-8"))["contexts"]:
        units = {role: context[f"{role}_unit"] for role in "xy" if context[f"{role}_unit"]}
        fit = lsrl.fit(**context["data"], names={role: context[role] for role in "xy"}, units=units)
        for answer in context["answers"]:
            grades[answer["is_right"]][fit.review(answer["text"], about=answer["about"]).grade] += 1
    right, wrong = grades[True], grades[False]
    assert wrong["complete"] <= 0.01 * wrong.total() and wrong["wrong"] >= 0.8 * wrong.total() > 0
    assert right["wrong"] <= 0.02 * right.total() and right["unsure"] <= 0.15 * right.total()


def test_the_reference_answers_meet_the_targets(reference):
    assert_targets_are_met(reference / "answers.json")


@pytest.mark.parametrize("path", sorted(DATA.glob("answers_*.json")), ids=lambda path: path.stem)
def test_loosely_written_answers_meet_the_targets(path):
    assert_targets_are_met(path)


@pytest.mark.parametrize(
    ("about", "text"),
    [
        ("association", "It is strong, negative and linear."),
        ("slope", "for each additonal liter the predicated fuel economy decreses by 6.45 mpg"),
        ("slope", "each litre more of engine, the fuel economy is decrease 6.45 mpg in average"),
        ("intercept", "With a 0 liter engine the predicted fuel economy is 46.5 mpg."),
        ("r_squared", "engine size explains 92% of the differences in mpg"),
        ("residual_sd", "the predictions are usually off by about 2.2 mpg"),
        ("prediction", "a 3 liter car is predicted to get 27.1 mpg"),
        ("residual", "the 2 liter car got 2.6 mpg less than predicted"),
        ("extrapolation", "no cause 8 liters is way outside the data"),
        ("cause", "no cause its just observational"),
        ("slope_interval", "95% confident the true slope of mpg on engine size is between -7.98 and -4.93"),
    ],
)
def test_a_full_answer_is_complete_and_finds_its_own_question(engines, about, text):
    review = engines.review(text, about=about)
    assert (review.grade, review.about) == ("complete", about)
    assert all(part.is_found for part in review.parts)
    assert about == "cause" or engines.review(text).about == about


@pytest.mark.parametrize(
    ("about", "text", "missing"),
    [
        ("slope", "For each liter the predicted fuel economy changes by 6.45 mpg.", "the direction"),
        ("slope", "For each liter the predicted fuel economy drops by 6.45.", "the unit (miles per gallon)"),
        (
            "slope",
            "With engine size, the predicted fuel economy drops 6.45 mpg.",
            "the step in x (engine size)",
        ),
        ("slope", "For each liter fuel economy drops by about 6.45 mpg.", 'the word "predicted"'),
        ("association", "negative and linear", "the strength"),
        ("cause", "No.", "the reason (no experiment, or another variable)"),
        ("extrapolation", "No.", "the reason (the range of the data)"),
    ],
)
def test_each_missing_part_is_named(engines, about, text, missing):
    review = engines.review(text, about=about)
    assert (review.grade, [part.name for part in review.parts if not part.is_found]) == ("partial", [missing])


@pytest.mark.parametrize(
    ("about", "text", "kind"),
    [
        ("association", "There is no correlation.", "wrong_strength"),
        ("association", "weak, negative and linear", "wrong_strength"),
        ("association", "strong, negative and curved", "wrong_form"),
        ("slope", "At 0 liters of engine size the predicted fuel economy is 46.5 mpg.", "wrong_question"),
        ("slope", "Predicted mpg drops 6.45 per liter, so bigger engines get better mpg.", "wrong_direction"),
        ("intercept", "The best mpg that any car gets is 46.5.", "wrong_meaning"),
        ("cause", "No, because r is not exactly 1.", "wrong_reason"),
        (
            "slope_interval",
            "There is a 95% chance that the slope is between -7.98 and -4.93.",
            "wrong_meaning",
        ),
    ],
)
def test_a_wrong_answer_is_told_why_in_words(engines, about, text, kind):
    review = engines.review(text, about=about)
    assert (review.grade, [mistake.kind for mistake in review.mistakes]) == ("wrong", [kind])
    assert kind not in str(review)


@pytest.mark.parametrize(
    ("about", "text"),
    [
        ("association", "strong and linear: bigger engines use more fuel"),
        ("association", "strong and linear: bigger engines use less fuel"),
        ("slope", "For each liter the predicted fuel economy drops 6.45 mpg, which is 31 a tank."),
        ("slope", "Por cada litro, el consumo previsto baja."),
    ],
)
def test_what_cannot_be_followed_is_neither_passed_nor_accused(engines, about, text):
    assert engines.review(text, about=about).grade == "unsure"


@pytest.mark.parametrize(
    ("right", "wrong", "kind"),
    [
        (
            "The biggest engines get the worst mpg.",
            "The biggest engines get the best mpg.",
            "wrong_direction",
        ),
        ("Size and mpg go in opposite directions.", "Size and mpg rise together.", "wrong_direction"),
        ("Adding a car would weaken the correlation.", "Adding size would hurt your mpg.", "causal"),
        ("Cars with more size produce lower mpg.", "More size produces lower mpg.", "causal"),
        ("I doubt that size causes mpg.", "No doubt size causes mpg.", "causal"),
        ("There must be other factors.", "A 3 liter car must get 27.1 mpg.", "deterministic"),
        ("We use size to guess the mpg.", "We use mpg to guess how big the engine is.", "swapped_roles"),
        ("Maybe there is no relationship.", "There is no relationship.", "wrong_strength"),
        (
            "The least squares line predicts about six and a half mpg less per liter.",
            "The least squares line predicts about nine and a half mpg less per liter.",
            "wrong_number",
        ),
        (
            "Nine tenths of the variation in mpg is explained by size.",
            "Two thirds of the variation in mpg is explained by size.",
            "wrong_number",
        ),
    ],
)
def test_a_mistake_is_told_from_the_right_sentence_beside_it(engines, right, wrong, kind):
    assert engines.review(right).mistakes == []
    assert [mistake.kind for mistake in engines.review(wrong).mistakes] == [kind]


@pytest.mark.parametrize("height", ["5'9\"", "5 foot 9", "5 ft 8.6 in", "174 cm"])
def test_a_height_may_be_in_feet_and_inches(students, height):
    review = lsrl.fit(students).review(f"At size 9 the predicted height is {height}.", about="prediction")
    assert review.grade == "complete"


@pytest.mark.parametrize(
    "ending",
    [
        "That is a slight extrapolation, since the data start at 1.2 liters.",
        "That is far outside the data, an extrapolation that only anchors the line.",
    ],
)
def test_the_intercept_may_be_called_an_extrapolation(engines, ending):
    text = f"When engine size = 0, the predicted fuel economy is 46.5 miles per gallon. {ending}"
    assert engines.review(text, about="intercept").grade == engines.review(text).grade == "complete"


def test_a_far_intercept_needs_its_warning(students):
    review = lsrl.fit(students).review("At a shoe size of 0, the predicted height is 53.85 inches.")
    assert review.summary == "Partial: did not find that 0 is far outside the data."


def test_synonyms_settle_what_would_be_unsure():
    def grade(text):
        (sheet,) = lsrl.practice(seed=1, context="engines", r=-0.9, topics="plot").worksheets
        return sheet.questions[0].mark(f"Strong and linear: bigger engines are {text}.").grade

    assert (grade("thirstier"), grade("more economical")) == ("complete", "wrong")


@pytest.mark.parametrize(
    "terms",
    [Terms(((Factor(0, "sqrt"),),)), Terms(response="sqrt"), Terms(((Factor(0),), (Factor(0), Factor(0))))],
)
def test_a_model_that_no_rubric_knows_is_not_checked(engines, monkeypatch, terms):
    monkeypatch.setattr(type(engines.model), "terms", terms)
    verdict = review_text(engines.model, "For each liter, fuel economy will rise by 99 mpg.", "slope")
    assert (verdict.grade, verdict.mistakes) == ("unsure", ())


def test_a_category_is_not_checked(engines):
    model = replace(engines.model, xs=(replace(engines.model.xs[0], kind="category"),))
    assert not Facts(model).is_understood
    assert review_text(model, "Engine size causes fuel economy.").summary.startswith("Not checked")


def test_an_unknown_question_lists_the_known_ones(engines):
    with pytest.raises(lsrl.UsageError, match="The questions are: association, slope"):
        engines.review("It falls.", about="gradient")
