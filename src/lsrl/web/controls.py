"""The page's names for the library's arguments."""

from lsrl.advice import Message, Voice, options_in

READING_LABELS = {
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
    "keep_markers": "NA is a level",
    "keep_spellings": "Keep spellings",
    "skip_bad_cells": "Skip bad cells",
    "hidden": "Hidden rows",
}
LABELS = READING_LABELS | {
    "x": "Explanatory variable",
    "y": "Response",
    "exclude": "Rows to leave out",
    "by": "Split by group",
    "log_x": "Log of x",
    "log_y": "Log of y",
    "degree": "Shape",
    "through_origin": "Through the origin",
    "weights": "Weights",
    "formula": "Formula",
    "errors": "Kind of errors",
    "cluster": "Repeats share a value of",
    "time": "Time is given by",
    "sigma": "Known SD of y",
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
_QUESTIONS = ("sheet", "decimal", "date_order", "clock", "dash", "encoding", "hidden")
PAGE = Voice(
    lambda name, _: f"“{LABELS.get(name, name.replace('_', ' '))}”",
    {
        "extrapolate": "press “Predict anyway”",
        "table": "the lsrl command",
        "where": "the lsrl command",
        "save": "the lsrl command",
        "seed": "“Sheet number” and one version",
        "seed_column": "the header “Worksheet”",
        "topics": "“Topics”",
        "options": "topics and setting",
    },
)


def asked_for(message: Message) -> str | None:
    return next((each.name for each in options_in(message) if each.name in _QUESTIONS), None)
