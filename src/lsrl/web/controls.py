"""The page's names for what the command line calls options."""

from __future__ import annotations

import re

from lsrl.report.document import Document
from lsrl.words.hints import without_hints

LABELS = {
    "sheet": "Sheet",
    "separator": "Separator",
    "header_row": "Row of names",
    "decimal": "Decimal mark",
    "date_order": "Date order",
    "clock": "12:30 means",
    "dash": "A lone dash means",
    "missing": "Missing-value markers",
    "encoding": "Encoding",
    "keep_totals": "Keep totals",
    "keep_codes": "Keep codes",
    "exclude": "Rows to leave out",
    "by": "Split by group",
}
SUMMARY_LABELS = {
    "mean_x": "Mean of x",
    "sd_x": "SD of x",
    "mean_y": "Mean of y",
    "sd_y": "SD of y",
    "r": "Correlation r",
    "n": "Cases n",
    "low": "Smallest x",
    "high": "Largest x",
}
# An error that names one of these is a question, which that control answers.
_QUESTIONS = ("sheet", "decimal", "date_order", "clock", "dash", "encoding")

_OPTION = re.compile(
    rf"--({'|'.join(name.replace('_', '-') for name in LABELS)})\b(?: [\w:]+(?: or --\1 [\w:]+)*(?= \(in P))?"
    r"(?: \(in Python, [^()]*\))?"
)
_ELSEWHERE = {
    "use --table or --json": "use lsrl fit --table in a terminal",
    "(--keep-totals keeps them)": "(“Keep totals” keeps them)",
    "(--keep-codes keeps them)": "(“Keep codes” keeps them)",
    "fit it with --where": "use lsrl fit --where in a terminal",
    "choose by position, as in -x @1 -y @2": "check the columns against the preview",
}


def asked_for(message: str) -> str | None:
    named = (match[1].replace("-", "_") for match in _OPTION.finditer(message))
    return next((name for name in named if name in _QUESTIONS), None)


def in_page_words(message: str) -> str:
    # The page has a button in place of each hint.
    for old, new in _ELSEWHERE.items():
        message = message.replace(old, new)
    return _OPTION.sub(lambda match: f"“{LABELS[match[1].replace('-', '_')]}”", without_hints(message))


def for_the_page(document: Document) -> Document:
    return document.reworded(in_page_words)
