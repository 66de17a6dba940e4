"""The search by steps: forwards from no term, and backwards from all of them."""

import math
from collections.abc import Iterator
from typing import Any

from lsrl.core.subsets.candidates import Candidates, Subset
from lsrl.core.subsets.matrices import Matrix, changes, eliminated, part

Leaders = dict[int, tuple[Any, Subset]]
"""For each number of terms, the least squared error that has been found, and its subset."""


def forwards(matrix: Matrix, candidates: Candidates, most_columns: float = math.inf) -> Leaders:
    steps = _steps(matrix, candidates.blocks, candidates.needs, most_columns)
    return {len(taken): (error, taken) for error, taken in steps}


def both_ways(matrix: Matrix, inverse: Matrix, candidates: Candidates) -> Leaders:
    leaders, everyone = forwards(matrix, candidates), frozenset(range(len(candidates)))
    for error, dropped in _steps(inverse, candidates.blocks, candidates.needed_by(), math.inf):
        left = everyone - dropped
        if left and error < leaders[len(left)][0]:
            leaders[len(left)] = error, left
    return leaders


def _steps(
    matrix: Matrix, blocks: list[list[int]], after: list[Subset], room: float
) -> Iterator[tuple[Any, Subset]]:
    """Each step eliminates the term that leaves the least error. A term waits for those it comes `after`."""
    taken: Subset = frozenset()
    waiting, columns = list(range(len(blocks))), list(range(len(matrix) - 1))
    while ready := [at for at in waiting if after[at] <= taken and len(blocks[at]) <= room]:
        places = {column: place for place, column in enumerate(columns)}
        alone = (changes(matrix) + matrix[-1, -1]).tolist()
        errors = {}
        for at in ready:
            if len(blocks[at]) == 1:
                errors[at] = alone[places[blocks[at][0]]]
            else:
                own = part(matrix, [places[column] for column in blocks[at]])
                errors[at] = eliminated(own, len(blocks[at]))[-1, -1]
        chosen = min(errors, key=errors.__getitem__)
        block = blocks[chosen]
        columns = [column for column in columns if not block[0] <= column <= block[-1]]
        matrix = eliminated(part(matrix, [places[column] for column in block + columns]), len(block))
        waiting.remove(chosen)
        taken |= {chosen}
        room -= len(block)
        yield matrix[-1, -1], taken
