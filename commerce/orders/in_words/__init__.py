"""A sale as its customer and staff read it."""
