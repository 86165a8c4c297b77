"""Makes what a connection answered count as evidence in the review of a reply, in its turn and in later ones."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from connections.calls import answers, outgoing
from connections.models import ConnectionTool
from conversations.context import TurnContext
from conversations.evidence import Amount, Discount, Evidence
from conversations.memory import Memory
from conversations.turns.review import figures, grounding
from skills_app.tools import Json

MOST_NUMBERS = 500  # of one answer
PLAIN_NUMBER = re.compile(r"-?[0-9]{1,15}(\.[0-9]{1,8})?")
_NUMBERS = Memory[list[str]]("connection_numbers")  # each is a connection's name, and then an answer's numbers


def keep(ctx: TurnContext, tool: ConnectionTool, arguments: Json, result: Json) -> None:
    """A system often repeats what it was sent, which may be the customer's own figure. That is not vouched for."""
    if "answer" not in result:
        return
    text = outgoing.as_text(result["answer"])
    for sent in outgoing.texts_in(arguments):
        if grounding.figures_in([sent]):
            text = text.replace(outgoing.as_text([sent])[2:-2], "…")  # as JSON writes it, without its quotes
    ctx.vouch(f"{tool.name} answered: {text}")
    sent_numbers = set(_numbers_in(arguments))
    numbers = dict.fromkeys(str(number) for number in _numbers_in(result["answer"]) if number not in sent_numbers)
    _NUMBERS.keep(ctx, [[str(tool.connection), *list(numbers)[:MOST_NUMBERS]]])


def evidence(connection_name: str, ctx: TurnContext, _text: str) -> Evidence:
    """An answer does not say which of its numbers are money. So any may be, and the checker reads what it is of."""
    numbers = {Decimal(number) for name, *kept in _NUMBERS.recall(ctx) if name == connection_name for number in kept}
    if not numbers:
        return Evidence()
    return Evidence(
        amounts=[Amount(number, least=Decimal(0)) for number in numbers],
        discounts=[Discount(percent=number) for number in numbers if number <= 100],
        records=[f"The answers of {connection_name}'s tools are facts, each as of when it was given."],
    )


def _numbers_in(data: Any) -> Iterator[Decimal]:
    for _field, value in answers.leaves(data):
        if PLAIN_NUMBER.fullmatch(str(value)):
            yield abs(Decimal(str(value)))
        elif isinstance(value, str):
            yield from (figure.value for figure in figures.find(value) if figure.value >= 0)
