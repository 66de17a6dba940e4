"""The groups that users hold."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl
lazy from matplotlib.figure import Figure

from lsrl.analysis.analysis import Step
from lsrl.analysis.provenance import provenance_of_source
from lsrl.api.fit import Fit
from lsrl.api.results import Working
from lsrl.api.shown import Shown
from lsrl.data.naming import listing, quote
from lsrl.data.writing import PathLike
from lsrl.exceptions import DataError, UsageError
from lsrl.inference.slopes_differ import test_of_slopes
from lsrl.model.fitting import rows_of
from lsrl.model.groups.groups import Groups
from lsrl.model.groups.keys import place_of
from lsrl.model.groups.lines import GroupedRows
from lsrl.report.document import Document
from lsrl.report.excluded import with_excluded
from lsrl.report.groups import GroupsView, group_table, largest
from lsrl.words.groups import STATUSES, group_name
from lsrl.words.numbers import counted
from lsrl.words.safety import printable
lazy from lsrl.analysis.steps import analyse_each, unchecked_steps

_MOST_ASKED = 1000


class GroupedFit(Shown):
    """A line for each group, with the overall and the common within-group slope for contrast.

    It iterates over the keys of the groups that could be fitted, and a key gives that group's Fit.

    >>> data = {"x": [1, 2, 3, 4], "y": [2, 1, 6, 5], "g": ["a", "a", "b", "b"]}
    >>> groups = lsrl.analyse_groups(data, x="x", y="y", by="g")
    >>> groups.overall.slope, groups.within_slope, groups["b"].predict(3.5)
    (1.4, -1.0, 5.5)
    """

    def __init__(self, groups: Groups, rows: GroupedRows) -> None:
        self._groups, self._rows, self._notation = groups, rows, ""
        self.overall = None
        if groups.overall:
            self.overall = Fit(groups.overall, rows_of(rows.spec, rows.source, groups.overall))
        self.has_refusal = False

    def __getitem__(self, key: Any) -> Fit:
        groups = self._groups
        if (at := place_of(key, groups.keys)) is None:
            names = [group_name(groups, at) for at in range(min(len(groups.keys), 31))]
            raise DataError(f"There is no group {quote(key)}. The groups include {listing(names[:30])}.")
        if groups.status[at] != "ok":
            raise DataError(f"The group {quote(key)} could not be fitted: {STATUSES[groups.status[at]]}.")
        return Fit(*self._rows.fits([at])[0])

    def __iter__(self) -> Iterator[Any]:
        keys = self._groups.keys.filter(self._groups.status == "ok")
        return iter(keys.to_series().to_list() if keys.width == 1 else keys.rows())

    @property
    def table(self) -> pl.DataFrame:
        """What `lsrl.fit_groups` gives.

        >>> groups.table["slope"].to_list()
        [2.0, 4.0]
        """
        return group_table(self._groups)

    @property
    def within_slope(self) -> float:
        """The best one slope when each group keeps its own intercept. NaN where the slopes plainly differ.

        >>> groups.within_slope
        3.0
        """
        return self.view.groups.common_slope

    def ask(
        self,
        *,
        x: Any = None,
        y: Any = None,
        extrapolate: bool = False,
        inference: bool = False,
        notation: str | None = None,
        checks: bool = True,
    ) -> GroupedFit:
        """The same groups, each shown with its own answers. The arguments are those of `Fit.ask`.

        >>> [each["predictions"][0]["predicted"] for each in groups.ask(x=1.5).to_dict()["groups"]]
        [3.0, 5.0]
        """
        groups, asked = self._groups, copy(self)
        # Errors that were asked for by name enter the test of the slopes only through each group's own fit.
        needs_rows = checks or bool(self._rows.error_options.is_named)
        shown = largest(groups) if needs_rows else []
        if (x is not None or inference or notation) and len(
            shown := largest(groups, _MOST_ASKED + 1)
        ) > _MOST_ASKED:
            raise UsageError(f"Predictions, tests and working are shown for up to {_MOST_ASKED:,} groups.")
        fits, steps = self._rows.fits(shown), Step.FINDINGS
        if fits and not checks:
            steps = unchecked_steps(fits[0][0]) | (Step(0) if x is None else Step.LEVERAGE_LIMIT)
        members = [each.asking(x, y, extrapolate=extrapolate) for each in analyse_each(fits, steps)]
        own, basis = test_of_slopes(groups, [each.model for each in members])
        groups = replace(groups, slopes_differ=own)
        asked.view = GroupsView(
            groups,
            dict(zip(shown, members)),
            provenance_of_source(self._rows.source),
            self.overall.analysed(Step(0)) if self.overall else None,
            inference,
            basis,
        )
        asked._notation = notation or ""
        asked.has_refusal = any(each.has_refusal for each in members)
        return asked

    @cached_property
    def view(self) -> GroupsView:
        return self.ask().view

    def plot(self, path: PathLike | None = None, *, ax: Any = None) -> Figure:
        """The data, with a line for each of the twelve largest groups.

        >>> figure = groups.plot("groups.png")
        """
        has_rows = any(each.sample for each in self.view.members.values())
        return self._saved((self if has_rows else self.ask()).view.draw(ax), path)

    def record(self) -> dict[str, Any]:
        """The table's rows, with the findings of the groups that were checked.

        >>> groups.to_dict()["within_slope"]
        3.0
        """
        record = self.view.record()
        for at, working in self._workings().items():
            record["groups"][at] |= working.to_dict()
        return record

    def __repr__(self) -> str:
        keys = self._groups.keys
        return f"<GroupedFit: {counted(len(keys), 'group')} by {printable(', '.join(keys.columns))}>"

    def document(self, *, in_full: bool = False) -> Document:
        workings = {at: each.document().sections[0] for at, each in self._workings().items()}
        document = self.view.document(workings)
        if not (in_full and self.overall):
            return document
        return with_excluded(document, self.overall.analysed(Step.EXCLUDED))

    def _workings(self) -> dict[int, Working]:
        return {at: Working(each, self._notation) for at, each in self.view.members.items() if self._notation}

    @property
    def _inputs(self) -> Sequence[Path]:
        return self._rows.source.paths
