"""The models that might clear each kind of finding."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product

import numpy as np

from lsrl.analysis.checks.finding import Bend, Collinear, Repeats, Result, Reversal, Season
from lsrl.analysis.checks.reversal import groupings_of
from lsrl.analysis.remedies.trial import Base, Predictor, Trial
from lsrl.analysis.row_sample import RowSample
from lsrl.analysis.time_names import is_named_like_time
from lsrl.core.column import Column, Mask
from lsrl.core.terms import Factor, Term
from lsrl.data.values.categories import category_of, marked_rows
from lsrl.data.variable import Variable, split_unit
from lsrl.model.model import Model

_MOST_DEGREE = 4
_MOST_TERMS = 6
_BLANK = 0.25


def ideas_for(result: Result, base: Base) -> Iterator[Trial]:
    model, sample, now = base.model, base.sample, Trial.of(base)
    match result:
        case Bend():
            scales = model.terms.scales
            bent = model.terms.numbers if result.predictor is None else [scales[result.predictor].variable]
            free = now if model.terms.intercept else now.but(terms=replace(model.terms, intercept=True))
            if free is not now:
                yield free
            for rescaled in [free, *_rescalings(free, model, sample, bent)]:
                if rescaled is not free:
                    yield rescaled
                yield from _curves(rescaled, bent)
            yield from _interactions(now)
            yield from _categories(now, sample, groupings_of(sample))
        case Reversal():
            yield from _categories(now, sample, [result.column])
        case Season():
            yield from _season(now, model, sample, result.period)
        case Repeats():
            cluster = tuple(sample.others.places[name] for name in result.columns)
            yield now.but(error_options=replace(now.error_options, method="auto", cluster=cluster))
        case Collinear():
            yield from (
                each
                for variable in result.predictors
                if variable != model.focus
                for each in _without(now, variable)
            )
        case Result(kind="spread"):
            yield from _rescalings(now, model, sample, model.terms.numbers)
            yield from _weightings(now, model, sample)
        case Result(kind="chi_squared") if "sigma" in base.rows.arguments and (
            not model.weighting or isinstance(base.rows.arguments["sigma"], str)
        ):
            yield now.but(error_options=replace(now.error_options, sigma=None))
        case Result(kind="lack_of_fit" | "outlier" | "influence"):
            yield from _rescalings(now, model, sample, model.terms.numbers)
            if not result.count:
                yield from _curves(now, model.terms.numbers)


def exclusion(result: Result, base: Base) -> Iterator[Trial]:
    """Of the rows that were flagged, if they can all be named."""
    if not base.sample.file_names and 0 < result.count == len(result.indices) <= 100:
        yield Trial.of(base).but(gone=np.isin(np.arange(len(base.sample.ids)), result.indices))


def _rescalings(now: Trial, model: Model, sample: RowSample, variables: Sequence[int]) -> Iterator[Trial]:
    """Of y and of one variable, or of all the numbers at once."""

    def transforms(lowest: float, is_free: bool) -> list[str]:
        return ["", *["log"] * (lowest > 0 and is_free), *["sqrt"] * (lowest >= 0 and is_free)]

    def allowed(variable: int) -> list[str]:
        x = model.xs[variable]
        is_calendar = x.kind == "date" or (
            is_named_like_time(x.name) and (model.x_range(variable) or (0,))[0] > 1000
        )
        has_one_scale = sum(scale.variable == variable for scale in now.terms.scales) == 1
        return transforms((model.x_range(variable) or (-1,))[0], not is_calendar) * has_one_scale

    choices = [
        {},
        *(
            {at: each}
            for at in variables[:_MOST_TERMS]
            for each in allowed(at)
            if each != now.terms.transform_of(at)
        ),
    ]
    if len(now.terms.numbers) > 1 and all("log" in allowed(at) for at in now.terms.numbers):
        choices.append(dict.fromkeys(now.terms.numbers, "log"))
    responses = transforms(
        sample.lowest_y, not model.error_options.sigma and model.y.kind == "number" and not model.is_binary
    )
    for choice, response in product(choices, responses):
        terms = tuple(
            tuple(
                each
                if each.is_category
                else each._replace(transform=choice.get(each.variable, each.transform))
                for each in term
            )
            for term in now.terms.terms
        )
        if (terms, response) != (now.terms.terms, now.terms.response):
            # A root is harder to read than a log, so it counts double.
            count = (
                bool(choice) + (response != now.terms.response) + [*choice.values(), response].count("sqrt")
            )
            yield replace(
                now, terms=replace(now.terms, terms=terms, response=response), changes=now.changes + count
            )


def _curves(now: Trial, variables: Sequence[int]) -> Iterator[Trial]:
    for variable in variables[:_MOST_TERMS]:
        own = [each for each in now.terms.factors if each.variable == variable and not each.is_category]
        for degree in (
            range(max(own[0].powers) + 1, max(_MOST_DEGREE, max(own[0].powers) + 1) + 1)
            if len(own) == 1
            else ()
        ):
            curved = own[0]._replace(powers=tuple(range(1, degree + 1)))
            terms = tuple(
                tuple(curved if each == own[0] else each for each in term) for term in now.terms.terms
            )
            yield now.but(terms=replace(now.terms, terms=terms))


def _interactions(now: Trial) -> Iterator[Trial]:
    alone, present = [term[0] for term in now.terms.terms if len(term) == 1], list(map(set, now.terms.terms))
    for pair in combinations(alone[:_MOST_TERMS], 2):
        if set(pair) not in present and pair[0].variable != pair[1].variable:
            yield _adding(now, pair)


def _categories(now: Trial, sample: RowSample, headers: Iterable[str]) -> Iterator[Trial]:
    for header in headers:
        labels = sample.labels[header]
        category = category_of(labels)
        if category.missing is not None or marked_rows(category) is not None:  # the fit would lose those rows
            continue
        factor, (name, unit) = Factor(len(now.xs), "factor"), split_unit(header)
        added = Predictor(Variable(name=name, unit=unit, kind="category"), header, category.column)
        yield (wider := _adding(now.beside(added), (factor,)))
        numbers = [term for term in now.terms.terms if len(term) == 1 and not term[0].is_category]
        yield from (_adding(wider, (*term, factor)) for term in numbers[:2])


def _season(now: Trial, model: Model, sample: RowSample, period: str) -> Iterator[Trial]:
    assert sample.clock is not None
    header = sample.clock.parts[0][0]
    headers = [x.header for x in now.xs]
    if header not in headers:
        date = Variable(name=split_unit(header)[0], unit="days", kind="date")
        now = now.beside(Predictor(date, header, sample.dates))
    yield (seasonal := _adding(now, (Factor([*headers, header].index(header), period),)))
    yield from _rescalings(seasonal, model, sample, [])


def _weightings(now: Trial, model: Model, sample: RowSample) -> Iterator[Trial]:
    """Weights that the user gave as a column are their own knowledge, and stay."""
    if model.error_options.sigma or (model.weighting and not model.weighting.power):
        return
    for variable, power in product(model.terms.numbers[:_MOST_TERMS], (1, 2)):
        if model.xs[variable].kind == "number" and (model.x_range(variable) or (-1,))[0] >= 0:
            trial = now.weighted_by(variable, power)
            if (
                trial.weighting != model.weighting
                and trial.gone.sum() <= min(len(trial.gone) / 5, 100)
                and (
                    not trial.gone.any()
                    or (
                        sample.is_complete
                        and not sample.file_names
                        and _are_blanks(sample.rows.y, trial.gone)
                    )
                )
            ):
                yield trial


def _are_blanks(y: Column, rows: Mask) -> bool:
    """A blank reads next to nothing, so little goes with it. Other rows at x = 0 are data like the rest."""
    sizes = np.abs(y.floats())
    return bool(sizes[rows].mean() < _BLANK * sizes[~rows].mean())


def _adding(now: Trial, term: Term) -> Trial:
    return now.but(terms=replace(now.terms, terms=tuple(sorted((*now.terms.terms, term), key=len))))


def _without(now: Trial, variable: int) -> Iterator[Trial]:
    """Never a part of an interaction."""
    theirs = [term for term in now.terms.terms if any(each.variable == variable for each in term)]
    if max(map(len, theirs)) == 1:
        kept = (term for term in now.terms.terms if term not in theirs)
        terms = tuple(
            tuple(each._replace(variable=each.variable - (each.variable > variable)) for each in term)
            for term in kept
        )
        yield now.but(terms=replace(now.terms, terms=terms), xs=now.xs[:variable] + now.xs[variable + 1 :])
