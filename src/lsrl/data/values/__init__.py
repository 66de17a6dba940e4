"""What cells mean: numbers, dates, units and categories."""
