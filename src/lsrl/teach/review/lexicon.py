"""Everyday words for what is commonly measured, and for its units."""

import re
from functools import lru_cache
from typing import NamedTuple

from lsrl.data.values import unit_table

_IRREGULAR = {
    "slept": "sleep", "sold": "sell", "spent": "spend", "feet": "foot", "people": "person", "paid": "pay",
    "ran": "run", "drove": "drive", "driven": "drive", "ate": "eat", "eaten": "eat", "drank": "drink",
    "won": "win", "bought": "buy", "children": "child", "grew": "grow", "grown": "grow",
    **{unit + "s": unit for unit in ("hr", "yr", "lb", "kg", "cm", "km", "mo", "pt", "wk")},
}  # fmt: skip
_SUPERLATIVES = {"most": "more", "least": "less", "best": "better", "worst": "worse"}


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """Enough to make "studies", "studied" and "studying" one word."""
    word = re.sub(r"(?<=..)ie[sd]$", "y", _IRREGULAR.get(word, word))
    word = re.sub(r"(?<=..[^su])s$", "", word)
    word = re.sub(r"(?<=...)(ing|(?<!e)ed|e)$", "", word)
    return re.sub(r"(?<=..)([bdgmnpt])\1$", r"\1", word)


class Family(NamedTuple):
    names: set[str]  # stems, any of which in a variable's name puts it in the family
    related: set[str]
    signs: dict[str, int]  # adjectives for more of it and for less
    dimension: str


def word_meant(written: str, known: list[str]) -> str | None:
    """The word that a letter added, dropped, changed or moved would give. A long word may have two slips."""
    if not 4 < len(written) < 20 or stem(written) in UNITS or {written, written.removesuffix("s")} & {*known}:
        return None
    slips = _shortened(written, 1 + (len(written) > 8))
    near = (each for each in known if each[0] == written[0] and abs(len(each) - len(written)) < 3)
    return next((each for each in near if slips & _shortened(each, 1)), None)


def inflected(verbs: str) -> str:
    """The verbs in every regular form, as one element of a pattern. A form that is no word does no harm."""
    roots = [(verb, root) for verb in verbs.split() for root in (verb.removesuffix("e"), verb + verb[-1])]
    return "|".join(f"{verb}|{verb}s|{root}es|{root}ed|{root}ing" for verb, root in roots)


def comparative_of(word: str) -> str | None:
    """Of "fast", for a learner of English writes "more fast", and of "fastest"."""
    word = _SUPERLATIVES.get(word) or re.sub("est$", "e", word)
    forms = (word + "er", word + "r", word + word[-1] + "er", word[:-1] + "ier", word)
    return next((form for form in forms if form in COMPARATIVE.split("|")), None)


def _shortened(word: str, times: int) -> set[str]:
    words = {word[:at] + word[at + 1 :] for at in range(len(word) + 1)}
    return words if times == 1 else words.union(*(_shortened(each, 1) for each in words))


def _family(row: str) -> Family:
    names, related, more, less, dimension = (part.split() for part in row.split("|"))
    signs = dict.fromkeys(more, 1) | dict.fromkeys(less, -1)
    return Family({*map(stem, names)}, {*map(stem, names + related)}, signs, "".join(dimension))


# Names | other words for it | more | less | what its units measure
_FAMILIES = """
age | old aging ageing | older old | younger newer young | time
height stature | tall | taller tall | shorter short | length
weight mass | weigh heavy | heavier bigger | lighter smaller | mass
price cost value rent fare bill fee | worth sell resell pay charge | pricier expensive | cheaper | money
salary income wage earnings pay | earn | richer wealthier | poorer | money
sales revenue sold profit | sell buy | better | worse | money
spending budget expenditure | spend | | | money
advertising ads | ad advertise advertisement | | |
temperature temp | heat weather | warmer hotter warm hot warms | colder cooler cold cool cools | heat
distance | far | farther further longer | closer nearer shorter | length
length span | | longer | shorter | length
depth | deep | deeper | shallower | length
width diameter girth circumference | wide | wider thicker | narrower thinner | length
altitude elevation | | higher | lower | length
time duration delay wait | take took late | longer slower | shorter faster quicker sooner | time
lifespan longevity lifetime | life live | longer better | shorter worse | time
life | last | longer better | shorter worse | time
hours minutes sleep experience | | longer | shorter | time
speed velocity | fast | faster quicker | slower |
size area footage | | bigger larger big | smaller |
score grade mark gpa rating | result performance | better | worse | points
satisfaction happiness turnout attendance accuracy | | better happier | worse |
mpg economy efficiency | mileage | better efficient | worse |
rainfall rain precipitation | | wetter rainier | drier | length
yield harvest | crop | better | worse |
absences absent missed | miss skip | | |
exercise workout | | | |
employees staff workers | hire | | |
pulse heartrate | | faster | slower |
noise loudness | loud | louder noisier | quieter |
year date | | later | earlier |
"""
FAMILIES = [*map(_family, _FAMILIES.strip().splitlines())]
# Whatever a variable is called, its unit says what "heavier" or "sooner" would do to it.
BY_DIMENSION = (
    _family("| | longer slower later | shorter faster quicker sooner earlier | time"),
    _family("| | longer taller farther further | shorter closer | length"),
    *map(_family, ("| | heavier | lighter | mass", "| | expensive pricier | cheaper | money")),
)
# In "screen time" the first word says what is measured; in "car age" it says only whose age it is.
_VAGUE_HEADS = "time duration hours minutes spending sold missed earned yield distance length"
VAGUE_HEADS = {*map(stem, _VAGUE_HEADS.split())}


def _spoken_units() -> dict[str, tuple[str, str, float]]:
    """From a stem to the standard spelling, the dimension and the size."""
    found = {stem(word): ("point", "points", 1.0) for word in ("point", "pt", "mark")}
    found |= {stem(word): ("degree", "heat", 1.0) for word in ("degree", "deg", "°")}
    found[stem("buck")] = ("$", "money", 1.0)
    # An answer is not held to one currency or one scale of temperature.
    standards = {("money", 1.0): "$", ("heat", 1.0): "degree"}
    for unit in unit_table.UNITS:
        standard = standards.get((unit.dimension, unit.size), (*unit.names, *unit.symbols)[0])
        for spelling in {*unit.names, *unit.symbols} - {"in"}:
            found[stem(spelling)] = (standard, unit.dimension, float(unit.size))
    return found


UNITS = _spoken_units()

_UNIT_PHRASES = (
    "mph, miles per hour, miles an hour; mpg, miles per gallon, miles to the gallon; mmhg, mm hg;"
    "bpm, beats per minute, beats; km/h, kph, kilometers per hour, kilometres per hour, km per hour;"
    "square feet, sq ft, sq. ft., sqft, ft², sq feet; square meters, square metres, sq m, m², m2;"
    "cubic feet, cubic ft, cu ft, cu. ft., ft³, ft^3, ft3; cubic meters, cubic metres, cu m, m³, m^3, m3;"
    "cubic centimeters, cubic centimetres, cubic cm, cm³, cm^3, cm3, cc; cubic inches, cu in, in³, in^3;"
    "wpm, words per minute, words a minute; kwh, kilowatt hours; calories, cal, kcal; horsepower, hp;"
    "°c, degrees celsius, degrees c, c, degrees; °f, degrees fahrenheit, degrees f, f, degrees"
)
UNIT_PHRASES = [spellings.strip().split(", ") for spellings in _UNIT_PHRASES.split(";")]

UP = inflected("increase rise grow gain climb raise add boost jump") + "|rose|grew|up|upward"
DOWN = inflected("decrease fall drop dip decline lose reduce shrink cut depreciate shorten remove")
DOWN += "|fell|lost|loss|reduction|lowers|lowering|down|off|downward"
MORE = "more|higher|greater|larger|bigger|longer|extra|additional|another|high|large"
LESS = "less|fewer|lower|smaller|shorter|low|small"
ADJECTIVES = "|".join(sorted({word for family in FAMILIES for word in family.signs}))
COMPARATIVE = "|".join(["more|less|worse", *re.findall(r"\w+(?<!oth)er\b", f"{MORE}|{LESS}|{ADJECTIVES}")])
ROUGHLY = "about|around|roughly|approximately|nearly|almost|close_to|near|some|like|maybe|basically"
PREDICTED = "predict*|expect*|estimat*|forecast*|project*|guess*|anticipat*|fitted"
VARIATION = "variation|differences|difference|spread|changes|change|scatter|variety|vary|varies|different"
EXPLAINED = "explain*|account*|attribut*|captur*"
ACTUAL = "actual*|observed|really|real|true|measured|recorded"
MODEL = "line|model|equation|regression|curve|trend|formula"
_SMALL = "a an the of in on at to for from by with and or per is are was be it its as that this not no each"
_SMALL += " every number amount total average mean level daily weekly monthly annual yearly"
_MISSPELT = (
    "predicted predict prediction predictor average variation variability correlation correlated residual "
    "increases increase increased decreases decrease decreased extrapolation definitely approximately strong "
    "explained explains negative positive intercept guaranteed estimated estimate typically typical linear "
    "associated association additional expected relationship moderate moderately causation because between "
    "experiment observational confounding lurking confident interval outside reliable unreliable accounted "
    "actual actually usually exactly overestimated underestimated outliers outlier explain expect"
)
SMALL_WORDS, OFTEN_MISSPELT = frozenset(_SMALL.split()), _MISSPELT.split()
