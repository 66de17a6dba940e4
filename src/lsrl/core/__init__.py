"""Numbers only: terms, sums, solving and inference. No files, words or rounding."""
