"""For each question, the parts that a full answer needs, and what would contradict them."""
