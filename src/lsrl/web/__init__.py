"""The page that `lsrl serve` offers."""
