"""Whatever customers, staff and the provider do, in any order, totals, balances and stock agree with books.py."""

import contextlib
import dataclasses
from datetime import timedelta
from decimal import Decimal

import pytest
import time_machine
from django.utils import timezone
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from commerce.models import Account, DeliveryOption, OptionGroup, Order, Payment, PaymentMethod, Product, Promotion
from commerce.orders import changes, errors, lifecycle
from commerce.orders.estimates import Request
from commerce.orders.items import Wanted
from commerce.payments import accounts, by_staff, settlement
from conversations.clients import merging
from conversations.models import Business, Client
from escalations import handoff
from tests import tables
from tests.buyers import Buyer, dish, stock
from tests.commerce import books
from tests.commerce.books import CARD, CASH, Books, Entry, Money, Page, Sale
from tests.customers import work
from tests.fakes.payments import Stripe

ANY = st.integers(0, 5)  # picks a client, an order or a payment from those that there are
BASKET = st.dictionaries(st.sampled_from(books.DISHES), st.sampled_from([1, 2, 3, 5]), min_size=1, max_size=4)
METHOD = st.sampled_from([CASH, CARD])
AMOUNT = st.sampled_from([900, 4000, 25000])


def items(basket):
    return [dish(one.sku, quantity, one.note, **dict(one.options)) for one, quantity in basket.items()]


def pick(choices, number):
    return choices[number % len(choices)] if choices else None


@dataclasses.dataclass(eq=False)
class Person:
    buyer: Buyer
    page: Page
    quote: tuple | None = None  # its message, its sale, the order that it amends, and how often that had changed
    link: tuple | None = None  # the latest that they paid: its entry in the books, and its session at Stripe

    @property
    def account(self):
        return Account.of(self.buyer.conversation.client_id, "ARS")


class Shop(RuleBasedStateMachine):
    def __init__(self, rows, twilio, claude, gateway, agent, clock):
        super().__init__()
        tables.put_back(rows)
        self.gateway, self.agent, self.clock = gateway, agent, clock
        self.books = Books()
        self.people = [Person(Buyer(twilio, claude), Page()) for _ in range(2)]
        self.books.pages = [person.page for person in self.people]

    def to_the_bot(self, person):
        """Staff hand back a chat that a refund or a cancellation brought to them."""
        self.clock.shift(timedelta(seconds=30))  # or the limits of rate would answer
        handoff.hand_back(person.buyer.conversation.pk, note="", user=self.agent)
        work()

    @initialize(basket=BASKET)
    def both_have_ordered(self, basket):
        for who, person in enumerate(self.people):
            person.buyer.ask("Hola")
            self.ask_for_a_quote(who, basket, [CARD, CASH][who], is_delivered=bool(who), amends=None, confirms=True)

    @rule(
        who=ANY,
        basket=BASKET,
        method=METHOD,
        is_delivered=st.booleans(),
        amends=st.none() | ANY,
        confirms=st.booleans(),
    )
    def ask_for_a_quote(self, who, basket, method, is_delivered, amends, confirms):
        person = pick(self.people, who)
        order = None if amends is None else pick(person.page.orders, amends)
        self.to_the_bot(person)
        terms = {"delivery": "moto", "address": "Medrano 820"} if is_delivered else {"delivery": "retiro"}
        result = person.buyer.call(
            "quote_order", "Bien.", items=items(basket), payment=method, amends=order and order.ref, **terms
        )
        is_possible = self.books.has(basket, order) and (order is None or order.status == "new")
        assert ("quote_ref" in result) == is_possible, result
        person.quote = None
        if is_possible:
            sale = Sale(basket, self.books.prices_for_a_customer(basket, order), is_delivered, method)
            person.quote = (person.buyer.received[-1], sale, order, order and order.changes, result["quote_ref"])
            if confirms:
                self.confirm(who)

    @rule(who=ANY)
    def confirm(self, who):
        person = pick(self.people, who)
        if person.quote is None:
            return
        message, sale, order, changes_then, ref = person.quote
        self.to_the_bot(person)
        person.buyer.tap(message)
        quote = person.buyer.conversation.quotes.get(ref=ref)
        is_possible = self.books.has(sale.quantities, order)
        is_possible &= order is None or (order.status, order.changes) == ("new", changes_then)
        if quote.status != "confirmed":
            assert not is_possible or person.page.money or person.page.opening  # money may have changed a discount
            return
        assert is_possible
        person.quote = None
        assert (quote.amends or quote.order).total == quote.total
        if order:
            order.agreed = order.sale = sale
            order.changes += 1
        else:
            person.page.orders.append(Entry(quote.order.ref, sale, sale))

    @rule(who=ANY, which=ANY, basket=BASKET, puts_it_back=st.booleans())
    def correct(self, who, which, basket, puts_it_back):
        entry = pick(pick(self.people, who).page.orders, which)
        if entry and puts_it_back:
            basket = entry.agreed.quantities
        if entry is None or basket == entry.sale.quantities:
            return
        order = Order.objects.get(ref=entry.ref)
        wanted = [Wanted(one.sku, quantity, options=one.options, note=one.note) for one, quantity in basket.items()]
        request = Request.like(order, by_staff=True).but(items=wanted)
        if entry.status in ("cancelled", "delivered") or not self.books.has(basket, entry):
            with pytest.raises((errors.NotAllowed, errors.QuantityNotSold, errors.OptionRanOut)):
                changes.correct(request, user=self.agent, seen_version=order.version)
            return
        changes.correct(request, user=self.agent, seen_version=order.version)
        prices = self.books.prices_for_staff(basket, entry)
        entry.sale = dataclasses.replace(entry.sale, quantities=basket, prices=prices)
        entry.changes += 1

    @rule(who=ANY, which=ANY, status=st.sampled_from(["preparing", "delivered", "cancelled"]))
    def move(self, who, which, status):
        entry = pick(pick(self.people, who).page.orders, which)
        if entry and entry.status in ("new", "preparing"):
            lifecycle.move(Order.objects.get(ref=entry.ref), status, user=self.agent)
            entry.status = status

    @rule(sku=st.sampled_from(list(books.PRICES)))
    def raise_a_price(self, sku):
        self.books.prices[sku] += 1000
        product = Product.objects.get(sku=sku)
        product.price = self.books.prices[sku]
        product.save()

    @rule(who=ANY, amount=AMOUNT | AMOUNT.map(lambda amount: -amount))
    def set_an_opening_balance(self, who, amount):
        person = pick(self.people, who)
        accounts.edit(person.account, {"opening": Decimal(amount)}, user=self.agent)
        person.page.opening = amount

    @rule(who=ANY, which=st.none() | ANY, amount=AMOUNT, method=METHOD)
    def pay_at_the_counter(self, who, which, amount, method):
        person = pick(self.people, who)
        entry = None if which is None else pick(person.page.live_orders, which)
        order = entry and Order.objects.filter(ref=entry.ref, paid_at=None).first()
        amount = min(amount, order.due) if order else amount
        made = by_staff.record(person.account, Decimal(amount), debt=order, method=method, user=self.agent)
        person.page.money.append(Money(made.pk, amount, method))

    @rule(who=ANY, which=ANY, is_refunded=st.booleans())
    def pay_by_link(self, who, which, is_refunded):
        person = pick(self.people, who)
        refs = [entry.ref for entry in person.page.live_orders]
        unpaid = Order.objects.filter(ref__in=refs, payment_code=CARD)
        if order := pick([order for order in unpaid if order.due >= 500], which):  # the least that Stripe takes
            payment = settlement.request(order, Business.current())
            self.gateway.pay()
            settlement.refresh(payment)
            money = Money(payment.pk, self.gateway.amount, CARD, by_staff=False)
            person.page.money.append(money)
            person.link = (money, self.gateway.latest)
            if is_refunded:
                self.refund_at_the_provider(who, 900)

    @rule(who=ANY, amount=AMOUNT)
    def refund_at_the_provider(self, who, amount):
        person = pick(self.people, who)
        if person.link is None:
            return
        money, session = person.link
        charge = session["payment_intent"]["latest_charge"]
        amount = min(amount, money.amount - Decimal(charge["amount_refunded"]) / 100)
        charge["amount_refunded"] += int(amount * 100)
        for _webhook_and_its_repeat in range(2):
            settlement.refresh(Payment.objects.get(pk=money.pk))
        person.page.money.append(Money(0, -amount, CARD, by_staff=False, refund_of=money))

    @rule(who=ANY, which=ANY, amount=AMOUNT)
    def refund_by_hand(self, who, which, amount):
        page = pick(self.people, who).page
        if money := pick([money for money in page.money if money.amount > 0], which):
            payment = Payment.objects.get(pk=money.pk)
            with contextlib.suppress(by_staff.CannotRecord):
                made = by_staff.record(payment.payer, Decimal(-amount), refund_of=payment, user=self.agent)
                assert amount <= page.left_of(money)
                page.money.append(Money(made.pk, -amount, money.method, refund_of=money))

    @rule(who=ANY, which=ANY)
    def undo(self, who, which):
        page = pick(self.people, who).page
        if money := pick([money for money in page.money if money.by_staff], which):
            if page.left_of(money) != money.amount:
                with pytest.raises(by_staff.CannotRecord):
                    by_staff.undo(Payment.objects.get(pk=money.pk), user=self.agent)
                return
            by_staff.undo(Payment.objects.get(pk=money.pk), user=self.agent)
            page.money.remove(money)

    @rule(who=ANY)
    def merge(self, who):
        if len(self.people) < 2:
            return
        work()
        gone = self.people.pop(who % 2)
        (kept,) = self.people
        merging.by_staff(gone.buyer.conversation.client, into=kept.buyer.conversation.client, user=self.agent)
        kept.quote = None
        kept.page.opening += gone.page.opening
        kept.page.orders += gone.page.orders
        kept.page.money += gone.page.money
        self.books.pages = [kept.page]

    @invariant()
    def stock_agrees(self):
        assert {sku: stock(sku) for sku in books.STOCK} == {sku: self.books.stock(sku) for sku in books.STOCK}

    @invariant()
    def totals_and_balances_agree(self):
        for person in self.people:
            page = person.page
            stored = Order.objects.in_bulk([entry.ref for entry in page.live_orders], field_name="ref")
            totals = sum(self.checked_total(stored[entry.ref], entry.sale, page) for entry in page.live_orders)
            balance = page.opening + totals - page.received
            assert person.account.balance == balance
            if page.owes_only_for_orders:
                assert sum(order.due for order in stored.values()) == max(0, balance)

    def checked_total(self, order, sale, page):
        """The discount for cash is whole if all their money was cash, and gone once paid if none of it was."""
        stored = {(line.sku, tuple(sorted(line.options)), line.note): line.quantity for line in order.lines.all()}
        assert stored == {(one.sku, one.options, one.note): quantity for one, quantity in sale.quantities.items()}
        least, most = sale.full_total - sale.discount, sale.full_total
        if not page.received_by(CARD) and page.opening >= 0:
            most = least
        elif order.is_paid and not page.received_by(CASH):
            least = most
        assert least <= order.total <= most
        return order.total


@pytest.fixture
def rows(deli, gateway, agent):
    for model in (Promotion, PaymentMethod, Product, Account, Client):
        model.objects.all().delete()
    for sku, price in books.PRICES.items():
        product = Product.objects.create(sku=sku, name=sku.title(), price=price, stock=books.STOCK.get(sku))
        if sku in books.VOLUME_PRICES:
            product.prices.create(from_quantity=books.VOLUME_FROM, amount=books.VOLUME_PRICES[sku])
    products = Product.objects.by_sku(books.PRICES)
    wrapping, contents = (
        OptionGroup.objects.create(name="Regalo"),
        OptionGroup.objects.create(name="Lleva", most=3, repeats=True, free=1),
    )
    wrapping.products.add(products["YERBA"])
    wrapping.options.create(code="papel", name="Papel de regalo", price=books.WRAPPING)
    contents.products.add(products.pop("CANASTA"))
    for sku, product in products.items():
        contents.options.create(code=sku, name=product.name, product=product)
    DeliveryOption.objects.create(code="moto", name="En moto", price=books.DELIVERY, free_from=books.FREE_FROM)
    PaymentMethod.objects.create(code=CASH, name="Efectivo", percent=-books.CASH_PERCENT, timing="on_delivery")
    PaymentMethod.objects.create(code=CARD, name="Tarjeta")
    return tables.copy()


@pytest.mark.parametrize("gateway", [Stripe], indirect=True)
def test_balances_and_stock_agree_with_books_kept_on_paper(rows, twilio, claude, gateway, agent):
    with time_machine.travel(timezone.now()) as clock:
        run_state_machine_as_test(
            lambda: Shop(rows, twilio, claude, gateway, agent, clock),
            settings=settings(max_examples=8, stateful_step_count=30),
        )
