"""Worksheets and marking. Answers are worked from what is printed, with the standard library as the peer."""

import math
import os
import re
import subprocess
import sys
from decimal import Decimal
from statistics import correlation, linear_regression, mean, stdev

import pytest
from scipy import stats

import lsrl
from lsrl.teach.practice import CONTEXTS, TOPICS, make_worksheet

# Every topic is tried on this many seeds. Bounds, r and the printed equation are always tried on 1,000.
FULL_SEEDS = int(os.environ.get("LSRL_PRACTICE_SEEDS", "48"))
NUMBER = r"-?\d+(?:\.\d+)?"


def columns(table):
    return [list(map(float, column)) for column in zip(*table.rows)]


def by_kind(worksheet):
    return {question.kind: question for question in worksheet.questions}


def numbers(text):
    return list(map(float, re.findall(NUMBER, text.replace("$", "").replace(",", ""))))


def printed_line(question):
    a, sign, b = re.search(rf"predicted [^=]+= ({NUMBER}) ([-+]) ({NUMBER}) ×", question.answer).groups()
    return float(a), float(sign + b)


def chosen(question):
    """The one choice that earns full marks."""
    (text,) = (text for letter, text in question.choices.items() if question.mark(letter).is_right)
    return text


def accepts(question, value):
    return question.mark(f"{value:.10g}").is_right


def assert_within_bounds(table, context):
    for column, measure in zip(zip(*table.rows), (context.x, context.y)):
        for cell in column:
            assert measure.low <= float(cell) <= measure.high
            assert not Decimal(cell) % Decimal(str(measure.step))


def test_over_1000_seeds_data_keep_their_bounds_and_r_and_keys_accept_their_own_equation():
    tables = set()
    for seed in range(1000):
        r = (seed * 37 % 201 - 100) / 100 if seed % 2 else None
        worksheet = make_worksheet(seed, r=r, topics=["line", "prediction"])
        assert_within_bounds(worksheet.table, CONTEXTS[worksheet.context])
        assert r is None or abs(correlation(*columns(worksheet.table)) - r) <= 0.02
        asked = by_kind(worksheet)
        a, b = printed_line(asked["intercept"])
        (at,), (x, y) = numbers(asked["prediction"].prompt), numbers(asked["residual"].prompt)
        worked = {"slope": b, "intercept": a, "prediction": a + b * at, "residual": y - a - b * x}
        assert all(accepts(asked[kind], value) for kind, value in worked.items()), seed
        tables.add(worksheet.table)
    assert len(tables) == 1000


@pytest.fixture(scope="module")
def worksheets():
    return [make_worksheet(seed) for seed in range(FULL_SEEDS)]


def test_keys_are_those_of_the_printed_table(worksheets):
    for worksheet in worksheets:
        (xs, ys), asked = columns(worksheet.table), by_kind(worksheet)
        (b, a), r = linear_regression(xs, ys), correlation(xs, ys)
        (at,), (x, y) = numbers(asked["prediction"].prompt), numbers(asked["residual"].prompt)
        expected = {"r": r, "slope": b, "intercept": a, "prediction": a + b * at, "r_squared": r * r}
        expected |= {"residual": y - a - b * x, "reverse_slope": linear_regression(ys, xs).slope}
        for kind, value in expected.items():
            assert asked[kind].target.value == pytest.approx(value, abs=1e-9)
            assert accepts(asked[kind], value)
        assert (x, y) in zip(xs, ys)
        assert min(xs) <= at <= max(xs) < numbers(asked["extrapolation"].prompt)[0]
        assert r * CONTEXTS[worksheet.context].sign > 0.6
        assert "invented" in worksheet.story


def test_working_by_hand_to_three_digits_is_accepted(worksheets):
    def rough(value):
        return float(f"{value:.3g}")

    for worksheet in worksheets:
        (xs, ys), asked = columns(worksheet.table), by_kind(worksheet)
        b = rough(rough(correlation(xs, ys)) * rough(stdev(ys)) / rough(stdev(xs)))
        a = rough(mean(ys)) - b * rough(mean(xs))
        (at,) = numbers(asked["prediction"].prompt)
        worked = {"slope": b, "intercept": a, "prediction": a + b * at}
        assert all(accepts(asked[kind], value) for kind, value in worked.items()), worksheet.seed


def test_keys_follow_the_printed_summary_and_output(worksheets):
    for worksheet in worksheets:
        asked = by_kind(worksheet)
        exhibit = asked["summary_slope"].exhibit
        (mean_x, sd_x), (mean_y, sd_y) = (map(float, row[1:]) for row in exhibit.table.rows)
        b = numbers(exhibit.text)[-1] * sd_y / sd_x
        _, slope, other_x, other_y = numbers(asked["summary_r"].prompt)
        expected = {
            "summary_slope": b,
            "summary_intercept": mean_y - b * mean_x,
            "summary_prediction": mean_y + b * (numbers(asked["summary_prediction"].prompt)[0] - mean_x),
            "summary_r": slope * other_x / other_y,
        }
        output = asked["output_slope"].exhibit.output
        if output.startswith("LinReg"):
            first, second, share = numbers(output)
            a, b = (second, first) if "ax+b" in output else (first, second)
        else:
            a, b = (numbers(row)[0] for row in output.split("\n\n")[0].splitlines()[-2:])
            share = numbers(output.splitlines()[-1])[-2] / (100 if "R-Sq" in output else 1)
        expected["output_slope"], expected["output_r"] = b, math.copysign(math.sqrt(share), b)
        expected["output_prediction"] = a + b * numbers(asked["output_prediction"].prompt)[0]
        for kind, value in expected.items():
            assert asked[kind].target.value == pytest.approx(value, abs=1e-9)
            assert accepts(asked[kind], value)
        for line, kind in (
            ("summary_intercept", "summary_prediction"),
            ("output_slope", "output_prediction"),
        ):
            a, b = printed_line(asked[line])
            assert accepts(asked[kind], a + b * numbers(asked[kind].prompt)[0])


def test_every_answer_that_a_key_lists_is_accepted_and_a_wrong_one_is_not(worksheets):
    for question in (q for worksheet in worksheets for q in worksheet.questions if q.is_numeric):
        target = question.target
        for listed in re.findall(r"-?\d[\d,]*(?:\.\d+)?", question.accepted or ""):
            assert question.mark(listed).is_right
        assert not accepts(question, target.value + max(abs(target.value), target.spread or 0, 1000))


def test_the_flaw_in_the_key_is_the_one_in_the_data(worksheets):
    seen = set()
    for worksheet in worksheets:
        question = by_kind(worksheet)["flaw"]
        assert_within_bounds(question.exhibit.table, CONTEXTS[worksheet.context])
        xs, ys = columns(question.exhibit.table)
        b, a = linear_regression(xs, ys)
        residuals = [y - a - b * x for x, y in zip(xs, ys)]
        bend = abs(correlation([(x - mean(xs)) ** 2 for x in xs], residuals))
        *_, second, worst = sorted(map(abs, residuals))
        flaw = question.choices[question.short_answer].partition(",")[0]
        seen.add(flaw)
        assert {"A curve": bend > 0.6, "An outlier": worst > 1.8 * second, "Neither": bend < 0.75}[flaw]
    assert seen == {"A curve", "An outlier", "Neither"}


def test_a_seed_gives_the_same_worksheet_in_another_process_without_matplotlib():
    code = (
        "import sys, lsrl; print(ascii(lsrl.practice(seed=11).html(key=True)), 'matplotlib' in sys.modules)"
    )
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert ran.stdout == f"{lsrl.practice(seed=11).html(key=True)!a} False\n"


def test_choosing_topics_changes_no_question(worksheets):
    alone = [question.prompt for topic in TOPICS for question in make_worksheet(3, topics=[topic]).questions]
    assert alone == [question.prompt for question in worksheets[3].questions]


def test_consecutive_seeds_visit_every_context(worksheets):
    assert len({worksheet.context for worksheet in worksheets[: len(CONTEXTS)]}) == len(CONTEXTS) >= 12


@pytest.mark.parametrize("n", [5, 60])
@pytest.mark.parametrize("r", [-1, 0, 0.3, 1])
def test_extreme_requests_are_met(r, n):
    made = lsrl.practice(seed=0, count=2, context="used-cars", r=r, n=n)
    for worksheet in made.worksheets:
        assert len(worksheet.table.rows) == n
        assert abs(correlation(*columns(worksheet.table)) - r) <= 0.02
    assert not re.search(r"undefined|\bnan\b|infinity", made.markdown(key=True))


@pytest.fixture(scope="module")
def example(students):
    return by_kind(lsrl.practice(students, seed=0).worksheets[0])


@pytest.mark.parametrize(
    ("kind", "answer"),
    [
        *(("slope", text) for text in ["1.639", "1.64", "1.6", "1,64", "b ≈ 1.640 inches per 1 size"]),
        *(("intercept", text) for text in ["53.85", "53.84", "53.9", "68.5 − 1.64 × 8.94 = 53.84"]),
        *(("r", text) for text in ["0.95", ".94996", "r = +0.950"]),
        *(("r_squared", text) for text in ["0.9", "r^2 = 0.9025", "90.2%", "90", "about 90 percent"]),
        ("reverse_slope", "0.55"),
    ],
)
def test_right_answers_on_the_running_example(example, kind, answer):
    assert example[kind].mark(answer).is_right is True


@pytest.mark.parametrize(
    ("kind", "answer", "slip"),
    [
        ("slope", "0.55", "sds_upside_down"),
        ("slope", "-1.64", "lost_sign"),
        ("slope", "0.61", "reciprocal_slope"),
        ("slope", "53.85", "coefficients_swapped"),
        ("slope", "2", "too_rough"),
        ("slope", "0", None),
        ("slope", "1.7", None),
        ("intercept", "83.15", "added_for_intercept"),
        ("intercept", "52", None),
        ("r", "0.902", "r_squared_for_r"),
        ("r_squared", "95%", "r_for_r_squared"),
        ("r_squared", "0.9%", None),
        ("reverse_slope", "0.61", "reciprocal_slope"),
        ("reverse_slope", "1.64", "same_slope"),
        *(("slope", text, None) for text in ["", "nan", "1.64 or 2", "1e999", "9" * 5000, "1,6,4", "1.64.2"]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_wrong_answers_on_the_running_example(example, kind, answer, slip):
    mark = example[kind].mark(answer)
    assert (mark.is_right, mark.slip) == (False, slip)


def test_known_slips_are_named_on_invented_data(worksheets):
    for worksheet in worksheets:
        (xs, ys), asked = columns(worksheet.table), by_kind(worksheet)
        (b, a), (x, y) = linear_regression(xs, ys), numbers(asked["residual"].prompt)
        assert asked["residual"].mark(f"{a + b * x - y:.4g}").slip == "residual_reversed"
        assert asked["r_squared"].mark(f"{abs(correlation(xs, ys)):.3f}").slip == "r_for_r_squared"
        assert asked["output_r"].mark(f"{-asked['output_r'].target.value:.3f}").slip == "lost_sign"


def test_a_written_answer_is_marked_by_rubric_and_its_key_is_the_fits_own_sentence(example, students):
    question = example["slope_meaning"]
    assert (question.is_written, question.is_numeric, question.mark("1.64").grade) == (True, False, "wrong")
    assert question.answer == lsrl.fit(students).sentences.slope


def test_every_key_gets_full_marks_and_a_shrug_gets_none(worksheets):
    for question in (question for worksheet in worksheets for question in worksheet.questions):
        assert question.mark(question.answer).grade == "complete", question.answer
        assert question.mark("I have no idea, sorry").grade in ("wrong", "unsure"), question.kind


@pytest.fixture(scope="module")
def phones():
    """SciPy gives the slope -0.11648, the intercept 15.027 and r -0.6763. At 29 the residual is +3.05."""
    table = {"phone age (months)": [1, 7, 13, 18, 23, 29, 36, 38]}
    table["battery life (hours)"] = [15.4, 12.8, 14.1, 12.5, 11.7, 14.7, 11.8, 8]
    sheets = map(by_kind, lsrl.practice(table, seed=0, count=9, topics=TOPICS[:7]).worksheets)
    return next(asked for asked in sheets if "= 29 months" in asked["residual"].prompt)


@pytest.mark.parametrize(
    ("kind", "answer", "grade"),
    [
        ("r_squared", "0.457 or 45.7%", "complete"),
        ("r_squared", "r = -0.676 so r^2 = 0.457", "complete"),
        ("r_squared", "0.457 or 0.676", "wrong"),
        ("r", "r^2 = 0.457, r = -0.676", "complete"),
        ("r", "r^2 = 0.676, r = -0.457", "wrong"),
        ("r", "-sqrt(0.457) = -0.676", "complete"),
        ("intercept", "15.03 hours when x = 0", "complete"),
        ("intercept", "(0, 15.03)", "complete"),
        ("intercept", "y = -0.1165x + 15.03", "complete"),
        ("intercept", "0", "wrong"),
        ("slope", "predicted battery life = 15.03 - 0.1165(phone age)", "complete"),
        ("slope", "ŷ=15.03-.1165x", "complete"),
        ("slope", "y = 15.03 + 0.1165x", "wrong"),
        ("slope", "-0,1165 hours per month", "complete"),
        ("slope", "- 0.1165", "complete"),
        ("slope", "a = 15.03, b = -0.1165", "complete"),
        ("slope", "-0.1", "partial"),
        ("slope", "0", "wrong"),
        ("residual", "3.05, the prediction was below the actual", "complete"),
        ("residual", "14.7 - 11.65 = 3.05 hours", "complete"),
        ("residual", "3.05 below the line", "wrong"),
        ("equation", "battery life hat = 15.03 - 0.116(age)", "complete"),
        ("equation", "y-hat = -0.1165x + 15.03", "partial"),
        ("equation", "y = 15.03 - 0.1165x", "partial"),
        ("equation", "ŷ = -0.1165 + 15.03x", "wrong"),
        ("equation", "predicted age = 15.03 - 0.1165 battery life", "wrong"),
    ],
)
def test_numbers_as_students_type_them(phones, kind, answer, grade):
    assert phones[kind].mark(answer).grade == grade


def test_the_slopes_test_and_interval_follow_the_printed_figures(worksheets):
    conclusions = set()
    for asked in map(by_kind, worksheets):
        n, slope, error = numbers(asked["slope_t"].exhibit.text)
        p, margin = 2 * stats.t.sf(abs(slope / error), n - 2), stats.t.ppf(0.975, n - 2) * error
        assert accepts(asked["slope_t"], slope / error)
        assert numbers(asked["slope_test"].prompt)[0] == pytest.approx(p, abs=1e-4)
        assert ("we reject the null" if p < 0.05 else "fail to reject the null") in chosen(
            asked["slope_test"]
        )
        ends, critical = f"({slope - margin:.4g}, {slope + margin:.4g})", f"{margin / error:.3f}"
        for form in (
            *(ends, f"{ends} with df = {n - 2:g}", f"95% CI: {ends}, t* = {critical}"),
            *(
                f"{slope} ± {margin:.4g}",
                f"{slope} ± {critical}({error})",
                f"{slope} +/- {critical} × {error}",
            ),
            f"{slope} ± {critical}({error}) = {ends}",
        ):
            assert asked["slope_interval"].mark(form).is_right, form
        assert not asked["slope_interval"].mark(f"{slope - error:.4g} to {slope + error:.4g}").is_right
        assert not asked["slope_interval"].mark(f"{slope} ± 1.1({error})").is_right
        conclusions.add(p < 0.05)
    assert conclusions == {True, False}


def test_the_log_is_undone_from_the_printed_line(worksheets):
    for question in (by_kind(worksheet)["log_prediction"] for worksheet in worksheets):
        a, sign, b = re.search(rf"= ({NUMBER}) ([-+]) ({NUMBER}) ×", question.exhibit.text).groups()
        log = float(a) + float(sign + b) * numbers(question.prompt)[0]
        assert accepts(question, math.exp(log))
        assert question.mark(f"{log:.3f}").slip == "log_not_undone"


def test_the_far_point_and_the_residual_plot_are_as_their_keys_say(worksheets):
    seen = set()
    for asked in map(by_kind, worksheets):
        xs, ys = columns(asked["influence"].exhibit.table)
        is_steeper = abs(linear_regression(xs[:-1], ys[:-1]).slope) > abs(linear_regression(xs, ys).slope)
        assert re.match(f"{'Steeper' if is_steeper else 'Flatter'}: .* far from", chosen(asked["influence"]))
        xs, ys = columns(asked["residual_plot"].exhibit.sample.table)
        b, a = linear_regression(xs, ys)
        bend = abs(correlation([(x - mean(xs)) ** 2 for x in xs], [y - a - b * x for x, y in zip(xs, ys)]))
        is_curved = chosen(asked["residual_plot"]) == "No: the residuals follow a curve."
        assert bend > 0.6 if is_curved else bend < 0.75
        seen |= {("steeper", is_steeper), ("curved", is_curved)}
    assert len(seen) == 4


def test_a_choice_is_known_by_its_letter_or_its_words_and_anything_else_is_left_to_the_teacher(worksheets):
    questions = [question for worksheet in worksheets for question in worksheet.questions if question.choices]
    assert len({question.kind for question in questions}) == 7
    assert {question.short_answer for question in questions} == set("ABCDEF")
    for question in questions:
        assert len(set(question.choices.values())) == len(question.choices) > 4
        for letter, text in question.choices.items():
            forms = (letter, f"({letter.lower()})", text, text.upper(), f"{letter}. {text}")
            assert {question.mark(form).is_right for form in forms} == {text == chosen(question)}
        for other in (
            "A curve",
            "There are no errors",
            "We reject the alternative",
            "a) or b)",
            "A or B",
            "Z",
        ):
            assert question.mark(other).grade == "unsure"


def test_a_claims_diagnosis_fits_its_wording(worksheets):
    words = {"causal": "a cause", "extrapolation": "outside the data"}
    for question in (by_kind(worksheet)["claim"] for worksheet in worksheets):
        cues = {"causal": " causes ", "extrapolation": "safely predict"}
        for kind, cue in cues.items():
            assert (cue in question.prompt) == (words[kind] in chosen(question))
        grades = sorted(question.mark(letter).grade for letter in question.choices)
        assert grades == ["complete", "partial", "partial", "wrong", "wrong"]


def test_the_actual_y_is_the_printed_lines_prediction_plus_the_residual(worksheets):
    for question in (by_kind(worksheet)["actual"] for worksheet in worksheets):
        a, sign, b = re.search(rf"= ({NUMBER}) ([-+]) ({NUMBER}) ×", question.exhibit.text).groups()
        x, residual = numbers(question.prompt)
        predicted = float(a) + float(sign + b) * x
        assert accepts(question, predicted + residual)
        assert question.mark(f"{predicted - residual:.6g}").slip == "residual_subtracted"
        assert question.mark(f"{predicted:.6g}").slip == "residual_left_out"


def test_the_meanings_of_r_and_of_the_standard_error(worksheets):
    for asked in map(by_kind, worksheets):
        r = numbers(asked["r_meaning"].prompt)[-1]
        assert chosen(asked["r_meaning"]).endswith("positive." if r > 0 else "negative.")
        assert "typically differs from the true slope" in chosen(asked["slope_error_meaning"])


@pytest.mark.parametrize(
    ("answer", "grade"),
    [
        ("predicted price = $23,648 - $1,611(age)", "complete"),
        ("predicted price = -$1,611(age) + $23,648", "complete"),
        ("predicted price = 23648 dollars - 1611 dollars per year × age", "complete"),
        ("predicted price = 23648 - 1611 years", "complete"),
        ("predicted price = -$1,611 + $23,648(age)", "wrong"),
        ("predicted price = $23,648 + $1,611(age)", "wrong"),
        ("predicted age = $23,648 - $1,611(price)", "wrong"),
    ],
)
def test_an_equation_may_carry_units(answer, grade):
    ages, scatter = [1, 2, 3, 4, 5, 6], [300, -300, 0, 0, -300, 300]
    table = {"age (years)": ages, "price (dollars)": [23648 - 1611 * x + e for x, e in zip(ages, scatter)]}
    (question,) = lsrl.practice(table, topics="equation", seed=1).worksheets[0].questions
    assert question.mark(answer).grade == grade
    assert (lsrl.fit(table).review(answer).grade == "wrong") == (grade == "wrong")


def test_an_intercept_must_answer_both_halves_of_its_question():
    table = {"age (years)": [0, 1, 2, 3, 4], "height (cm)": [2, 4, 5, 4, 5]}  # 2.8 + 0.6 × age
    question = by_kind(lsrl.practice(table, topics="meaning", seed=1).worksheets[0])["intercept_meaning"]
    half = "At age 0 the predicted height is 2.8 cm."
    assert question.mark(half).message == "Partial: did not find whether that is an extrapolation."
    assert question.mark(f"{half} That is not an extrapolation.").is_right


@pytest.mark.parametrize(
    ("x", "n", "words"),
    [
        (6.2, None, "0.05 standard deviations above the mean, so it is probably inside the data"),
        (-2, None, "2 standard deviations below the mean, so this may be an extrapolation"),
        (25.6, None, "4.9 standard deviations above the mean, so this is probably an extrapolation"),
        (17.6, 10, "none of 10 cases can lie that far out"),  # 2.9 is more than 9 / √10
        (17.2, 10, "this may be an extrapolation"),
    ],
)
def test_a_prediction_from_summary_figures_says_how_far_out_it_is(x, n, words):
    fit = lsrl.from_summary(r=0.5, mean_x=6, sd_x=4, mean_y=70, sd_y=10, n=n)
    assert words in " ".join(str(fit.ask(x=x)).split())


def test_a_large_table_gives_each_worksheet_its_own_rows():
    xs = list(range(200))
    ys = [x * x % 31 + x / 4 for x in xs]
    tables = [worksheet.table for worksheet in lsrl.practice(x=xs, y=ys, seed=0, count=3, n=9).worksheets]
    assert len(set(tables)) == 3
    for table in tables:
        assert len(set(zip(*columns(table))) & set(zip(xs, ys))) == 9


@pytest.mark.parametrize(
    ("xs", "ys"),
    [
        ([1, 2, 3, 4, 5], [2, 4, 6, 8, 10]),
        ([1, 2, 3, 4, 5], [1, 2, 3, 2, 1]),
        ([0, 0, 0, 0, 1], [0, 0, 0, 1, 1]),
        ([2019, 2020, 2022, 2023, 2025], [3, 4, 5, 5.5, 8]),
        ([1e-12, 2e-12, 3e-12, 5e-12, 6e-12], [2e15, 4e15, 5e15, 4.5e15, 7e15]),
        ([1 / 3, 2 / 3, 1, 4 / 3, 50], [-1 / 7, -2 / 7, -4 / 7, -3 / 7, -9]),
    ],
)
def test_awkward_tables_of_ones_own_get_keys_that_accept_the_peers_line(xs, ys):
    made = lsrl.practice(x=xs, y=ys, seed=0, count=4)
    for worksheet in made.worksheets:
        b, a = linear_regression(*columns(worksheet.table))
        assert accepts(by_kind(worksheet)["slope"], b)
        assert accepts(by_kind(worksheet)["intercept"], a)
    assert not re.search(r"undefined|\bnan\b|infinity", made.html(key=True))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"context": "moon"}, "The contexts are: study"),
        ({"topics": ["lines"]}, "no topic called 'lines'"),
        ({"topics": []}, "Choose a topic"),
        ({"r": 1.2}, "between -1 and 1"),
        ({"r": math.nan}, "between -1 and 1"),
        ({"n": 0}, "from 5 to 60"),
        ({"count": 0}, "count must be"),
        ({"seed": "a"}, "seed must be"),
        ({"units": {"x": "cm"}}, "table of your own"),
        ({"x": [1, 2, 3], "y": [1, 2, 4]}, "at least 5 rows"),
        ({"x": range(6), "y": [1] * 6}, "must both vary"),
        ({"x": range(6), "y": range(6), "n": 7}, "Cannot draw 7"),
        ({"x": range(6), "y": range(6), "r": 0.5}, "for invented data"),
        ({"x": [f"2024-01-{day}" for day in range(13, 19)], "y": range(6)}, "holds dates"),
    ],
)
def test_bad_requests_name_their_cause(arguments, cause):
    with pytest.raises(lsrl.LsrlError, match=cause):
        lsrl.practice(**arguments)


@pytest.fixture(scope="module")
def cats():
    """Exactly ŷ = 1.96 + 2.98x: the scatter sums to 0, also when multiplied by x."""
    xs, scatter = [2, 2.2, 2.4, 2.6, 2.8, 3], [0.5, -0.5, 0, 0, -0.5, 0.5]
    made = lsrl.practice(
        x=xs,
        y=[round(1.96 + 2.98 * x + e, 3) for x, e in zip(xs, scatter)],
        names={"x": "body weight", "y": "heart weight"},
        units={"x": "kg", "y": "g"},
        topics=["line", "equation"],
        seed=1,
    )
    return by_kind(made.worksheets[0])


@pytest.mark.parametrize(
    ("kind", "answer", "grade", "slip"),
    [
        (
            "equation",
            "ŷ = 1.96 + 2.98x where x = body weight and ŷ = predicted heart weight",
            "complete",
            None,
        ),
        ("equation", "x = body weight, y = heart weight, y-hat = 2.98x + 1.96", "complete", None),
        ("equation", "predicted heart weight = 1.96 + 2.98(body weight)", "complete", None),
        ("equation", "ŷ = 1.96 + 2.98x", "partial", "names_left_out"),
        ("equation", "ŷ = 1.96 + 2.98(body weight)", "partial", "names_left_out"),
        ("equation", "predicted HW = 1.96 + 2.98x", "unsure", None),
        (
            "equation",
            "ŷ = 1.96 + 2.98x where x is heart weight and y is body weight",
            "wrong",
            "swapped_roles",
        ),
        ("equation", "predicted body weight = 1.96 + 2.98(heart weight)", "wrong", "swapped_roles"),
        ("equation", "body weight-hat = 2.98 × heart weight + 1.96", "wrong", "swapped_roles"),
        ("intercept", "1.96 kg", "wrong", "wrong_unit"),
        ("intercept", "1.96 cm", "wrong", "wrong_unit"),
        ("intercept", "1.96 grams at 0 kg", "complete", None),
        ("intercept", "0.00196 kg", "complete", None),
        ("slope", "2.98 g per kg", "complete", None),
        ("slope", "3", "complete", None),
    ],
)
def test_names_and_units_are_marked_with_the_numbers(cats, kind, answer, grade, slip):
    mark = cats[kind].mark(answer)
    assert (mark.grade, mark.slip) == (grade, slip)


def test_one_digit_passes_only_where_the_second_is_a_zero(phones):
    assert phones["r"].mark("-0.7").slip == "too_rough"


def test_with_years_as_x_only_what_rounding_gives_is_accepted():
    xs, ys = list(range(1790, 1901, 10)), [4, 5, 7, 10, 13, 17, 23, 31, 40, 50, 63, 76]
    made = lsrl.practice(x=xs, y=ys, units={"y": "millions"}, topics="prediction", seed=5)
    question = made.worksheets[0].questions[1]
    (b, a), (x, y) = linear_regression(xs, ys), numbers(question.prompt)
    for slope in (b, round(b, 4), round(b, 3), round(b, 2)):
        assert accepts(question, y - round(a, 1) - slope * x)
    assert question.mark(f"{y - a - b * x:.1f} million").is_right
    assert not accepts(question, y - a - b * x + 4.4)
    between = re.search(rf"to ({NUMBER})(?:,| or) ({NUMBER})", question.accepted)
    assert question.mark(f"{mean(map(float, between.groups())):.2f}").grade == "unsure"
    assert re.search(r"[^.]\. Accept", made.markdown(key=True))


def test_a_key_mentions_the_point_that_the_fit_remarks_on():
    table = {"x": list(range(12)), "y": [0.5, 0.5, 2.5, 2.5, 4.5, 7.4, 6.5, 6.5, 8.5, 8.5, 10.5, 10.5]}
    assert "beyond 2s" in str(lsrl.fit(table)).replace("\n   ", " ")
    (question,) = (
        lsrl.practice(table, units={"y": "1000 tons"}, topics="plot", seed=1).worksheets[0].questions
    )
    assert question.answer.endswith("may be chance: the case with x = 5 and y = 7.4 thousand tons.")
    assert question.mark(question.answer).is_right
