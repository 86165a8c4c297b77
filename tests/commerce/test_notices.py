import dataclasses
import re
from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError

from commerce.models import Account, Order, Shop
from commerce.notices import reminders
from commerce.orders import changes, lifecycle
from commerce.orders.estimates import Request
from commerce.payments import accounts, by_staff
from conversations.models import Message
from conversations.templating import stand_ins
from escalations import handoff, replies
from tests.customers import close_window, later, run, work, work_through_backoffs
from tests.fakes import twilio as fake
from tests.fakes.claude import calls

pytestmark = pytest.mark.usefixtures("shop")


@pytest.fixture
def news(customer):
    """Call it for what the customer has got since the last call, once the chores have run."""
    seen = [0]

    def since():
        run(stand_ins.send_due)
        run(reminders.send_due)
        seen.append(len(customer.texts))
        return customer.texts[seen[-2] :]

    return since


@pytest.fixture
def old_order(order, news):
    news()
    close_window()
    return order


def page(owner, order):
    return owner.get(f"/admin/commerce/order/{order.ref}/change/").text


def remind(owner, order):
    return owner.post(f"/admin/sales/remind/{order.ref}/", follow=True).text


def test_news_outside_the_window_goes_once_as_a_template(ready_templates, old_order, news, customer, owner):
    lifecycle.move(old_order, "ready")
    (text,) = news()
    assert ("listo para retirar" in text, "ContentSid" in customer.received[-1].form) == (True, True)
    assert "Sent as a template." in page(owner, old_order)
    assert "listo para retirar" not in customer.ask("Una consulta")


def test_with_no_template_it_waits_and_the_page_says_so(old_order, news, customer, owner):
    lifecycle.move(old_order, "ready")
    assert (news(), "no “Order news” template is approved" in page(owner, old_order)) == ([], True)
    assert "listo para retirar" in customer.ask("Una consulta")
    assert "Sent in the chat." in page(owner, old_order)


def test_news_waits_for_the_quiet_hours_to_end_and_only_the_latest_goes(
    ready_templates, old_order, news, quiet_hours, owner
):
    quiet_hours()
    for status in ("preparing", "ready"):
        lifecycle.move(old_order, status)
        assert news() == []
    assert "until the quiet hours end" in page(owner, old_order)
    quiet_hours(None)
    assert ["listo para retirar" in text for text in news()] == [True]


def test_news_whose_template_fails_waits_again_and_calls_nobody(ready_templates, old_order, news, customer):
    lifecycle.move(old_order, "ready")
    news()
    customer.report(customer.received[-1], "failed", ErrorCode="63041")
    assert (news(), customer.conversation.escalations.exists()) == ([], False)
    assert "listo para retirar" in customer.ask("Una consulta")


def test_a_correction_gives_its_total_now_and_its_lines_when_they_write(
    ready_templates, old_order, news, customer, agent
):
    wanted = Request.like(old_order, by_staff=True)
    four = [dataclasses.replace(wanted.items[0], quantity=Decimal(4))]
    changes.correct(dataclasses.replace(wanted, items=four), user=agent, seen_version=1)
    (text,) = news()
    assert ("4.938" in text, "Yerba" in text, news()) == (True, False, [])
    assert "4 × Yerba" in customer.ask("Una consulta")


def test_held_text_is_announced_once_and_comes_when_they_write(ready_templates, old_order, news, customer, agent):
    for text in ("Ya llegó.", "Pasá cuando quieras."):
        replies.send_text(customer.conversation.pk, user=agent, text=text, hold=True)
    assert [bool(re.search(r"la respuesta a tu consulta del \d+ de \w+,", text)) for text in news()] == [True]
    assert customer.ask("dale") == "Ya llegó.\nPasá cuando quieras."


def test_withdrawn_text_is_not_announced_even_if_the_template_was_in_the_outbox(
    ready_templates, old_order, news, customer, agent, twilio
):
    held = replies.send_text(customer.conversation.pk, user=agent, text="Ya llegó.", hold=True)
    twilio.faults = [fake.error(20429, 429)]
    assert news() == []
    replies.withdraw(held, user=agent)
    work_through_backoffs()
    assert news() == []


def test_reminders_are_off_until_the_owner_sets_them(ready_templates, order, quote, news):
    quote()
    news()
    for hours in (5, 24 * 3, 24 * 7):
        with later(hours=hours):
            assert news() == []


def test_an_unanswered_quote_gets_one_reminder_that_a_yes_confirms(quote, news, customer, claude):
    Shop(pk=1, quote_reminder_hours=2).save()
    quote()
    news()
    with later(hours=1):
        assert news() == []
    with later(hours=3):
        assert (["sigue vigente" in text for text in news()], news()) == ([True], [])
        customer.tap(customer.received[-1])
    assert Order.objects.count() == 1


@pytest.mark.parametrize("reason", ["they answered", "a person has it", "quiet hours", "the window closed"])
def test_a_quote_gets_no_reminder_when(quote, news, customer, agent, quiet_hours, reason):
    Shop(pk=1, quote_reminder_hours=2, quote_hours=48).save()
    quote()
    if reason == "they answered":
        customer.ask("No, dejalo")
    elif reason == "a person has it":
        handoff.take(customer.conversation.pk, user=agent)
    elif reason == "quiet hours":
        quiet_hours(in_hours=2)
    else:
        close_window()
    news()
    with later(hours=3):
        assert news() == []


def test_an_unpaid_order_is_chased_at_each_step_until_it_is_paid(ready_templates, old_order, news, agent):
    Shop(pk=1, payment_reminder_days="3, 7, 15").save()
    chased = []
    for day in (2, 3, 4, 8, 9):
        with later(days=day, minutes=1):
            chased += [day for text in news() if "pendiente un pago de $ 3.703,50" in text]
    assert chased == [3, 8]
    by_staff.confirm_transfer(old_order, user=agent)
    news()
    with later(days=16):
        assert news() == []


def test_a_new_schedule_does_not_chase_old_orders_nor_those_paid_on_delivery(ready_templates, old_order, news):
    Shop(pk=1, payment_reminder_days="3").save()
    with later(days=30):
        assert news() == []
    Order.objects.update(payment_timing="on_delivery")
    with later(days=4):
        assert news() == []
    with pytest.raises(ValidationError, match="Up to five"):
        Shop(pk=1, payment_reminder_days="cada 3").clean_fields()


def test_the_button_reminds_once_and_says_why_when_it_cannot(order, news, customer, owner, agent, quiet_hours):
    news()
    quiet_hours()
    assert "quiet hours" in remind(owner, order)
    quiet_hours(None)
    handoff.take(customer.conversation.pk, user=agent)
    assert "A person has this chat" in remind(owner, order)
    handoff.hand_back(customer.conversation.pk, note="", user=agent)
    work()
    with later(days=2):
        assert "no “Payment reminder” template" in remind(owner, order)
    assert ["on its way" in remind(owner, order), "less than a day ago" in remind(owner, order)] == [True, True]
    assert (len(news()), customer.received[-1].options[0][0]) == (1, f"pay_{order.ref}")


@pytest.mark.parametrize("meanwhile", ["it is paid", "a person takes the chat", "the quiet hours begin"])
def test_a_reminder_that_an_outage_delays_is_dropped_if(order, customer, twilio, agent, quiet_hours, meanwhile):
    quiet_hours(in_hours=0.5)
    twilio.faults = [fake.error(20429, 429)]
    reminders.remind_to_pay(order)
    work()
    if meanwhile == "it is paid":
        by_staff.confirm_transfer(order, user=agent)
    elif meanwhile == "a person takes the chat":
        handoff.take(customer.conversation.pk, user=agent)
    with later(minutes=40 if meanwhile == "the quiet hours begin" else 1):
        work_through_backoffs()
    assert Message.objects.get(topic=f"reminder:{order.ref}").status == "cancelled"


def test_held_thanks_give_the_balance_as_it_is_when_they_leave(old_order, customer, agent):
    account = Account.objects.get()
    mistaken = by_staff.record(account, Decimal(1000), user=agent)
    by_staff.record(account, Decimal(700), user=agent)
    work()
    by_staff.undo(mistaken, user=agent)
    heard = customer.ask("Una consulta")
    assert ("$ 700" in heard, "$ 3.003,50" in heard, "2.003" in heard, "1.000" in heard) == (
        True,
        True,
        False,
        False,
    )


def test_weeks_later_only_how_the_order_ended_is_sent(old_order, customer, agent):
    four = [dataclasses.replace(Request.like(old_order).items[0], quantity=4)]
    changes.correct(Request.like(old_order, by_staff=True).but(items=four), user=agent, seen_version=1)
    by_staff.confirm_transfer(old_order, user=agent)
    for status in ("preparing", "ready", "delivered"):
        lifecycle.move(old_order, status)
    work()
    with later(days=38):
        assert customer.ask("Una consulta").splitlines() == [
            f"Tu pedido {old_order} fue entregado. ¡Gracias por tu compra!",
            "Bien.",
        ]


def test_a_template_that_an_outage_delays_does_not_carry_an_old_status(ready_templates, old_order, news, twilio):
    lifecycle.move(old_order, "ready")
    twilio.faults = [fake.error(20429, 429)]
    assert news() == []
    lifecycle.move(old_order, "delivered")
    before = len(twilio.records)
    work_through_backoffs()
    news()
    assert ["fue entregado" in record.text for record in twilio.records[before:]] == [True]


def test_a_confirmation_that_an_outage_delays_is_not_sent_for_a_cancelled_order(quote, customer, twilio):
    summary = quote()
    twilio.faults = [fake.error(20429, 429)]
    assert customer.tap(summary) == ""
    lifecycle.move(Order.objects.get(), "cancelled")
    work_through_backoffs()
    assert customer.texts[1:] == [f"Tu pedido {Order.objects.get()} fue cancelado."]


def test_bank_details_for_an_old_total_are_not_sent(order, customer, twilio, agent):
    Shop(pk=1, bank_details="Alias: la.tienda").save()
    twilio.faults = [fake.error(20429, 429)]
    assert customer.tap(customer.received[-1]) == ""
    by_staff.confirm_transfer(order, user=agent)
    work_through_backoffs()
    assert ("la.tienda" in str(customer.texts), "Recibimos tu pago" in customer.texts[-1]) == (False, True)


def test_a_person_is_called_if_dropping_a_reply_would_leave_silence(yerba, customer, claude, twilio):
    Shop(pk=1, quote_hours=1).save()
    claude.will(calls("quote_order", items=[{"sku": "Y-1", "quantity": 3}], delivery="pickup"))
    twilio.faults = [fake.error(20429, 429)]
    customer.ask("Quiero yerba")
    with later(hours=2):
        work_through_backoffs()
    assert (customer.texts, customer.conversation.state) == ([], "waiting")


def test_a_reminder_that_was_not_delivered_can_be_sent_again(order, news, customer, owner):
    remind(owner, order)
    work()
    for _with_buttons_and_without in range(2):
        customer.report(customer.received[-1], "undelivered", ErrorCode="63024")
        work_through_backoffs()
    assert "on its way" in remind(owner, order)


def test_the_schedule_tries_an_undelivered_reminder_again_the_next_day(ready_templates, old_order, news, customer):
    Shop(pk=1, payment_reminder_days="3").save()
    with later(days=3, minutes=1):
        assert len(news()) == 1
        customer.report(customer.received[-1], "undelivered", ErrorCode="63024")
    for hours, sent in [(2, 0), (24, 1), (48, 0)]:
        with later(days=3, hours=hours):
            assert len(news()) == sent


@pytest.mark.parametrize("window_is_open", [True, False])
def test_an_opening_balance_can_be_reminded(ready_templates, customer, news, owner, window_is_open):
    customer.ask("Una consulta")
    news()
    if not window_is_open:
        close_window()
    account = Account.of(customer.conversation.client_id, "ARS")
    path = f"/admin/sales/remind/account/{account.pk}/"
    assert "owe nothing" in owner.post(path, follow=True).text
    accounts.edit(account, {"opening": Decimal(184300)}, user=None)
    for _ in range(2):
        owner.post(path)
    assert ["saldo pendiente de $ 184.300" in text for text in news()] == [True]
