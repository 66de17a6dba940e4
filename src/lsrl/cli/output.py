"""Results go to standard output and to files; progress and notices go to standard error."""

from __future__ import annotations

import json
import os
import shutil
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lsrl.data.progress import watcher
from lsrl.data.writing import PathLike, refuse_to_overwrite
from lsrl.errors import UsageError
from lsrl.words.safety import printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from lsrl.report.document import Document

_OUTPUTS = ("report", "plot", "save", "table", "latex", "output")


def check_outputs(arguments: Namespace, inputs: Sequence[PathLike]) -> None:
    """Before the work, so that a slip of the pen does not cost a long read."""
    paths = [path for name in _OUTPUTS if (path := getattr(arguments, name, None))]
    if len({Path(path).resolve() for path in paths}) < len(paths):
        raise UsageError("Two outputs have the same file name. Give each its own.")
    for path in paths:
        refuse_to_overwrite(
            path, [*inputs, *(["/dev/stdin"] if "-" in getattr(arguments, "files", ()) else [])]
        )
    if getattr(arguments, "plot", None):
        from lsrl.plots.canvas import format_of

        format_of(arguments.plot)


def deliver(
    arguments: Namespace,
    document: Callable[[bool], Document],
    record: Callable[[], dict[str, Any]],
    figure: Callable[[], Figure],
) -> None:
    """`document` is told whether it is for a report."""
    text = json.dumps(record(), indent=2, allow_nan=False) if arguments.json else as_text(document(False))
    if arguments.plot:
        from lsrl.plots.canvas import save_figure

        save_figure(figure(), arguments.plot, ())
        notice(f"Wrote {arguments.plot}.")
    if arguments.report:
        from lsrl.report.html import write_page

        write_page(document(True), arguments.report)
        notice(f"Wrote {arguments.report}.")
    print(text)


def as_text(document: Document) -> str:
    from lsrl.report.terminal import Terminal

    is_terminal = sys.stdout.isatty()
    width = max(min(shutil.get_terminal_size().columns, 80), 40) if is_terminal else 80
    # The old Windows console prints colour codes as they are.
    has_colour = os.environ.get("TERM") != "dumb" and (os.name != "nt" or "WT_SESSION" in os.environ)
    colour = is_terminal and has_colour and not os.environ.get("NO_COLOR")
    return Terminal(width, sys.stdout.encoding or "utf-8", colour).render(document)


def notice(text: str) -> None:
    print(printable(text), file=sys.stderr)


@contextmanager
def progress(files: Sequence[Any]) -> Iterator[Callable[[str], None]]:
    """A bar for each pass over large files, on a terminal. It gives a function that names the pass."""
    if not sys.stderr.isatty() or sum(file.path.stat().st_size for file in files) < 20 << 20:
        yield lambda _: None
        return
    from tqdm import tqdm

    with tqdm(
        desc="Reading",
        total=100,
        leave=False,
        delay=0.3,
        bar_format="{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}",
    ) as bar:

        def start(name: str) -> None:
            bar.set_description_str(name, refresh=False)
            bar.reset()

        def advance(share: float) -> None:
            if bar.n + 100 * share / len(files) > 100.5:  # the source is being read again
                bar.reset()
            bar.update(min(100 * share / len(files), 100 - bar.n))

        token = watcher.set(advance)
        try:
            yield start
        finally:
            watcher.reset(token)
