import difflib
from itertools import pairwise

KINDS = {"+": "added", "-": "removed"}


def changes_of_each(newest_first: list[str]) -> list[list[tuple[str, str]]]:
    """What each version of a text changed from the one before it. The oldest is compared with an empty text."""
    return [changed_lines(older, newer) for newer, older in pairwise([*newest_first, ""])]


def changed_lines(before: str, after: str) -> list[tuple[str, str]]:
    """(kind, line) pairs for common/diff.html."""
    lines = list(difflib.unified_diff(before.splitlines(), after.splitlines(), lineterm="", n=2))
    shown = []
    for line in lines[2:]:  # the first two would name the files
        if line.startswith("@"):
            shown.append(("gap", "…"))
        else:
            shown.append((KINDS.get(line[:1], "same"), line))
    return shown
