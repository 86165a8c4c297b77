"""How a check behind `doctor` and the Connect page reports. It returns what it found, or raises one of these."""

from collections.abc import Callable
from typing import Literal

Check = Callable[[], str]


class SetupProblem(Exception):
    """Something that must be fixed."""


class Doubt(Exception):
    """Not set up, or could not be verified. The product runs all the same."""


def run_check(check: Check) -> tuple[Literal["ok", "note", "FAIL"], str]:
    try:
        return "ok", check()
    except Doubt as doubt:
        return "note", str(doubt)
    except SetupProblem as problem:
        return "FAIL", str(problem)
