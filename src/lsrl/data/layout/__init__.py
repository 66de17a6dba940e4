"""Where the table lies in a file or sheet: its separator, names, units and notes."""
