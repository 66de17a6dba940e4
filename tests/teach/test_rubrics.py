"""Marking an answer against its question. The figures of the engines are worked by SciPy."""

import json
import math
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from scipy import stats

import lsrl
from lsrl.analysis.analysis import Analysis
from lsrl.core.terms import Factor, Terms
from lsrl.teach.review import review_text
from lsrl.teach.review.facts import Facts

DATA = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(scope="module")
def engines():
    """Slope -6.454 (-7.98 to -4.93), intercept 46.50, r -0.960, r² 0.922, s 2.208."""
    return lsrl.fit(
        x=[1.2, 1.5, 1.8, 2.0, 2.4, 2.5, 3.0, 3.5, 4.0, 4.6],
        y=[41, 36, 37, 31, 32, 27, 28, 22, 23, 17],
        names={"x": "engine size", "y": "fuel economy"},
        units={"x": "liters", "y": "miles per gallon"},
    )


def assert_targets_are_met(*paths):
    grades = {True: Counter(), False: Counter()}
    for context in (each for path in paths for each in json.loads(path.read_text())["contexts"]):
        units = {role: context[f"{role}_unit"] for role in "xy" if context[f"{role}_unit"]}
        fit = lsrl.fit(**context["data"], names={role: context[role] for role in "xy"}, units=units)
        for answer in context["answers"]:
            grades[answer["is_right"]][fit.review(answer["text"], about=answer["about"]).grade] += 1
    right, wrong = grades[True], grades[False]
    assert wrong["complete"] <= 0.01 * wrong.total() and wrong["partial"] <= 0.1 * wrong.total() > 0
    assert right["wrong"] <= 0.01 * right.total() and right["unsure"] <= 0.2 * right.total()


def test_the_reference_answers_meet_the_targets(reference):
    assert_targets_are_met(reference / "answers.json")


def test_loosely_written_answers_meet_the_targets():
    assert_targets_are_met(*DATA.glob("answers_*.json"))


@pytest.mark.parametrize(
    ("about", "text"),
    [
        ("association", "Engine size and mpg have a strong, negative, linear association."),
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
        ("association", "It is strong, negative and linear.", "the context (engine size and fuel economy)"),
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
        ("slope", "-6.45", "no_interpretation"),
        ("r_squared", "about 92%", "no_interpretation"),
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
        ("intercept", "The best mpg that any car gets is 46.5."),
        ("cause", "No, because r is not exactly 1."),
        ("slope", "The slope is -6.45."),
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
    verdict = review_text(
        Analysis(model=engines.model), "For each liter, fuel economy will rise by 99 mpg.", "slope"
    )
    assert (verdict.grade, verdict.mistakes) == ("unsure", ())


def test_a_category_is_not_checked(engines):
    model = replace(engines.model, xs=(replace(engines.model.xs[0], kind="category"),))
    assert not Facts(Analysis(model=model)).is_understood
    assert review_text(Analysis(model=model), "Engine size causes fuel economy.").summary.startswith(
        "Not checked"
    )


def test_an_unknown_question_lists_the_known_ones(engines):
    with pytest.raises(lsrl.UsageError, match="The questions are: association, slope"):
        engines.review("It falls.", about="gradient")


def test_the_textbooks_interval_is_right_whatever_errors_the_fit_has():
    xs = list(range(1, 21))
    ys = [2 * x + (-1) ** x * (12 if x in (1, 2, 19, 20) else 0.5) for x in xs]
    fit = lsrl.fit(x=xs, y=ys, names={"x": "age", "y": "height"}, errors="robust")
    line, own = stats.linregress(xs, ys), fit.to_dict()["coefficients"][1]
    margin = stats.t.ppf(0.975, 18) * line.stderr
    assert own["high"] - line.slope > 1.4 * margin

    def grade(low, high):
        text = f"We are 95% confident that the true slope of height on age is from {low:.2f} to {high:.2f}."
        return fit.review(text, about="slope_interval").grade

    assert grade(line.slope - margin, line.slope + margin) == grade(own["low"], own["high"]) == "complete"
    assert grade(line.slope - line.stderr, line.slope + line.stderr) == "wrong"
    assert grade(line.slope - margin, own["high"]) != "complete"


@pytest.fixture(scope="module")
def lines(engines):
    """The logs lie about ln(y) = 1 + 0.2x and ln(y) = 1 + 0.75 ln(x), with scatter that moves neither."""

    def given(slope, intercept, x_range, x, y):
        names, units = ({"x": x[at], "y": y[at]} for at in (0, 1))
        return lsrl.from_equation(slope=slope, intercept=intercept, x_range=x_range, names=names, units=units)

    steps = list(enumerate([0.1, -0.1, -0.1, 0.1]))
    return {
        "engines": engines,
        "cats": given(2.5, 3.2, (2, 3), ("body weight", "kg"), ("heart weight", "g")),
        "gas": given(-0.4, 6.5, (-1, 10), ("outside temperature", "°C"), ("gas used", "1000 cubic feet")),
        "soup": given(-3, 120, (20, 30), ("temperature", "°C"), ("soup sold", "bowls")),
        "trees": given(1.5, -80, (60, 90), ("height", "ft"), ("volume", "cubic feet")),
        "homes": given(-2.3, 300, (0, 40), ("age", "years"), ("price", "thousands of dollars")),
        "growth": lsrl.fit(
            {"year": [0, 1, 2, 3], "population": [math.exp(1 + 0.2 * at + e) for at, e in steps]},
            x="year",
            y="population",
            units={"population": "millions"},
            log_y=True,
        ),
        "brains": lsrl.fit(
            x=[math.exp(at) for at, _ in steps],
            y=[math.exp(1 + 0.75 * at + e) for at, e in steps],
            names={"x": "body weight", "y": "brain weight"},
            units={"x": "kg", "y": "g"},
            log_x=True,
            log_y=True,
        ),
    }


CAT, GAS = (
    "At 0 kg the predicted heart weight is 3.2 g.",
    "the predicted gas used is 6.5 thousand cubic feet.",
)
SOUP = "the predicted soup sold is 120 bowls."
WARNINGS = [
    ("cats", f"{CAT} This is not an extrapolation.", "wrong"),
    ("cats", f"{CAT} No, it isn't extrapolation.", "wrong"),
    ("cats", f"{CAT} We aren't extrapolating.", "wrong"),
    ("cats", f"{CAT} Extrapolation? No.", "wrong"),
    ("cats", f"{CAT} 0 is within the range of the data.", "wrong"),
    ("cats", f"{CAT} 0 is not outside the data.", "wrong"),
    ("cats", f"{CAT} No cat weighs 0 kg, it is an extrapolation.", "complete"),
    ("cats", f"{CAT} That makes no sense and is extrapolation.", "complete"),
    ("cats", f"{CAT} We should not extrapolate.", "complete"),
    ("cats", f"{CAT} 0 is not within the range of the data.", "complete"),
    ("cats", f"{CAT} That is extrapolation, and a line only holds if it is within the data.", "complete"),
    ("engines", "At 0 liters the predicted fuel economy is 46.5 mpg. It is not an extrapolation.", "unsure"),
    ("gas", f"When it is 0 degrees outside, {GAS}", "complete"),
    ("gas", f"When it's 0 °C outside {GAS} This is not an extrapolation.", "complete"),
    ("gas", f"At 0 °C {GAS} 0 is not outside the range of the data.", "complete"),
    ("gas", f"At 0 °C {GAS} That is outside the data.", "partial"),
    ("soup", f"When it is 0 °C outside, {SOUP}", "partial"),
    ("soup", f"At 0 °C, {SOUP} That is 20 degrees outside the range.", "complete"),
]


@pytest.mark.parametrize(("name", "text", "grade"), WARNINGS)
def test_whether_the_intercept_is_an_extrapolation_is_read_with_its_denials(lines, name, text, grade):
    assert lines[name].review(text, about="intercept").grade == grade


@pytest.mark.parametrize(
    ("name", "change", "grade"),
    [
        ("trees", "foot of height, the predicted volume rises by 1.5 feet", "wrong"),
        ("trees", "foot of height, the predicted volume rises by 1.5 liters", "partial"),
        ("trees", "foot of height, the predicted volume rises by 1.5 cubic feet", "complete"),
        ("trees", "foot of height, the predicted volume rises by 1.5 ft³", "complete"),
        ("trees", "foot of height, the predicted volume rises by 1.5 ft^3", "complete"),
        ("trees", "foot of height, the predicted volume rises by 1.5 cu ft", "complete"),
        ("cats", "kg of body weight, the predicted heart weight rises by 2.5 cm", "partial"),
        ("gas", "degree, the predicted gas used falls by 0.4 cubic feet", "wrong"),
        ("gas", "degree, the predicted gas used falls by 400 cubic feet", "complete"),
        ("gas", "degree, the predicted gas used falls by 0.4 thousands of cubic feet", "complete"),
        ("homes", "year of age, the predicted price falls by $2.30", "wrong"),
        ("homes", "year of age, the predicted price falls by $2,300", "complete"),
        ("homes", "year of age, the predicted price falls by $2.3k", "complete"),
        ("homes", "year of age, the predicted price falls by $2.3 (in thousands)", "complete"),
        ("growth", "year, the predicted ln(population) increases by 0.2", "complete"),
        ("growth", "year, the natural log of the predicted population goes up by 0.2", "complete"),
        ("growth", "year, the predicted population goes up by 0.2 on the log scale", "complete"),
        ("growth", "year, the predicted population increases by 22%", "complete"),
        ("growth", "year, the predicted ln(population) decreases by 0.2", "wrong"),
        ("growth", "year, the predicted ln(population) increases by 0.5", "wrong"),
        ("growth", "year, the predicted population increases by 0.2 million", "wrong"),
        ("brains", "1 in ln(body weight), the predicted ln(brain weight) increases by 0.75", "complete"),
        ("brains", "unit of log body weight, predicted log brain weight rises by 0.75", "complete"),
        ("brains", "1% of body weight, the predicted brain weight rises by 0.75%", "complete"),
        ("brains", "kg of body weight, the predicted brain weight rises by 0.75 g", "wrong"),
        ("brains", "kg of body weight, the predicted ln(brain weight) rises by 0.75", "wrong"),
    ],
)
def test_a_slope_is_held_to_its_unit_and_its_scale(lines, name, change, grade):
    assert lines[name].review(f"For each extra {change}.", about="slope").grade == grade


def test_r_squared_after_a_log_is_a_share_of_the_variation_in_the_log(lines):
    for y, grade in (
        ("ln(population)", "complete"),
        ("the log of population", "complete"),
        ("population", "partial"),
    ):
        text = f"83.3% of the variation in {y} is explained by year."  # 0.2 of 0.2 + 0.04
        assert lines["growth"].review(text, about="r_squared").grade == grade


def test_a_slight_bend_that_no_check_finds_is_left_to_the_teacher(engines):
    assert engines.review("strong, negative and slightly curved", about="association").grade == "unsure"
    assert (
        engines.review(
            "size and mpg: strong, negative, linear, maybe a slight curve", about="association"
        ).grade
        == "complete"
    )


def test_a_prediction_may_start_from_the_log_of_x_or_end_in_millions(lines):
    brain = "When ln(body weight) is 2, the predicted brain weight is 12.2 g."  # e to the 2.5
    assert lines["brains"].review(brain, about="prediction").grade == "complete"
    people = "For year = 2, the predicted population is 4.06 million."  # e to the 1.4
    assert lines["growth"].review(people, about="prediction").grade == "complete"


def test_an_unusual_case_at_zero_is_not_taken_for_the_intercept():
    fit = lsrl.fit({"rain": range(8), "yield": [4, 1, 2, 3, 4, 5, 6, 7]}, x="rain", y="yield")
    text = "It is fairly strong and positive. One outlier has rain = 0 and yield = 4."
    assert not fit.review(text, about="association").mistakes
    text = "It is fairly strong and positive. At rain = 0 the predicted yield is 4."
    assert fit.review(text, about="association").grade == "wrong"


SLOPE = "For each liter the predicted fuel economy drops by 6.45 mpg"
INTERVAL = "We are 95% confident that the true slope of mpg on engine size is"
DESCRIBED = "Engine size and mpg have a strong, negative, linear association"
AT_ZERO = "At 0 liters of engine size the predicted fuel economy is 46.5 mpg"


@pytest.mark.parametrize(
    ("about", "start", "fair", "false"),
    [
        ("slope", SLOPE, ", so bigger engines get worse mpg", ", so the line is useless"),
        ("slope", SLOPE, ", though one car may differ", ", and the cars are all alike"),
        ("association", DESCRIBED, " with no outliers", " with a huge outlier"),
        ("slope_interval", INTERVAL, " between -7.98 and -4.93", " not between -7.98 and -4.93"),
        ("intercept", AT_ZERO, ", which is extrapolation", " for each liter"),
        ("cause", "no correlation doesnt equal causation", "", ", so size has no effect on mpg"),
        ("extrapolation", "No, 9 liters is outside the data", ", which stop at 4.6", ", which stop at 7"),
        ("residual", "31 - 33.6 = -2.6 so it got 2.6 mpg", " less than predicted", " more than predicted"),
        ("prediction", "46.5 - 6.45(", "3) = 27.15 mpg at 3 liters", "2) = 27.15 mpg at 3 liters"),
        (
            "residual_sd",
            "The actual ",
            "mpg is typically 2.2 mpg off the line",
            "size is typically 2.2 mpg off the line",
        ),
    ],
)
def test_an_answer_is_complete_only_if_all_that_it_says_is_accounted_for(engines, about, start, fair, false):
    assert engines.review(start + fair, about=about).grade == "complete"
    assert engines.review(start + false, about=about).grade in ("unsure", "wrong")


def test_a_description_needs_any_three_of_its_four_features(engines):
    def grade(features):
        return engines.review(f"Engine size and mpg: {features}.", about="association").grade

    assert grade("strong, negative, no outliers") == grade("negative, linear, no outliers") == "complete"
    assert grade("negative and linear") == grade("strong, no outliers") == "partial"


def test_one_unit_serves_both_ends_of_an_interval():
    xs, ys = [1, 2, 3, 4, 5, 6], [1.1, 1.6, 2.7, 3.1, 4.3, 4.8]
    fit = lsrl.fit(x=xs, y=ys, names={"x": "weight", "y": "price"}, units={"x": "kg", "y": "dollars"})
    line = stats.linregress(xs, ys)
    low, high = (round(100 * end) for end in stats.t.interval(0.95, 4, line.slope, line.stderr))
    text = f"We are 95% confident that the true mean price rises between {low} and {high} cents per kg."
    assert fit.review(text, about="slope_interval").grade == "complete"
    assert fit.review(text.replace("cents", "dollars"), about="slope_interval").grade == "wrong"
