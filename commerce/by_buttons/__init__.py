"""Browsing and ordering with buttons and typed quantities, which needs no model."""
