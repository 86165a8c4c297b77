"""Sales that staff start: a quote sent to the chat, or an order taken by hand."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from commerce.events import OrderEntered
from commerce.models import Order, Quote
from commerce.orders import lifecycle, quotes
from commerce.orders.estimates import Request
from commerce.orders.in_words import summaries
from common import audit
from conversations.clients import identity
from conversations.models import Business, Client, Conversation, Message
from conversations.outbound import from_staff, outbox


@transaction.atomic
def send_quote(conversation_id: int, request: Request, *, user: User, key: str = "") -> Quote:
    """Like any reply, it takes the chat. Raises CannotQuote, or from_staff.ReplyRefused if it cannot be sent now."""
    conversation = Conversation.lock(conversation_id)
    key = f"quote:{key}" if key else ""
    if earlier := _made_with(key, request, conversation):
        return earlier
    business = Business.current().speaking(conversation.language)
    quote = quotes.create(conversation, request, business, user=user, key=key)
    summary = summaries.summary(quote, business)
    messages = outbox.rows(
        conversation,
        summary.text,
        business=business,
        author=Message.Author.STAFF,
        offered=summary.options,
        topic=summary.topic,
    )
    from_staff.send(conversation, messages, user=user, key="")
    audit.record(user, quote, _("Created"))
    return quote


@transaction.atomic
def enter_order(client: Client, request: Request, *, user: User, key: str = "") -> Order:
    """For one taken by phone or at the counter. It leaves the chat, and any quote open in it, as they are."""
    conversation = identity.conversation_of(client)
    key = f"order:{key}" if key else ""
    if earlier := _made_with(key, request, conversation):
        return earlier.order
    business = Business.current().speaking(conversation.language)
    estimate = quotes.checked(conversation, request, business)
    estimate.quote.status = Quote.Status.CONFIRMED
    quote = quotes.save(conversation, estimate, user=user, key=key)
    order = lifecycle.create(conversation, quote, business)
    OrderEntered(order).announce()
    audit.record(user, order, _("Created"))
    return order


def _made_with(key: str, request: Request, conversation: Conversation) -> Quote | None:
    """What the same submit already made. For other goods, reporting success would lose them."""
    earlier = conversation.quotes.filter(idempotency_key=key).first() if key else None
    if earlier is None:
        return None
    difference = {line.key: line.quantity for line in earlier.lines.all()}
    for wanted in request.items:
        difference[wanted.key] = difference.get(wanted.key, 0) - wanted.quantity
    if any(difference.values()):
        raise from_staff.ReplyRefused("key_reused", _("This was already sent, with other products. Start a new one."))
    return earlier
