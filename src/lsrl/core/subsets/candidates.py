"""The terms among which a search chooses, and which of them must come together."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations

from lsrl.core.design import Monomial
from lsrl.core.terms import Categories, Term, Terms

Subset = frozenset[int]


@dataclass(frozen=True, slots=True)
class Candidates:
    terms: list[Term]
    blocks: list[list[int]]
    """The columns of each, counted without the constant."""
    needs: list[Subset]
    """The others that must be in wherever each is."""

    def __len__(self) -> int:
        return len(self.terms)

    def needed_by(self) -> list[Subset]:
        everyone = range(len(self))
        return [frozenset(other for other in everyone if at in self.needs[other]) for at in everyone]

    def columns(self, subset: Subset) -> list[int]:
        return [column for at in sorted(subset) for column in self.blocks[at]]


def candidates_of(terms: Terms) -> Candidates:
    """A term that earlier ones span has no columns, and is no candidate."""
    kept, blocks, start = [], [], 0
    for term, block in zip(terms.terms, terms.blocks):
        if block:
            kept.append(term)
            blocks.append(list(range(start, start + len(block))))
            start += len(block)
    needs = _lenders(terms, kept)
    shapes = [(list(map(Counter, terms.monomials(term))), set(terms.categories_in(term))) for term in kept]
    for at, (monomials, categories) in enumerate(shapes):
        if len(kept[at]) == 1 and all(each.total() < 2 for each in monomials):
            continue
        for other, (divisors, theirs) in enumerate(shapes):
            divides = all(any(divisor <= each for each in monomials) for divisor in divisors)
            if other != at and divides and theirs <= categories:
                needs[at].add(other)
    return Candidates(kept, blocks, list(map(frozenset, needs)))


def _lenders(terms: Terms, kept: list[Term]) -> list[set[int]]:
    """For each term, the earlier ones that hold columns which it would have if it stood alone."""
    owners: dict[tuple[Monomial, Categories], int] = {}
    lenders = []
    for at, term in enumerate(kept):
        categories = terms.categories_in(term)
        crossings = [each for size in range(len(categories) + 1) for each in combinations(categories, size)]
        parts = {(monomial, crossed) for monomial in terms.monomials(term) for crossed in crossings}
        if terms.intercept:
            parts.discard(((), ()))
        lenders.append({owners.setdefault(part, at) for part in parts} - {at})
    return lenders
