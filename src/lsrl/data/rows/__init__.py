"""Which rows are used, and the evidence for leaving the others out."""
