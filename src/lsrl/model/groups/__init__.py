"""A model for each group."""
