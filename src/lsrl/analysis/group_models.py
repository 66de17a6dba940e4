"""Each of a few groups as a model of its own, so that it can be drawn, described and checked."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from lsrl.analysis.groups import Groups
from lsrl.checks.finding import Result
from lsrl.checks.run import run_checks
from lsrl.core.summarise import summarise
from lsrl.fitting.model import Model
from lsrl.fitting.run import UnfittableError, solve_or_explain
from lsrl.fitting.survey import Survey

MOST_MEMBERS = 12


@dataclass(frozen=True, slots=True)
class Member:
    index: int
    """Its row in the table of groups."""
    model: Model
    survey: Survey
    results: list[Result]


def members_of(groups: Groups, survey: Survey) -> list[Member]:
    """The largest groups. Of a large table, each is judged by its rows in the survey."""
    overall, members = groups.overall, []
    assert overall is not None
    fitted = np.flatnonzero((groups.status == "ok").to_numpy())
    for index in sorted(fitted[np.argsort(-groups.counts[fitted], kind="stable")][:MOST_MEMBERS].tolist()):
        is_mine = np.all(
            [_same(survey.labels[column.name], column[index : index + 1]) for column in groups.keys], axis=0
        )
        mine = survey[is_mine]
        if mine.is_random.sum() < 2:
            continue
        try:
            solution = solve_or_explain(
                summarise(mine.rows[mine.is_random], groups.terms), groups.terms, overall.xs, {}
            )
        except UnfittableError:
            continue
        count = int(groups.counts[index])
        # The survey's running sums were over all groups, and say nothing of one.
        mine = replace(mine, n=count, lagged=np.zeros(4), overflowed=count > len(mine.ids))
        model = replace(overall, solution=solution, left_out={})
        members.append(Member(index, model, mine, run_checks(model, mine)))
    return members


def _same(labels: pl.Series, key: pl.Series) -> np.ndarray:
    if key.dtype.is_numeric():
        return labels.cast(pl.Float64, strict=False).eq_missing(key.cast(pl.Float64)).to_numpy()
    return labels.eq_missing(key.cast(pl.String)).to_numpy()
