"""Shops print a price's cents small and raised. Read as plain digits, $ 9⁹⁹ would be $ 999."""

import re

RAISED = "\x0e"  # a reader puts it where the digits become small. No clean text has this character.
CENTS = re.compile(rf"(?P<whole>\d[\d.,]{{0,20}}) ?{RAISED}(?P<cents>\d\d)(?!\d)")
IN_HTML = re.compile(r"(?P<closing>(?:</\w+>){0,3})<sup\b[^<>]{0,200}>(?P<digits>\d\d)</sup>")


def in_text(text: str) -> str:
    """Writes two raised digits that follow a number as its decimals. Any other raised digits are set apart."""

    def joined(found: re.Match[str]) -> str:
        whole = found["whole"]
        if whole[-1] in ".,":
            return whole + found["cents"]
        mark = "." if "," in whole else ","  # not the one that parts its thousands
        return f"{whole}{mark}{found['cents']}"

    return CENTS.sub(joined, text).replace(RAISED, " ")


def in_html(html: str) -> str:
    return in_text(IN_HTML.sub(rf"{RAISED}\g<digits>\g<closing>", html))
