"""What every result can do with its document."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lsrl.data.writing import PathLike

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from lsrl.report.document import Document


class Shown(ABC):
    @abstractmethod
    def document(self, *, in_full: bool = False) -> Document:
        """What is shown, for a front end to render. `in_full` adds what a report has room for.

        >>> fit.document().sections[0].title
        '1. Plot'
        """

    @property
    @abstractmethod
    def _inputs(self) -> Sequence[Path]: ...

    @abstractmethod
    def to_dict(self) -> dict[str, Any]: ...

    def report(self, path: PathLike | None = None) -> str:
        """One self-contained HTML page. It is returned, and written to `path` if that is given.

        >>> import lsrl
        >>> lsrl.fit(x=[1, 2, 3], y=[2, 4, 5]).report("report.html")[:15]
        '<!doctype html>'
        """
        from lsrl.report.html import write_page

        return write_page(self.document(in_full=True), path, self._inputs)

    def __str__(self) -> str:
        from lsrl.report.terminal import plain_text

        return plain_text(self.document(in_full=False))

    def _repr_html_(self) -> str:
        from lsrl.report.html import fragment

        return fragment(self.document(in_full=False))

    def _saved(self, figure: Figure, path: PathLike | None) -> Figure:
        from lsrl.plots.canvas import save_figure

        if path is not None:
            save_figure(figure, path, self._inputs)
        return figure
