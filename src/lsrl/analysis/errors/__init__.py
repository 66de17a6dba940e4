"""How the rows depend on one another, and the standard errors that allow for it."""
