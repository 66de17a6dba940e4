"""Invented data sets, each of which shows one thing."""

from dataclasses import dataclass
from importlib.resources import files

from lsrl.web.form import Upload


@dataclass(frozen=True, slots=True)
class Example:
    title: str
    lesson: str


EXAMPLES = {
    "students": Example("Shoe size and height", "A straight line that suits its data"),
    "cars": Example("Age and price of used cars", "A falling line, with one stray point"),
    "bacteria": Example("Growth of bacteria", "A bend that a log straightens"),
    "tutoring": Example("Tutoring and exam scores", "A trend that reverses within groups"),
}


def example_file(name: str) -> Upload:
    """`name` must be a key of EXAMPLES: no request gets to spell a path."""
    title = EXAMPLES[name].title
    content = (files("lsrl.web") / "examples" / f"{name}.csv").read_bytes()
    return Upload(f"the invented example “{title}”", content)
