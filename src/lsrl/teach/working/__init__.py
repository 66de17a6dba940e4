"""The working: each step as its formula, the numbers put in, and the result."""

from lsrl.teach.working.line import working_of
from lsrl.teach.working.step import Step, latex_of, working_section

__all__ = ["Step", "latex_of", "working_of", "working_section"]
