"""Which of a client's debts their money covers. Nothing here reads the database."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from typing import NamedTuple

from conversations.money import rounded

ZERO = Decimal(0)
LONG_AGO = datetime.min.replace(tzinfo=UTC)


class Debt(NamedTuple):
    """An order or a charge."""

    key: str
    total: Decimal  # with the whole of its discount. It is 0 for one that was cancelled.
    placed_at: datetime
    method: str = ""  # the code of its payment method
    discount: Decimal = ZERO  # for paying by that method
    delivery: Decimal = ZERO  # the part of the total that has no discount


class Money(NamedTuple):
    """A payment, less what was given back of it. A refund of no payment in particular is negative."""

    amount: Decimal
    received_at: datetime
    debt: str = ""  # the key of what it was paid for. It is empty on account.
    method: str = ""  # empty if staff did not say

    def earns_discount_of(self, debt: Debt) -> bool:
        """If staff did not say how it was paid, it was as agreed for the orders that were owed at the time."""
        return self.method == debt.method if self.method else self.received_at >= debt.placed_at


@dataclass
class Covered:
    """How much of one debt is paid."""

    debt: Debt
    currency: str
    total: Decimal  # the debt's, plus whatever discount was lost
    by_its_method: Decimal = ZERO
    in_other_ways: Decimal = ZERO

    @property
    def paid(self) -> Decimal:
        return self.by_its_method + self.in_other_ways

    @property
    def discount_lost(self) -> Decimal:
        return self.total - self.debt.total

    def take(self, money: Money) -> Money:
        """Pays what it can of the debt, and returns the rest of the money."""
        if self.paid >= self.total or money.amount <= 0:
            return money
        if self.debt.discount and not money.earns_discount_of(self.debt):
            used = self._take_at_the_full_price(money.amount)
        else:
            used = min(money.amount, self.total - self.paid)
            self.by_its_method += used
        return money._replace(amount=money.amount - used)

    def _take_at_the_full_price(self, amount: Decimal) -> Decimal:
        """Such money pays the delivery first. The goods that it then pays for lose their share of the discount."""
        debt = self.debt
        discounted_goods = debt.total - debt.delivery
        earned = self._share_of_discount(self.by_its_method, of=discounted_goods)
        left_at_the_full_price = debt.total + debt.discount - earned - self.paid
        used = min(amount, left_at_the_full_price)
        self.in_other_ways += used
        lost = self._share_of_discount(self.in_other_ways - debt.delivery, of=discounted_goods + debt.discount)
        self.total = self.paid if used == left_at_the_full_price else max(self.paid, debt.total + lost)
        return used

    def _share_of_discount(self, part: Decimal, *, of: Decimal) -> Decimal:
        return rounded(self.debt.discount * min(part, of) / of, self.currency) if part > 0 and of > 0 else ZERO


@dataclass(frozen=True)
class Coverage:
    debts: dict[str, Covered]  # by key
    opening_left: Decimal  # still owed from before the first debt
    refundable: Decimal  # received, and not paid for any debt in particular
    balance: Decimal


def cover(debts: Sequence[Debt], received: Sequence[Money], *, opening: Decimal, currency: str) -> Coverage:
    """Both lists are oldest first. A debt's own payments go to it, and all other money to the oldest debt.

    A negative `opening` is money in the client's favour.
    """
    covered = {debt.key: Covered(debt, currency, debt.total) for debt in debts}
    unassigned = [Money(-opening, LONG_AGO)] if opening < 0 else []
    unassigned += [covered[money.debt].take(money) if money.debt else money for money in received]
    spare = sum((money.amount for money in unassigned), ZERO)

    owed_first = max(ZERO, opening) - sum(money.amount for money in unassigned if money.amount < 0)
    unpaid = [one for one in covered.values() if one.paid < one.total]
    for money in (money for money in unassigned if money.amount > 0):
        used = min(money.amount, owed_first)
        owed_first -= used
        left = money._replace(amount=money.amount - used)
        while unpaid and left.amount:
            left = unpaid[0].take(left)
            if unpaid[0].paid >= unpaid[0].total:
                del unpaid[0]

    balance = opening + sum(one.total for one in covered.values()) - sum(money.amount for money in received)
    return Coverage(covered, owed_first, max(ZERO, spare), balance)
