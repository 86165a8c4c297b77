import difflib

KINDS = {"+": "added", "-": "removed", "@": "gap"}


def changed_lines(before: str, after: str) -> list[tuple[str, str]]:
    """(kind, line) pairs for common/diff.html."""
    lines = list(difflib.unified_diff(before.splitlines(), after.splitlines(), lineterm="", n=2))[2:]
    return [(KINDS.get(line[:1], "same"), "…" if line.startswith("@") else line) for line in lines]
