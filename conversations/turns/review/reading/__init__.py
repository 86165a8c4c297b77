"""Reads a text: its figures, what each is said of, the quantities beside it, and which clauses assert something."""
