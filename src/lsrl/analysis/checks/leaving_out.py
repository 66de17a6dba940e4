"""The fit without some of its rows."""

from dataclasses import replace

import numpy as np

from lsrl.analysis.row_sample import RowSample
from lsrl.core.column import Mask
from lsrl.core.solution import DependentTermsError, Solution, solve
from lsrl.core.sums.summarise import summarise


def solve_without(sample: RowSample, solution: Solution, gone: Mask) -> Solution | None:
    """None where the rest give no line. It is exact unless the rest can only be judged from the sample."""
    terms, whole = solution.terms, solution.moments
    rest = np.flatnonzero(~gone & sample.is_random)
    if len(rest) < max(terms.parameters, 2):
        return None
    moments = None
    if not sample.is_complete and not sample.overflowed:
        moments = whole.without(summarise(sample.rows[gone], terms))
        # A large table's sums are rounded, and taking out a giant leaves only that rounding.
        if any(moments.centred(at, at) * 10**8 < whole.centred(at, at) for at in range(1, len(whole.sums))):
            moments = None
    moments = moments or summarise(sample.rows[rest], terms)
    if terms.categories:  # a level may go with its only row
        present = [moments.levels(at) for at in range(len(terms.levels))]
        terms = replace(
            terms,
            levels=tuple(tuple(filter(each.__contains__, old)) for each, old in zip(present, terms.levels)),
        )
    try:
        return solve(moments, terms)
    except DependentTermsError:
        return None
