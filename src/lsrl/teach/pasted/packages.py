"""SPSS, Stata and SAS set their figures side by side. Each is rewritten as a plain table and labels."""

import re

from lsrl.teach.pasted.text import NUMBER

_FLAGS = re.IGNORECASE | re.MULTILINE
_HEADER = "Term Coef SE t p"
_P = rf"<? ?{NUMBER}"
# Copied from a web page, a heading breaks wherever it was wrapped in its cell.
_SAS_HEADINGS = "|".join(
    heading.replace(" ", r"\s")
    for heading in (
        r"(?:DF )?(?:Parameter )?(?:Estimate )?(?:Standard )?(?:Error )?t Value Pr > t\b",
        "Number of Observations Used",
        "R-Square Coeff Var Root MSE",
    )
)


def from_package(text: str) -> str:
    """Any other text is left as it is."""
    if re.search(r"^_cons ", text, _FLAGS):
        return _stata(text)
    unwrapped = re.sub(_SAS_HEADINGS, lambda heading: heading[0].replace("\n", " "), text)
    if re.search(r"\bt Value Pr > t\b", unwrapped):
        return _sas(unwrapped)
    return _spss(text) if re.search(r"\bUnstandardi[sz]ed\b", text, _FLAGS) else text


def _stata(text: str) -> str:
    lines = _figures(
        text,
        {
            "Dependent variable:": r"^(\S+) Coef(?:\.|ficient) std\. err\. t ",
            "n =": r"\bNumber of obs = (\S+)",
            "R-squared =": r"(?<!adj )\bR-squared = (\S+)",
            "S =": r"\bRoot MSE = (\S+)",
            "Df Model:": r"\bF\( ?([0-9]+), ?[0-9]+\)",
        },
    )
    for table in re.split(r"(?im)^.* std\. err\. t .*$", text)[1:]:
        lines += [_HEADER, *re.findall(rf"^\S.*? {NUMBER} .*", table.replace("_cons ", "Constant "), _FLAGS)]
    return "\n".join(lines)


def _sas(text: str) -> str:
    # PROC GLM puts the values on the line below their names.
    beneath = rf"^R-Square Coeff Var Root MSE .*\n({NUMBER}) \S+ ({NUMBER}) .*"
    text = re.sub(beneath, r"Root MSE \2 R-Square \1", text, flags=_FLAGS)
    lines = _figures(
        text,
        {
            "Dependent variable:": r"^Dependent Variable: (\S+)",
            "n =": r"^Number of Observations Used (\S+)",
            "df =": rf"^Error ([0-9]+) {NUMBER} ",
            "Df Model:": rf"^Model ([0-9]+) {NUMBER} ",
            "R-squared =": r"\bR-Square ([-.0-9]\S*)",
            "S =": r"^Root MSE ([-.0-9]\S*)",
        },
    )
    pieces = re.split(r"(?m)^(.*\bt Value Pr > t\b.*)$", text)
    for header, table in zip(pieces[1::2], pieces[2::2]):
        # A name is one word, which a label and the degrees of freedom may follow.
        between = (
            r"(?: .+?)?? [01B]" if re.search(r"\bDF\b", text.partition(header)[0][-30:] + header) else ""
        )
        rows = re.findall(rf"^(\S+){between} ({NUMBER})(?: B)? ({NUMBER} {NUMBER} {_P})", table, _FLAGS)
        lines += [_HEADER, *map(" ".join, rows)]
    return "\n".join(lines)


def _spss(text: str) -> str:
    """Its headings wrap and gain columns, so the rows are known by their own shape."""
    summary = rf"^[0-9] {NUMBER} ?[a-z]? "
    lines = _figures(
        text,
        {
            "Dependent variable:": r"^[a-z]\.? Dependent Variable: (.+)",
            "R Square =": rf"{summary}({NUMBER}) {NUMBER} {NUMBER}",
            "S =": rf"{summary}{NUMBER} {NUMBER} ([-.0-9]\S*)",
            "Df Model:": rf"^[0-9] Regression {NUMBER} ([0-9]+) ",
            "df =": rf"^Residual {NUMBER} ([0-9]+) ",
        },
    )
    for constant, rest in re.findall(
        r"^(?:[0-9] )?(\(Constant\) .*)\n((?:(?![0-9] |[a-z]\.? ).+\n?)*)", text, re.M
    ):
        # The other rows have a standardised coefficient too, between the error and t.
        row = rf"^(.+? -?[0-9]*\.[0-9]\S* {NUMBER}) {NUMBER} ({NUMBER} {_P})"
        first = re.match(rf"\S+(?: {NUMBER}){{3}} {_P}", constant)
        lines += [_HEADER, first[0] if first else constant, *map(" ".join, re.findall(row, rest, _FLAGS))]
    return "\n".join(lines)


def _figures(text: str, patterns: dict[str, str]) -> list[str]:
    found = ((label, re.findall(pattern, text, _FLAGS)) for label, pattern in patterns.items())
    return [f"{label} {value}" for label, values in found for value in dict.fromkeys(values)]
