"""What follows from a model: its errors, tests, predictions, calibrations and comparisons."""
