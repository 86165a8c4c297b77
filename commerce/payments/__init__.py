"""Asking for an order's money, and learning that it arrived."""
