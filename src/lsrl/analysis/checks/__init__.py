"""Whether to trust the line: each check turns a model and its rows into a finding, as numbers."""
