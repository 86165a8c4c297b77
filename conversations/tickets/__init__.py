"""Tickets, from their opening to their end: what changes them, what the customer is told, and their files."""
