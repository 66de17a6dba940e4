"""Rows become moments. Each file is one kind of arithmetic; `summarise` chooses among them."""
