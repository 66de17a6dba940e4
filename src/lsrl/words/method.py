"""How the analysis was made, in a paragraph that can go into a paper."""

from collections.abc import Sequence

from lsrl.analysis.checks.catalogue import SUBJECTS
from lsrl.analysis.checks.finding import Result
from lsrl.model.model import Model
from lsrl.version import __version__
from lsrl.words.equation import term_name
from lsrl.words.numbers import counted, joined
from lsrl.words.values import fitted_name, level_text

_ERRORS = {
    "classical": "Standard errors assume independent errors of constant variance.",
    "known": "Standard errors come from the stated uncertainties.",
    "robust": "Standard errors are robust to unequal variance (HC2), with Bell–McCaffrey degrees of freedom.",
    "clustered": "Standard errors are cluster-robust (CR2) by {}, with Satterthwaite degrees of freedom.",
    "serial": "Standard errors allow for serial correlation in {}, averaged over autoregressive models.",
    "none": "No standard errors are given.",
}


def method_paragraph(model: Model, results: Sequence[Result]) -> str:
    terms, errors = model.terms, model.errors
    names = joined([term_name(term, model.xs) for term in terms.terms])
    squares = (
        f"least squares, weighted by {model.weighting.rule}" if model.weighting else "ordinary least squares"
    )
    said = [
        f"We regressed {fitted_name(model.y, terms.response)} on {names} by {squares} (n = {model.n or 0:,})."
    ]
    if lost := sum(each.count for each in model.left_out.values()):
        said.append(f"We left out {counted(lost, 'row')} ({joined(list(model.left_out))}).")
    said.append(_ERRORS[model.covariance.kind].format(errors and errors.column))
    if errors and errors.basis in ("found", "hint"):
        said.append("They were chosen after inspecting the residuals.")
    if model.is_larger:
        said.append(
            "Adjusted means average the predictions over the observed values of the other predictors."
        )
    if any(len(levels) > 2 for levels in terms.levels):
        said.append("Pairwise comparisons are adjusted by Tukey's method.")
    checked = [SUBJECTS[each.kind] for each in results if each.status == "clear"]
    flagged = [SUBJECTS[each.kind] for each in results if each.flagged]
    if flagged:
        said.append(f"Diagnostics showed {joined(flagged)}.")
    elif checked:
        said.append("No diagnostic was flagged.")
    return " ".join([*said, f"Intervals are at {level_text(model)}. The analysis used lsrl {__version__}."])
