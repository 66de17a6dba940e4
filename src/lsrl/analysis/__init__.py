"""All that needs the rows again. `lsrl.analysis.steps.analyse` is its one entry."""
