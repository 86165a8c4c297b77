"""The review's first step: every amount, percentage, reference and link must be one that we gave, or be worked out.

It does not know what a figure is said of. That is for the checker.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from common import numbers
from conversations.evidence import Amount, Discount, Evidence
from conversations.turns.review import figures
from conversations.turns.review.arithmetic import Arithmetic
from conversations.turns.review.figures import Figure, FigureKind

# A price table often names its currency only once, in its header.
BARE_CELL = re.compile(rf"(?<=\|)\s*({numbers.DIGITS})\s*(?=\|)")


@dataclass(frozen=True)
class Sources:
    evidence: Evidence  # with the figures of every text that we trust
    shown: str = ""  # the system prompt and the tools' results, for references, links and numbers that are no money
    we_said: str = ""  # in this episode, for references and links
    customer_said: tuple[str, ...] = ()  # in this episode, the newest first


@dataclass(frozen=True)
class Findings:
    """Figures, as they are written."""

    unfounded: list[str]
    theirs: list[str]  # that only the customer gave


def check(reply: str, sources: Sources) -> Findings:
    their_text = "\n".join(sources.customer_said)
    their_numbers = {figure.value for figure in figures.find(their_text)} - {figures.UNREADABLE}
    our_text = f"{sources.shown}\n{sources.we_said}"

    not_ours = _amounts_and_discounts_not_ours(reply, sources, their_numbers)
    if references := [figure for figure in figures.find(reply) if figure.kind == FigureKind.REF]:
        our_numbers = _numbers(our_text)
        not_ours += [figure for figure in references if figure.value not in our_numbers]
    is_theirs = {figure.written: figure.value in their_numbers for figure in not_ours}
    if links := figures.links(reply):
        ours, theirs = ({_bare(link) for link in figures.links(text)} for text in (our_text, their_text))
        is_theirs |= {link: _bare(link) in theirs for link in links if _bare(link) not in ours}
    return Findings(
        unfounded=[written for written, theirs in is_theirs.items() if not theirs],
        theirs=[written for written, theirs in is_theirs.items() if theirs],
    )


def figures_in(texts: Iterable[str]) -> list[Figure]:
    """The amounts and discounts of texts that we trust."""
    found = (figure for text in texts for figure in figures.find(BARE_CELL.sub(r" $ \1 ", text)))
    return [figure for figure in found if (figure.is_amount or figure.is_discount) and figure.value >= 0]


def as_evidence(trusted: Iterable[Figure]) -> Evidence:
    """Any of the amounts may be the price of one unit."""
    evidence = Evidence()
    for figure in trusted:
        if figure.is_amount:
            evidence.amounts.append(Amount(figure.value, least=Decimal(0)))
        elif figure.kind == FigureKind.PERCENT:
            evidence.discounts.append(Discount(percent=figure.value))
        else:
            buy, pay = figures.buy_and_pay(figure.value)
            evidence.discounts.append(Discount(buy=buy, pay=pay))
    return evidence


def _amounts_and_discounts_not_ours(reply: str, sources: Sources, their_numbers: set[Decimal]) -> list[Figure]:
    """One that is worked out from a figure of the customer's is not among them, because that figure is."""
    evidence = sources.evidence
    known = {(FigureKind.PERCENT, one.percent) for one in evidence.discounts}
    known |= {(FigureKind.OFFER, one.buy + Decimal(one.pay) / 10) for one in evidence.discounts}
    discounts = [figure for figure in figures.find(reply) if figure.is_discount]
    arithmetic = Arithmetic(reply, customer_said=sources.customer_said, evidence=evidence)
    values = {amount.value for amount in evidence.amounts}
    for amount in arithmetic.amounts:
        amount.is_right = amount.value in values
    arithmetic.work_out()
    theirs = [amount for amount in arithmetic.amounts if not amount.is_right and amount.value in their_numbers]
    for amount in theirs:
        amount.is_right = True
    if theirs:
        arithmetic.work_out()

    wrong = [amount.figure for amount in arithmetic.amounts if not amount.is_right]
    if any(figure.kind == FigureKind.MAYBE_MONEY for figure in wrong):  # it may be a stock level or a postcode
        prices = {one.value for one in figures.find(sources.shown) if one.kind == FigureKind.MONEY}
        other_numbers = _numbers(sources.shown) - prices
        wrong = [figure for figure in wrong if figure.kind == FigureKind.MONEY or figure.value not in other_numbers]
    unknown = [figure for figure in discounts if (figure.kind, figure.value) not in known]
    wrong += [figure for figure in unknown if figure.kind == FigureKind.OFFER or not arithmetic.gives(figure)]
    return wrong + [amount.figure for amount in theirs]


def _numbers(text: str) -> set[Decimal]:
    """Read whole and in parts, so that "1015,1016" gives both references."""
    whole = (numbers.value(digits) for digits in re.findall(numbers.DIGITS, text))
    return {value for value in whole if value} | {Decimal(digits) for digits in re.findall(r"[0-9]{1,12}", text)}


def _bare(link: str) -> str:
    """The same for links that differ only in https://, www., the host's case or a final slash."""
    host, slash, path = re.sub(r"(?i)^(https?://)?(www\.)?", "", link).partition("/")
    return (host.lower() + slash + path).rstrip("/")
