"""The scales on which a variable can be fitted."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lsrl.core.column import Column


@dataclass(frozen=True, slots=True)
class Transform:
    """It must rise with its argument."""

    label: str = "{}"
    noun: str = ""
    apply: Callable[[Any], Any] = lambda values: values
    invert: Callable[[Any], Any] = lambda values: values
    derivative: Callable[[Any], Any] = lambda values: 1.0
    fault: str = ""
    """What a value is when it cannot be transformed."""

    def of(self, column: Column) -> Column:
        if not self.noun:
            return column
        with np.errstate(all="ignore"):  # what cannot be transformed is found, and named, by its NaN
            return Column(self.apply(column.floats()))


# By their names in a formula.
TRANSFORMS = {
    "": Transform(),
    "log": Transform("ln({})", "log", np.log, np.exp, lambda values: 1 / values, "zero or negative"),
    "sqrt": Transform(
        "sqrt({})",
        "square root",
        np.sqrt,
        lambda roots: np.maximum(roots, 0) ** 2,
        lambda values: 0.5 / np.sqrt(np.where(values > 0, values, np.nan)),
        "negative",
    ),
}
