"""Worksheets whose keys come from the same engine and sentences as any other fit."""

from lsrl.teach.practice.contexts import CONTEXTS, Context
from lsrl.teach.practice.mark import Mark
from lsrl.teach.practice.question import Exhibit, Question
from lsrl.teach.practice.sample import DataTable
from lsrl.teach.practice.worksheet import TOPICS, Worksheet, make_worksheet, worksheet_on

__all__ = [
    "CONTEXTS",
    "TOPICS",
    "Context",
    "DataTable",
    "Exhibit",
    "Mark",
    "Question",
    "Worksheet",
    "make_worksheet",
    "worksheet_on",
]
