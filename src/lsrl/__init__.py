"""Least-squares regression with a careful statistician's analysis.

>>> import lsrl
>>> lsrl.fit(x=[1, 2, 3, 4, 5], y=[2, 4, 5, 4, 5]).predict(3)
4.0
"""

from lsrl import forks as forks  # at once: it must see a fork that comes before the first fit
from lsrl.exceptions import DataError, ExtrapolationError, LsrlError, UsageError
from lsrl.version import __version__ as __version__
lazy from lsrl import sklearn as sklearn  # not in __all__, since it needs an extra
lazy from lsrl.analysis.checks.finding import Finding
lazy from lsrl.api.fit import Fit
lazy from lsrl.api.from_data import analyse_groups, fit, fit_groups
lazy from lsrl.api.from_figures import from_equation, from_output, from_summary
lazy from lsrl.api.from_fits import compare, load, merge
lazy from lsrl.api.grouped import GroupedFit
lazy from lsrl.api.marking import Marks, mark
lazy from lsrl.api.practising import Practice, practice
lazy from lsrl.api.results import Answers, Calibration, Comparison, Working
lazy from lsrl.api.reviewed import Review
lazy from lsrl.api.selecting import Selection, select
lazy from lsrl.api.testing import SlopeTest, slope_test
lazy from lsrl.data.request import ReadOptions
lazy from lsrl.words.sentences import Sentences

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
    "Selection",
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
    "select",
    "slope_test",
]
