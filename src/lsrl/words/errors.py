"""Which standard errors a fit has, and why."""

from collections.abc import Sequence

from lsrl.advice import Message, option
from lsrl.model.errors import Errors
from lsrl.model.model import NO_ROWS, Model
from lsrl.words.numbers import counted, joined

_ASSUMED = "independent rows with an even spread"
_SEEN = {
    "robust": "the residuals are wider in some places than in others",
    "clustered": "their residuals are alike",
    "serial": "the residuals are not independent from one time to the next",
}
_WHY_THE_TEXTBOOK = {
    "asked": "as was asked",
    "clean": "since the residuals of this fit gave no reason to leave them",
    "few rows": "since the residuals are too few or too small to test that",
    "skipped": "untested, since the checks were turned off",
    "merged": "since none of the merged fits had others",
}


def allowance(model: Model) -> str:
    """To follow "the interval"."""
    match model.covariance.kind, model.errors:
        case "known", _:
            return "takes the stated uncertainties as they are"
        case "robust", _:
            return "allows for unequal spread"
        case "clustered", Errors(clusters=clusters):
            columns = joined([each.column for each in clusters], "or")
            return f"allows for rows with the same {columns} being alike"
        case "serial", Errors(time=time):
            return f"allows for residuals that run in {time}"
    return f"assumes {_ASSUMED}, after weighting" if model.weighting else f"assumes {_ASSUMED}"


def why_these_errors(model: Model) -> Message:
    """The kind, the column, the reason, and how to choose otherwise."""
    errors, kind = model.errors, model.covariance.kind
    basis = errors.basis if errors else "skipped" if model.origin == "data" else "no rows"
    if kind == "known":
        return "The errors come from the stated uncertainties, and are not rescaled to the scatter."
    if kind == "classical" or not errors:
        reason = _WHY_THE_TEXTBOOK.get(basis) or f"untested, since {NO_ROWS[model.origin]}"
        assume = allowance(model).replace("assumes", "assume", 1)
        return f"The errors are the textbook's, which {assume}, {reason}."
    if kind == "none":
        return (
            t"There are no intervals: one of the merged fits needed errors that allow for "
            t"{errors.column or 'dependent rows'}, and those cannot be merged without the rows. Fit the rows "
            t"together or, for the textbook's intervals, merge with {option('errors', 'classical')}."
        )
    opening = f"The errors {allowance(model).replace('allows', 'allow', 1)} ({_method(errors)})"
    if basis == "asked":
        return f"{opening}, as was asked.{_blanks(errors)}"
    reasons = {
        "hint": f"since there is some sign that {_SEEN[kind]}",
        "merged": "as the merged fits needed",
        "binary": "as a yes or no always needs",
    }
    return (
        t"{opening}, {reasons.get(basis, f'because {_SEEN[kind]}')}; for the textbook's, use "
        t"{option('errors', 'classical')}.{_blanks(errors)}"
    )


def _method(errors: Errors) -> str:
    if errors.covariance.kind != "clustered":
        return "robust, HC2" if errors.covariance.kind == "robust" else "serial"
    counts = [
        f"{each.groups:,} sets of groups" if each.is_pooled else f"{each.groups:,} groups"
        for each in errors.clusters
    ]
    return f"clustered, CR2 over {joined(counts)}"


def _blanks(errors: Errors) -> str:
    return "".join(
        f" {each.column} is blank in {counted(each.blanks, 'row')}, and each such row counts as a group."
        for each in errors.clusters
        if each.blanks
    )


def unsupported_sentence(model: Model, names: Sequence[str]) -> Message:
    """For figures that have no interval, because they rest on too few clusters."""
    assert model.errors is not None
    return (
        t"There is no interval or test for {joined(list(names))}: that rests on too few values of "
        t"{model.errors.column} to be told from chance differences among them."
    )
