"""Turns what a customer types, with no model to read it, into a step of an order or a question about the settings."""

import re
from decimal import Decimal

from commerce import catalogue
from commerce.by_buttons import answers, state, steps
from commerce.by_buttons.state import Action, Awaited, Step
from commerce.catalogue import wording
from commerce.models import CENT, Product, Quote
from commerce.models.lines import LONGEST_NOTE
from commerce.models.sales import LONGEST_ADDRESS, LONGEST_PIN
from commerce.orders import requests
from commerce.orders.in_words import summaries
from common import number_words, numbers, units
from common.text import fold, join_filled, one_line, plain
from conversations import options
from conversations.context import TurnContext
from conversations.models import Message
from conversations.wording import intents
from skills_app.tools import Call, Topic

SHORTEST_ADDRESS = 5
MOST_CASH = 10**10
MOST_THINGS = steps.MOST_LINES + 1  # so that they are told when the rest do not fit
DONE = re.compile(
    r"(?:no |listo |ok )*(?:listo|no|nada mas|(?:eso )?es todo|eso nomas"
    r"|terminar|finalizar|done|that s (?:all|it))(?: gracias)?"
)
ONE = re.compile(r"^un[oa]?\b(?! (?:cuarto|kilo y|docena))")  # "una caja" is 1, and "un cuarto" is not
PAYING_WITH = re.compile(r"^(?:(?:te )?pago |i.ll pay |paying )?(?:con|com|with) ")
OFFERS = ("ofertas", "promos", "promociones", "offers", "deals", "promocoes")
GIVES_UP = re.compile(r"cancela(?:r|lo)?(?: (?:el|mi) pedido)?|vaciar|cancel(?: it| the order)?|start over")


def answer_to_a_question(ctx: TurnContext) -> Call | None:
    """For a number, an amount or a note that the last step asked for."""
    awaited, sent = _awaited(ctx.earlier)
    if sent is None:
        return None
    if awaited == Awaited.PRODUCT and plain(ctx.text).isdecimal():
        numbered = [option for option in sent.options if option["title"].startswith(f"{plain(ctx.text)}. ")]
        return state.step_of(numbered[0]).call if numbered else None
    if awaited == Awaited.QUANTITY:
        return _with_quantity(state.step_of(sent.options[0]), ctx.text)
    if awaited == Awaited.CASH and (amount := _amount_alone(ctx.text)):
        return state.step_of(sent.options[0]).but(pays_with=str(amount)).call
    if awaited == Awaited.NOTE and 0 < len(note := one_line(ctx.text)) <= LONGEST_NOTE:
        return state.step_of(sent.options[0]).but(note=note).call
    return None


def giving_up(ctx: TurnContext) -> Call | None:
    """For a bare "cancel": it empties their cart, or with none shows the orders that they could cancel."""
    if not GIVES_UP.fullmatch(plain(ctx.text)):
        return None
    return Step(Action.REMOVE).call if state.so_far(ctx).cart else Call("list_orders")


def call_for(ctx: TurnContext, quote: Quote | None) -> Call | None:
    """None if it is about neither an order nor the settings."""
    so_far = state.so_far(ctx)
    chosen = [choice.option_id for message in ctx.pending if (choice := message.info.choice)]
    if quote and so_far.cart and summaries.change_id(quote) in chosen:
        return so_far.then(Action.CART).call
    step = _answer_to_last_step(ctx, so_far)
    return step.call if step else _new_request(ctx, so_far)


def _answer_to_last_step(ctx: TurnContext, so_far: Step) -> Step | None:
    """An address, "that's all" or a yes."""
    said = plain(ctx.text)
    awaited, sent = _awaited(ctx.earlier)
    if sent is None:
        return None
    if awaited == Awaited.ADDRESS and (step := _with_address(ctx, sent)):
        return step
    if so_far.cart and DONE.fullmatch(said):
        return so_far.then(Action.ASK_DELIVERY)
    if so_far.cart and intents.is_affirmative(ctx.text):
        return so_far.then(Action.CART)
    return None


def _new_request(ctx: TurnContext, so_far: Step) -> Call | None:
    """Goods to add, a question about the settings, a wish to order, or a product to look for, in that order."""
    _awaited_answer, sent = _awaited(ctx.earlier)
    things = requests.things_named(ctx.text)[:MOST_THINGS]
    is_ordering = requests.asks_for_goods(ctx.text) or (sent is not None and bool(so_far.cart) and "?" not in ctx.text)
    if is_ordering and any(ranking.match == "all_terms" for ranking in catalogue.rank(things, most=1)):
        return so_far.then(Action.TAKE_NEXT, wanted=tuple(things)).call
    if requests.without_talk(plain(ctx.text)) in OFFERS:
        return so_far.then(Action.OFFERS).call
    if topic := answers.topic_of(ctx):
        return Call(answers.TOOL, {"topic": topic})
    if requests.wants_to_order(ctx.text):
        return so_far.then(Action.BROWSE).call
    query = requests.product_query(ctx.text)
    if query is None:
        return None
    return so_far.then(Action.FIND, query=query).call if query else so_far.then(Action.BROWSE).call


def _awaited(earlier: list[Message]) -> tuple[str, Message | None]:
    """Only if a step's message is the last thing that we sent."""
    sent = state.latest_message(earlier)
    if sent is None or sent not in options.last_turn(earlier):
        return "", None
    return Topic(sent.topic).ref, sent


def _with_quantity(step: Step, text: str) -> Call | None:
    """For a message that is a quantity and nothing more, such as "3", "tres cajas" or "medio kilo"."""
    if wording.sum_of_money(text) and not wording.of_query(requests.without_talk(fold(text))).words:
        return step.then(Action.PICK, sku=step.sku, query=text[: requests.LONGEST_PRODUCT]).call
    said = units.fractions_in_digits(number_words.in_digits(ONE.sub("1", fold(text))))
    found = units.quantities_in(said)
    other_words = wording.of_product(requests.without_talk(units.QUANTITY.sub("1", said))).words
    if len(found) != 1 or "?" in text or {word.lstrip("1") for word in other_words} - wording.PACKAGING_WORDS:
        return None
    product = Product.objects.filter(sku=step.sku).first()
    quantity = found[0].of(is_measured=bool(product and product.is_fractional))
    return step.but(quantity=str(quantity)).call if quantity else None


def _amount_alone(text: str) -> Decimal | None:
    """For a message such as "500", "con $ 20.000" or "pago con 20 mil"."""
    said = PAYING_WITH.sub("", fold(text))
    if wording.of_query(said).words or "?" in said:
        return None
    money = wording.sum_of_money(said)
    amount = money.amount if money else numbers.value(said.strip())
    return amount.quantize(CENT) if amount and amount < MOST_CASH else None


def _with_address(ctx: TurnContext, sent: Message) -> Step | None:
    offered = state.step_of(sent.options[0])
    if intents.is_affirmative(ctx.text):
        return offered if offered.address else offered.then(Action.DELIVER, delivery=offered.delivery)
    pins = [pin for message in ctx.pending if (pin := message.info.location)]
    parts = [ctx.text, *(part for pin in pins for part in (pin.place, pin.coordinates))]
    address = one_line(join_filled(" · ", parts))[:LONGEST_ADDRESS]
    if "?" in ctx.text:
        return None
    if len(address) < SHORTEST_ADDRESS:
        return offered.then(Action.DELIVER, delivery=offered.delivery)
    point = pins[-1].coordinates[:LONGEST_PIN] if pins else ""
    return offered.then(Action.DELIVER, delivery=offered.delivery, address=address, pin=point)
