"""Pasted output. The figures are the running example's: slope 1480/903, intercept 48628/903."""

import io
import json
import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lsrl

SLOPE, INTERCEPT, R_SQUARED = 1480 / 903, 48628 / 903, 34225 / 37926
S = math.sqrt(84 * (1 - R_SQUARED) / 6)

OLD_MINITAB = """\
Regression Analysis: Height versus Size

The regression equation is
Height = 53.9 + 1.64 Size

Predictor    Coef  SE Coef      T      P
Constant   53.852    2.009  26.80  0.000
Size       1.6390   0.2200   7.45  0.000

S = 1.16884   R-Sq = 90.2%   R-Sq(adj) = 88.6%

Analysis of Variance

Source          DF      SS      MS      F      P
Regression       1  75.803  75.803  55.49  0.000
Residual Error   6   8.197   1.366
Total            7  84.000
"""
NEW_MINITAB = """\
Regression Equation
Height\t=\t53.85 + 1.639 Size

Coefficients
Term\tCoef\tSE Coef\tT-Value\tP-Value\tVIF
Constant\t53.85\t2.01\t26.80\t0.000\t
Size\t1.639\t0.220\t7.45\t0.000\t1.00

Model Summary
S\tR-sq\tR-sq(adj)\tR-sq(pred)
1.16884\t90.24%\t88.62%\t84.31%

Analysis of Variance
Source\tDF\tAdj SS\tAdj MS\tF-Value\tP-Value
Regression\t1\t75.803\t75.803\t55.49\t0.000
  Size\t1\t75.803\t75.803\t55.49\t0.000
Error\t6\t8.197\t1.366
Total\t7\t84.000
"""
R = """\
> summary(lm(Height ~ Size, data.frame(Size = c(6,7,8,8.5,9,10,11,12), Height)))

Call:
lm(formula = Height ~ Size, data = students)

Residuals:
    Min      1Q  Median      3Q     Max
-1.7829 -0.5537  0.2171  0.6196  1.3976

Coefficients:
            Estimate Std. Error t value Pr(>|t|)
(Intercept)   53.852      2.010  26.798 1.78e-07 ***
Size           1.639      0.220   7.449 0.000302 ***
---
Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1

Residual standard error: 1.169 on 6 degrees of freedom
Multiple R-squared:  0.9024,\tAdjusted R-squared:  0.8862
F-statistic: 55.49 on 1 and 6 DF,  p-value: 0.0003017
"""
EXCEL = """\
SUMMARY OUTPUT

Regression Statistics
Multiple R\t0.949955
R Square\t0.902415
Adjusted R Square\t0.886151
Standard Error\t1.168838
Observations\t8

ANOVA
\tdf\tSS\tMS\tF\tSignificance F
Regression\t1\t75.80288\t75.80288\t55.48500\t0.000302
Residual\t6\t8.197121\t1.366187
Total\t7\t84

\tCoefficients\tStandard Error\tt Stat\tP-value\tLower 95%\tUpper 95%
Intercept\t53.85161\t2.009491\t26.79863\t1.78E-07\t48.93456\t58.76865
X Variable 1\t1.638981\t0.220032\t7.448826\t0.000302\t1.100582\t2.177381
"""
TI_TEST = (
    "LinRegTTest\ny=a+bx\nβ≠0 and ρ≠0\nt=7.4488\np=3.0167ᴇ-4\n"
    + "df=6\na=53.8516\nb=1.63898\ns=1.16884\nr²=.902415"
)
TI_INTERVAL = "LinRegTInt\ny=a+bx\n(1.1006,2.1774)\nb=1.63898\ndf=6\ns=1.16884\na=53.8516\nr²=.902415"
SPSS = """\
Model\tR\tR Square\tAdjusted R Square\tStd. Error of the Estimate
1\t.950a\t.902\t.886\t1.169
a. Predictors: (Constant), Size

Model\t\tSum of Squares\tdf\tMean Square\tF\tSig.
1\tRegression\t75.803\t1\t75.803\t55.485\t.000b
\tResidual\t8.197\t6\t1.366
\tTotal\t84.000\t7

Model\t\tUnstandardized Coefficients\t\tStandardized Coefficients\tt\tSig.
\t\tB\tStd. Error\tBeta
1\t(Constant)\t53.852\t2.009\t\t26.799\t.000
\tSize\t1.639\t.220\t.950\t7.449\t.000
a. Dependent Variable: Height
"""
JMP = """\
Height = 53.851606 + 1.6389812*Size
RSquare 0.902415
RSquare Adj 0.886151
Root Mean Square Error 1.168838
Observations (or Sum Wgts) 8
Term Estimate Std Error t Ratio Prob>|t|
Intercept 53.851606 2.009491 26.80 <.0001*
Size 1.6389812 0.220032 7.45 0.0003*
"""
STATCRUNCH = """\
Dependent Variable: Height
Independent Variable: Size
Height = 53.851606 + 1.6389812 Size
Sample size: 8
R (correlation coefficient) = 0.949955
R-sq = 0.902415
Estimate of error standard deviation: 1.168838

Parameter\tEstimate\tStd. Err.\tAlternative\tDF\tT-Stat\tP-value
Intercept\t53.851606\t2.009491\t≠ 0\t6\t26.79863\t<0.0001
Slope\t1.6389812\t0.220032\t≠ 0\t6\t7.448826\t0.0003
"""
FULL = {
    "SPSS": (SPSS, "Size", "Height"),
    "JMP": (JMP, "Size", "Height"),
    "StatCrunch": (STATCRUNCH, "Size", "Height"),
    "a calculator's interval": (TI_INTERVAL, "x", "y"),
    "old Minitab": (OLD_MINITAB, "Size", "Height"),
    "new Minitab": (NEW_MINITAB, "Size", "Height"),
    "R": (R, "Size", "Height"),
    "knitted R": ("".join(f"## {line}\n" for line in R.splitlines()[1:]), "Size", "Height"),
    "Excel": (EXCEL, "x", "y"),
    "Excel saved as CSV": (EXCEL.replace("\t", ","), "x", "y"),
    "Excel with decimal commas": (EXCEL.replace(".", ","), "x", "y"),
    "double spaced": (OLD_MINITAB.replace("\n", "\r\n\r\n"), "Size", "Height"),
    "a name that ends in a number": (NEW_MINITAB.replace("Size", "Test 1"), "Test 1", "Height"),
    "a calculator's t test": (TI_TEST, "x", "y"),
}


@pytest.mark.parametrize("layout", FULL)
def test_each_layout_gives_the_line_r_s_n_and_names(layout):
    text, x, y = FULL[layout]
    fit = lsrl.from_output(text)
    found = (fit.slope, fit.intercept, fit.r_squared, fit.residual_sd)
    assert found == pytest.approx((SLOPE, INTERCEPT, R_SQUARED, S), rel=6e-4)
    assert (fit.n, fit.to_dict()["x"], fit.to_dict()["y"]) == (8, [x], y)


def test_a_peers_summary_is_read_as_the_peer_computed_it():
    import statsmodels.api as sm

    peer = sm.OLS([50 - 3 * x + x * 7 % 5 for x in range(25)], sm.add_constant(list(range(25)))).fit()
    fit = lsrl.from_output(str(peer.summary()))
    assert (fit.intercept, fit.slope, fit.r_squared) == pytest.approx((*peer.params, peer.rsquared), abs=5e-4)
    assert fit.n == 25
    assert lsrl.from_output(str(peer.summary2())).to_dict()["y"] == "y"


@pytest.mark.parametrize(
    ("text", "slope", "intercept"),
    [
        ("LinReg\ny=ax+b\na=2\nb=3", 2, 3),
        ("LinReg\ny=a+bx\na=2\nb=3", 3, 2),
        ("LinReg(ax+b) a=⁻2.5ᴇ⁻3 b=3", -0.0025, 3),
        ("LinearReg\n a =2\n b =3\nMSe=1.5\ny=ax+b", 2, 3),
        ('"RegEqn" "m*x+b"\n"m" 2\n"b" 3', 2, 3),
        ("ŷ = b₀ + b₁x, b₀ = 2, b₁ = 3", 3, 2),
        ("slope = 2, y-intercept = -3", 2, -3),
        ("y-hat = 53.85 + 1.64x", 1.64, 53.85),
        ("ŷ=−1.64x−53.85", -1.64, -53.85),
        (r"$\hat{y} = 3 + -2x$", -2, 3),
        ("y = 3 - x", -1, 3),
        ("y = (2/3)x + 4", 2 / 3, 4),
        ("tuition = 7600 + 288(years since 2010)", 288, 7600),
        ("log(y-hat) = 1.2 + 0.3x", 0.3, 1.2),
        ("y = 2x", 2, 0),
        ("y = 3 + (-2)x.", -2, 3),
        ("y = 1E-05x + 2e3", 1e-5, 2000),
        ("y = a + bx = 3 + 2x", 2, 3),
        ("s = 3 + 2t", 2, 3),
        ("price = 21,752.5 - 1,354(age)", -1354, 21752.5),
        ("y = 53,85 + 1,64x", 1.64, 53.85),
        ("The line is height = 3\n + 2 × shoe size, where n = 8", 2, 3),
        ("Coefficients:\n(Intercept)   size\n  3.5   -2.25", -2.25, 3.5),
        ("Predictor Coef\nConstant 3.5\nTest 1 2.25", 2.25, 3.5),
    ],
)
def test_screens_and_equations(text, slope, intercept):
    fit = lsrl.from_output(text)
    assert (fit.slope, fit.intercept) == (slope, intercept)


@pytest.mark.parametrize(
    "figures",
    [
        ", r^2 = 0.64",
        " R² = 0.64",
        " (r = -0.8)",
        " with an r-squared of 64%",
        "; R-Sq(adj) = 49.0% R-Sq = 64.0%",
        "\nAdjusted R-squared: 0.49, Multiple R-squared: 0.64",
        ", adj. r2 = .49, r2 = .64",
        "\nR-Sq (pred) = 25% R-Sq = 64",
        "\nMultiple R 0.8",
    ],
)
def test_r_has_the_slopes_sign_and_never_comes_from_the_adjusted_figure(figures):
    assert lsrl.from_output("y = 90 - 2x" + figures).r == pytest.approx(-0.8)


@pytest.mark.parametrize(
    "label", ["R-Sq(adj)", "adjusted\nr²", "R^2 adj", "Adj R-Sq", "R squared (adjusted)"]
)
def test_the_adjusted_figure_alone_leaves_r_unknown(label):
    assert math.isnan(lsrl.from_output(f"y = 90 - 2x, {label} = 49%").r)


def test_names_and_units_come_from_the_equation_unless_given():
    text = "predicted height (inches) = 53.85 + 1.64(shoe size)"
    assert (
        "1 in shoe size, the predicted height increases by 1.64 inches"
        in lsrl.from_output(text).sentences.slope
    )
    renamed = lsrl.from_output(text, names={"x": "size"}, units={"height": "cm"})
    assert "1 in size, the predicted height increases by 1.64 cm" in renamed.sentences.slope


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Found no slope"),
        ("size,height\n6;64", "Found no slope"),
        ("LinReg\na=2\nb=3", "whether a or b is the slope"),
        ("y=ax+b\ny=a+bx\na=2\nb=3", "two forms"),
        ("y=ax+b\na=2", "needs a and b"),
        ("y=ax+b\na=2\nb=3\na=4", "both 2 and 4"),
        ("QuadReg\ny=ax²+bx+c\na=1\nb=2\nc=3", "a curve"),
        ("y=a*b^x\na=2\nb=3", "whether a or b"),
        ("Med-Med\ny=ax+b\na=2\nb=3", "median-median"),
        ("y = 1 + 2x + 3z", "multiple regression"),
        ("y = 1 + 2x\n - 3z", "multiple regression"),
        ("y = 1 + 2x - z", "multiple regression"),
        ("y = 1 + 2x²", "as a straight line"),
        ("y = 1 + 2x squared", "as a straight line"),
        ("y = 1 + 2(x - 5)", "as a straight line"),
        ("y = 1 + 1/2x", "as a straight line"),
        ("y = 2e^(3x)", "as a straight line"),
        ("2y = 4 + 6x", "as a straight line"),
        ("y - 3 = 2x + 1", "as a straight line"),
        ("y = 1 + 2x; y = 5 + 2x", "both 1 and 5"),
        ("y = 1,200 + 3x", "what the comma"),
        ("y = 1 + 2x, r = -0.8", "same sign"),
        ("y = 1 + 2x, r = 0.8, r² = 0.8", "does not square"),
        ("y = 1 + 2x, r² = 64", "between 0 and 1"),
        ("y = 1 + 2x, r = 4/5", "Cannot read the number"),
        ("y = 1 + 0.000x, r² = 0.5", "rounded to 0"),
        ("y = 1 + 1e-999x", "too small"),
        (R.replace("---", "Age  0.500 0.250 2.000 0.1\n---"), r"several terms \('Size' and 'Age'\)"),
        (R.replace("---", "Age  NA NA NA NA\n---"), "several terms"),
        (R.replace("on 1 and", "on 2 and"), "several terms"),
        (NEW_MINITAB.replace("\n\nModel", "\nSex\n  M\t1.0\t0.5\t2.00\t0.1\t1.00\n\nModel"), "several terms"),
        (R.replace("t value", "z value"), "another model"),
        (R.replace("(Intercept)", "Age"), "through the origin"),
        (R + R, "several tables"),
        (R.replace("53.852      2.010  26.798 1.78e-07 ***", "53.8"), "cut short"),
        ("y = 1 + 2x, s = 1.\n~1688", "Cannot read the number"),
        (R.replace("Multiple R-squared:  0.9024,\tAdj", "Adj "), "the adjusted one"),
        (TI_TEST.replace("53.8516", "53.\n8516").replace("1.63898", "1.6\n3898"), "Cannot read the number"),
        (OLD_MINITAB.replace("1.6390", ""), "does not add up"),
        (EXCEL.replace("1.638981", ""), "does not add up"),
        ("y=ax+b\na=1'.64\nb=3", "Cannot read the number"),
        (OLD_MINITAB.replace("+ 1.64", "- 1.64"), "slope as both"),
        ("y = 1 + 2x\n" * 10_000, "too long"),
    ],
    ids=lambda text: text[:24],
)
def test_what_is_unclear_is_refused_with_the_cause(text, cause):
    with pytest.raises(lsrl.DataError, match=cause):
        lsrl.from_output(text)


def test_n_must_agree_with_the_output():
    with pytest.raises(lsrl.DataError, match="output has n = 8"):
        lsrl.from_output(R, n=9)


@pytest.mark.parametrize("layout", FULL)
def test_output_with_lines_lost_is_read_rightly_or_refused(layout):
    lines, dice, read = FULL[layout][0].splitlines(), random.Random(1), 0
    for _ in range(60):
        try:
            fit = lsrl.from_output("\n".join(line for line in lines if dice.random() > 0.15))
        except lsrl.DataError:
            continue
        read += 1
        assert (fit.slope, fit.intercept) == pytest.approx((SLOPE, INTERCEPT), rel=1e-3)
        for found, true in ((fit.r_squared, R_SQUARED), (fit.residual_sd, S), (fit.n, 8)):
            assert math.isnan(found) or found == pytest.approx(true, rel=1e-3)
    assert read > 10


@given(st.sampled_from(list(FULL)), st.integers(0, 900), st.integers(0, 20), st.text(max_size=8))
def test_damaged_output_is_described_or_refused(layout, at, lost, inserted):
    text = FULL[layout][0]
    try:
        shown = str(lsrl.from_output(text[:at] + inserted + text[at + lost :]))
    except lsrl.DataError as error:
        assert str(error).endswith((".", "?"))
    else:
        assert "predicted" in shown


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_command_reads_a_file(cli, tmp_path, encoding):
    (tmp_path / "out.txt").write_text("y=ax+b\na=-2\nb=90\nr²=0.64", encoding=encoding)
    record = json.loads(cli("from-output", "out.txt", "--predict", 10, "--json").out)
    assert (record["r"], record["predictions"][0]["predicted"]) == (-0.8, 70)


def test_the_command_reads_standard_input_and_a_typed_equation(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(R.encode())))
    assert "predicted Height = 53.852 + 1.639 × Size" in cli("from-output", "-").text
    assert cli("from-output", "y = 1 + 2x", "--x-range", 0, 5, "--predict", 9).status == 3


def test_the_command_names_what_is_wrong(cli, tmp_path):
    (tmp_path / "book.xlsx").write_bytes(b"PK\0\0")
    (tmp_path / "out.txt").write_text(R)
    assert "Cannot read absent.txt" in cli("from-output", "absent.txt").err
    assert "not a text file" in cli("from-output", "book.xlsx").err
    assert cli("from-output", "out.txt", "--report", "out.txt").status == 2
    assert (tmp_path / "out.txt").read_text() == R


def test_a_table_gives_the_tests_and_intervals_of_its_standard_errors():
    fit = lsrl.from_output(R)
    fit.save("model.json")
    for slope in (each.coefficients().row(1, named=True) for each in (fit, lsrl.load("model.json"))):
        # As Excel prints them above.
        assert (slope["low"], slope["high"]) == pytest.approx((1.100582, 2.177381), rel=1e-3)


def test_a_logged_y_keeps_its_name_takes_no_unit_and_is_undone(cli):
    ran = cli("from-output", "ln(weight) = 1 + 2x", "--predict", 1)
    assert "predicted ln(weight) is 3." in ran.text
    assert f"Undoing the log gives weight = {math.exp(3):.2f}." in ran.text
    assert cli("from-output", "ln(weight) = 1 + 2x", "--y-unit", "grams").status == 2


def test_the_printed_t_stands_where_the_error_has_one_digit():
    fit = lsrl.from_output(
        "Predictor Coef SE Coef T P\nConstant 53.852 2.009 26.80 0\nshoe 0.002 0.001 3.20 0.019\nn = 8"
    )
    assert fit.coefficients()["t"][1] == pytest.approx(3.2)


@pytest.mark.parametrize(("t", "error"), [("4", 0.5), ("2.12", None), ("-4", None), ("0", None)])
def test_a_calculators_t_gives_the_slopes_error_if_it_agrees_with_r(t, error):
    screen = (
        f"LinRegTTest\ny=a+bx\nt={t}\np=.001\ndf=16\na=3\nb=2\ns=1.5\nr²=.5\nr=.7071"  # r² = t² / (t² + df)
    )
    assert lsrl.from_output(screen).to_dict()["coefficients"][1]["std_error"] == error
