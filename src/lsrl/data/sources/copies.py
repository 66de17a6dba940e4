"""A caller may overwrite an array after a fit, while the checks and errors still need its values."""

from typing import Any

import numpy as np
lazy import polars as pl

from lsrl.data.values.cells import library_of

_FINGERPRINT_VALUES = 256
# The types that Polars takes from NumPy without a copy.
_BORROWED = {"Float32", "Float64", *(f"{kind}{bits}" for kind in ("Int", "UInt") for bits in (8, 16, 32, 64))}


def shares_memory(values: Any) -> bool:
    """Whether a change to some NumPy array could show in these values."""
    if library_of(values) == "polars" and hasattr(values, "dtype"):
        return str(values.dtype) in _BORROWED and values.n_chunks() == 1 and not values.has_nulls()
    return isinstance(values, np.ndarray) and values.ndim > 0


def own_copy(values: Any) -> Any:
    if isinstance(values, np.ndarray | list):
        return values.copy()
    if not hasattr(values, "dtype"):
        return values
    if library_of(values) == "pandas" and hasattr(values, "iloc"):
        return values.copy(deep=False)  # pandas copies on write
    if library_of(values) == "polars":
        return pl.Series(values.name, values.to_numpy().copy()) if shares_memory(values) else values.clone()
    return values


def fingerprint(values: Any) -> bytes:
    """Evenly spaced values: enough to notice that an array was reused. The sums notice smaller changes."""
    array = values if isinstance(values, np.ndarray) else values.to_numpy()
    return array[:: len(array) // _FINGERPRINT_VALUES + 1].tobytes()
