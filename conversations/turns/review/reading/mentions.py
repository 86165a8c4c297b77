"""Cuts a text so that each amount has the words that are said of it."""

import functools
import re
from dataclasses import dataclass

from conversations.turns.review.reading import figures, naming, quantities
from conversations.turns.review.reading.figures import Figure
from conversations.turns.review.reading.naming import Terms
from conversations.turns.review.reading.quantities import Quantity

SENTENCE = re.compile(r"(?:[^\n.!?¿]|[.!?](?=\S))+[.!?]*|¿(?:[^\n.!?]|[.!?](?=\S))*[.!?]*")
_PAUSE = r"[,;](?!\d)|[()]| (?:pero|but|asi que|o sea|so|which is|mientras que|while) "
PAUSE = re.compile(_PAUSE)
# These end what is said of one thing, when another follows.
AND = re.compile(r" (?:y|e|o|and|or|\+) ")
JOINT = re.compile(f"{_PAUSE}|{AND.pattern}")
AFTER_AN_AMOUNT = re.compile(rf"{JOINT.pattern}|[:=·|]| [-–—] ")
LIST_NUMBER = re.compile(r"(?m)^ *\d{1,2}[.)](?= )")


@dataclass(frozen=True)
class Phrase:
    """Words of a simplified text, with no amount among them."""

    text: str

    @functools.cached_property
    def quantities(self) -> list[Quantity]:
        return quantities.find(self.text)

    @functools.cached_property
    def leading_quantity(self) -> Quantity | None:
        """One that comes before any name, as in "3 botellas de Alto Cerro". A later one may be part of the name."""
        first = next(iter(self.quantities), None)
        return first if first and not naming.terms(self.text[: first.start]).naming else None

    @functools.cached_property
    def terms(self) -> Terms:
        """Without the leading quantity, or "12 leches" would name the box of 12."""
        leading = self.leading_quantity
        if leading is None or not naming.terms(self.text).naming:
            return naming.terms(self.text)
        return naming.terms(quantities.QUANTITY.sub("", self.text, count=1))

    def parts(self, separator: re.Pattern[str] = JOINT) -> list["Phrase"]:
        return [Phrase(part) for part in separator.split(self.text) if part.strip()]


@dataclass(frozen=True)
class Mention:
    figure: Figure
    lead: str  # the words before it, since the previous figure or the start of the sentence
    tail: str  # those after it, until a pause
    sentence: str
    sentence_so_far: str  # up to the end of `tail`, or all of it if no figure follows
    earlier: tuple[Phrase, ...]  # what came before `lead`, the nearest first

    @functools.cached_property
    def clause(self) -> Phrase:
        """The words nearest to it."""
        return Phrase(f"{PAUSE.split(self.lead)[-1]} ¤ {self.tail}")

    @functools.cached_property
    def wording(self) -> str:
        """Its clause, with the verb that it shares with the one before: "faltan $ 5 para esto y $ 9 para aquello"."""
        shares_a_verb = self.lead.strip(" $") in ("y", "and")
        verb = self.earlier[0].text.partition("¤")[0] if shares_a_verb else ""
        return f"{PAUSE.split(verb)[-1]}{self.clause.text}"

    @functools.cached_property
    def phrase(self) -> Phrase:
        return Phrase(f"{self.lead} ¤ {self.tail}")


def amounts(text: str) -> list[Mention]:
    return _mentions(text, [figure for figure in figures.find(text) if figure.is_amount])


def discounts(text: str) -> list[Mention]:
    return _mentions(text, [figure for figure in figures.find(text) if figure.is_discount])


def items(text: str) -> list[Phrase]:
    """A text's pieces that may each be one thing with its quantity, such as the lines of a shopping list."""
    return [part for sentence in SENTENCE.findall(_without_amounts(text)) for part in Phrase(sentence).parts()]


def _mentions(text: str, found: list[Figure]) -> list[Mention]:
    blank = _without_amounts(text)
    mentions = []
    earlier: list[Phrase] = []
    for sentence in SENTENCE.finditer(blank):
        own = [figure for figure in found if sentence.start() <= figure.start < sentence.end()]
        lead_start = sentence.start()
        for position, figure in enumerate(own):
            is_last = position == len(own) - 1
            limit = sentence.end() if is_last else own[position + 1].start
            if pause := AFTER_AN_AMOUNT.search(blank, figure.end, limit):
                tail_end = pause.start()
            else:  # as in "tinto $ 4.900 blanco $ 5.200", where the words between are the next one's
                tail_end = limit if is_last else figure.end
            so_far = sentence[0] if is_last else blank[sentence.start() : tail_end]
            lead, tail = blank[lead_start : figure.start], blank[figure.end : tail_end]
            mention = Mention(figure, lead, tail, sentence[0], so_far, tuple(earlier))
            mentions.append(mention)
            earlier.insert(0, mention.phrase)
            lead_start = max(tail_end, figure.end)
        if not own:
            earlier.insert(0, Phrase(sentence[0]))
    return mentions


def _without_amounts(text: str) -> str:
    """The simplified text, as long as before, with "¤" for each digit of an amount or a discount."""
    simple = figures.simplified(text)
    for figure in figures.find(text):
        if figure.is_amount or figure.is_discount:
            simple = simple[: figure.start] + "¤" * (figure.end - figure.start) + simple[figure.end :]
    return LIST_NUMBER.sub(lambda number: " " * len(number[0]), simple)
