import difflib

KINDS = {"+": "added", "-": "removed"}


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
