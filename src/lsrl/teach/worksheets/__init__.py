"""Worksheets and their keys, as text, pages and files."""
