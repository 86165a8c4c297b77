"""What admin pages that save have in common: no save overwrites a change that its author has not seen."""
