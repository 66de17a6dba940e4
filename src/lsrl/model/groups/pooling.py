"""One set of slopes for all the groups, and whether that will do."""

import math

import numpy as np

from lsrl.core.column import Floats
from lsrl.core.distributions import FTest, f_test
from lsrl.core.sums.grouped import GroupSums
from lsrl.core.terms import Terms


def common_slopes(
    groups: GroupSums, terms: Terms, coefficients: list[Floats], sds: Floats
) -> tuple[float, FTest | None]:
    """The common slope, if there is one predictor, and the test. Each group keeps its own intercept.

    With S a group's centred products and b its slopes, the common slopes c solve (Σ S) c = Σ S b, and
    forcing them on every group adds Σ (b - c)' S (b - c) to the squared error.
    """
    count = len(terms.terms)
    if (
        not (len(sds) and terms.intercept and len(terms.scales) == count == len(terms.design.monomials) - 1)
        or terms.categories
    ):
        return math.nan, None
    sums, places = groups.sums, [terms.design.positions[each.monomial] for each in terms.columns[1:]]
    with np.errstate(all="ignore"):
        spreads = np.array(
            [
                [sums[max(i, j)][min(i, j)] - sums[i][0] * sums[j][0] / sums[0][0] for j in places]
                for i in places
            ]
        )
        slopes = np.array(coefficients[1:])
        try:
            common = np.linalg.solve(spreads.sum(axis=2), np.einsum("ijg,jg->i", spreads, slopes))
        except np.linalg.LinAlgError:
            return math.nan, None
        gaps = slopes - common[:, None]
        added, dofs = np.einsum("ig,ijg,jg", gaps, spreads, gaps), groups.counts - terms.parameters
        test = f_test(float(added), count * (len(sds) - 1), float(np.nansum(sds**2 * dofs)), int(dofs.sum()))
    return float(common[0]) if count == 1 else math.nan, test
