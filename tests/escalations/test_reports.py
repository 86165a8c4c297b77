import csv
import io
from datetime import UTC, datetime

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.utils import timezone

from conversations.models import Draft, Message
from escalations import handoff, replies
from escalations.models import Rating
from escalations.reports import chats, digest
from tests.customers import Customer, close_window, work
from tests.escalations.inbox import later
from tests.fakes.claude import says
from tests.model_steps import ESCALATE, TICKET

pytestmark = pytest.mark.usefixtures("shop")


def figures(browser, **period):
    return browser.get("/admin/", period).context["figures"]


def behind(browser, figure, **period):
    return set(browser.get(f"/admin/chats/{figure}/", period).context["chats"])


def test_a_resolution_is_confirmed_assumed_or_a_persons(order, customer, twilio, claude, owner, agent):
    claude.will(says("Sí."))
    thanked, asked_again, silent, noted, taken = (Customer(twilio) for _ in range(5))
    for who in (thanked, asked_again, silent, noted, taken):
        who.ask("Una consulta")
    thanked.ask("gracias")
    asked_again.ask("gracias")
    asked_again.ask("Otra consulta")
    replies.add_note(noted.conversation.pk, user=agent, text="La llamé por teléfono.")
    handoff.take(taken.conversation.pk, agent)
    shown = figures(owner)
    assert (shown["conversations"], shown["confirmed"], shown["assumed"]) == (6, 2, 2)
    assert behind(owner, "confirmed") == {customer.conversation, thanked.conversation}
    assert behind(owner, "assumed") == {asked_again.conversation, silent.conversation}


def test_a_chat_that_staff_worked_stays_theirs_when_it_is_taken_again_later(customer, act, owner, agent):
    with later(days=-3):
        customer.ask("Una consulta")
        replies.send_text(customer.conversation.pk, user=agent, text="Te atiendo yo.")
        handoff.hand_back(customer.conversation.pk, note="", user=agent)
        day = timezone.now().date()
    act("take")
    assert figures(owner, first=day, last=day)["without_person"] == 0


def test_a_withdrawn_reply_is_no_response(waiting, act, owner):
    close_window()
    act("reply", text="Tarde", hold="1")
    act("withdraw", message=Message.objects.held().get().pk)
    assert (figures(owner)["staff_seconds"], behind(owner, "staff")) == (None, set())


def test_sales_are_of_the_period_in_the_businesss_days_and_debts_are_of_now(quote, customer, business, owner):
    business(time_zone="America/Argentina/Buenos_Aires")
    with time_machine.travel(datetime(2026, 3, 5, 1, tzinfo=UTC)):  # still the 4th there
        customer.tap(quote())
    the_4th, the_5th = ({"first": day, "last": day} for day in ("2026-03-04", "2026-03-05"))
    assert [figures(owner, **day)["orders"] for day in (the_4th, the_5th)] == [1, 0]
    assert figures(owner, **the_4th)["sales"] == figures(owner, **the_5th)["owed"] != []
    assert [amount.split() for amount in figures(owner)["owed"]] == [["$", "3.703,50"]]
    assert behind(owner, "sales", **the_4th) == behind(owner, "owed") == {customer.conversation}


def test_the_share_sent_unedited_leaves_out_drafts_that_nobody_judged(customer, business, act, owner):
    business(reply_mode="approve")
    for action in ("approve", "approve", "edit", "discard"):
        customer.ask("Una consulta")
        customer.ask("Otra más")
        act(action, draft=Draft.objects.pending().get().pk, text="Mejor así.")
    shown = figures(owner)
    assert (shown["unedited"], shown["edited"], shown["unsent"], shown["without_person"]) == (50, 1, 1, 0)


def test_every_figure_opens_and_needs_its_permission(waiting, owner, member, signed_in):
    assert {owner.get(f"/admin/chats/{figure}/").status_code for figure in chats.FIGURES} == {200}
    assert (behind(owner, "client_requested"), behind(owner, "angry_customer")) == ({waiting}, set())
    assert owner.get("/admin/chats/none/").status_code == 404
    assert signed_in(member("Editors")).get("/admin/chats/all/").status_code == 403
    assert signed_in(member("Agents")).get("/admin/chats/all/export/").status_code == 403


@pytest.mark.parametrize(
    ("first", "last", "problem"),
    [
        ("2026-03-05", "2026-03-04", "comes after"),
        ("2020-01-01", "2026-01-01", "up to 366"),
        ("9999-12-31", "9999-12-31", "up to 366"),
        ("ayer", "2026-01-01", "valid date"),
    ],
)
def test_a_period_that_makes_no_sense_is_explained(owner, first, last, problem):
    for path in ("", "worth-a-look/", "chats/all/", "chats/all/export/"):
        assert problem in owner.get(f"/admin/{path}", {"first": first, "last": last}).text
    with pytest.raises(CommandError, match=problem):
        call_command("export_conversations", first=first, last=last)


def test_the_export_has_each_message_as_text_and_no_note_or_test_chat(customer, act, owner):
    customer.ask('=HYPERLINK("x"), ¿sí?', ProfileName="@Kiosco")
    act("note", text="Privado")
    act("label", text="Mayorista")
    owner.post("/admin/simulator/chat/", {"text": "Una prueba"})
    work()
    text = b"".join(owner.get("/admin/chats/all/export/").streaming_content).decode("utf-8-sig")
    rows = [(row["client"], row["labels"], row["author"], row["text"]) for row in csv.DictReader(io.StringIO(text))]
    assert rows == [
        ("'@Kiosco", "Mayorista", "customer", '\'=HYPERLINK("x"), ¿sí?'),
        ("'@Kiosco", "Mayorista", "bot", "Con gusto."),
    ]
    call_command("export_conversations", stdout=(written := io.StringIO()))
    assert written.getvalue() == text


def test_worth_a_look(quote, customer, other, claude, owner):
    quote()
    claude.will(says("Sale $ 999."), says("Sí."))
    for text in ("¿Hacen envíos a Rosario?", "sí", "sí", "¿Y a Funes también van?", "hacen envios a rosario??"):
        other.ask(text)
    Rating.objects.create(conversation=other.conversation, score="bad", given_at=timezone.now())

    def shown():
        sections = owner.get("/admin/worth-a-look/").context["sections"]
        return [[(item.conversation, item.text[:24]) for item in section.items] for section in sections]

    assert shown() == [
        [(other.conversation, "Sale $ 999.")],
        [(other.conversation, "")],
        [(other.conversation, "hacen envios a rosario??")],
        [],
    ]
    with later(hours=2):
        assert [conversation for conversation, _text in shown()[3]] == [customer.conversation]


def test_the_digest_tells_of_the_day_before_once_at_its_time(quote, customer, business, alerts):
    def digests_at(day, hour):
        with time_machine.travel(datetime(2027, 3, day, hour, tzinfo=UTC)):
            digest.send_if_due()
            work()
        return [request.json["message"] for request in alerts.requests if "La Tienda" in request.json["title"]]

    with time_machine.travel(datetime(2027, 3, 4, 15, tzinfo=UTC)):
        customer.tap(quote())
    assert digests_at(5, 12) == []
    business(digest_time="08:00", time_zone="America/Argentina/Buenos_Aires")
    assert [len(digests_at(5, hour)) for hour in (10, 11, 12)] == [0, 1, 1]
    first, second = digests_at(6, 11)
    assert ("Orders: 1" in first, "3.703,50" in first, "?first=2027-03-04&last=2027-03-04" in first) == (True,) * 3
    assert "Orders" not in second


def test_a_chat_with_an_open_ticket_or_an_old_wait_was_not_closed_without_a_person(twilio, claude, owner, agent):
    complained, waits, taken, served = (Customer(twilio) for _ in range(4))
    with later(days=-3):
        claude.will(ESCALATE)
        waits.ask("Quiero una persona")
        claude.will(says("Sí."))
        taken.ask("Una consulta")
        handoff.take(taken.conversation.pk, agent)
    claude.will(TICKET, says("Anotado."))
    complained.ask("Falta una caja")
    claude.will(says("Sí."))
    for who in (waits, taken, served):
        who.ask("Otra consulta")
    handoff.hand_back(taken.conversation.pk, note="", user=None)
    taken.conversation.messages.filter(kind="handback").delete()
    today = timezone.now().date()
    assert behind(owner, "without-person", first=today, last=today) == {served.conversation}
