"""An equation as a person types it: "y-hat = 53.85 + 1.64x", or "price = -1200(age) + 21000"."""

import re
from decimal import Decimal

from lsrl.data.naming import quote
from lsrl.exceptions import DataError
from lsrl.teach.pasted.labels import LABEL
from lsrl.teach.pasted.reading import Printout, number, several_terms
from lsrl.teach.pasted.text import NUMBER, UNSIGNED

# A hyphen joins words, but in "2x-y" it subtracts.
_WORD = r"[^\W\d][\w.']*(?:(?<=[^\W\d]{2})-(?=[^\W\d]{2})[\w.']+)*"
_WORDS = rf"{_WORD}(?: {_WORD}|(?<=since) [0-9]{{4}}|(?<=after) [0-9]{{4}})*"
_NAME = rf"(?:ln|log|log10|sqrt) ?\({_WORDS}\)|{_WORDS}(?: \([^()+*^=0-9-]+\))?"
_TERM = re.compile(
    rf" ?(?P<signs>[-+](?: ?-)?)? ?\$?"
    rf"(?:(?P<size>{UNSIGNED})|\((?P<bracketed>{NUMBER})(?:/(?P<divisor>[1-9][0-9]*))?\))?"
    rf"(?:(?: ?\* ?| )?(?:(?P<name>{_NAME})|\((?P<enclosed>{_NAME})\)))?"
)
_BREAK = re.compile(r"([\n,;]|\.(?= |$)|(?<= )(?:with|where|and|for|so)(?= ))", re.MULTILINE)
_HAT = re.compile(
    r"^(?:the )?(?:predicted|estimated|fitted|pred\.?) "
    r"|[-_ ]hat(?=\)?$)|(?<=^y)hat$|\^$|^\^|\u0302|\\(?:wide)?hat ?|[{}$]",
    re.IGNORECASE,
)
# Names that are really more mathematics: "x squared", "x2" for x², "x size" for "times size".
_NOT_A_NAME = re.compile(
    r"^x[23]$|^[xe] |^e$|^(?:sin|cos|tan|exp)\b|\b(?:squared|cubed|plus|minus|times|over)\b"
)


def take_equations(text: str, reading: Printout, *, has_table: bool) -> str:
    """Reads each equation, and returns the rest of the text."""
    # An equation may run on to the next line, and a figure may follow it with only a space between.
    text = re.sub(r"(=[^=\n]*?)[,\n] ?(?=[-+] ?[.0-9])", r"\1 ", text)
    text = LABEL.sub(lambda label: "\n" * (label["link"].strip() in ("=", ":")) + label[0], text)
    pieces = _BREAK.split(text)
    for at, piece in enumerate(pieces):
        left, _, right = piece.rpartition("=")
        right = right.strip().removesuffix("(").strip().removesuffix("$")
        if _is_equation(right, is_labelled=bool(LABEL.match(piece))) and left and not re.search("~", piece):
            _read(left, right, reading, has_table=has_table)
            pieces[at] = ""
    return "".join(pieces)


def _is_equation(right: str, *, is_labelled: bool) -> bool:
    """As against a figure, which may have a unit or an exponent."""
    plain = re.sub(UNSIGNED, "0", right)
    has_terms = "0" in plain and re.search(r"[^\W\d]", plain) and re.search(r".[-+*/^] ?", plain)
    if is_labelled:
        return bool(re.search(r"0 ?[-+] ?0 ?\*? ?[^\W\d]|0 ?\*? ?[^\W\d]+ ?[-+] ?0", plain))
    return bool(has_terms or re.fullmatch(r"-?0? ?\*? ?x", plain))


def _read(left: str, right: str, reading: Printout, *, has_table: bool) -> None:
    y, terms = _response(left), _terms(right)
    if has_table and (y is None or terms is None):  # the table says it all, whatever its names hold
        reading.y = reading.y or y
        return
    slopes = [(name, value) for name, value in terms or () if name]
    constants = [value for name, value in terms or () if not name]
    if len(slopes) > 1:
        raise several_terms([name for name, _ in slopes])
    if y is None or len(slopes) != 1 or len(constants) > 1 or slopes[0][0] == y:
        raise DataError(
            f"Cannot read {quote(f'{left.strip()} = {right}')} as a straight line. "
            "Write it as y = 53.85 + 1.64x."
        )
    reading.note("slope", slopes[0][1])
    reading.note("intercept", constants[0] if constants else Decimal(0))
    reading.x, reading.y = reading.x or slopes[0][0], reading.y or y


def _response(left: str) -> str | None:
    # Of "y-hat = a + bx = 53.85 + 1.64x", the middle has already been taken out.
    first, _, between = left.partition("=")
    if between.strip():
        return None
    name = re.split(r": ?|\b(?:is|was|equation|line) ", first)[-1].strip()
    name = _HAT.sub("", name.replace("ŷ", "y").replace("Ŷ", "Y")).strip()
    name = "y" if re.fullmatch(r"Y1?|y1|f\(x\)", name) else name
    return name if re.fullmatch(_NAME, name) and not _NOT_A_NAME.search(name) else None


def _terms(right: str) -> list[tuple[str | None, Decimal]] | None:
    """Each term's variable and coefficient; None unless they account for the whole text."""
    terms: list[tuple[str | None, Decimal]] = []
    at = 0
    while at < len(right):
        term = _TERM.match(right, at)
        assert term is not None  # every part of the pattern is optional
        size, name = term["size"] or term["bracketed"], term["name"] or term["enclosed"]
        if not (size or name) or (terms and not term["signs"]) or _NOT_A_NAME.search((name or "").lower()):
            return None
        value = number(size or "1") / number(term["divisor"]) if term["divisor"] else number(size or "1")
        terms.append(
            (
                "x" if name == "X" else name,
                value.copy_negate() if (term["signs"] or "").count("-") % 2 else value,
            )
        )
        at = term.end()
    return terms
