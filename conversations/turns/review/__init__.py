"""Checks a model's reply before it is sent. `verdict.on` is the way in, and tests/review_corpus has the sentences."""
