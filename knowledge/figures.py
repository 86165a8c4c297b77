"""Finds the published documents that still hold a figure which staff have just changed elsewhere."""

import re
from collections.abc import Callable, Collection
from decimal import Decimal
from typing import NamedTuple

from common import numbers
from common.text import one_line
from knowledge.models import Document

FIGURE = re.compile(r"(?<![\w.,])(?P<digits>\d(?:[\d.,]{0,18}\d)?)(?P<percent> ?(?:%|por ciento|percent))?")
CHARACTERS_AROUND = 40
MOST_DOCUMENTS = 5


class Mention(NamedTuple):
    document: Document
    excerpt: str  # so that staff can tell at a glance whether it is about the same thing


def holding(amounts: Collection[Decimal] = (), percentages: Collection[Decimal] = ()) -> list[Mention]:
    """However they are written: 9500, 9.500 or 9,500.00. Zero is left out, because it is in too many."""
    wanted_amounts = {abs(amount) for amount in amounts if amount}
    wanted_percentages = {abs(percentage) for percentage in percentages if percentage}

    def is_one_of_them(figure: re.Match[str]) -> bool:
        wanted = wanted_percentages if figure["percent"] else wanted_amounts
        return not wanted.isdisjoint(numbers.readings(figure["digits"]).values())

    return matching(FIGURE, is_one_of_them) if wanted_amounts or wanted_percentages else []


def matching(pattern: re.Pattern[str], is_wanted: Callable[[re.Match[str]], bool]) -> list[Mention]:
    """The first wanted match in each document."""
    mentions = []
    for document in Document.objects.filter(published=True).order_by("title"):
        if match := next(filter(is_wanted, pattern.finditer(document.body)), None):
            around = document.body[max(0, match.start() - CHARACTERS_AROUND) : match.end() + CHARACTERS_AROUND]
            mentions.append(Mention(document, f"…{one_line(around)}…"))
        if len(mentions) == MOST_DOCUMENTS:
            break
    return mentions
