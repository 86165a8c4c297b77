"""Which of a client's debts their money covers. Nothing here reads the database."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

ZERO = Decimal(0)


class Debt(NamedTuple):
    total: Decimal  # 0 for a cancelled order
    own_payments: Decimal


@dataclass(frozen=True)
class Coverage:
    paid: list[Decimal]  # of each debt
    opening_left: Decimal  # still owed from before the first order
    refundable: Decimal  # received, and not paid for any order in particular
    balance: Decimal


def cover(debts: Sequence[Debt], *, opening: Decimal, on_account: Decimal) -> Coverage:
    """`debts` are oldest first. An order's own payments go to it. All other money goes to the oldest debt."""
    paid = [min(debt.own_payments, debt.total) for debt in debts]
    unassigned = on_account + sum(debt.own_payments for debt in debts) - sum(paid)
    credit = unassigned - opening
    opening_left = max(ZERO, -credit)
    for position, debt in enumerate(debts):
        share = max(ZERO, min(credit, debt.total - paid[position]))
        paid[position] += share
        credit -= share
    balance = opening + sum(debt.total - debt.own_payments for debt in debts) - on_account
    return Coverage(paid, opening_left, refundable=max(ZERO, unassigned - min(ZERO, opening)), balance=balance)
