"""A document as one self-contained page."""

import base64
from collections.abc import Sequence
from functools import cache, partial
from string.templatelib import Template
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from lsrl.advice import PYTHON, READER, Voice
from lsrl.data.writing import PathLike, replacing
from lsrl.report.document import Document, Plot
from lsrl.words.safety import printable
lazy from lsrl.plots.canvas import rendered


@cache
def environment(voice: Voice = READER) -> Environment:
    made = Environment(
        loader=PackageLoader("lsrl.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=partial(_safe, voice),
    )
    made.filters["image"] = _image
    made.filters["kind"] = lambda item: type(item).__name__
    return made


def page(document: Document) -> str:
    return environment().get_template("report.html").render(document=document)


def fragment(document: Document) -> str:
    """For a notebook, whose own styles it must not disturb."""
    return environment(PYTHON).get_template("notebook.html").render(document=document)


def write_page(document: Document, path: PathLike | None, inputs: Sequence[PathLike] = ()) -> str:
    html = page(document)
    if path is not None:
        with replacing(path, inputs) as stream:
            stream.write(html.encode())
    return html


def _safe(voice: Voice, value: Any) -> Any:
    return (
        printable(voice(value))
        if isinstance(value, str | Template) and not isinstance(value, Markup)
        else value
    )


def _image(plot: Plot) -> Markup:
    return Markup("data:image/svg+xml;base64," + base64.b64encode(rendered(plot.draw(), "svg")).decode())
