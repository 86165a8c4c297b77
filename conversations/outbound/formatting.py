"""Markdown as WhatsApp shows it, in pieces that Twilio accepts."""

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from common.splitting import split

BODY_LIMIT = 1600
MARKS = {"strong": "*", "em": "_", "s": "~"}


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        return url


_parser = _Parser("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable(["code", "reference"])


def size(text: str) -> int:
    """In UTF-16 units, because Twilio may count an emoji as two."""
    return len(text.encode("utf-16-le", errors="replace")) // 2


def pieces(text: str) -> list[str]:
    return split(text, BODY_LIMIT, size=size)


def to_whatsapp(markdown: str) -> str:
    return _blocks(Node(_parser.parse(markdown))).strip()


def _blocks(parent: Node) -> str:
    """Keeps the blank lines that the writer left, and adds none."""
    text, end = "", 0
    for node in parent.children:
        start, stop = node.map or (end, end)
        if shown := _block(node):
            spaced = start > end or text.endswith("\n")
            text = text.rstrip("\n") + ("\n\n" if spaced else "\n") + shown if text else shown
            text += "\n" if node.type.endswith("_list") else ""
        end = stop
    return text.rstrip("\n")


def _block(node: Node) -> str:
    match node.type:
        case "heading":
            title = _inline(node, frozenset("*"))
            return f"*{title}*" if title else ""
        case "bullet_list" | "ordered_list":
            marks = [f"{item.info}. " if item.info else "- " for item in node.children]
            items = [_blocks(item).replace("\n", "\n  ") for item in node.children]
            return "\n".join(mark + item for mark, item in zip(marks, items, strict=True))
        case "blockquote":
            return "\n".join(f"> {line}" for line in _blocks(node).split("\n"))
        case "fence":
            return f"```{node.content.rstrip()}```"
        case "table":
            return _table(node)
    return _inline(node, frozenset())


def _table(table: Node) -> str:
    """A line per row, each value beside its header."""
    header, *rows = [
        [_inline(cell, frozenset("*")) for cell in row.children] for p in table.children for row in p.children
    ]
    lines = []
    for first, *rest in rows:
        values = [f"{name}: {value}" if name else value for name, value in zip(header[1:], rest, strict=True) if value]
        lines.append("- " + " · ".join([f"*{first}*"] * bool(first) + values))
    return "\n".join([f"{header[0]}:"] * bool(header[0]) + lines) if rows else " · ".join(header)


def _inline(parent: Node, inside: frozenset[str]) -> str:
    text = ""
    for node in parent.children:
        if node.type in MARKS:
            mark = MARKS[node.type]
            if node.type == "em" and text[-1:].isalnum():  # 2*3*4 is arithmetic
                mark = node.markup
            mark = "" if mark in inside else mark
            text += mark + _inline(node, inside | {mark}) + mark
        elif node.type in ("link", "image"):
            label, url = _inline(node, inside), str(node.attrs.get("href") or node.attrs.get("src") or "")
            text += f"{label} ({url})" if label and url and label not in url else url.removeprefix("mailto:") or label
        elif node.type.endswith("break"):
            text += "\n"
        elif node.type == "code_inline":
            text += f"`{node.content}`"
        else:
            text += _inline(node, inside) if node.children else node.content
    return text
