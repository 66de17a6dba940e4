"""The one figure that answers a question about a predictor, in a form that any model of the data can give."""

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from typing import Any

import numpy as np

from lsrl.core.transforms import TRANSFORMS
from lsrl.inference.adjusted import Difference, among_levels, difference
from lsrl.inference.combinations import basis_at, value_of
from lsrl.inference.contrasts import typical_values
from lsrl.inference.predictors import Subject, is_curved, is_indicator, predictors_in
from lsrl.model.model import Model


@dataclass(frozen=True, slots=True)
class Headline:
    """The adjusted mean at `level`, less that at `versus`."""

    name: str
    season: str
    """The period, where it is about a season of that variable."""
    level: Any
    versus: Any

    def subject_in(self, model: Model) -> Subject | None:
        for each in predictors_in(model.terms):
            season = each.scales[0].transform if each.is_season else ""
            if (model.xs[each.variable].name, season) == (self.name, self.season):
                return each
        return None

    def of(self, model: Model) -> Difference | None:
        """None where the model lacks the predictor or a level. It allows for the choice of pair."""
        subject = self.subject_in(model)
        if subject is None or (subject.levels and not {self.level, self.versus} <= set(subject.levels)):
            return None
        with np.errstate(all="ignore"):
            found = difference(model, subject, self.level, self.versus)
        return among_levels(model, found, len(subject.levels)) if math.isfinite(found.test.estimate) else None


def headline_about(model: Model, subject: Subject, step: float) -> Headline:
    """For a category, the pair that differs most clearly; for a slope, one `step` on its fitted scale about
    the middle; and for a curve, from a low value to a high one."""
    name, scale = model.xs[subject.variable].name, subject.scales[0]
    if subject.levels:
        versus, level = _clearest_pair(model, subject)
        return Headline(name, scale.transform if subject.is_season else "", level, versus)
    if is_indicator(model, subject):
        return Headline(name, "", 1, 0)
    low, middle, high = typical_values(model, scale)
    if is_curved(model.terms, subject):
        return Headline(name, "", high, low)
    if not scale.transform:
        return Headline(name, "", middle + Fraction(step) / 2, middle - Fraction(step) / 2)
    transform = TRANSFORMS[scale.transform]
    return Headline(name, "", float(transform.invert(transform.apply(float(middle)) + step)), middle)


def _clearest_pair(model: Model, subject: Subject) -> tuple[str, str]:
    if subject.is_blocks:
        means = {level: value_of(model, basis_at(model, subject.at(level))) for level in subject.levels}
        return min(means, key=means.__getitem__), max(means, key=means.__getitem__)

    def clearness(pair: tuple[str, str]) -> float:
        return float(np.nan_to_num(abs(difference(model, subject, pair[1], pair[0]).test.t)))

    return max(combinations(subject.levels, 2), key=clearness)
