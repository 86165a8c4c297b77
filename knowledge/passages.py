"""Splits a Markdown document into passages, by heading."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.token import Token

from common.splitting import split

LIMIT = 1500
LONGEST_HEADING = 200
CHARACTERS_TO_FIND_TITLE = 5000
HEADING_SEPARATOR = " › "
BLANK_LINE = "\n\n"
BOLD_QUESTION = re.compile(rf"(?P<mark>\*\*|__)(?P<words>[^*_\n]{{1,{LONGEST_HEADING}}}\? ?)(?P=mark)")
BELOW_EVERY_HEADING = 7
markdown = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_blocks = MarkdownIt("commonmark", {"html": False}).enable("table").disable("inline")


@dataclass(frozen=True)
class Piece:
    heading: str
    text: str
    cut: bool  # its section is in more than one piece


def title_of(body: str) -> str:
    """The first-level heading that opens it, if one does."""
    tokens = _blocks.parse(body[:CHARACTERS_TO_FIND_TITLE])
    return tokens[1].content[:LONGEST_HEADING] if tokens and tokens[0].tag == "h1" else ""


def own_heading(path: str) -> str:
    """The last of the headings above a passage."""
    return path.rpartition(HEADING_SEPARATOR)[2]


def pieces(body: str) -> list[Piece]:
    found = []
    for heading, blocks in _sections(body):
        texts: list[str] = []
        for block in blocks:
            if texts and len(texts[-1] + BLANK_LINE + block) <= LIMIT:
                texts[-1] += BLANK_LINE + block
            else:
                texts.append(block)
        found += [Piece(heading, text, cut=len(texts) > 1) for text in texts]
    return found


def _sections(body: str) -> Iterator[tuple[str, list[str]]]:
    """Each section's path of headings, with its paragraphs, lists and tables, none of them longer than LIMIT."""
    lines = body.split("\n")
    tokens = _blocks.parse(body)
    headings: dict[int, str] = {}  # those above the current section, by level
    blocks: list[str] = []
    for position, token in enumerate(tokens):
        is_nested = token.level > 0
        if is_nested or not token.map or token.type == "hr":
            continue
        first_line, end_line = token.map
        if heading := _heading(token, tokens[position + 1 : position + 2]):
            level, title, rest = heading
            yield _section(headings, blocks, next_level=level)
            headings = {above: text for above, text in headings.items() if above < level}
            headings[level] = title
            blocks = split(rest, LIMIT) if rest else []
        elif token.type == "table_open":
            blocks += _table(lines[first_line:end_line])
        else:
            blocks += split("\n".join(lines[first_line:end_line]), LIMIT)
    yield _section(headings, blocks, next_level=0)


def _heading(token: Token, inside: list[Token]) -> tuple[int, str, str] | None:
    """Its level, its words, and any text after them. People mark a question with bold as often as with a heading."""
    if token.type == "heading_open" and len(inside[0].content) <= LONGEST_HEADING:
        return int(token.tag.removeprefix("h")), inside[0].content, ""
    question = BOLD_QUESTION.match(inside[0].content) if token.type == "paragraph_open" else None
    if question is None:
        return None
    return BELOW_EVERY_HEADING, question["words"].strip(), inside[0].content[question.end() :].strip()


def _section(headings: dict[int, str], blocks: list[str], *, next_level: int) -> tuple[str, list[str]]:
    path = HEADING_SEPARATOR.join(headings.values())
    own_level = max(headings, default=0)
    has_subsections = next_level > own_level
    if not blocks and not has_subsections and headings.get(own_level):
        # A heading with nothing under it is often the fact itself: "## Closed on Sundays".
        return path, [headings[own_level]]
    return path, blocks


def _table(lines: list[str]) -> list[str]:
    """Whole rows, each piece under the table's header."""
    header = "\n".join(lines[:2])  # the titles, and the dashes under them
    rows = lines[2:]
    if len(header) > LIMIT // 2 or not rows:
        return split("\n".join(lines), LIMIT)
    room = LIMIT - len(header) - 1
    found = [header]
    for row in (part for line in rows for part in split(line, room)):
        if len(found[-1]) + 1 + len(row) > LIMIT:
            found.append(header)
        found[-1] += f"\n{row}"
    return found
