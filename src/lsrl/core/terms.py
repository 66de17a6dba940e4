"""A model is a tuple of terms, and a term is a product of factors."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

from lsrl.core.design import Design, Monomial, Scale
from lsrl.core.transforms import TRANSFORMS, Transform


class Factor(NamedTuple):
    variable: int
    transform: str = ""
    powers: tuple[int, ...] = (1,)


Term = tuple[Factor, ...]


@dataclass(frozen=True)
class Terms:
    terms: tuple[Term, ...] = ((Factor(0),),)
    intercept: bool = True
    response: str = ""
    """The transform of y."""

    @cached_property
    def factors(self) -> list[Factor]:
        return list(dict.fromkeys(factor for term in self.terms for factor in term))

    @cached_property
    def scales(self) -> list[Scale]:
        return sorted({Scale(factor.variable, factor.transform) for factor in self.factors})

    def monomials(self, term: Term) -> list[Monomial]:
        each = [
            [(self.scales.index(Scale(variable, transform)),) * power for power in powers]
            for variable, transform, powers in term
        ]
        return [tuple(sorted(sum(parts, ()))) for parts in product(*each)]

    @cached_property
    def design(self) -> Design:
        return Design.covering(self.scales, (each for term in self.terms for each in self.monomials(term)))

    @cached_property
    def columns(self) -> list[int]:
        """Each coefficient's position in the design."""
        own = [self.design.positions[each] for term in self.terms for each in self.monomials(term)]
        return [0] * self.intercept + own

    @property
    def parameters(self) -> int:
        return len(self.columns)

    @property
    def count(self) -> int:
        """The number of coefficients, without the intercept."""
        return self.parameters - self.intercept

    @cached_property
    def predictors(self) -> int:
        return len({factor.variable for factor in self.factors})

    @cached_property
    def degree(self) -> int:
        return max(max(factor.powers) for factor in self.factors)

    @property
    def y_transform(self) -> Transform:
        return TRANSFORMS[self.response]

    def transform_of(self, variable: int) -> str:
        return next(factor.transform for factor in self.factors if factor.variable == variable)

    @cached_property
    def is_transformed(self) -> bool:
        return bool(self.response) or any(scale.transform for scale in self.scales)

    @property
    def is_line(self) -> bool:
        """One term and an intercept, perhaps on other scales: the case in which r exists."""
        return self.count == 1 and self.intercept

    @property
    def is_plain_line(self) -> bool:
        return self.is_line and not self.is_transformed

    @property
    def switches(self) -> dict[str, int]:
        """The arguments that give these terms."""
        logs = {"log_x": self.transform_of(0) == "log", "log_y": self.response == "log"}
        return {"degree": self.degree, **logs, "through_origin": not self.intercept}


@lru_cache(maxsize=256)
def switched_terms(predictors: int, degree: int, log_x: bool, log_y: bool, through_origin: bool) -> Terms:
    """The same treatment for every predictor. They are shared, so that a small fit does not plan afresh."""
    factors = (Factor(at, "log" * log_x, tuple(range(1, degree + 1))) for at in range(predictors))
    return Terms(tuple((factor,) for factor in factors), not through_origin, "log" * log_y)
