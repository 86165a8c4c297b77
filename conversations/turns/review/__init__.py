"""Checks a model's reply before it is sent. `verdict.on` is the way in."""
