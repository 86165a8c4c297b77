"""What a reply says has happened to an order must have happened."""

import re
from dataclasses import dataclass

from conversations.evidence import Event, Evidence, Happened
from conversations.turns.review.arithmetic import Checked
from conversations.turns.review.reading import statements
from conversations.turns.review.reading.events import CLAIMS, FREE_FROM, NOT_CHARGED

REF = re.compile(r"(?:#|\b(?:pedido|order) )(\d{3,9})\b")


@dataclass(frozen=True)
class Claim:
    event: Event
    refs: tuple[int, ...]  # the orders that it names

    def happened(self) -> set[Happened]:
        return {Happened(self.event, ref) for ref in self.refs or [None]}


def find(text: str) -> list[Claim]:
    claims = []
    for line in text.splitlines():
        for clause in statements.asserted(line):
            events = [event for event, pattern in CLAIMS.items() if _asserts(pattern, clause)]
            if NOT_CHARGED.search(clause):
                events.append(Event.FREE_DELIVERY)
            if Event.FREE_DELIVERY in events and FREE_FROM.search(statements.folded(line)):
                events.remove(Event.FREE_DELIVERY)
            refs = tuple(int(ref) for ref in REF.findall(clause))
            claims += [Claim(event, refs) for event in events]
    return claims


def check(claims: list[Claim], evidence: Evidence, amounts: list[Checked]) -> list[Event]:
    """The events that are claimed and have not happened. `amounts` are the reply's right ones."""
    happened = set(evidence.happened)
    totals = [one.value for one in amounts if one.is_worked_out or one.is_of_a_product]
    if any(total >= threshold for total in totals for threshold in evidence.free_delivery_from):
        happened.add(Happened(Event.FREE_DELIVERY))
    return list(dict.fromkeys(claim.event for claim in claims if not claim.happened() <= happened))


def _asserts(pattern: re.Pattern[str], clause: str) -> bool:
    match = pattern.search(clause)
    return match is not None and not statements.is_denied(match)
