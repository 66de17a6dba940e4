"""The release, where any package may import it."""

__version__ = "0.4.0"
