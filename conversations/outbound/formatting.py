"""Markdown as WhatsApp shows it, in pieces that fit a message."""

import re

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from common.splitting import split
from conversations.channels.base import DEFAULT_LIMITS

BODY_LIMIT = DEFAULT_LIMITS.text
MARKS = {"strong": "*", "em": "_", "s": "~"}
IN_BOLD = frozenset("*")
BULLET = r"(?:[-*+]|\d{1,9}[.)]) "
# A list's item, when the next line is neither indented nor an item. Markdown would make that line part of the item.
LAST_ITEM = re.compile(rf"(?m)^ *{BULLET}.*\n(?: +\S.*\n)*(?=\S)(?!{BULLET})")


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        """The parent would percent-encode it, and the customer reads it."""
        return url


_parser = _Parser("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable(["code", "reference"])


def size(text: str) -> int:
    """In UTF-16 units, because a provider may count an emoji as two."""
    return len(text.encode("utf-16-le", errors="replace")) // 2


def pieces(text: str, limit: int = BODY_LIMIT) -> list[str]:
    return split(text, limit, size=size)


def to_whatsapp(markdown: str) -> str:
    with_lists_closed = LAST_ITEM.sub(lambda item: f"{item[0]}\n", markdown)
    return _blocks(Node(_parser.parse(with_lists_closed))).strip()


def _blocks(parent: Node) -> str:
    """Keeps the blank lines that the writer left, and puts one after a list."""
    text = ""
    previous_end = 0  # in lines of the source
    after_a_list = False
    for node in parent.children:
        start, end = node.map or (previous_end, previous_end)
        if shown := _block(node):
            if text:
                text += "\n\n" if start > previous_end or after_a_list else "\n"
            text += shown.rstrip("\n")
            after_a_list = node.type.endswith("_list")
        previous_end = end
    return text


def _block(node: Node) -> str:
    match node.type:
        case "heading":
            title = _inline(node, IN_BOLD)
            return f"*{title}*" if title else ""
        case "bullet_list" | "ordered_list":
            return "\n".join(_list_item(item) for item in node.children)
        case "blockquote":
            return "\n".join(f"> {line}" for line in _blocks(node).split("\n"))
        case "fence":
            return f"```{node.content.rstrip()}```"
        case "table":
            return _table(node)
    return _inline(node, frozenset())


def _list_item(item: Node) -> str:
    bullet = f"{item.info}. " if item.info else "- "  # `info` is its number
    return bullet + _blocks(item).replace("\n", "\n  ")


def _table(table: Node) -> str:
    """WhatsApp has no tables, so each row becomes a line with every value beside its header."""
    row_nodes = [row for section in table.children for row in section.children]
    header, *rows = [[_inline(cell, IN_BOLD) for cell in row.children] for row in row_nodes]
    if not rows:
        return " · ".join(header)
    lines = [f"{header[0]}:"] if header[0] else []
    for first, *rest in rows:
        parts = [f"*{first}*"] if first else []
        for name, value in zip(header[1:], rest, strict=True):
            if value:
                parts.append(f"{name}: {value}" if name else value)
        lines.append("- " + " · ".join(parts))
    return "\n".join(lines)


def _inline(parent: Node, open_marks: frozenset[str]) -> str:
    """`open_marks` are those already around this text. Repeating one would close it."""
    text = ""
    for node in parent.children:
        if node.type in MARKS:
            is_arithmetic = node.type == "em" and text[-1:].isalnum()  # 2*3*4
            mark = node.markup if is_arithmetic else MARKS[node.type]
            if mark in open_marks:
                mark = ""
            text += mark + _inline(node, open_marks | {mark}) + mark
        elif node.type in ("link", "image"):
            text += _link(node, open_marks)
        elif node.type in ("softbreak", "hardbreak"):
            text += "\n"
        elif node.type == "code_inline":
            text += f"`{node.content}`"
        elif node.children:
            text += _inline(node, open_marks)
        else:
            text += node.content
    return text


def _link(node: Node, open_marks: frozenset[str]) -> str:
    label = _inline(node, open_marks)
    url = str(node.attrs.get("href") or node.attrs.get("src") or "")
    if label and url and label not in url:
        return f"{label} ({url})"
    return url.removeprefix("mailto:") or label
