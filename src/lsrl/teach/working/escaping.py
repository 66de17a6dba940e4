"""Any text as LaTeX that is plain ASCII, and so compiles whatever the engine and its fonts."""

import re
import unicodedata

from lsrl.words.safety import printable

_IN_MATHS = dict(
    pair.split(":", 1)
    for pair in re.findall(
        r"\S+",
        r"""<:< >:> |:| ×:\times ±:\pm ÷:\div ·:\cdot ≤:\leq ≥:\geq ≈:\approx ≠:\neq ∞:\infty √:\surd °:^\circ
        −:- ∆:\Delta ∑:\Sigma ∂:\partial →:\rightarrow ′:' ⁄:/ ς:\varsigma λ:\lambda Λ:\Lambda""",
    )
)
_IN_TEXT = {
    **{each: "\\" + each for each in "&%$#_{}"},
    "\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "£": r"\pounds{}", "€": "EUR", "¥": "JPY",
    "ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "ł": r"\l{}",
    "Ł": r"\L{}", "ı": r"\i{}", "–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''", '"': "''",
    "ŷ": r"$\hat y$", "ȳ": r"$\bar y$", "x̄": r"$\bar x$",
}  # fmt: skip
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc")
)
# TeX has no command for a Greek letter that looks like a Latin one.
_LOOKALIKES = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo"))


def escaped(text: str) -> str:
    text = unicodedata.normalize("NFC", printable(" ".join(text.split())))
    return re.sub("x̄|[^ A-Za-z0-9]", lambda match: _character(match[0]), text)


def _character(character: str) -> str:
    if character in _IN_MATHS:
        return f"${_IN_MATHS[character]}$"
    if character in _IN_TEXT or character in _LOOKALIKES or character.isascii():
        return _IN_TEXT.get(character) or _LOOKALIKES.get(character, character)
    greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(character, ""))
    if greek and "Α" <= character <= "ω":
        return f"$\\{greek[2].lower() if greek[1] == 'SMALL' else greek[2].title()}$"
    parts = unicodedata.normalize("NFKD", character)
    if (form := unicodedata.decomposition(character).partition(" ")[0]) in ("<sub>", "<super>"):
        return f"${'_' if form == '<sub>' else '^'}{{\\mbox{{\\scriptsize {escaped(parts)}}}}}$"
    if len(parts) == 2 and parts[0].isascii() and parts[0].isalpha() and parts[1] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1]]}{{{parts[0]}}}"
    if parts != character:  # such as µ for μ, and ℃ for °C
        return "".join(_character(each) for each in parts if not unicodedata.combining(each))
    return f"(U+{ord(character):04X})"
