"""One pass over a source gives a model."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from lsrl.advice import option, sentences
from lsrl.core.elimination import MOST_MAGNIFICATION
from lsrl.core.moments import Moments
from lsrl.core.sums.cells import TooManyLevelsError
from lsrl.core.sums.summarise import MOST_EXACT_ROWS, summarise
from lsrl.core.terms import Terms
from lsrl.data.batch import Batch
from lsrl.data.job import Job
from lsrl.data.naming import quote
from lsrl.data.selection import Selection
from lsrl.data.source import Source
from lsrl.data.values.same_level import numbers_among
from lsrl.exceptions import DataError
from lsrl.model.errors import ErrorOptions
from lsrl.model.fitted_rows import FittedRows
from lsrl.model.model import Model
from lsrl.model.solving import UnfittableError, solve_or_explain, too_many_levels
from lsrl.model.specification import Specification, weighting_of

# A cell's sums are running ones, which round more than the others.
_MOST_MAGNIFICATION = MOST_MAGNIFICATION / 10


def fit_model(spec: Specification) -> tuple[Model, FittedRows]:
    source, terms, error_options = spec.open()
    moments = source.read(moments_job(terms))
    solved = partial(model_of, spec, source, terms, error_options)
    model = if_sums_suffice(solved, terms, moments) or solved(source.reread(moments_job(terms, exact=True)))
    return model, rows_of(spec, source, model)


def if_sums_suffice(
    solved: Callable[[Moments | None], Model], terms: Terms, moments: Moments | None
) -> Model | None:
    """None where rounding may have spoilt a category's sums, so that exact ones are needed."""
    if not (terms.categories and moments and moments.n > MOST_EXACT_ROWS):
        return solved(moments)
    with suppress(UnfittableError):
        model = solved(moments)
        if model.solution.magnification() < _MOST_MAGNIFICATION:
            return model
    return None


def rows_of(spec: Specification, source: Source, model: Model) -> FittedRows:
    return FittedRows(
        source=source,
        terms=model.terms,
        moments=model.moments,
        arguments=spec.arguments(source),
        named_roles=spec.named_roles(),
    )


def moments_job(terms: Terms, *, exact: bool = False) -> Job[Moments]:
    return Job(partial(batch_moments, terms, exact=exact, skips_nan=True), Moments.merge, screens_itself=True)


def batch_moments(terms: Terms, batch: Batch, *, exact: bool = False, skips_nan: bool = False) -> Moments:
    try:
        return summarise(batch.held, terms, batch.gaps, exact=exact, holes=batch.holes if skips_nan else None)
    except TooManyLevelsError as error:
        names = [batch.selection.table.headers[batch.selection.xs[at]] for at in error.variables]
        raise too_many_levels(names, error.cells, error.rows) from None


def model_of(
    spec: Specification, source: Source, terms: Terms, error_options: ErrorOptions, moments: Moments | None
) -> Model:
    *xs, y = spec.variables(source, terms)
    left_out = source.left_out()
    if moments is None and "missing" in left_out:
        _require_values(source.selection)
    if moments and terms.categories:
        _require_words(spec, source, terms, moments)
    try:
        solution = solve_or_explain(moments, terms, xs, left_out)
    except UnfittableError as error:
        if "marker" not in left_out:
            raise
        advice = t"Rows with a label such as NA were left out. If it is a level, use "
        advice += t"{option('keep_markers', True)}."
        raise UnfittableError(sentences(error.message, advice), error.status) from None
    return Model(
        solution=solution,
        xs=tuple(xs),
        y=y,
        level=spec.level,
        focus=spec.focus_among(source, xs),
        weighting=weighting_of(source),
        left_out=left_out,
        error_options=error_options,
        formats=source.settled_formats(),
        inputs=source.paths,
    )


def _require_words(spec: Specification, source: Source, terms: Terms, moments: Moments) -> None:
    """Numbers with words among them are a column with slips in it, however many the words are."""
    table = source.selection.table
    for at, (variable, kind) in enumerate(terms.categories):
        index, levels = source.selection.xs[variable], moments.levels(at)
        is_chosen = kind != "factor" or variable in spec.factors() or table.declared_levels(index) is not None
        if not is_chosen and len(levels) < 2 * len(numbers := numbers_among(levels)):
            word = next((level for level in levels if level not in numbers), table.head(index)[0])
            raise DataError(
                t"{quote(table.headers[index])} holds numbers, such as {quote(numbers[0])}, and text, such "
                t"as {quote(word)}. Correct the text, or declare it missing with {option('missing')}. If it "
                t"is a category, use factor() in a formula."
            )


def _require_values(selection: Selection) -> None:
    table = selection.table
    for index in selection.measured:
        if table.is_printed and table.kind(index) == "empty":
            # Only a spreadsheet program works formulas out.
            hint = "" if table.separator else " If it holds formulas, open the workbook and save it again."
            message = (
                f"Cannot fit: {quote(table.headers[index])} has no values, so there are 0 usable rows.{hint}"
            )
            raise UnfittableError(message, "too_few_rows")
