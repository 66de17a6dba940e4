"""What a view shows, apart from how: the terminal and HTML render the same document."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

lazy from matplotlib.figure import Figure

from lsrl.advice import Message
from lsrl.plots.scene import Scene

# A dataclass looks at its annotations, which would load Matplotlib. An alias is not looked into.
type Drawing = Callable[[], Figure]


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: Message
    tone: str = "plain"
    """Or "equation", "flag", "refusal" or "aside"."""


@dataclass(frozen=True, slots=True)
class Grid:
    """The first column names the rows."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1
    """So many columns, from the first, are words, and stand to the left."""


@dataclass(frozen=True, slots=True)
class Derivation:
    label: str
    lines: Sequence[str]


@dataclass(frozen=True, slots=True)
class Plot:
    draw: Drawing
    description: str
    scene: Scene | None = None
    """For the scatterplot of the data, which can also be drawn in characters."""
    shape: str = "line"
    in_terminal: bool = True
    is_of_the_data: bool = False
    """Whether it has the axes of the scatterplot, so that excluded rows can be added to it."""


Item = Paragraph | Grid | Derivation | Plot


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    items: Sequence[Item]


@dataclass(frozen=True, slots=True)
class Document:
    title: str
    preamble: Sequence[Paragraph]
    sections: Sequence[Section] = field(default_factory=list)
    verdict: Paragraph | None = None
    """It leads a page. In the terminal it follows the plot."""
