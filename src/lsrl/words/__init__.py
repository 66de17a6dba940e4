"""Every sentence, and all rounding."""
