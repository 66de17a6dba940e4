"""For each finding, a better fit. It is made and checked before it is offered."""
