"""The fast pass: BLAS sums in doubles, kept only where they show that rounding cost few digits."""

from functools import cache

import numpy as np

from lsrl.core.column import Floats, Mask
from lsrl.core.elimination import MOST_MAGNIFICATION
from lsrl.core.rows import Rows, UnusableValuesError
from lsrl.core.sums.blockwise import Summing, Totals, holed_among, sources
from lsrl.core.sums.judging import magnification, promising_shifts
from lsrl.core.sums.products import RUN
from lsrl.core.sums.shifted import Shift
from lsrl.core.terms import Terms


def rounded_sums(
    rows: Rows, terms: Terms, gaps: Mask | None, *, skips_nan: bool
) -> tuple[Totals, Shift] | None:
    """The sums, and what was subtracted first; None if doubles will not do."""
    count, width = len(rows), terms.design.width
    # Where values are missing, some usually are early on.
    holed = holed_among([each.values[: 2 * RUN] for each in sources(rows, terms)]) if gaps is None else set()
    if holed and not skips_nan:
        raise UnusableValuesError
    with np.errstate(all="ignore"):
        if (pilot := _pilot(rows, terms, gaps)) is None:
            return None
        # A repeated value is rounded the same way each time, so its errors do not cancel.
        repeats = any(
            not v.is_integer and len(set(v.values.tolist())) < len(v) * 0.9 for v in pilot.variables
        )

        def limit(rows: int) -> float:
            """Fewer rows can afford more care."""
            return min(MOST_MAGNIFICATION, rows * max(width - 2, 1)) / (8 if repeats else 1)

        for shift in promising_shifts(pilot, terms, limit(count)):
            summing = Summing(rows, terms, shift, gaps, holed)
            if (totals := summing.totals()) is None:
                return None
            if totals.holes and not skips_nan:
                raise UnusableValuesError
            is_wide = [low < high for low, high in totals.extremes]
            varies = [*(all(map(is_wide.__getitem__, each)) for each in terms.design.monomials), True]
            worst = magnification(totals.products, shift, varies) * (2 if summing.run == RUN else 1)
            if worst < limit(count - sum(len(each) for _, each in totals.holes)):
                return totals, shift
    return None


def _pilot(rows: Rows, terms: Terms, gaps: Mask | None) -> Rows | None:
    """A few usable rows from all through the data, on the model's scales."""
    width = terms.design.width
    places = (_scattered(16 + 4 * width) * len(rows)).astype(np.intp)
    pilot = rows[places if gaps is None else places[~gaps[places]]].on_scale_of(terms)
    columns = pilot.variables if pilot.weights is None else [*pilot.variables, pilot.weights]
    if holed := holed_among([each.values for each in columns]) if len(pilot) else ():
        pilot = pilot[np.flatnonzero(~np.isnan(np.array([columns[at].values for at in holed])).any(axis=0))]
    return pilot if len(pilot) >= width + 8 else None


@cache
def _scattered(count: int) -> Floats:
    """Shares from 0 to 1, one in each of `count` equal parts, in step with no cycle that rows may have."""
    steps = np.arange(count)
    return np.asarray((steps + steps**2 * (5**0.5 - 1) / 2 % 1) / count)
