"""What the checks found: what was seen, where, how much it matters, and what to try."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lsrl.advice import READER, Aside, Message, aside, sentences
from lsrl.analysis.analysis import Analysis
from lsrl.analysis.checks.catalogue import SUBJECTS
from lsrl.analysis.checks.finding import (
    Bend,
    BoundedOutcome,
    ChiSquared,
    Collinear,
    Fan,
    Finding,
    LackOfFit,
    LevelShift,
    Overfit,
    Remembered,
    Repeats,
    Result,
    Reversal,
    Season,
    Serial,
    UnusualRows,
)
from lsrl.analysis.row_sample import RowSample
from lsrl.core.distributions import t_tail
from lsrl.core.solution import Solution
from lsrl.data.row_list import RowList
from lsrl.data.rows.evidence import MOST_ROWS_LISTED
from lsrl.model.model import NO_ROWS, Model
from lsrl.words.equation import column_names
from lsrl.words.numbers import as_given, correlation, joined, p_text, percent, significant
from lsrl.words.remedies import remedy_sentence
from lsrl.words.rows import rows_phrase
from lsrl.words.sentences import r_squared_symbol, shape_name
from lsrl.words.slopes import change_in_y
from lsrl.words.values import change_text, date_text, fitted_name, value_text

REASONS = NO_ROWS | {
    "few rows": "there are too few rows to tell",
    "few values": "x has too few different values to tell",
    "no groups": "no other column splits the rows into a few groups",
    "no slope": "no predictor has a single slope",
    "no numbers": "no predictor is a number",
    "no dates": "no column gives a date for every row",
    "few cycles": "the dates do not cover two cycles",
    "no time": "no column gives the time",
    "few times": "there are too few different times to tell",
    "no series": "the rows are not one series in time",
    "no scatter": "the fit leaves no scatter",
    "no subjects": "no other column splits the rows into eight or more groups",
    "clustered": "the rows are repeats, and errors for those allow for it",
    "binary": "y is a yes or no",
    "skipped": "the checks were turned off",
}
FEW_ROWS = 20
_LEAST_CHANCE = 0.02
_NOTHING_WORKS = {
    "curvature": "No transform, low degree or further term that was tried straightens it.",
    "spread": "No transform or weighting that was tried evens it out.",
    "season": "A level for each season was tried, and does not mend the fit by itself.",
    "collinearity": "Leaving out any one of them is not enough to cure that.",
}


def findings_of(analysis: Analysis) -> list[Finding[Message]]:
    return [finding_of(result, analysis.model, analysis.sample) for result in analysis.results]


def finding_of(result: Result, model: Model, sample: RowSample | None) -> Finding[Message]:
    rows, named = RowList(), ""
    if result.count and sample:
        first = result.indices[:MOST_ROWS_LISTED]
        rows = sample.locate(first, result.count)
        named = rows_phrase(rows, [sample.name_of(index) for index in first[:10].tolist()])
    message: Message
    if result.reason:
        message = f"Not checked for {SUBJECTS[result.kind]}: {REASONS[result.reason]}."
    elif isinstance(result, LevelShift) and sample:
        message = sentences(_step(result, model, sample), _advice(result, model))
    elif result.flagged:
        message = sentences(_message(result, model, rows, named), _advice(result, model))
    elif isinstance(result, ChiSquared):
        message = f"The stated uncertainties explain the scatter ({_chi_squared(result)})."
    elif result.kind == "repeats" and model.error_options.cluster:
        columns = joined([each.header for each in model.error_options.cluster], "or")
        message = f"The errors allow for repeats with the same {columns}."
    elif is_allowed_for(result, model):
        message = (
            f"There is some sign of {SUBJECTS[result.kind]}, and the intervals and tests allow for that."
        )
    else:
        message = " ".join(
            [f"No sign of {SUBJECTS[result.kind]}{caveat(model)}.", *near_misses(result, sample)]
        )
    remedy = dict(result.remedy.arguments) if result.remedy else None
    return Finding(result.kind, result.status, rows.count, list(rows.rows), message, list(rows.files), remedy)


def _step(step: LevelShift, model: Model, sample: RowSample) -> str:
    assert sample.clock is not None
    clock = sample.clock
    parts = [sample.block.times[name] for name, _ in clock.parts]
    last = int(np.nanargmin(np.abs(sample.times - step.after)))
    if clock.is_date:
        when = date_text(step.after, parts[0].zone)
    else:
        when = ", ".join(as_given(float(each.values[last])) for each in parts)
    return (
        f"The level steps {'up' if step.size > 0 else 'down'} after {clock.name} {when}, by about "
        f"{change_in_y(model, step.size).lstrip('+-')}, and the {shape_name(model)} does not follow that. "
        "The step was placed by looking at the data."
    )


def is_allowed_for(result: Result, model: Model) -> bool:
    """Whether it led to the choice of errors, which heeds less than a check flags."""
    cause = {"robust": "spread", "serial": "serial", "clustered": "repeats"}.get(model.covariance.kind)
    return bool(model.errors and model.errors.basis in ("found", "hint") and result.kind == cause)


def near_misses(result: Result, sample: RowSample | None) -> list[str]:
    """Points that stand out to the eye, or by a first course's rule, but that the check lets pass."""
    if not (isinstance(result, UnusualRows) and sample):
        return []

    def named(indices: Sequence[int]) -> str:
        return rows_phrase(sample.locate(indices), list(map(sample.name_of, indices)))

    said = []
    if result.nearest is not None:
        chance = t_tail(result.distance, max(sample.n - 3, 1)) * sample.n
        verdict = "Chance could explain that, but it" if chance > _LEAST_CHANCE else "It"
        said.append(
            f"The largest residual is in {named([result.nearest])}, {significant(result.distance, 2)} "
            f"standard deviations from the pattern of the others. {verdict} is worth a look."
        )
    if beyond := result.beyond_two:
        said.append(
            f"By the textbook's rule, a residual beyond 2s marks an outlier: here, {named(beyond)}. "
            "About 1 row in 20 lies that far out by chance."
        )
    return said


def caveat(model: Model) -> str:
    n = model.n or 0
    return f", though {n} rows are too few to tell much" if n < FEW_ROWS else ""


def _message(result: Result, model: Model, rows: RowList, named: str) -> Message:
    match result:
        case Bend():
            return _bend(result, model)
        case UnusualRows(kind="outlier"):
            return _outliers(result, model, rows, named)
        case UnusualRows():
            return _influence(result, model, named)
        case Fan():
            return _fan(result, model)
        case Reversal():
            return _reversal(result, model)
        case LackOfFit():
            return _lack_of_fit(result, model, rows, named)
        case Serial():
            size = (
                f" (each has a correlation of {correlation(result.correlation)} with the "
                f"last{_apart(result)})"
                if result.correlation
                else ""
            )
            return (
                f"The residuals follow one another in time{size}, so the rows are not independent."
                + _allowed(model, "serial", "clustered")
            )
        case Season():
            cycle = {"hour": "daily", "weekday": "weekly"}.get(result.period, "yearly")
            return (
                f"There is a {cycle} season: the residuals are high and low by the {result.period}, again "
                "and again. It hides in the typical error, and can tilt the trend."
            )
        case Overfit():
            return (
                f"The model is overfitted: with {model.terms.parameters} coefficients for {model.n} rows, it "
                f"misses new cases by {significant(result.ratio, 2)} times as much as its own rows suggest."
            )
        case BoundedOutcome():
            return _outcome(result, model)
        case Remembered():
            return f"When it was fitted: {result.message}"
        case Repeats():
            return (
                f"The rows are repeats: among those with the same {joined(list(result.columns), 'or')}, the "
                f"residuals {'share a trend or run together' if result.is_term else 'are alike'}."
                + _allowed(model, "clustered", "serial")
            )
        case ChiSquared():
            ratio = math.sqrt(result.value / result.dof)
            verdict = (
                "Either they are too small or the model is wrong, and the intervals, which trust them, are "
                "too narrow."
                if ratio > 1
                else "They are likely overstated, which makes the intervals too wide."
            )
            return (
                f"The scatter is {significant(ratio, 2)} times what the stated uncertainties allow "
                f"({_chi_squared(result)}). {verdict}"
            )
        case Collinear():
            names = joined([model.xs[at].name for at in result.predictors[:8]])
            return (
                f"{names} carry nearly the same information, which makes a coefficient up to "
                f"{significant(math.sqrt(result.inflation), 2)} times as uncertain. Predictions inside "
                "the data are unharmed, but do not read these coefficients one by one."
            )
    raise TypeError(result)


def _outcome(result: BoundedOutcome, model: Model) -> str:
    if model.is_binary:
        return (
            f"{model.y.name} is a yes or no, so the predictions are probabilities, and a straight line can "
            "leave the range 0 to 1. Logistic regression is the usual model."
        )
    share = percent(round(result.below_zero, 2), is_perfect=True)
    return (
        f"{model.y.name} is never below zero, but for {share} of the rows the "
        "interval for one case reaches there. If it is a count, Poisson regression is the usual model."
    )


def _apart(result: Fan | Serial) -> str:
    return ", apart from what else was found" * result.is_adjusted


def _chi_squared(result: ChiSquared) -> str:
    return f"χ² = {significant(result.value)} on {result.dof:,} degrees of freedom, {p_text(result.p_value)}"


def _allowed(model: Model, *kinds: str) -> str:
    """What the intervals make of a finding."""
    if model.covariance.kind in kinds:
        return " The intervals and tests allow for that."
    if model.errors and model.errors.basis == "few rows":
        return " The rows are too few for the intervals to allow for that."
    if model.errors and model.errors.basis != "asked":
        return " The intervals are not adjusted for that."
    return " The intervals and tests that were asked for do not allow for that, and may mislead."


def _advice(result: Result, model: Model) -> Message:
    """Leaving rows out is worded by the finding itself, which must not urge it."""
    if isinstance(result, Repeats) and model.covariance.kind in ("clustered", "serial"):
        return ""
    if result.remedy and list(result.remedy.change) != ["exclude"]:
        return remedy_sentence(model, result.kind, result.remedy)
    return "" if result.remedy or isinstance(result, Remembered) else _NOTHING_WORKS.get(result.kind, "")


def _bend(bend: Bend, model: Model) -> str:
    along = (
        f" with {model.xs[model.terms.scales[bend.predictor].variable].name}"
        if len(model.xs) > 1 and bend.predictor is not None
        else ""
    )
    seen = f"The pattern bends{along}" if shape_name(model) == "line" else f"The residuals still bend{along}"
    return f"{seen}, so predictions are too high in places and too low in others."


def _without(model: Model, other: Solution | None, count: int) -> str:
    them = "it" if count == 1 else "them"
    if other is None:
        return f"Without {them}, no {shape_name(model)} could be fitted at all."
    symbol = r_squared_symbol(model)
    r_squared = (
        f"{symbol} is {correlation(other.r_squared, other.is_perfect)} instead of "
        f"{correlation(model.r_squared, model.is_perfect)}"
    )
    pairs = [(other.r_squared, model.r_squared), *zip(other.coefficients, model.solution.coefficients)]
    if all(math.isclose(new, old, rel_tol=1e-4) for new, old in pairs):
        return f"Without {them}, the slope and {symbol} barely change."
    if other.terms.levels != model.terms.levels:
        return f"Without {them}, one level has no rows left, and {r_squared}."
    if model.terms.count > 1:
        solution, first = model.solution, model.terms.intercept
        changes = list(
            zip(column_names(model), other.coefficients, solution.coefficients, solution.std_errors)
        )
        name, new, old, _ = max(changes[first:], key=lambda each: abs(each[1] - each[2]) / (each[3] or 1))
        return (
            f"Without {them}, the coefficient of {name} is {significant(new)} instead of "
            f"{significant(old)}, and {r_squared}."
        )
    digits = next(
        (d for d in range(3, 6) if significant(other.slope, d) != significant(model.solution.slope, d)), 3
    )
    return (
        f"Without {them}, the slope is {significant(other.slope, digits)} instead of "
        f"{significant(model.solution.slope, digits)}, and {r_squared}."
    )


def _how_to_exclude(rows: RowList) -> Aside | str:
    if rows.files or rows.count > 10:
        return ""
    return aside(exclude=list(rows.rows))


def _outliers(found: UnusualRows, model: Model, rows: RowList, named: str) -> Message:
    is_one = found.count == 1
    side = {1: "far above", -1: "far below", 0: "far from"}[found.side]
    size = (
        "more than 1,000"
        if found.distance > 1000
        else f"{'' if is_one else 'up to '}{significant(found.distance, 2)}"
    )
    estimate = " The count is estimated from a sample." if found.is_estimate else ""
    return (
        t"{named[0].upper()}{named[1:]} {'lies' if is_one else 'lie'} {side} the "
        t"{'curved pattern' if found.is_from_curve else 'pattern'} of the others, by "
        t"{size} standard deviations.{estimate} {_without(model, found.without, found.count)} Check "
        t"{'it' if is_one else 'them'} against the source, and leave rows out{_how_to_exclude(rows)} only "
        t"if they are wrong or do not belong."
    )


def _influence(found: UnusualRows, model: Model, named: str) -> str:
    names = model.xs[0].name if len(model.xs) == 1 else "the predictors"
    return (
        f"The {shape_name(model)} rests on {named}, far from the other rows in {names}. "
        f"{_without(model, found.without, found.count)} Such a row need not be wrong: report both fits, "
        "or gather more data out there."
    )


def _fan(fan: Fan, model: Model) -> str:
    along = (
        model.xs[0].name
        if len(model.xs) == 1 and not model.terms.categories
        else f"the predicted {model.y.name}"
    )
    wide, narrow = ("high", "low") if fan.ratio > 1 else ("low", "high")
    return (
        f"The spread is unequal: it is about {significant(max(fan.ratio, 1 / fan.ratio), 2)} times as wide "
        f"in the third of the rows where {along} is {wide} as in the third where it is "
        f"{narrow}{_apart(fan)}. That does not bias the {shape_name(model)}, but the typical error is too "
        "small at the wide end and too large at the other." + _allowed(model, "robust", "clustered", "serial")
    )


def _reversal(found: Reversal, model: Model) -> Message:
    which = f" for {column_names(model)[found.coefficient]}" * (model.terms.count > 1)
    groups = (
        "every group" if found.opposed == found.groups else f"{found.opposed} of the {found.groups} groups"
    )
    return (
        t"The direction reverses within groups (Simpson's paradox): the slope{which} is "
        t"{significant(model.solution.coefficients[found.coefficient])} overall, but "
        t"{significant(found.within_slope)} among rows with the same {found.column}, and has that sign in "
        t"{groups}. The overall line mostly reflects how the groups differ. You can fit each group "
        t"apart{aside(by=found.column)}."
    )


def _lack_of_fit(found: LackOfFit, model: Model, rows: RowList, named: str) -> Message:
    x = model.xs[0]
    if found.level is None:
        return (
            f"The averages at repeated values of {x.name} stray from the {shape_name(model)} by more than "
            "the repeats differ from one another: a level for each would cut the squared error by "
            f"{percent(round(found.share, 2))}. "
            f"Look for something that changed between one {x.name} and the next."
        )
    gap = (
        f"{significant(abs(math.expm1(found.gap)) * 100)}%"
        if model.terms.response == "log"
        else f"{significant(abs(found.gap))} in {fitted_name(model.y, model.terms.response)}"
        if model.terms.response
        else change_text(model.y, abs(found.gap))
    )
    return (
        t"The repeats at {x.name} = {value_text(x, found.level)}, {named}, are all off together, {gap} "
        t"{'above' if found.gap > 0 else 'below'} the pattern of the other levels. "
        t"{_without(model, found.without, found.count)} "
        t"Check how that level was prepared, and repeat it or leave it out{_how_to_exclude(rows)}."
    )


def caveats_of(analysis: Analysis) -> dict[str, str]:
    """What was flagged, for a model that will outlive its rows. No row's name goes with it."""
    sample = analysis.sample and replace(
        analysis.sample, others=replace(analysis.sample.others, name_column=None)
    )
    return {
        each.kind: READER(finding_of(each, analysis.model, sample).message)
        for each in analysis.results
        if each.flagged
    }
