"""What the page takes on. It may be shared by a class, so these are far below the command line's limits."""

UPLOAD_BYTES = 10 << 20
REQUEST_BYTES = UPLOAD_BYTES + (1 << 20)
"""An upload, and room for the rest of the form."""
UNPACKED_BYTES = 50 << 20
SHEET_CELLS = 4_000_000
LARGEST = 1e100
"""Of a number, so that its square can still be plotted."""
LIST_VALUES = 10_000
COLUMNS = 500
"""Offered in a menu."""
PREDICTORS = 12
FORM_FIELDS = 10_000
"""Answers to earlier worksheets travel with the form."""
EXCLUDED_ROWS = 10_000
VERSIONS = 60
STUDENTS = 500
PLOTTED_POINTS = 1000
DRAGGED_POINTS = 200

TOO_LARGE = f"The page takes up to {UPLOAD_BYTES >> 20} MB of data. For more, use lsrl fit in a terminal."
TOO_LARGE_TOGETHER = f"The data and the new rows may come to {UPLOAD_BYTES >> 20} MB together."
TOO_GREAT = f"The page takes numbers below {LARGEST:g} in size. Use a larger unit."
TOO_MANY_ANSWERS = f"The answers and the table may come to {UPLOAD_BYTES >> 20} MB together."
