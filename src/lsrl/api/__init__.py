"""The objects that users hold, and the functions that make them. They only delegate."""
