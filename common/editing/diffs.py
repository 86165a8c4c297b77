import difflib

KINDS = {"+": "added", "-": "removed"}
Line = tuple[str, str]  # its kind and its text, for common/diff.html
# Comparing long texts is slow, and nobody reads a long comparison.
MOST_LINES_COMPARED = 2000
MOST_LINES_SHOWN = 300
CONTEXT = 2


def changed_lines(before: str, after: str) -> list[Line]:
    old, new = before.splitlines(), after.splitlines()
    first_change = next((at for at, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), None)
    start = max(0, (min(len(old), len(new)) if first_change is None else first_change) - CONTEXT)
    compared = slice(start, start + MOST_LINES_COMPARED)
    lines = list(difflib.unified_diff(old[compared], new[compared], lineterm="", n=CONTEXT))
    shown = []
    for line in lines[2:]:  # the first two would name the files
        if line.startswith("@"):
            shown.append(("gap", "…"))
        else:
            shown.append((KINDS.get(line[:1], "same"), line))
    return shown if len(shown) <= MOST_LINES_SHOWN else [*shown[:MOST_LINES_SHOWN], ("gap", "…")]
