"""Who is told what when something happens to an order."""

from django.urls import reverse
from django.utils.translation import gettext as _

from commerce.events import OrderCancelledByCustomer, OrderMoved, OrderPaid, OrderPlaced
from commerce.importing import running
from commerce.models import Order
from commerce.orders import summaries
from common.events import receives
from conversations import alerts
from conversations.events import ErasingConversation
from conversations.models import Business, Job, Message
from conversations.outbound import outbox
from skills_app.tools import Topic


@receives(OrderPlaced)
def alert_staff_of_new_order(event: OrderPlaced) -> None:
    _alert(event.order, _("New order %(order)s from %(client)s"))


@receives(OrderCancelledByCustomer)
def alert_staff_of_cancellation(event: OrderCancelledByCustomer) -> None:
    _alert(event.order, _("%(client)s cancelled order %(order)s"))


@receives(OrderMoved)
def tell_customer_of_status(event: OrderMoved) -> None:
    order = event.order
    text = Business.current().say(f"order_{order.status}", ref=order.ref)
    outbox.notify(order.conversation_id, text, topic=Topic("order", order.ref))


@receives(OrderPaid)
def thank_customer(event: OrderPaid) -> None:
    order = event.order
    if order.status == Order.Status.CANCELLED:  # staff were called about a refund instead
        return
    business = Business.current()
    text = business.say("payment_received", ref=order.ref, total=summaries.shown(order.quote, order.total, business))
    # As the bot's, it waits while a person has the chat. What staff caused goes out at once.
    author = Message.Author.SYSTEM if event.confirmed_by_staff else Message.Author.BOT
    outbox.notify(order.conversation_id, text, topic=Topic("paid", order.ref), author=author)


@receives(ErasingConversation)
def forget_imported_client_files(event: ErasingConversation) -> None:
    """A finished import keeps its file for a week, and this client may be in it."""
    if not event.conversation.sandbox:
        running.jobs_of("clients").filter(status=Job.Status.DONE).delete()


def _alert(order: Order, title: str) -> None:
    alerts.store(
        key=f"order:{order.ref}:{order.status}",
        title=title % {"order": order, "client": order.conversation.client},
        body="\n".join(summaries.for_staff(order.quote, Business.current())),
        link=reverse("admin:commerce_order_change", args=[order.ref]),
        conversation=order.conversation,
    )
