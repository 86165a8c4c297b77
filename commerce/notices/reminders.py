"""Reminders of an unconfirmed quote and of money that is owed. One counts only if its message did not fail."""

import contextlib
from datetime import datetime, time, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from commerce.models import Account, Charge, Debt, Order, PaymentMethod, Quote, Shop
from commerce.orders.in_words import summaries
from commerce.payments import accounts, settlement, topics, wording
from common import clock
from conversations import money
from conversations.channels import window
from conversations.clients import identity
from conversations.models import Business, Conversation, Marker, Message, Template
from conversations.models.details import Details
from conversations.outbound import outbox, truth, writing_first
from conversations.templating import approved_templates
from conversations.transitions import consents
from conversations.workers.chores import chore
from skills_app import guides
from skills_app.tools import Staged, Topic

Purpose = Template.Purpose
SILENT_FOR = timedelta(minutes=30)  # so that a scheduled one does not cut into anything
# After this, a step of the schedule is passed over. So switching it on does not chase every old order at once.
STEP_LASTS = timedelta(days=3)
BETWEEN_REMINDERS = timedelta(hours=20)
WAIT_AFTER_A_RESTORE = "payment_reminders_wait"  # a Marker


class CannotRemind(Exception):
    """Its message tells staff why."""


@chore("send_reminders", every=timedelta(minutes=2))
def send_due() -> None:
    shop, business = Shop.current(), Business.current()
    if business.paused or business.is_quiet():
        return
    if shop.quote_reminder_hours:
        for quote in _unanswered_quotes(shop.quote_reminder_hours):
            _remind_of_quote(quote, business)
    if clock.is_ahead(Marker.time_of(WAIT_AFTER_A_RESTORE), longest=STEP_LASTS):
        return
    steps = [timedelta(days=int(days)) for days in shop.payment_reminder_days.replace(",", " ").split()]
    for debt in _debts_at_a_step(steps, business) if steps else []:
        with contextlib.suppress(CannotRemind):
            remind_to_pay(debt, scheduled=True)


def wait_after_a_restore() -> None:
    """The backup lacks later payments and reminders. Staff get time to enter the first, and the second lapse."""
    Marker.put(WAIT_AFTER_A_RESTORE, timezone.now() + STEP_LASTS)


@transaction.atomic
def remind_to_pay(debt: Debt, *, scheduled: bool = False) -> None:
    """In the chat while the window is open, and otherwise as a template. Raises CannotRemind."""
    conversation = Conversation.lock_for(debt)
    debt.refresh_from_db()
    business = Business.current().speaking(conversation.language)
    if not debt.due:
        raise CannotRemind(_("Nothing is left to pay on it."))
    if scheduled:
        _check_that_it_is_time(conversation)
    due = debt.money(debt.due, business)
    can_pay_here = not debt.must_be_paid_in_person and "payments" in guides.active()
    reminder = Staged(
        wording.say(business, debt, "reminder", due=due),
        [wording.pay_button(debt, business)] if can_pay_here else [],
        topic=topics.reminder(debt),
        fact=str(debt.due),
    )
    purpose = Purpose.PAYMENT_REMINDER if isinstance(debt, Order) else Purpose.CHARGE_REMINDER
    _send(conversation, accounts.of(debt), reminder, purpose, {"1": str(debt.ref), "2": due})


@transaction.atomic
def remind_of_balance(account: Account) -> None:
    """Of all that they owe, which may be only an opening figure. Raises CannotRemind."""
    conversation = identity.conversation_of(account.client)
    account.refresh_from_db()
    business = Business.current().speaking(conversation.language)
    if account.balance <= 0:
        raise CannotRemind(_("They owe nothing."))
    due = money.show(account.balance, account.currency, business.locale)
    text = business.say("balance_reminder", due=due)
    can_pay_here = settlement.can_be_paid_whole(account) and "payments" in guides.active()
    offered = [wording.pay_button(account, business)] if can_pay_here else []
    reminder = Staged(text, offered, topic=topics.balance_reminder(account), fact=str(account.balance))
    _send(conversation, account, reminder, Purpose.BALANCE_REMINDER, {"1": due})


@truth.check_of(f"{topics.REMINDER}:")
def _debt_is_still_due(conversation: Conversation, message: Message) -> bool:
    return str(accounts.debt_with(Topic(message.topic).ref, conversation).due) == message.info.fact


@truth.check_of(f"{topics.BALANCE_REMINDER}:")
def _balance_is_still_due(conversation: Conversation, message: Message) -> bool:
    return str(Account.of(conversation.client_id, Topic(message.topic).ref).balance) == message.info.fact


def _send(conversation: Conversation, account: Account, reminder: Staged, purpose: str, values: dict[str, str]) -> None:
    """`values` fill the template for that purpose, which goes in its place outside the window."""
    business = Business.current().speaking(conversation.language)
    if problem := _reason_not_to(conversation, account, reminder) or writing_first.obstacle(conversation, business):
        raise CannotRemind(problem)
    details = Details(perishable=writing_first.perishable(business), fact=reminder.fact)
    if window.stays_open(conversation):
        outbox.notify(
            conversation.pk,
            reminder.text,
            topic=reminder.topic,
            author=Message.Author.BOT,
            offered=reminder.options,
            details=details,
            fact=reminder.fact,
        )
    else:
        message = _as_a_template(purpose, values, business)
        message.conversation, message.author, message.topic = conversation, Message.Author.BOT, reminder.topic
        message.details |= details.stored()
        outbox.put(conversation, [message])


def _unanswered_quotes(hours: int) -> QuerySet[Quote]:
    now = timezone.now()
    return Quote.objects.filter(
        status=Quote.Status.OPEN,
        reminded=False,
        amends=None,
        created_at__range=(now - window.LENGTH, now - timedelta(hours=hours)),
        expires_at__gt=now + SILENT_FOR,
        conversation__sandbox=False,
    )


@transaction.atomic
def _remind_of_quote(quote: Quote, business: Business) -> None:
    conversation = Conversation.lock_for(quote)
    quote.refresh_from_db()
    was_seen = conversation.messages.filter(topic=quote.topic).exclude(status__in=Message.NOT_SEEN).exists()
    is_wanted = quote.is_current and not quote.reminded and was_seen and is_unanswered(quote, conversation)
    if not is_wanted or not window.stays_open(conversation) or writing_first.obstacle(conversation, business):
        return
    staged = summaries.reminder(quote, business.speaking(conversation.language))
    details = Details(perishable=writing_first.perishable(business))
    author = Message.Author.BOT
    outbox.notify(
        conversation.pk, staged.text, topic=staged.topic, author=author, offered=staged.options, details=details
    )
    quote.reminded = True
    quote.save(update_fields=["reminded"])


def is_unanswered(quote: Quote, conversation: Conversation) -> bool:
    """Whatever they wrote after it may have been a no, and nothing records that."""
    return conversation.last_inbound_at is not None and conversation.last_inbound_at <= quote.created_at


def _debts_at_a_step(steps: list[timedelta], business: Business) -> list[Debt]:
    """Those that have had no reminder at their present step, oldest first.

    A charge's steps count from its due date, if it has one. An order that is paid on delivery is not owed before then.
    """
    now = timezone.now()
    earliest = now - max(steps) - STEP_LASTS
    not_yet_owed = Q(payment_timing=PaymentMethod.Timing.ON_DELIVERY) & ~Q(status=Order.Status.DELIVERED)
    orders = Order.objects.payable().filter(created_at__gte=earliest).exclude(not_yet_owed)
    its_due_date = Q(due_on__range=(earliest.date() - timedelta(days=1), now.date()))
    charges = Charge.objects.payable().filter(its_due_date | Q(due_on=None, created_at__gte=earliest))
    found = []
    for debt in (debt for rows in (orders, charges) for debt in rows.filter(conversation__sandbox=False)):
        owed_since = _owed_since(debt, business)
        began = [owed_since + step for step in steps if timedelta(0) <= now - owed_since - step <= STEP_LASTS]
        if began and not _was_reminded(debt, since=max(began)):
            found.append(debt)
    return sorted(found, key=lambda debt: _owed_since(debt, business))


def _owed_since(debt: Debt, business: Business) -> datetime:
    if isinstance(debt, Charge) and debt.due_on:
        return datetime.combine(debt.due_on, time(), business.zone)
    return debt.created_at


def _was_reminded(debt: Debt, *, since: datetime) -> bool:
    reminders = Message.objects.filter(conversation=debt.conversation_id, topic=topics.reminder(debt))
    return reminders.filter(created_at__gte=since).exclude(status__in=Message.NOT_SEEN).exists()


def _check_that_it_is_time(conversation: Conversation) -> None:
    """The schedule sends a client one reminder a day, whether it arrives or not. Staff may send more."""
    to_pay = Q(topic__startswith=f"{topics.REMINDER}:") | Q(topic__startswith=f"{topics.BALANCE_REMINDER}:")
    if _lately_sent(conversation).filter(to_pay).exclude(status=Message.Status.CANCELLED).exists():
        raise CannotRemind(_("They were reminded less than a day ago."))
    if timezone.now() - conversation.last_message_at < SILENT_FOR:
        raise CannotRemind(_("They are in the middle of a chat."))


def _reason_not_to(conversation: Conversation, account: Account, reminder: Staged) -> str:
    if account.refunds_in_doubt().exists():
        return _("A refund on their account may be counted twice. Settle that first.")
    if not conversation.last_inbound_at and not consents.in_force().filter(client=conversation.client_id).exists():
        return _("They have never written, nor agreed to be written to.")
    if not conversation.address:
        return _("They have no phone.")
    if _lately_sent(conversation).filter(topic=reminder.topic).exclude(status__in=Message.NOT_SEEN).exists():
        return _("They were reminded less than a day ago.")
    return ""


def _lately_sent(conversation: Conversation) -> QuerySet[Message]:
    return conversation.messages.filter(created_at__gte=timezone.now() - BETWEEN_REMINDERS)


def _as_a_template(purpose: str, values: dict[str, str], business: Business) -> Message:
    template = approved_templates.for_purpose(purpose, business.reply_language, business.language)
    if template is None:
        problem = _("They have not written for 24 hours, and no “%(purpose)s” template is approved as utility.")
        raise CannotRemind(problem % {"purpose": Purpose(purpose).label})
    try:
        return approved_templates.message(template, values)
    except ValueError as error:
        raise CannotRemind(str(error)) from error
