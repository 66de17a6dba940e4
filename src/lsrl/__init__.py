"""Least-squares regression with a careful statistician's analysis.

>>> import lsrl
>>> lsrl.fit(x=[1, 2, 3, 4, 5], y=[2, 4, 5, 4, 5]).predict(3)
4.0
"""

from importlib import import_module
from typing import TYPE_CHECKING

from lsrl.errors import DataError, ExtrapolationError, LsrlError, UsageError

if TYPE_CHECKING:
    from lsrl.api.fit import Fit
    from lsrl.api.from_data import analyse_groups, fit, fit_groups
    from lsrl.api.from_figures import from_equation, from_output, from_summary
    from lsrl.api.from_fits import compare, load, merge
    from lsrl.api.grouped import GroupedFit
    from lsrl.api.marking import Marks, mark
    from lsrl.api.practising import Practice, practice
    from lsrl.api.results import Answers, Calibration, Comparison, Working
    from lsrl.api.reviewed import Review
    from lsrl.api.testing import SlopeTest, slope_test
    from lsrl.checks.finding import Finding
    from lsrl.data.request import ReadOptions
    from lsrl.words.sentences import Sentences

__version__ = "0.3.0"
__all__ = [
    "Answers",
    "Calibration",
    "Comparison",
    "DataError",
    "ExtrapolationError",
    "Finding",
    "Fit",
    "GroupedFit",
    "LsrlError",
    "Marks",
    "Practice",
    "ReadOptions",
    "Review",
    "Sentences",
    "SlopeTest",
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
    "mark",
    "merge",
    "practice",
    "slope_test",
]

_HOMES = (
    "api.from_data",
    "api.from_figures",
    "api.from_fits",
    "api.results",
    "checks.finding",
    "words.sentences",
    "api.practising",
    "api.marking",
    "api.reviewed",
    "api.grouped",
    "api.testing",
    "data.request",
)


def __getattr__(name: str) -> object:
    """Names load on first use, so that `lsrl --help` loads nothing."""
    if name == "sklearn":  # not in __all__, since it needs an extra
        return import_module("lsrl.sklearn")
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := import_module(f"lsrl.{home}"), name):
            globals()[name] = getattr(module, name)
            return globals()[name]
    raise AttributeError(f"module 'lsrl' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
