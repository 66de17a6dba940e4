"""The working, the review of written answers, and practice."""
