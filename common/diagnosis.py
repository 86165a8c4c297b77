"""How a check behind `doctor` reports. It returns what it found, or raises one of these."""

from collections.abc import Callable

Check = Callable[[], str]


class SetupProblem(Exception):
    """Something that must be fixed."""


class Doubt(Exception):
    """Not set up, or could not be verified. The product runs all the same."""
