"""The familiar units: the one table that reading, wording and marking share."""

from typing import NamedTuple


class Unit(NamedTuple):
    symbols: tuple[str, ...]
    """Abbreviations, which take no plural. The first is the standard spelling."""
    names: tuple[str, ...]
    """Words, in the singular."""
    dimension: str
    size: float
    """In the dimension's base unit. Currencies and temperatures, which no factor converts, all have 1."""


def _unit(symbols: str, names: str, dimension: str, size: float = 1) -> Unit:
    return Unit(tuple(symbols.split()), tuple(names.split()), dimension, size)


UNITS = (
    _unit("s sec", "second", "time"),
    _unit("ms", "millisecond", "time", 1e-3),
    _unit("min", "minute", "time", 60),
    _unit("h hr", "hour", "time", 3600),
    _unit("", "day", "time", 86_400),
    _unit("wk", "week", "time", 604_800),
    _unit("mo", "month", "time", 2_629_800),
    _unit("yr", "year", "time", 31_557_600),
    _unit("", "decade", "time", 315_576_000),
    _unit("", "century", "time", 3_155_760_000),
    _unit("m", "meter metre", "length"),
    _unit("mm", "millimeter millimetre", "length", 1e-3),
    _unit("cm", "centimeter centimetre", "length", 0.01),
    _unit("km", "kilometer kilometre", "length", 1000),
    _unit("in", "inch", "length", 0.0254),
    _unit("ft", "foot", "length", 0.3048),
    _unit("yd", "yard", "length", 0.9144),
    _unit("mi", "mile", "length", 1609.344),
    _unit("g", "gram", "mass"),
    _unit("ng", "nanogram", "mass", 1e-9),
    _unit("ug µg μg mcg", "microgram", "mass", 1e-6),
    _unit("mg", "milligram", "mass", 1e-3),
    _unit("kg", "kilogram kilo", "mass", 1000),
    _unit("lb", "pound", "mass", 453.59237),
    _unit("oz", "ounce", "mass", 28.349523),
    _unit("l", "liter litre", "volume"),
    _unit("dl", "deciliter decilitre", "volume", 0.1),
    _unit("ml", "milliliter millilitre", "volume", 1e-3),
    _unit("gal", "gallon", "volume", 3.785412),
    _unit("mol", "", "amount"),
    _unit("mmol", "", "amount", 1e-3),
    _unit("umol µmol μmol", "", "amount", 1e-6),
    _unit("ppm", "", "concentration", 1e-6),
    _unit("ppb", "", "concentration", 1e-9),
    _unit("$ usd", "dollar", "money"),
    _unit("€ eur", "euro", "money"),
    _unit("£ gbp", "", "money"),
    _unit("¥ jpy", "", "money"),
    _unit("₹ inr", "", "money"),
    _unit("", "cent", "money", 0.01),
    _unit("°c celsius", "", "heat"),
    _unit("°f fahrenheit", "", "heat"),
    _unit("% percent pct", "", "share"),
)

IRREGULAR_PLURALS = {
    "inch": "inches",
    "foot": "feet",
    "century": "centuries",
    "person": "people",
    "child": "children",
    "calorie": "calories",
    "movie": "movies",
}


def plural_of(name: str) -> str:
    return IRREGULAR_PLURALS.get(name, name + "s")
