"""What a merged fit needs of its parts' rows is worked out at once, so that it need not hold them."""

from collections.abc import Sequence
from dataclasses import replace

from lsrl.analysis.analysis import Analysis, Step
from lsrl.analysis.errors.merged import errors_from_parts
from lsrl.analysis.steps import analyse
from lsrl.model.errors import ErrorOptions, Errors
from lsrl.model.fitted_rows import FittedRows
from lsrl.model.leverage import has_joint_limit, limit_from_part
from lsrl.model.model import Model


def analysed_merge(
    merged: Model, parts: Sequence[tuple[Analysis, FittedRows | None]], *, is_classical: bool
) -> Model:
    models, rows = [analysis.model for analysis, _ in parts], [rows for _, rows in parts if rows]
    options = models[0].error_options
    if is_classical or all(each.error_options.is_textbook and each.origin == "data" for each in models):
        options = ErrorOptions("classical", sigma=options.sigma)
    is_alike = options.is_textbook or all(each.error_options == options for each in models)
    if len(rows) == len(parts) and is_alike:
        whole = Analysis(model=replace(merged, error_options=options))
        return replace(analyse(whole, rows, Step.INTERVALS).model, error_options=merged.error_options)
    steps = Step.LEVERAGE_LIMIT if is_classical else Step.LEVERAGE_LIMIT | Step.ERRORS
    models = [analyse(analysis, [own] if own else [], steps).model for analysis, own in parts]
    if is_classical or all(each.covariance.kind == "known" for each in models):
        errors = Errors(merged.textbook, "asked")
    else:
        errors = errors_from_parts(merged, models)
    limit = max(limit_from_part(merged, each) for each in models) if has_joint_limit(merged) else None
    return merged.having(errors=errors, leverage_limit=limit)
