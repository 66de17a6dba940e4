"""Pasted text in one spelling: single spaces, plain signs, and numbers without commas."""

import re

from lsrl.data.naming import quote
from lsrl.exceptions import DataError

UNSIGNED = r"(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
NUMBER = rf"[-+]?{UNSIGNED}"
_LONGEST_LINE = 600
_PLAIN = str.maketrans(
    dict.fromkeys("−–—‐‑⁻﹣－", "-")
    | dict.fromkeys("×·⋅∙∗", "*")
    | dict.fromkeys('`"“”', "")
    | {"²": "^2", "³": "^3", "ᴇ": "e", "₀": "0", "₁": "1", "₂": "2", "≈": "=", "＝": "=", "|": " "}
)
_WITH_COMMA = re.compile(r"(?<![0-9.])[0-9.]+(?:,[0-9][0-9.]*)+")
# SPSS leaves out the zero of 0,950.
_BARE_COMMA = re.compile(r"(?<![^\s<-]),(?=[0-9])")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]*)?")


def tidy(text: str) -> str:
    visible = "".join(each for each in text.translate(_PLAIN) if each.isprintable() or each.isspace())
    lines = [" ".join(line.split()) for line in visible.splitlines()]
    # R's prompt marks what was typed, and knitr puts ## before what was printed.
    lines = [line.removeprefix("## ") for line in lines if not line.startswith(">") or len(lines) == 1]
    if long := next((line for line in lines if len(line) > _LONGEST_LINE), None):
        raise DataError(f"The line that starts {quote(long[:30])} is too long to be regression output.")
    text = "\n".join(line for line in lines if line.strip("#"))
    if saved := re.search(r"^Intercept([,;])-?[0-9]", text, re.MULTILINE):  # a sheet saved as CSV
        text = "\n".join(" ".join(line.replace(saved[1], " ").split()) for line in text.splitlines())
    # A calculator's interval, whose comma is neither a decimal mark nor a thousands separator.
    text = re.sub(r"^\(-?[0-9]*\.[0-9]+,-?[0-9]*\.[0-9]+\)\n", "", text, flags=re.MULTILINE)
    # Minitab's intervals for a prediction, and Stata's degrees of freedom.
    text = re.sub(r"(\( ?-?[0-9]*\.[0-9]+,|\bF\( ?[0-9]+,)(?=-?[0-9.]+\))", r"\1 ", text)
    return _without_commas(text)


def _without_commas(text: str) -> str:
    if not re.search(r"\.[0-9]", text):
        text = _BARE_COMMA.sub("0,", text)
    found = [number.rstrip(".") for number in _WITH_COMMA.findall(text)]
    if not found:
        return text
    decimal = next((number for number in found if not _GROUPED.fullmatch(number)), None)
    has_point = bool(re.search(r"\.[0-9]", text))
    if decimal is None and (has_point or any(number.count(",") > 1 for number in found)):
        return _WITH_COMMA.sub(lambda match: match[0].replace(",", ""), text)
    if decimal and not has_point and all(number.count(",") == 1 for number in found):
        return _WITH_COMMA.sub(lambda match: match[0].replace(",", "."), text)
    raise DataError(
        f"Cannot tell what the comma in {quote(decimal or found[0])} means. "
        "Write the numbers with a decimal point, and with no comma between thousands."
    )
