"""Any source becomes batches of numbers, with names, units, row numbers and what was left out."""
