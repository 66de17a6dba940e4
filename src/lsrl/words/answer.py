"""The answer to a question about a larger model, in a few sentences."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from lsrl.core.distributions import FTest
from lsrl.inference.adjusted import Difference
from lsrl.inference.combinations import basis_at, value_of
from lsrl.inference.comparison import LeaveOneOut
from lsrl.inference.headline import Headline, headline_about
from lsrl.inference.predictors import (
    Subject,
    focus_of,
    is_curved,
    is_indicator,
    partners_in,
    predictors_in,
    usual_values,
)
from lsrl.inference.sensitivity import Answer
from lsrl.inference.term_tests import overall_test
from lsrl.model.model import Model
from lsrl.words.numbers import UNDEFINED, as_given, f_text, fixed, joined, p_text, places_for, rounded, signed
from lsrl.words.rows import title
from lsrl.words.sentences import residual_sd_sentence
from lsrl.words.slopes import step_of
from lsrl.words.units import amount, with_unit
from lsrl.words.values import (
    Increment,
    bare_value,
    change_text,
    labelled,
    level_text,
    scale_name,
    value_text,
    y_name,
)

_MOST_PAIRS_NAMED = 3


def subject_name(model: Model, subject: Subject) -> str:
    return scale_name(subject.scales[0], model.xs) if subject.is_season else model.xs[subject.variable].name


def answer_title(model: Model) -> str:
    if model.focus is None or len(model.xs) == 1:
        return title(model)
    others = [x.name for at, x in enumerate(model.xs) if at != model.focus]
    allowed = joined(others) if len(others) < 6 else f"{len(others)} other predictors"
    return f"{labelled(model.y)} against {labelled(model.xs[model.focus])}, allowing for {allowed}"


def step_for(model: Model, subject: Subject) -> Increment:
    """For a number: as its slope's sentence has it where it is the focus. Otherwise about one standard
    deviation, so that predictors can be compared."""
    scale = subject.scales[0]
    if subject.levels:
        return Increment(0, "")
    slope = value_of(model, basis_at(model, {}, (model.terms.scales.index(scale),)))
    x = model.xs[subject.variable]
    if scale.transform or x.kind != "number" or subject == focus_of(model) or len(model.terms.numbers) == 1:
        return step_of(model, scale, slope)
    at = model.terms.design.positions[model.terms.scales.index(scale),]
    sd = model.solution.sd(at)
    size = float(rounded(sd, places_for(sd, 1)))
    # Whole numbers have whole sums, and nobody has half a child more.
    if model.moments.sums[0][at].denominator == model.moments.sums[at][at].denominator == 1:
        size = max(size, 1)
    return Increment(size, f"increase of {with_unit(as_given(size), x.unit, is_difference=True)} in {x.name}")


def headline_of(model: Model, subject: Subject) -> Headline:
    return headline_about(model, subject, step_for(model, subject).size)


def amount_text(model: Model, value: float, like: float) -> str:
    """A difference in the unit of an `Answer`, with its sign, to the precision of another."""
    if not math.isfinite(value):
        return UNDEFINED
    places = places_for(like if math.isfinite(like) and like else value, 3)
    if model.terms.response == "log":
        return (
            signed(
                f"{rounded(value, max(places_for(value, 3) if abs(value) >= 100 else min(places, 6), 0)):,f}"
            )
            + "%"
        )
    return signed(amount(value, places, model.y.unit, is_difference=True))


def figures(model: Model, answer: Answer) -> tuple[str, str, str]:
    like = max(abs(answer.estimate), float(np.nan_to_num(answer.high - answer.low)) / 2)
    estimate, low, high = (amount_text(model, each, like) for each in answer[:3])
    return estimate, low, high


def _compared(model: Model, answer: Answer) -> str:
    size = figures(model, answer)[0].lstrip("+-")
    return f"{size} {'higher' if answer.estimate > 0 else 'lower'}"


def comparison_text(model: Model, subject: Subject, headline: Headline) -> str:
    """To follow "higher"."""
    name, x = subject_name(model, subject), model.xs[subject.variable]
    if subject.levels or is_indicator(model, subject):
        level = headline.level if speaks_for_itself(headline.level) else f"{name} = {headline.level}"
        return f"for {level} than for {headline.versus}"
    if is_curved(model.terms, subject):
        return f"at {name} = {value_text(x, headline.level)} than at {value_text(x, headline.versus)}"
    return f"for each {step_for(model, subject).text}"


def headline_sentences(model: Model, subject: Subject, headline: Headline, *, is_first: bool) -> str:
    found = headline.of(model)
    assert found is not None
    answer = Answer.of(found, model, model)
    text = (
        f"{_opening(model, subject, is_first=is_first)} predicted {y_name(model)} is "
        f"{_compared(model, answer)} {comparison_text(model, subject, headline)}"
    )
    _, low, high = figures(model, answer)
    if not math.isfinite(answer.low):
        return f"{text}. The data cannot support an interval for that."
    pairs = math.comb(len(subject.levels), 2)
    if not is_first:
        allowing = f", allowing for all {pairs:,} pairs" if pairs > 1 else ""
        return f"{text} ({low} to {high}{allowing})."
    interval = "Tukey interval" if pairs > 1 else "interval"
    verb = "excludes" if answer.excludes_zero else "includes"
    return f"{text}. The {level_text(model)} {interval}, {low} to {high}, {verb} zero."


def _opening(model: Model, subject: Subject, *, is_first: bool) -> str:
    others = [each for each in predictors_in(model.terms) if each != subject]
    if partners := partners_in(model.terms, subject):
        return f"On average over {joined([subject_name(model, each) for each in partners])}, the"
    if not (others and is_first):
        return "The"
    if len(others) > 1:
        return "Among cases alike in the other predictors, the"
    if others[0].variable == subject.variable:
        return f"Apart from the {'season' if others[0].is_season else 'trend'}, the"
    return f"Among cases alike in {subject_name(model, others[0])}, the"


def unadjusted_sentence(model: Model, answer: Answer) -> str:
    return f"Unadjusted, it is {_compared(model, answer)}."


def unshared_sentence(model: Model, subject: Subject, partner: Subject) -> str:
    return (
        f"That is an extrapolation: some level of {subject_name(model, subject)} has no rows near the "
        f"average {subject_name(model, partner)}. Compare levels only at values that both reach."
    )


def overall_sentence(model: Model, subject: Subject, test: FTest) -> str:
    name, y = subject_name(model, subject), y_name(model)
    if math.isnan(test.p_value):
        return f"The data cannot support a test of all the levels of {name} together."
    if test.p_value < 1 - model.level:
        return f"The predicted {y} differs among the {len(subject.levels)} levels of {name} ({f_text(test)})."
    return f"Chance could explain the differences in {y} among the levels of {name} ({f_text(test)})."


def pairs_sentence(model: Model, pairs: Sequence[Difference], headline: Headline) -> str:
    """Of the pairs beside the headline's."""
    clear = [each for each in pairs if each.p_value < 1 - model.level]
    others = [each for each in clear if {each.level, each.versus} != {headline.level, headline.versus}]
    method = f"Allowing for all {len(pairs)} pairs (Tukey)"
    if not others:
        return f"{method}, no {'other pair' if clear else 'pair'} clearly differs."
    others.sort(key=lambda each: each.p_value)
    named = [
        f"{each.level} from {each.versus} ({figures(model, Answer.of(each, model, model))[0]})"
        for each in others[:_MOST_PAIRS_NAMED]
    ]
    if len(others) > _MOST_PAIRS_NAMED:
        named.append(f"{len(others) - _MOST_PAIRS_NAMED} more")
    return f"{method}, these differ too: {joined(named)}."


def interaction_sentence(model: Model, subject: Subject, partner: Subject, test: FTest) -> str:
    what, name = "difference" if subject.levels else "slope", subject_name(model, partner)
    if test.p_value < 1 - model.level:
        return f"That average hides a {what} that depends on {name} ({p_text(test.p_value)}), as below."
    chance = "" if math.isnan(test.p_value) else f" ({p_text(test.p_value)})"
    return f"It is not clear that the {what} depends on {name}{chance}."


def nothing_clear_sentence(model: Model) -> str:
    test = overall_test(model)
    if math.isnan(test.p_value):
        return "The data cannot show which predictors matter."
    if test.p_value < 1 - model.level:
        return f"The predictors matter together ({p_text(test.p_value)}), but none clearly does by itself."
    return f"No predictor clearly matters: chance could explain the whole model ({f_text(test)})."


def prediction_error_sentence(model: Model, held_out: LeaveOneOut | None) -> str:
    if not held_out or not math.isfinite(held_out.error) or model.is_perfect:
        return residual_sd_sentence(model)
    return (
        f"On new cases it typically misses by {change_text(model.y, held_out.error)} (leave-one-out; "
        f"predicted R² = {fixed(held_out.r_squared, 3)})."
    )


def comparisons_of(model: Model, subject: Subject) -> Iterator[tuple[str, Any, Any]]:
    """Each with its label, its value and the value that it is compared with."""
    x = model.xs[subject.variable]
    if subject.levels:
        yield from (
            (f"{level} vs {subject.levels[0]}", level, subject.levels[0]) for level in subject.levels[1:]
        )
    elif is_indicator(model, subject):
        yield "1 vs 0", 1, 0
    elif is_curved(model.terms, subject):
        for versus, level in pairwise(usual_values(model, subject)):
            yield f"{bare_value(x, level)} vs {bare_value(x, versus)}", level, versus
    else:
        headline, step = headline_of(model, subject), step_for(model, subject).text
        label = (
            "doubled"
            if step.startswith("doubling")
            else "+" + step.removeprefix("increase of ").removesuffix(f" in {x.name}")
        )
        yield label, headline.level, headline.versus


def speaks_for_itself(level: Any) -> bool:
    """Male needs no name of a column before it, and B, 2 and yes do."""
    return (
        isinstance(level, str)
        and len(level) > 3
        and level[0].isalpha()
        and level.lower() not in ("true", "false")
    )
