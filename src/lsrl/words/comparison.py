"""How fits differ, in words."""

import math
from collections.abc import Sequence

from lsrl.core.distributions import FTest
from lsrl.inference.comparison import Entry, are_comparable
from lsrl.model.model import Model
from lsrl.words.equation import term_name
from lsrl.words.numbers import correlation, counted, f_text, joined, percent, significant
from lsrl.words.sentences import r_squared_symbol
from lsrl.words.values import change_text, fitted_name

# Leave-one-out errors closer than this are within their own noise.
_TIE = 0.02


def labels_for(models: Sequence[Model]) -> list[str]:
    """The shortest descriptions that tell the fits apart."""
    one_y = len({fitted_name(model.y, model.terms.response) for model in models}) == 1

    def formula(model: Model) -> str:
        terms = model.terms
        text = " + ".join(
            term_name(
                tuple(each._replace(powers=(1,)) for each in term) if terms.is_switched else term, model.xs
            )
            for term in terms.terms
        )
        text = text if one_y else f"{fitted_name(model.y, terms.response)} on {text}"
        text += {1: "", 2: ", quadratic", 3: ", cubic"}.get(
            terms.degree, f", degree {terms.degree}"
        ) * terms.is_switched
        return (
            text
            + ", through the origin" * (not terms.intercept)
            + (f", weighted {model.weighting.rule}" if model.weighting else "")
        )

    def excluded(model: Model) -> str:
        return (
            f"without {counted(model.left_out['excluded'].count, 'row')}"
            if "excluded" in model.left_out
            else "all rows"
        )

    def file(model: Model) -> str:
        return model.inputs[0].name if len(model.inputs) == 1 else ""

    for describe in (formula, excluded, file):
        if len(set(labels := list(map(describe, models)))) == len(models) and all(labels):
            return labels
    return [f"fit {number}" for number in range(1, len(models) + 1)]


def comparison_sentences(
    entries: Sequence[Entry], labels: Sequence[str], nested: Sequence[tuple[int, int, FTest]] = ()
) -> list[str]:
    named = [(f"“{label}”", entry.model) for label, entry in zip(labels, entries)]
    (_, first), (_, second) = named[:2]
    if (
        len(entries) == 2
        and first.terms.is_line
        and second.terms.is_line
        and (first.xs[0], first.y) == (second.y, second.xs[0])
        and abs(first.r - second.r) < 1e-9
    ):
        return [
            "The linear association is equally strong in both (r = "
            f"{correlation(first.r, first.is_perfect)}).",
            reverse_sentence(first, second),
        ]
    tests = [
        f"The terms that {named[large][0]} adds to {named[small][0]} "
        f"improve the fit by {'more' if test.p_value < 0.05 else 'no more'} than chance could "
        f"({f_text(test)})."
        for small, large, test in nested
        if not math.isnan(test.f)
    ]
    sentences = [
        _strength(named),
        *_slopes(named),
        *tests,
        _prediction(entries, [label for label, _ in named]),
    ]
    if len({model.terms.intercept for _, model in named}) > 1:
        sentences.append(
            "The R² of a fit through the origin is uncentred, so it is not ranked against the others."
        )
    if len({model.terms.response for _, model in named}) > 1:
        sentences.append(
            "r² and the residual sd of a fit to a transform of y are on that scale, so they cannot say "
            "whether it predicts y more closely."
        )
    return sentences


def reverse_sentence(forward: Model, backward: Model) -> str:
    x, y, slope = forward.xs[0].name, forward.y.name, forward.solution.slope
    text = f"The line that predicts {x} from {y} has slope {significant(backward.solution.slope)}"
    if forward.is_perfect:
        return f"{text}, which is 1/slope only because every point lies on the line."
    inverse = f", not 1/{significant(slope)} = {significant(1 / slope)}" if slope else ""
    return (
        f"{text}{inverse}. It is another line, because it makes the squared errors in {x} least, not those "
        f"in {y}. The two slopes multiply to r² = {correlation(forward.r_squared)}, not to 1."
    )


def _strength(named: list[tuple[str, Model]]) -> str:
    lines = sorted(
        ((label, model) for label, model in named if not math.isnan(model.r)),
        key=lambda each: -abs(each[1].r),
    )
    figures = [f"{label} (r = {correlation(model.r, model.is_perfect)})" for label, model in lines]
    if len(lines) < 2:
        shares = [
            f"{label} has {r_squared_symbol(model)} = {percent(model.r_squared, model.is_perfect)}"
            for label, model in named
        ]
        return f"r measures only a straight line's association, so it cannot rank these: {joined(shares)}."
    if abs(lines[0][1].r) - abs(lines[-1][1].r) < 0.0005:
        return f"The linear association is equally strong for {joined(figures)}."
    degree = "stronger" if len(lines) == 2 else "strongest"
    signs = (
        " Strength goes by the size of r, not its sign."
        if len({model.r > 0 for _, model in lines}) > 1
        else ""
    )
    return (
        f"The linear association is {degree} for "
        f"{figures[0]}{' than for' if len(lines) == 2 else ', then'} {joined(figures[1:])}.{signs}"
    )


def _slopes(named: list[tuple[str, Model]]) -> list[str]:
    (base_label, base), sentences, apart = named[0], [], []
    old = base.solution.slope
    for label, model in named[1:]:
        new = model.solution.slope
        scales = [(m.xs, m.y, m.terms.factors, m.terms.response) for m in (base, model)]
        if scales[0] != scales[1] or math.isnan(old + new):
            apart.append((label, new))
            continue
        if math.isclose(old, new, rel_tol=5e-4):
            sentences.append(f"The slope is the same for {base_label} and {label}: {significant(old)}.")
            continue
        how = "steeper" if abs(new) > abs(old) else "flatter"
        if old * new < 0:
            how = "its direction reverses"
        elif old:
            how = f"{significant(abs(new / old - 1) * 100, 2)}% {how}"
        sentences.append(
            f"The slope changes from {significant(old, 4)} for {base_label} to {significant(new, 4)} for "
            f"{label}: {how}."
        )
    if apart:
        slopes = [
            f"{significant(slope)} for {label}"
            for label, slope in [(base_label, old), *apart]
            if not math.isnan(slope)
        ]
        if len(slopes) > 1:
            sentences.append(
                f"The slope is {joined(slopes)}. These are in different units, so a steeper one is not a "
                "stronger one."
            )
        else:
            sentences.append("A curve, or a model with several predictors, has no single slope to compare.")
    return sentences


def best_predictor(entries: Sequence[Entry]) -> int | None:
    errors = [entry.leave_one_out for entry in entries]
    if not are_comparable(entries) or not all(map(math.isfinite, errors)):
        return None
    best, runner_up = sorted(errors)[:2]
    return (
        errors.index(best)
        if best < runner_up * (1 - _TIE) and not all(e.model.is_perfect for e in entries)
        else None
    )


def _prediction(entries: Sequence[Entry], labels: list[str]) -> str:
    if any(entry.errors is None for entry in entries):
        return "Without the rows behind every fit, their predictions cannot be ranked."
    if not are_comparable(entries):
        return (
            "These fits were not made on the same rows and the same y, so their predictions are not ranked."
        )
    if not all(math.isfinite(entry.leave_one_out) for entry in entries):
        return "One of these fits cannot be made with a row left out, so their predictions are not ranked."
    y, ranked = entries[0].model.y, sorted(zip((entry.leave_one_out for entry in entries), labels))
    (least, best), (next_least, runner_up) = ranked[:2]
    basis = f"On the same {entries[0].model.n:,} rows, and in the units of {y.name},"
    if best_predictor(entries) is None:
        sizes = {label: _complexity(entry.model) for label, entry in zip(labels, entries)}
        simpler = min(best, runner_up, key=sizes.__getitem__)
        advice = f" Prefer the simpler, {simpler}." if sizes[best] != sizes[runner_up] else ""
        return (
            f"{basis} {best} and {runner_up} predict about equally well: their leave-one-out errors are "
            f"{change_text(y, least)} and {change_text(y, next_least)}.{advice}"
        )
    return (
        f"{basis} {best} predicts better: its leave-one-out error is {change_text(y, least)}, against "
        f"{change_text(y, next_least)} for {runner_up}."
    )


def _complexity(model: Model) -> tuple[int, int]:
    return model.terms.parameters, sum(bool(each.transform) for each in model.terms.scales) + bool(
        model.terms.response
    )
