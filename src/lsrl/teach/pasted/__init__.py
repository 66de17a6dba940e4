"""A line from pasted output: a calculator's screen, a program's table, or a typed equation."""

from lsrl.teach.pasted.reader import MOST_CHARACTERS, output_model

__all__ = ["MOST_CHARACTERS", "output_model"]
