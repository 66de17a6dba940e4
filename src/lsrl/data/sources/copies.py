"""A caller may overwrite an array after a fit, while the checks and errors still need its values."""

from typing import Any

import numpy as np

from lsrl.data.values.cells import library_of

_FINGERPRINT_VALUES = 256


def shares_memory(values: Any) -> bool:
    """Whether a change to some NumPy array could show in these values."""
    if library_of(values) == "polars" and hasattr(values, "dtype"):
        is_primitive = values.dtype.is_integer() or values.dtype.is_float() or values.dtype.is_temporal()
        return is_primitive and not values.has_nulls()
    return isinstance(values, np.ndarray) and values.ndim > 0


def own_copy(values: Any) -> Any:
    if isinstance(values, np.ndarray | list):
        return values.copy()
    if not hasattr(values, "dtype"):
        return values
    if library_of(values) == "pandas" and hasattr(values, "iloc"):
        return values.copy(deep=False)  # pandas copies on write
    if library_of(values) == "polars":
        # Nothing short of growing a series makes Polars copy it.
        return values.extend_constant(None, 1).rechunk()[:-1] if shares_memory(values) else values.clone()
    return values


def fingerprint(values: Any) -> bytes:
    """Evenly spaced values: enough to notice that an array was reused. The sums notice smaller changes."""
    step = len(values) // _FINGERPRINT_VALUES + 1
    if isinstance(values, np.ndarray):
        return values[::step].tobytes()
    return values.gather_every(step).hash().to_numpy().tobytes()
