"""Runs a source through the core, and gives a frozen model that can revisit its rows."""
