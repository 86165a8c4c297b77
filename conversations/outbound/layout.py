"""Fits a text and its options into the messages that a channel can carry."""

from typing import NamedTuple

from common.text import one_line
from conversations.channels.base import DEFAULT_LIMITS, Limits
from conversations.models import Business
from conversations.models.details import Layout
from conversations.outbound.formatting import pieces, size
from skills_app.tools import Option

CONTINUES_A_LINE = (" ", "↳")


class _Cut(NamedTuple):
    ahead: str
    end: str
    messages_ahead: int
    is_inside_a_paragraph: bool


def layout_for(options: list[Option], limits: Limits = DEFAULT_LIMITS) -> Layout:
    """Buttons if they fit, else a list, else numbered text."""
    titles = [option["title"] for option in options]
    titles_differ = all(titles) and len({title.casefold() for title in titles}) == len(titles)
    ids_fit = all(
        size(option["id"]) <= limits.option_id and option["id"] == one_line(option["id"]) for option in options
    )
    if not (titles_differ and ids_fit):
        return Layout.NUMBERED
    longest = max(size(title) for title in titles)
    if len(options) <= limits.buttons and longest <= limits.button_title:
        return Layout.BUTTONS
    if len(options) <= limits.list_rows and longest <= limits.list_title:
        return Layout.LIST
    return Layout.NUMBERED


def body_lines(text: str) -> list[str]:
    """The text above options, with no empty line, tab or run of spaces."""
    return [one_line(line) for line in text.splitlines() if line.strip()]


def fits_body(text: str, limits: Limits = DEFAULT_LIMITS) -> bool:
    """Whether it can go in the same message as buttons or a list."""
    return size(text) <= limits.options_text and len(body_lines(text)) <= limits.options_lines


def split_for_options(text: str, limits: Limits = DEFAULT_LIMITS) -> tuple[str, str]:
    """Returns what has to go ahead, and the end of the text, which goes in one message with the options.

    It cuts where that makes the fewest messages, at an empty line if it can, and otherwise as early as it can. If not
    even the last line fits, the whole text goes ahead.
    """
    if fits_body(text, limits):
        return "", text
    lines = text.split("\n")
    cuts = []
    for cut in reversed(range(1, len(lines))):
        ahead, end = "\n".join(lines[:cut]).rstrip(), "\n".join(lines[cut:])
        if not fits_body(end, limits):
            break
        if lines[cut] and not lines[cut].startswith(CONTINUES_A_LINE):
            cuts.append(_Cut(ahead, end, len(pieces(ahead, limits.text)), is_inside_a_paragraph=bool(lines[cut - 1])))
    if not cuts:
        return text, ""
    best = min(cuts, key=lambda one: (one.messages_ahead, one.is_inside_a_paragraph, len(one.ahead)))
    return best.ahead, best.end


def numbered(text: str, options: list[Option], business: Business) -> str:
    lines = "\n".join(f"{number}. {option['title']}" for number, option in enumerate(options, start=1))
    return f"{text}\n\n{lines}\n\n{business.say('answer_with_number')}"
