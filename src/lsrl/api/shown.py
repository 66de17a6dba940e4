"""What every result can do with its document."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

lazy from matplotlib.figure import Figure

from lsrl.advice import PYTHON
from lsrl.data.writing import PathLike
lazy from lsrl.plots.canvas import save_figure
lazy from lsrl.report.document import Document
lazy from lsrl.report.html import fragment, write_page
lazy from lsrl.report.terminal import plain_text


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
    def record(self) -> dict[str, Any]:
        """What `to_dict` gives, for a front end that words the advice in it.

        >>> fit.record()["n"]
        5
        """

    def to_dict(self) -> dict[str, Any]:
        """Every figure, unrounded, as JSON would hold it.

        >>> fit.ask(x=3).to_dict()["predictions"][0]["predicted"]
        4.0
        """
        return PYTHON.throughout(self.record())

    def report(self, path: PathLike | None = None) -> str:
        """One self-contained HTML page. It is returned, and written to `path` if that is given.

        >>> import lsrl
        >>> lsrl.fit(x=[1, 2, 3], y=[2, 4, 5]).report("report.html")[:15]
        '<!doctype html>'
        """
        return write_page(self.document(in_full=True), path, self._inputs)

    def __str__(self) -> str:
        return plain_text(self.document(in_full=False))

    def _repr_html_(self) -> str:
        return fragment(self.document(in_full=False))

    def _saved(self, figure: Figure, path: PathLike | None) -> Figure:
        if path is not None:
            save_figure(figure, path, self._inputs)
        return figure
