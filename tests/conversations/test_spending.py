from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

from conversations.models import Alert, Business, Conversation, Message, Turn
from conversations.monitoring import spending
from conversations.turns import availability
from tests.customers import run
from tests.forms import change


@pytest.fixture(autouse=True)
def chat(time_machine, shop, customer):
    """It has one message in and one out, on 20 March."""
    time_machine.move_to(datetime(2027, 3, 20, 12, tzinfo=UTC))
    customer.ask("hola")
    return customer.conversation


def send(chat, count, *, days_ago=0, **fields):
    at = timezone.now() - timedelta(days=days_ago)
    fields = {"direction": "out", "author": "bot", "status": "read", "created_at": at, "attempted_at": at} | fields
    Message.objects.bulk_create(Message(conversation=chat, **fields) for _ in range(count))


def test_replies_are_billed_after_the_months_free_ones_and_templates_always(chat):
    send(chat, 700, days_ago=25)  # in February
    send(chat, 995, days_ago=3)
    send(chat, 9)
    send(chat, 2, kind="template")
    month, today = spending.this_month(Business.current()), spending.today(Business.current())
    assert (month.sent, month.billed, today.sent, today.billed) == (1007, 7, 12, 7)
    assert month.messages == 7 * Decimal("0.026") + 1008 * Decimal("0.005")


def test_what_meta_does_not_bill_is_not_counted(chat):
    send(chat, 1, kind="template", status="failed")
    send(chat, 1, kind="template", status="held", attempted_at=None)
    send(chat, 1, author="staff", attempted_at=None)  # from the owner's own phone
    assert spending.this_month(Business.current()).sent == 1
    Conversation.objects.update(sandbox=True)
    assert spending.this_month(Business.current()).messages == 0


@pytest.mark.parametrize("typed", ["0,074", "0.074"])
def test_home_shows_both_costs_at_the_owners_rate(chat, owner, typed):
    send(chat, 98, kind="template")
    Turn.objects.update(cost=Decimal("1.5"))
    change(owner, Business.current()).save(message_rate=typed)
    page = BeautifulSoup(owner.get("/admin/").text, "html.parser")
    spent, billed = (page.select_one(card).get_text(" ", strip=True) for card in ("#spent", "#billed"))
    assert spent == "Spent this month USD 9.25 the model, tests included: 1.50 messages, estimated: 7.75"
    assert billed.startswith("Messages billed this month 98 of 99 sent, at USD 0.074 each plus USD 0.50")


def test_the_alert_counts_messages_too_and_they_do_not_stop_the_model(chat, business):
    business(daily_cap=2, language="en")
    Turn.objects.update(cost=Decimal("1.5"))
    run(spending.alert_at_the_cap)
    assert not Alert.objects.exists()
    send(chat, 20, kind="template")
    for _ in range(2):
        run(spending.alert_at_the_cap)
    assert "USD 1.50 for the model, and about USD 0.63 for WhatsApp's messages" in Alert.objects.get().body
    assert not availability.cap_reached(Business.current())
