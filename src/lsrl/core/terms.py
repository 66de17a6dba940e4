"""A model is a tuple of terms, and a term is a product of factors."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations, combinations_with_replacement, product
from typing import NamedTuple

from lsrl.core.design import Design, Monomial, Scale
from lsrl.core.transforms import TRANSFORMS, Transform

Categories = tuple[int, ...]
"""Some of a model's categories, by their positions."""
Cell = tuple[tuple[int, str], ...]
"""Some categories, each with one of its levels. The empty cell holds every row."""


class Factor(NamedTuple):
    variable: int
    transform: str = ""
    """One of TRANSFORMS for a number; "factor" or one of SEASONS for a category."""
    powers: tuple[int, ...] = (1,)

    @property
    def scale(self) -> Scale:
        return Scale(self.variable, self.transform)

    @property
    def is_category(self) -> bool:
        return self.transform not in TRANSFORMS


class Product(NamedTuple):
    """A column: a monomial in the rows of a cell, and zero elsewhere."""

    monomial: Monomial
    cell: Cell = ()


Term = tuple[Factor, ...]
CONSTANT = Product(())


@dataclass(frozen=True)
class Terms:
    terms: tuple[Term, ...] = ((Factor(0),),)
    intercept: bool = True
    response: str = ""
    """The transform of y."""
    levels: tuple[tuple[str, ...], ...] = ()
    """Of each category, the baseline first. They are known only after the sums, which do not need them."""

    @cached_property
    def factors(self) -> list[Factor]:
        return list(dict.fromkeys(factor for term in self.terms for factor in term))

    @cached_property
    def scales(self) -> list[Scale]:
        return sorted({factor.scale for factor in self.factors if not factor.is_category})

    @cached_property
    def categories(self) -> list[Scale]:
        return sorted({factor.scale for factor in self.factors if factor.is_category})

    def monomials(self, term: Term) -> list[Monomial]:
        numbers = [factor for factor in reversed(term) if not factor.is_category]
        each = [[(self.scales.index(factor.scale),) * power for power in factor.powers] for factor in numbers]
        return [tuple(sorted(sum(parts, ()))) for parts in product(*each)]

    def categories_in(self, term: Term) -> Categories:
        return tuple(sorted(self.categories.index(factor.scale) for factor in term if factor.is_category))

    @cached_property
    def design(self) -> Design:
        return Design.covering(each for term in self.terms for each in self.monomials(term))

    @cached_property
    def y(self) -> Product:
        return Product((len(self.scales),))

    @cached_property
    def groupings(self) -> dict[Categories, Design]:
        """For each way of crossing categories, the monomials in x and y that each of its cells must sum."""
        sides: dict[Categories, list[Monomial]] = {(): [*self.design.monomials, self.y.monomial]}
        for term in self.terms:
            for subset in list(_subsets(self.categories_in(term)))[1:]:
                sides.setdefault(subset, []).extend(self.monomials(term))
        wanted: dict[Categories, list[Monomial]] = {}
        for first, second in combinations_with_replacement(sides, 2):
            if crossed := tuple(sorted({*first, *second})):
                pairs = product(sides[first], sides[second])
                wanted.setdefault(crossed, []).extend(tuple(sorted(a + b)) for a, b in pairs)
        return {crossed: Design.covering(each) for crossed, each in wanted.items()}

    @cached_property
    def own_slopes(self) -> dict[Categories, set[int]]:
        """The variables that have a slope of their own in each cell of these categories."""
        found: dict[Categories, set[int]] = {}
        for term in self.terms:
            numbers = {factor.variable for factor in term if not factor.is_category}
            if numbers and (crossed := self.categories_in(term)):
                found.setdefault(crossed, set()).update(numbers)
        return found

    @cached_property
    def blocks(self) -> list[list[Product]]:
        """Each term's columns. A category loses its baseline wherever earlier terms already span it."""
        spanned: set[tuple[Monomial, Categories]] = {((), ())} if self.intercept else set()
        blocks = []
        for term in self.terms:
            blocks.append(block := list[Product]())
            for monomial in self.monomials(term):
                new = [each for each in _subsets(self.categories_in(term)) if (monomial, each) not in spanned]
                spanned.update((monomial, each) for each in new)
                for coding in _codings(new):
                    # Backwards, so that the first category changes fastest, as in R.
                    choices = [
                        [(at, level) for level in self.levels[at][not is_whole :]] for at, is_whole in coding
                    ]
                    block += [Product(monomial, cell[::-1]) for cell in product(*choices[::-1])]
        return blocks

    @cached_property
    def columns(self) -> list[Product]:
        """One for each coefficient."""
        return [CONSTANT] * self.intercept + [column for block in self.blocks for column in block]

    @cached_property
    def basis(self) -> dict[Product, int]:
        """The columns and every lower power of them, with their positions: all that a new origin needs."""
        lower = (
            Product(each, cell)
            for own, cell in self.columns
            if cell
            for each in Design.covering([own]).monomials
        )
        products = dict.fromkeys([*map(Product, self.design.monomials), *lower])
        return {each: at for at, each in enumerate(products)}

    @cached_property
    def shift_steps(self) -> list[list[tuple[int, int]]]:
        """For each scale, the design's steps in every cell of the basis."""
        basis, monomials = self.basis, self.design.monomials
        cells = dict.fromkeys(each.cell for each in basis)
        return [
            [
                (basis[Product(monomials[to], cell)], basis[Product(monomials[source], cell)])
                for (to, source), cell in product(self.design.shift_steps(scale), cells)
                if (monomials[to], cell) in basis
            ]
            for scale in range(len(self.scales))
        ]

    @property
    def is_hierarchical(self) -> bool:
        """Whether moving the origins leaves the model as it is."""
        return len(self.basis) == self.parameters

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
    def numbers(self) -> list[int]:
        """The variables that enter as numbers."""
        return sorted({scale.variable for scale in self.scales})

    @cached_property
    def degree(self) -> int:
        return max(max(factor.powers) for factor in self.factors)

    @property
    def y_transform(self) -> Transform:
        return TRANSFORMS[self.response]

    def transform_of(self, variable: int) -> str:
        return next((scale.transform for scale in self.scales if scale.variable == variable), "")

    @cached_property
    def transforms(self) -> list[str]:
        """Of each scale, and then of y."""
        return [*(scale.transform for scale in self.scales), self.response]

    @cached_property
    def is_transformed(self) -> bool:
        return any(self.transforms)

    @cached_property
    def is_line(self) -> bool:
        """One number and an intercept, perhaps on other scales."""
        return self.intercept and not self.categories and len(self.design.monomials) == 2

    @property
    def is_plain_line(self) -> bool:
        return self.is_line and not self.is_transformed

    @property
    def switches(self) -> dict[str, int]:
        """The arguments that give these terms, if `is_switched`."""
        logs = {
            "log_x": any(each.transform == "log" for each in self.scales),
            "log_y": self.response == "log",
        }
        return {"degree": self.degree, **logs, "through_origin": not self.intercept}

    @property
    def is_switched(self) -> bool:
        """Whether they can be asked for without a formula."""
        are_categories = tuple(Scale(at, "factor") in self.categories for at in range(self.predictors))
        plain = switched_terms(are_categories, **self.switches)
        return (plain.terms, plain.response) == (self.terms, self.response)


@lru_cache(maxsize=256)
def switched_terms(
    are_categories: tuple[bool, ...], degree: int, log_x: bool, log_y: bool, through_origin: bool
) -> Terms:
    """The same treatment for every number. They are shared, so that a small fit does not plan afresh."""
    factors = (
        Factor(at, "factor") if is_category else Factor(at, "log" * log_x, tuple(range(1, degree + 1)))
        for at, is_category in enumerate(are_categories)
    )
    return Terms(tuple((factor,) for factor in factors), not through_origin, "log" * log_y)


def _subsets(items: Categories) -> Iterator[Categories]:
    for size in range(len(items) + 1):
        yield from combinations(items, size)


def _codings(subsets: list[Categories]) -> list[list[tuple[int, bool]]]:
    """Each category with whether it keeps all its levels.

    A set of columns, and the same set times a category without its baseline, together span that set times
    the whole category. So such pairs are joined until none is left.
    """
    codings = [dict.fromkeys(each, False) for each in subsets]
    for short, long in combinations(codings, 2):
        extra = long.keys() - short.keys()
        if (
            short in codings
            and len(extra) == 1
            and short.items() <= long.items()
            and not long[at := min(extra)]
        ):
            codings.remove(short)
            long[at] = True
    return [list(each.items()) for each in codings]
