"""Output that looks much like a least-squares line's, and whose figures mean something else."""

import re

from lsrl.exceptions import DataError

_FLAGS = re.IGNORECASE | re.MULTILINE
# Where a program names its method, any name but that of ordinary least squares is another model.
_OTHER_MODELS = {
    "a curve": r"\b(?:quad|cubic|quart|exp|ln|log|pwr|power|sin) ?reg\b",
    "a median-median line": r"\bmed-med\b|\bmedian-median\b",
    "a weighted fit": r"\bweighted (?:residuals|analysis|least|by|regression)\b|\bwls\b|^weights? ?: ?\w"
    r"|^weights [^\W\d]\S*$|^(?:call: ?)?lm\([^=]*=(?s:.){0,300}?,\s(?:weights?|w) = "
    r"|\bsum of wgt is|\[[afip]w\w* ?=",
    "a model with an offset": r"\boffset ?\(|,\soffset = ",
    "a quantile regression": r"\bquant(?:reg|ile regression)\b|^median regression|^tau:",
    "a robust regression": r"\brobust (?:linear model )?regression\b|\brobustreg\b|\bm[- ]estimat"
    r"|\btheil-sen\b",
    "a fit to coded values of x": r"\bcoded coefficients\b",
    "another model": r"\b(?:glm|rlm|rq|nls|lmer?|gls|lmrob)\(|\bz[- ]value\b|\bdeviance\b|\bpseudo r"
    r"|^call:\s(?!(?:stats::)?(?:lm|aov|lm_robust)\()[\w.:]+\("
    r"|^model: (?!ols\b|model\d)(?:\w+ (?:adj\. r|df |no\. |scale|aic|log-)|[gm]ls)"
    r"|\b(?:logistic|logit|probit|tobit|poisson|ridge|deming|orthogonal|2sls|gls|within|ar\(1)\)? reg"
    r"|^the (?!reg |glm )\w+ procedure$|^\. (?:svy|xt|iv|q|r|sq|bsq|a|cns|eiv)(?::|reg)|^survey: ",
}
_OTHER_ERRORS = (
    r"^(?:robust|newey-west|bootstrap)(?: hc\d)?$|\bstd\. err\. adjusted|covariance type: (?!nonrobust)"
    r"|lm_robust\("
)


def require_least_squares(text: str) -> None:
    for what, pattern in _OTHER_MODELS.items():
        if re.search(pattern, text, _FLAGS):
            raise DataError(f"This is the output of {what}, not of an ordinary least-squares line.")


def has_other_errors(text: str) -> bool:
    """The line is the usual one, but its standard errors do not follow from s and n."""
    return bool(re.search(_OTHER_ERRORS, text, _FLAGS))
