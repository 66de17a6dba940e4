"""Whether predictors carry nearly the same information."""

import numpy as np

from lsrl.analysis.checks.cases import Cases
from lsrl.analysis.checks.finding import Collinear
from lsrl.core.distributions import f_tail
from lsrl.core.terms import Terms

_LEAST_INFLATION = 10
_RISK = 0.005


def check_collinearity(cases: Cases, terms: Terms) -> Collinear:
    xs = cases.xs[:, np.unique([scale.variable for scale in terms.scales], return_index=True)[1]]
    count, width = xs.shape
    if count <= width + 1:
        return Collinear(kind="collinearity", reason="few rows")
    centred = xs - xs.mean(axis=0)
    norms = np.linalg.norm(centred, axis=0)
    varying = np.flatnonzero(norms)
    _, sizes, directions = np.linalg.svd(centred[:, varying] / norms[varying], full_matrices=False)
    inflations = np.square(directions / np.maximum(sizes, 1e-16)[:, None]).sum(axis=0)
    worst = float(inflations.max(initial=1))
    p = f_tail((worst - 1) * (count - width) / (width - 1), width - 1, count - width)
    if worst < _LEAST_INFLATION or p * width > _RISK:
        return Collinear(kind="collinearity", inflation=worst)
    involved = np.argsort(-inflations)[: max(2, int((inflations >= _LEAST_INFLATION).sum()))]
    return Collinear(
        kind="collinearity",
        flagged=True,
        predictors=tuple(terms.numbers[at] for at in sorted(varying[involved])),
        inflation=worst,
    )
