"""Least-squares regression with a careful statistician's analysis.

>>> import lsrl
>>> lsrl.fit(x=[1, 2, 3, 4, 5], y=[2, 4, 5, 4, 5]).predict(3)
4.0
"""

from importlib import import_module
from typing import TYPE_CHECKING

from lsrl.errors import DataError, ExtrapolationError, LsrlError, UsageError

if TYPE_CHECKING:
    from lsrl.data.request import ReadOptions
    from lsrl.regression.fit import Fit
    from lsrl.regression.from_data import analyse_groups, fit, fit_groups
    from lsrl.regression.from_figures import from_equation, from_output, from_summary
    from lsrl.regression.from_fits import compare, load, merge
    from lsrl.regression.practising import Practice, practice
    from lsrl.regression.results import Calibration, Comparison, GroupedFit, Working
    from lsrl.regression.reviewed import Review
    from lsrl.words.findings import Finding
    from lsrl.words.sentences import Sentences

__version__ = "0.2.0"
__all__ = [
    "Calibration",
    "Comparison",
    "DataError",
    "ExtrapolationError",
    "Finding",
    "Fit",
    "GroupedFit",
    "LsrlError",
    "Practice",
    "ReadOptions",
    "Review",
    "Sentences",
    "UsageError",
    "Working",
    "analyse_groups",
    "compare",
    "fit",
    "fit_groups",
    "from_equation",
    "from_output",
    "from_summary",
    "load",
    "merge",
    "practice",
]

_HOMES = (
    "regression.from_data",
    "regression.from_figures",
    "regression.from_fits",
    "regression.results",
    "words.findings",
    "words.sentences",
    "regression.practising",
    "regression.reviewed",
)


def __getattr__(name: str) -> object:
    """Names load on first use, so that `lsrl --help` loads nothing."""
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := import_module(f"lsrl.{home}"), name):
            globals()[name] = getattr(module, name)
            return globals()[name]
    raise AttributeError(f"module 'lsrl' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
