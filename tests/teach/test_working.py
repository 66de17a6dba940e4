"""The working, against exact arithmetic on the running example."""

import math
import random
import re
from datetime import date

import pytest

import lsrl

SUMMARY = {"mean_x": 6, "mean_y": 70, "r": 0.5, "sd_x": 4, "sd_y": 10, "slope": 1.25}
SLOPE, INTERCEPT, R_SQUARED = 1480 / 903, 48628 / 903, 34225 / 37926


def named(working):
    return {step.name: step for step in working.steps}


def random_fit(seed):
    rng = random.Random(seed)
    offset, scale = rng.choice([0, 2000]), 10 ** rng.randint(-2, 4)
    xs = [offset + round(rng.uniform(-9, 30), 2) for _ in range(rng.randint(3, 12))]
    return lsrl.fit(x=xs, y=[round(x - offset + rng.gauss(0, 9), 1) * scale for x in xs])


def assert_rounds_to(value, printed):
    digits, _, power = printed.strip().partition(" * 10**")
    half = 0.5 * 10.0 ** (int(power or 0) - len(digits.partition(".")[2]))
    assert abs(value - eval(printed)) <= half * 1.0001, printed


def test_each_step_of_the_running_example_has_its_figure(students):
    steps = named(lsrl.fit(students).steps(x=[9, 10], y=[70, 69]))
    expected = {
        "Mean of shoe size (x)": (71.5 / 8, "8.9375"),
        "Mean of height (y)": (548 / 8, "68.5"),
        "Standard deviation of shoe size": (math.sqrt(903 / 32 / 7), "2.0078"),
        "Standard deviation of height": (math.sqrt(12), "3.4641"),
        "Correlation": (math.sqrt(R_SQUARED), "0.94996"),
        "Slope": (SLOPE, "1.6390"),
        "Intercept": (INTERCEPT, "53.8516"),
        "Prediction at x = 9": (INTERCEPT + 9 * SLOPE, "68.6024"),
        "Residual of the point (9, 70)": (70 - INTERCEPT - 9 * SLOPE, "1.3976"),
        "Residual of the point (10, 69)": (69 - INTERCEPT - 10 * SLOPE, "-1.2414"),
        "r², by squaring r": (R_SQUARED, "0.90242"),
        "r², from sums of squares": (R_SQUARED, "0.90242"),
        "One sd of x goes with r sds of ŷ": (math.sqrt(12 * R_SQUARED), "3.2907"),
    }
    for name, (value, printed) in expected.items():
        assert steps[name].value == pytest.approx(value, rel=1e-12)
        assert steps[name].lines[-1].endswith(f"= {printed}")
    assert steps["The line passes through the means"].lines[-1] == "= 68.5 = ȳ"
    assert steps["Residual of the point (10, 69)"].note == "The point lies below the line."


def test_it_says_where_hand_rounding_gives_another_last_digit(students):
    steps = named(lsrl.fit(students).steps())
    assert "68.5 - 1.64 × 8.94 is 53.84; the intercept is 53.85" in steps["Intercept"].note
    assert steps["Slope"].note is None  # 0.95 × 3.46 / 2.01 is 1.64 too


@pytest.mark.parametrize(
    "fit",
    [
        lsrl.fit(x=[6, 7, 8, 8.5, 9, 10, 11, 12], y=[64, 65, 68, 66, 70, 69, 72, 74]),
        lsrl.fit(x=[2019, 2020, 2022], y=[3, 4, 5]),
        lsrl.fit(x=[-4, -3, -1, 2], y=[-2, -9, -8, -20]),
        lsrl.fit(x=[1e-12, 2e-12, 3e-12, 5e-12], y=[2e22, 4e22, 5e22, 4.5e22]),
        lsrl.fit(x=[1, 2, 4, 9], y=[3, 5, 14, 90], log_y=True),
        lsrl.from_summary(r=-0.83, mean_x=-6.1, sd_x=4.3, mean_y=70, sd_y=11),
        lsrl.from_equation(slope=-2, intercept=90, r_squared=0.6),
        lsrl.fit(x=[date(2024, 1, 1), date(2024, 1, 11), date(2024, 2, 3)], y=[3, 4, 9]),
        *map(random_fit, range(40)),
    ],
)
def test_each_line_adds_up_as_printed(fit):
    checked, steps = 0, fit.steps().steps
    for line in (line for step in steps for line in step.lines):
        arithmetic = line.translate(str.maketrans({"×": "*", "²": "**2", "^": "**", "√": "sqrt"}))
        sides = [side for side in arithmetic.split("=") if re.fullmatch(r"(?:[-+*/(). \d]|sqrt)+", side)]
        for side in sides[:-1]:
            assert_rounds_to(eval(side, {"sqrt": math.sqrt}), sides[-1])
            checked += 1
    assert checked >= 2
    for _, *rows, sums in (step.table for step in steps if step.table and "10^" not in str(step.table)):
        for column in (4, 5, 6):
            assert_rounds_to(math.fsum(float(row[column]) for row in rows), sums[column])


def test_dates_are_counted_from_the_first():
    days = [date(2024, 3, 1), date(2024, 3, 3), date(2024, 3, 5)]
    steps = named(lsrl.fit(x=days, y=[10, 15, 17]).steps(x=date(2024, 3, 4)))
    assert steps["Mean of days from 2024-03-01 (x)"].lines[1] == "= (0 + 2 + 4) / 3"
    assert steps["The line"].lines[-1] == "= 10.5 + 1.75x"
    assert steps["Prediction at x = 3"].lines[-1] == "= 10.5 + 1.75 × 3 = 15.75"


@pytest.mark.parametrize(
    ("notation", "slope", "line"),
    [("a+bx", "b = r × sy / sx", "ŷ = a + bx"), ("b0+b1x", "b₁ = r × sy / sx", "ŷ = b₀ + b₁x")],
)
@pytest.mark.parametrize("missing", ["slope", "r", "sd_x", "sd_y"])
def test_a_summary_with_any_one_figure_missing_in_either_notation(missing, notation, slope, line):
    steps = named(lsrl.from_summary(**SUMMARY | {missing: None}).steps(notation=notation))
    assert steps["Slope"].lines == (slope, "= 0.5 × 10 / 4 = 1.25")
    assert steps["The line"].lines == (line, "= 62.5 + 1.25x")
    assert steps["r², from sums of squares"].lines[-1] == "= 25 / 100 = 0.25"
    solved = steps["Any one of r, sx and sy, from the slope and the other two"].lines
    assert [(each.split()[0], each.split()[-1]) for each in solved] == [
        ("r", "0.5"),
        ("sx", "4"),
        ("sy", "10"),
    ]


def test_an_equation_gets_r_from_r_squared_with_the_slopes_sign():
    steps = named(lsrl.from_equation(slope=-2, intercept=90, r_squared=0.64).steps(x=3, y=80))
    assert steps["r, from r²"].lines[-1] == "= -√(0.64) = -0.8"
    assert steps["Residual of the point (3, 80)"].lines[-1] == "= 80 - 84 = -4"


def test_latex_is_balanced_and_keeps_names_as_text():
    names = {"x": r"cost_$ & \input{a}", "y": "50% #1 ^~"}
    fit = lsrl.fit(x=[1e-12, 2e-12, 4e-12], y=[2, 4, 5], names=names)
    latex = fit.steps(notation="b0+b1x").latex()
    assert r"b_1 &= r \times \frac{s_y}{s_x}" in latex
    assert r"\times 10^{-12}" in latex
    assert r"cost\_\$ \& \textbackslash{}input\{a\}" in latex
    assert r"50\% \#1 \^{}\~{}" in latex
    assert latex.isascii()
    assert latex.count("{") == latex.count("}")
    assert latex.count(r"\begin{align*}") == latex.count(r"\end{align*}") == len(fit.steps().steps)


@pytest.mark.parametrize(
    ("name", "latex"),
    [
        ("ΔT", r"$\Delta$T"),
        ("Ω", r"$\Omega$"),
        ("CO₂", r"CO$_{\mbox{\scriptsize 2}}$"),
        ("µg", r"$\mu$g"),
        ("durée", r"dur\'{e}e"),
        ("温", "(U+6E29)"),
    ],
)
def test_latex_spells_out_what_its_fonts_lack(name, latex):
    written = lsrl.fit(x=[1, 2, 4], y=[2, 4, 5], names={"x": name}).steps().latex()
    assert f"Mean of {latex} (x)" in written and written.isascii()


def test_the_command_puts_the_working_in_text_report_and_latex(cli, students, tmp_path):
    ran = cli("fit", students, "--steps", "--report", "page.html", "--latex", "working.tex")
    assert "= 0.94996 × 3.4641 / 2.0078 = 1.6390" in ran.text
    assert "= 0.94996 × 3.4641 / 2.0078 = 1.6390" in (tmp_path / "page.html").read_text()
    assert r"0.94996 \times \frac{3.4641}{2.0078} = 1.6390" in (tmp_path / "working.tex").read_text()


def test_a_refused_prediction_is_not_worked(students):
    assert not [name for name in named(lsrl.fit(students).steps(x=20)) if "Prediction" in name]
    forced = named(lsrl.fit(students).steps(x=20, extrapolate=True))["Prediction at x = 20"]
    assert round(forced.value, 2) == 86.63


def test_a_flat_line_has_no_r():
    steps = named(lsrl.fit(x=[1, 2, 3], y=[5, 5, 5]).steps())
    assert steps["Slope"].lines == ("b = 0",)
    assert "Correlation" not in steps


def test_other_models_and_notations_are_refused():
    with pytest.raises(lsrl.UsageError, match="one predictor"):
        lsrl.fit(x=[1, 2, 3, 4], y=[1, 4, 9, 17], degree=2).steps()
    with pytest.raises(lsrl.UsageError, match="notation"):
        lsrl.fit(x=[1, 2, 3], y=[1, 4, 9]).steps(notation="mx+c")


def test_the_deviations_add_up_to_the_sums_and_the_residual_sd_is_worked(students):
    steps = named(lsrl.fit(students).steps())
    _, *rows, sums = steps["Standard deviation of shoe size"].table
    assert rows[0] == ("6", "64", "-2.9375", "-4.5", "8.62891", "20.25", "13.21875")
    assert sums[4:] == ("28.2188", "84", "46.25")
    assert steps["Standard deviation of the residuals"].value == pytest.approx(
        math.sqrt(14 * (1 - R_SQUARED))
    )


def test_the_log_is_undone():
    steps = named(lsrl.fit(x=[1, 2, 3], y=[2, 4, 8], log_y=True).steps(x=2.5))
    assert steps["The predicted y itself"].value == pytest.approx(2**2.5)


def test_after_a_log_the_residual_is_worked_on_both_scales():
    steps = named(lsrl.fit(x=[1, 2, 3], y=[2, 4, 8], log_y=True).steps(x=2, y=5))
    (on_logs,) = (step for name, step in steps.items() if name.startswith("Residual of the point"))
    assert on_logs.value == pytest.approx(math.log(5 / 4)) and "in ln(y)" in on_logs.note
    assert steps["The residual in y itself"].value == pytest.approx(1)
