"""Question banks for Moodle and Canvas, with a version of each question from every worksheet."""
