"""The best subsets of a model's terms, from its sums alone."""
