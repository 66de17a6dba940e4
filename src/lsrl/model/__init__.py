"""What was asked for becomes a frozen model that can revisit its rows."""
