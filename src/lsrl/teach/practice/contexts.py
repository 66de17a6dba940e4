"""The settings for invented data, each with the bounds that keep it plausible."""

from dataclasses import dataclass

from lsrl.data.variable import Variable


@dataclass(frozen=True, slots=True)
class Measure:
    name: str
    unit: str
    low: float
    high: float
    step: float = 1
    """Values are recorded to a multiple of this. So are the bounds."""

    @property
    def variable(self) -> Variable:
        return Variable(name=self.name, unit=self.unit)


@dataclass(frozen=True, slots=True)
class Context:
    title: str
    opening: str
    """Who measured what, with {n} for the number of cases. It gives no hint of the direction."""
    cases: str
    x: Measure
    y: Measure
    sign: int
    """Of the association that one would expect."""
    x_words: str
    y_words: str
    """What else a student may call each. "+word" means more of it, and "-word" less."""

    @property
    def synonyms(self) -> dict[str, str]:
        return {self.x.name: self.x_words, self.y.name: self.y_words}


CONTEXTS = {
    "study": Context(
        "Studying for a quiz",
        "A teacher asked {n} students how long they had studied, and noted their quiz scores.",
        "students",
        Measure("study time", "hours", 0, 10, 0.5),
        Measure("quiz score", "points", 50, 99),
        +1,
        "revise revision",
        "grade test",
    ),
    "used-cars": Context(
        "Used cars",
        "A buyer listed the age and price of {n} used cars of one model.",
        "cars",
        Measure("age", "years", 1, 12),
        Measure("price", "dollars", 4500, 24_000, 100),
        -1,
        "",
        "value worth",
    ),
    "lemonade": Context(
        "The lemonade stand",
        "On {n} days, the owner of a lemonade stand noted the temperature at noon and the cups sold.",
        "days",
        Measure("temperature", "°C", 16, 35),
        Measure("amount sold", "cups", 30, 140),
        +1,
        "+sunnier",
        "lemonade sales +busier",
    ),
    "seedlings": Context(
        "Seedlings on windowsills",
        "A class measured the daily light and the height of {n} bean seedlings, three weeks after sowing.",
        "seedlings",
        Measure("daily light", "hours", 4, 14, 0.5),
        Measure("height", "cm", 8, 24, 0.1),
        +1,
        "sun sunlight +sunnier +brighter",
        "growth +bigger",
    ),
    "trails": Context(
        "Hiking trails",
        "A hiking club recorded the length of {n} trails and the time it took to walk each one.",
        "trails",
        Measure("trail length", "km", 3, 18, 0.1),
        Measure("walking time", "minutes", 55, 330),
        +1,
        "distance",
        "hike",
    ),
    "mountain": Context(
        "Weather on a mountain",
        "One morning, {n} weather stations in a mountain range reported their altitude and air temperature.",
        "stations",
        Measure("altitude", "meters", 200, 2800, 10),
        Measure("air temperature", "°C", 2, 21, 0.1),
        -1,
        "height elevation +higher -lower",
        "+milder",
    ),
    "apartments": Context(
        "Apartments to rent",
        "A student looked up the floor area and monthly rent of {n} apartments in one town.",
        "apartments",
        Measure("floor area", "square meters", 28, 110),
        Measure("monthly rent", "dollars", 650, 2100, 10),
        +1,
        "space +roomier",
        "cost",
    ),
    "batteries": Context(
        "Phone batteries",
        "A repair shop noted the age of {n} phones, and tested how long each ran on a full charge.",
        "phones",
        Measure("phone age", "months", 1, 40),
        Measure("battery life", "hours", 7, 16, 0.1),
        -1,
        "",
        "charge",
    ),
    "typing": Context(
        "Learning to type",
        "A library asked {n} visitors how long they had attended its typing club, and timed their typing.",
        "visitors",
        Measure("attendance", "weeks", 0, 14),
        Measure("typing speed", "words per minute", 24, 70),
        +1,
        "practice lessons club",
        "wpm",
    ),
    "heating": Context(
        "Heating a house",
        "On {n} winter days, a household noted the outdoor temperature and read its gas meter.",
        "days",
        Measure("outdoor temperature", "°C", -8, 14),
        Measure("gas use", "cubic meters", 3, 17, 0.1),
        -1,
        "weather",
        "heating",
    ),
    "dogs": Context(
        "Feeding dogs",
        "A kennel weighed {n} adult dogs, and the dry food that each one ate in a day.",
        "dogs",
        Measure("body mass", "kg", 4, 42),
        Measure("daily food", "grams", 100, 520, 5),
        +1,
        "weight size",
        "eat appetite",
    ),
    "commutes": Context(
        "Getting to work",
        "An office asked {n} employees how far they travel to work and how long the trip takes.",
        "employees",
        Measure("distance", "miles", 1, 22, 0.5),
        Measure("travel time", "minutes", 9, 58),
        +1,
        "commute live",
        "trip",
    ),
    "engines": Context(
        "Engines and fuel",
        "A magazine listed the engine size and fuel economy of {n} new cars.",
        "cars",
        Measure("engine size", "liters", 1, 4.5, 0.1),
        Measure("fuel economy", "miles per gallon", 18, 44, 0.1),
        -1,
        "displacement",
        "mpg mileage +economical -thirstier",
    ),
    "streams": Context(
        "Oxygen in streams",
        "Volunteers measured the water temperature and the dissolved oxygen in {n} streams.",
        "streams",
        Measure("water temperature", "°C", 5, 26, 0.5),
        Measure("oxygen level", "mg/L", 7, 12.5, 0.1),
        -1,
        "",
        "o2 +oxygenated",
    ),
    "pumpkins": Context(
        "Pumpkins at the fair",
        "The judges at a fair put a tape around {n} pumpkins, and then weighed them.",
        "pumpkins",
        Measure("circumference", "cm", 60, 110),
        Measure("mass", "kg", 2.5, 12.5, 0.1),
        +1,
        "size +rounder +fatter",
        "weight",
    ),
    "runners": Context(
        "A park race",
        "After a short race, {n} runners reported how far they run in a usual week.",
        "runners",
        Measure("weekly distance", "km", 8, 60),
        Measure("race time", "minutes", 19, 34, 0.1),
        -1,
        "training mileage",
        "finish",
    ),
}
