"""One step of the working. Its formulas are written once, in LaTeX, and turned into plain text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lsrl.report.document import Derivation, Grid, Item, Paragraph, Section
from lsrl.teach.working.escaping import escaped

_SYMBOLS = {
    r"\\bar x": "x̄",
    r"\\bar y": "ȳ",
    r"\\hat y": "ŷ",
    r"\\sum ?": "Σ",
    r"\\times": "×",
    r"\^2(?!\d)": "²",
    "_0": "₀",
    "_1": "₁",
    "s_([xy])": r"s\1",
    r"\\text\{([^{}]*)\}": r"\1",
    r"e\^\{([^{}]*)\}": r"e^(\1)",
}
_FRACTION = re.compile(r"\\frac\{([^{}]*)\}\{([^{}]*)\}")
_ROOT = re.compile(r"\\sqrt\{([^{}]*)\}")


@dataclass(frozen=True, slots=True)
class Step:
    name: str
    lines: tuple[str, ...]
    latex: tuple[str, ...]
    value: float
    note: str | None = None
    table: tuple[tuple[str, ...], ...] = ()
    """Figures that the step draws on, under a row of headings."""


def step(name: str, latex: list[str], value: float, note: str | None = None) -> Step:
    powered = (re.sub(r"× 10\^(-?\d+)", r"\\times 10^{\1}", line) for line in latex)
    return Step(name, tuple(map(_as_text, latex)), tuple(powered), value, note)


def _as_text(line: str) -> str:
    for pattern, symbol in _SYMBOLS.items():
        line = re.sub(pattern, symbol, line)
    line = _FRACTION.sub(lambda match: " / ".join(map(_grouped, match.groups())), line)
    return _ROOT.sub(r"√(\1)", line).replace(r"\,", " ")


def _grouped(part: str) -> str:
    return f"({part})" if re.search(r" |\\,", re.sub(r"\([^()]*\)", "", part)) else part


def latex_of(steps: Sequence[Step]) -> str:
    """For a document that loads amsmath."""
    blocks = []
    for each in steps:
        lines = " \\\\\n".join("  " + (line.replace("=", "&=", 1)) for line in each.latex)
        note = f"\n{escaped(each.note)}" if each.note else ""
        heading = f"\\paragraph{{{escaped(each.name)}}}\n{_tabular(each.table)}"
        blocks.append(f"{heading}\\begin{{align*}}\n{lines}\n\\end{{align*}}{note}")
    return "\n\n".join(blocks) + "\n"


def _tabular(table: Sequence[Sequence[str]]) -> str:
    if not table:
        return ""
    head, *body, sums = (" & ".join(map(escaped, row)) + " \\\\" for row in table)
    rows = "\n".join([head, r"\hline", *body, r"\hline", sums])
    start = f"\\leavevmode\\begin{{center}}\\begin{{tabular}}{{{'r' * len(table[0])}}}"
    return f"{start}\n{rows}\n\\end{{tabular}}\\end{{center}}\n"


def working_section(steps: Sequence[Step]) -> Section:
    items: list[Item] = []
    for each in steps:
        if each.table:
            items += [Derivation("Deviations from the means", []), Grid(each.table[0], each.table[1:])]
        items += [Derivation(each.name, each.lines), *([Paragraph(each.note, "aside")] if each.note else [])]
    return Section("The working", items)
