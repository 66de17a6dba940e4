"""The running example in the layouts of Stata and SAS, and other models that look like it."""

import re

import pytest
import statsmodels.formula.api as smf
from pytest import approx

import lsrl

SHOES = {"size": [6, 7, 8, 8.5, 9, 10, 11, 12], "height": [64, 65, 68, 66, 70, 69, 72, 74]}
STATA = """\
. regress height size

      Source |       SS           df       MS      Number of obs   =         8
-------------+----------------------------------   F(1, 6)         =     55.49
       Model |  75.8028793         1  75.8028793   Prob > F        =    0.0003
    Residual |  8.19712071         6  1.36618678   R-squared       =    0.9024
-------------+----------------------------------   Adj R-squared   =    0.8862
       Total |          84         7          12   Root MSE        =    1.1688

------------------------------------------------------------------------------
      height | Coefficient  Std. err.      t    P>|t|     [95% conf. interval]
-------------+----------------------------------------------------------------
        size |   1.638981   .2200321     7.45   0.000     1.100582     2.17738
       _cons |   53.85161   2.009491    26.80   0.000     48.93456    58.76865
------------------------------------------------------------------------------
"""
SAS = """\
The REG Procedure
Model: MODEL1
Dependent Variable: height

Number of Observations Read           8
Number of Observations Used           8

                                Sum of        Mean
Source             DF          Squares      Square    F Value    Pr > F
Model               1         75.80288    75.80288      55.49    0.0003
Error               6          8.19712     1.36619
Corrected Total     7         84.00000

Root MSE              1.16884    R-Square     0.9024
Dependent Mean       68.50000    Adj R-Sq     0.8862
Coeff Var             1.70633

                     Parameter    Standard
Variable     DF       Estimate       Error    t Value    Pr > |t|
Intercept     1       53.85161     2.00949      26.80      <.0001
size          1        1.63898     0.22003       7.45      0.0003
"""
SAS_GLM = """\
The GLM Procedure
Dependent Variable: height
Source DF Sum of Squares Mean Square F Value Pr > F
Model 1 75.80287929 75.80287929 55.49 0.0003
Error 6 8.19712071 1.36618678
Corrected Total 7 84.00000000
R-Square Coeff Var Root MSE height Mean
0.902415 1.706333 1.168838 68.50000
Source DF Type I SS Mean Square F Value Pr > F
size 1 75.80287929 75.80287929 55.49 0.0003
Parameter Estimate Standard Error t Value Pr > |t|
Intercept 53.85160576 2.00949100 26.80 <.0001
size 1.63898117 0.22003210 7.45 0.0003
"""
LAYOUTS = {
    "Stata": STATA,
    "older Stata": STATA.replace("Coefficient  Std. err.", "Coef.   Std. Err.").replace(
        "F(1, 6)", "F(  1,     6)"
    ),
    "SAS": SAS,
    "SAS with labels": SAS.replace("Variable     DF", "Variable Label DF")
    .replace("Intercept  ", "Intercept Intercept")
    .replace("size   ", "size Shoe size 1 or more"),
    "SAS's GLM": SAS_GLM,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_line_r_s_n_and_names(layout):
    fit = lsrl.from_output(LAYOUTS[layout])
    exact = (1480 / 903, 48628 / 903, 34225 / 37926, (84 * 3701 / 37926 / 6) ** 0.5, 8)
    assert (fit.slope, fit.intercept, fit.r_squared, fit.residual_sd, fit.n) == approx(exact, rel=1e-4)
    assert (fit.to_dict()["x"], fit.to_dict()["y"]) == (["size"], "height")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (STATA.replace("height size", "height size [aw=w]"), "weighted"),
        ("(sum of wgt is 36)\n" + STATA, "weighted"),
        ("Median regression\n" + STATA, "quantile"),
        ("Robust regression\n" + STATA, "robust"),
        ("Fixed-effects (within) regression\n" + STATA, "another model"),
        (STATA.replace("       _cons", "age | 2 1 2.00 0.1 0 4\n_cons"), "several terms"),
        (SAS.replace("Number of", "Weight: w\nNumber of", 1), "weighted"),
        (SAS.replace("The REG", "The AUTOREG"), "another model"),
        (SAS + "age 1 2.0 1.0 2.00 0.1\n", "several terms"),
        (SAS + SAS, "one regression at a time"),
        ("Call:\nlqs.formula(formula = y ~ x)\nCoefficients:\n(Intercept) x\n1.5 2.5", "another model"),
        (
            "Call:\nlm(formula = y ~ x, data = d, \n    weights = w)\nCoefficients:\n(Intercept) x\n1.5 2.5",
            "weighted",
        ),
        ("Call:\nlm(formula = y ~ x, offset = z)\nCoefficients:\n(Intercept) x\n1.5 2.5", "offset"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_other_models_are_refused_by_name(text, cause):
    with pytest.raises(lsrl.DataError, match=cause):
        lsrl.from_output(text)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("model", ["wls", "gls", "glsar", "rlm", "quantreg", "glm"])
@pytest.mark.parametrize("summary", ["summary", "summary2"])
def test_statsmodels_other_models_are_refused(model, summary):
    text = str(getattr(getattr(smf, model)("height ~ size", SHOES).fit(), summary)())
    with pytest.raises(lsrl.DataError, match="not of an ordinary"):
        lsrl.from_output(text)


@pytest.mark.parametrize("name", ["weight", "weights", "Weight", "offset", "robust", "tau"])
def test_a_variable_may_be_called_like_a_method(name):
    for text in (
        STATA,
        SAS,
        "Call:\nlm(formula = height ~ size, data = d)\nCoefficients:\n(Intercept) size\n53.852 1.639",
    ):
        for old in ("size", "height"):
            assert lsrl.from_output(text.replace(old, name)).slope == approx(1480 / 903, rel=1e-4)


def test_robust_errors_leave_the_line_and_are_not_taken_for_the_usual_ones():
    fit = lsrl.from_output(STATA.replace("      height |", "| Robust\nheight |"))
    assert fit.slope == 1.638981 and fit.to_dict()["coefficients"][1]["std_error"] is None


def test_a_damaged_standard_error_of_the_estimate_is_not_read_up_to_the_damage():
    text = (
        "Model R R Square Adjusted R Square Std. Error of the Estimate\n1 .950a .902 .886 {}\n"
        "Model Unstandardized Coefficients\n1 (Constant) 53.852 2.009 26.799 .000\nSize 1.639 .220 .950 "
        "7.449 .000"
    )
    assert lsrl.from_output(text.format("1.169")).residual_sd == 1.169
    with pytest.raises(lsrl.DataError, match="Cannot read the number"):
        lsrl.from_output(text.format("1é.169"))


@pytest.mark.parametrize("layout", ["SAS", "SAS with labels", "SAS's GLM"])
@pytest.mark.parametrize("last", ["t Value\tPr > |t|", "t\nValue\tPr >\n|t|"])
def test_sas_headings_may_wrap_inside_their_cells(layout, last):
    text = re.sub(r" +Parameter +Standard\n", "", LAYOUTS[layout])
    text = re.sub(r"Estimate +(Standard )?Error.*", f"Parameter\nEstimate\tStandard\nError\t{last}", text)
    fit = lsrl.from_output(text)
    assert (fit.slope, fit.intercept, fit.n) == approx((1480 / 903, 48628 / 903, 8), rel=1e-4)


def test_spss_with_decimal_commas():
    fit = lsrl.from_output(
        "Model\tR\tR Square\tAdjusted R Square\tStd. Error of the Estimate\n1\t,950a\t,902\t,886\t1,169\n"
        "a. Predictors: (Constant), Size\nModel\tUnstandardized Coefficients\n"
        "1\t(Constant)\t53,852\t2,009\t\t26,799\t<,001\n\tSize\t-1,639\t,220\t-,950\t-7,449\t,000"
    )
    assert (fit.slope, fit.intercept, fit.r_squared, fit.residual_sd) == approx(
        (-1.639, 53.852, 0.902, 1.169)
    )
