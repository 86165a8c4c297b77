"""Splits a Markdown document into passages, by heading."""

from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt

from common.splitting import split

LIMIT = 1500
LONGEST_HEADING = 200
HEADING_SEPARATOR = " › "
markdown = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_blocks = MarkdownIt("commonmark", {"html": False}).enable("table").disable("inline")


@dataclass(frozen=True)
class Piece:
    heading: str
    text: str
    cut: bool


def title_of(body: str) -> str:
    tokens = _blocks.parse(body[:5000])
    return tokens[1].content[:LONGEST_HEADING] if tokens and tokens[0].tag == "h1" else ""


def own_heading(path: str) -> str:
    """The last of the headings above a passage."""
    return path.rpartition(HEADING_SEPARATOR)[2]


def pieces(body: str) -> list[Piece]:
    found = []
    for heading, blocks in _sections(body):
        texts: list[str] = []
        for block in blocks:
            if texts and len(texts[-1]) + 2 + len(block) <= LIMIT:
                texts[-1] += f"\n\n{block}"
            else:
                texts.append(block)
        found += [Piece(heading, text, cut=len(texts) > 1) for text in texts]
    return found


def _sections(body: str) -> Iterator[tuple[str, list[str]]]:
    lines = body.split("\n")
    tokens = _blocks.parse(body)
    path: dict[int, str] = {}
    blocks: list[str] = []

    def section(next_level: int) -> tuple[str, list[str]]:
        # A heading with nothing under it is often the fact itself: "## Closed on Sundays".
        alone = [path[max(path)]] if path and not blocks and next_level <= max(path) else []
        return " › ".join(path.values()), blocks or [text for text in alone if text]

    for position, token in enumerate(tokens):
        if token.level or not token.map or token.type == "hr":
            continue
        source = lines[token.map[0] : token.map[1]]
        if token.type == "heading_open" and len(tokens[position + 1].content) <= LONGEST_HEADING:
            level = int(token.tag[1])
            yield section(level)
            path = {**{n: text for n, text in path.items() if n < level}, level: tokens[position + 1].content}
            blocks = []
        else:
            blocks += _table(source) if token.type == "table_open" else split("\n".join(source), LIMIT)
    yield section(0)


def _table(lines: list[str]) -> list[str]:
    """Whole rows, each piece under the table's header."""
    header, rows = "\n".join(lines[:2]), "\n".join(lines[2:])
    if len(header) > LIMIT // 2 or not rows:
        return split("\n".join(lines), LIMIT)
    room = LIMIT - len(header) - 1
    found = [header]
    for row in (part for line in lines[2:] for part in split(line, room)):
        if len(found[-1]) + 1 + len(row) > LIMIT:
            found.append(header)
        found[-1] += f"\n{row}"
    return found
