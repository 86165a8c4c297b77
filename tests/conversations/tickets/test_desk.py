"""Tickets as staff and another helpdesk work on them."""

import re
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.contrib.auth.models import Permission, User
from django.utils import timezone

from conversations.clients import privacy
from conversations.models import Attachment, Business, Ticket, TicketKind
from escalations import handoff, ticket_alerts
from escalations.reports import dashboard
from outreach.models import Webhook
from outreach.webhooks import delivering
from tests import forms
from tests.customers import later, run
from tests.fakes.claude import calls, says
from tests.fakes.http import Sink
from tests.files import picture
from tests.model_steps import ESCALATE

pytestmark = pytest.mark.usefixtures("shop")


@pytest.fixture
def events(shop):
    """Call it for the events that a helpdesk has been sent."""
    sink = Sink()
    Webhook.objects.create(url=sink.url, events=["ticket.opened", "ticket.updated", "ticket.noted", "ticket.closed"])

    def delivered():
        run(delivering.deliver_due)
        return [request.json for request in sink.requests]

    return delivered


def listed(owner, query):
    page = BeautifulSoup(owner.get(f"/admin/conversations/ticket/?{query}").text, "html.parser")
    return [cell.text.strip() for cell in page.select("#result_list .field-subject")]


def test_the_list_sorts_and_filters(owner, agent, ticket):
    TicketKind.objects.create(name="Falla", code="bug")
    now, make = timezone.now(), ticket.conversation.tickets.create
    make(subject="late", priority="low", due_at=now - timedelta(hours=1), assignee=agent, external_id="ZD-7")
    make(subject="fire", priority="urgent", kind="bug", due_at=now + timedelta(hours=1))
    make(subject="done", priority="high", status="closed", due_at=now - timedelta(days=1))
    assert listed(owner, "o=4") == ["fire", "done", ticket.subject, "late"]
    assert listed(owner, "o=7") == ["done", "late", "fire", ticket.subject]
    for query in ("to_do=overdue", f"assignee__id__exact={agent.pk}", "priority__exact=low", "q=ZD-7"):
        assert listed(owner, query) == ["late"], query
    assert (listed(owner, "kind=bug"), listed(owner, "to_do=mine")) == (["fire"], [])


def test_an_overdue_ticket_alerts_once_for_each_due_time(patch, alerts):
    def overdue_alerts():
        run(ticket_alerts.alert_of_overdue)
        return sum("vencido" in request.json["title"] for request in alerts.requests)

    patch(due_at=str(timezone.now() + timedelta(hours=1)))
    assert overdue_alerts() == 0
    with later(hours=2):
        assert (overdue_alerts(), overdue_alerts()) == (1, 1)
    patch(due_at=str(timezone.now() + timedelta(hours=3)))
    with later(hours=4):
        assert overdue_alerts() == 2
    patch(due_at=str(timezone.now() + timedelta(hours=5)), status="closed")
    with later(hours=6):
        assert overdue_alerts() == 2


def test_the_report_gives_the_time_to_close_without_handoffs(patch, other, claude, agent, owner):
    claude.will(ESCALATE)
    other.ask("Quiero una persona")
    handoff.hand_back(other.conversation.pk, note="", user=agent)
    with later(hours=3):
        patch(status="closed")
        figures = dashboard.figures(Business.current())
        assert re.search(r"Time to close a ticket</span><b>3 h 0 min", owner.get("/admin/").text)
    assert (figures["closed_tickets"], round(figures["seconds_to_close"] / 3600)) == (1, 3)


def test_each_ticket_shows_its_own_files_and_any_others_apart(owner, customer, claude):
    def send_a_photo(*steps):
        claude.will(*steps, says("Bien."))
        customer.ask("Mira esto", **customer.file_fields(picture(), "image/png"))
        return f"/admin/attachments/{Attachment.objects.latest('pk').pk}/"

    before = send_a_photo()
    along = send_a_photo(calls("create_ticket", subject="Uno"))
    first = Ticket.objects.get()
    of_another = send_a_photo(calls("create_ticket", subject="Dos"))
    added = send_a_photo(calls("update_ticket", ticket_ref=first.ref, note="Otra captura"))
    loose = send_a_photo()
    page = BeautifulSoup(owner.get(forms.change(owner, first).path).text, "html.parser")
    assert [image["src"] for image in page.select("#about-it img")] == [before, along, added]
    assert [image["src"] for image in page.select("#files img")] == [before, along, added, loose]
    assert of_another not in str(page)


def test_somebody_who_may_only_read_tickets_gets_no_form(member, signed_in, note, ticket):
    note("Privada")
    reader = member("nobody")
    reader.user_permissions.add(Permission.objects.get(codename="view_ticket"))
    page = signed_in(reader).get(f"/admin/conversations/ticket/{ticket.ref}/change/").text
    assert ("Privada" in page, "public_note" in page) == (True, False)


def test_a_ticket_can_be_saved_after_its_kind_or_its_assignee_is_gone(owner, agent, patch, ticket):
    TicketKind.objects.create(name="Falla", code="bug")
    patch(kind="bug", assignee=agent.username, status="closed")
    TicketKind.objects.all().delete()
    User.objects.filter(pk=agent.pk).update(is_active=False)
    page = forms.change(owner, ticket)
    page.save(subject="Otro")
    assert (page.was_saved, patch(kind="bug", assignee=agent.username).status_code) == (True, 200)


def test_the_open_tickets_of_somebody_who_leaves_are_unassigned(agent, patch):
    patch(assignee=agent.username)
    agent.is_active = False
    agent.save()
    assert Ticket.objects.get().assignee is None


def test_the_same_outside_reference_makes_one_ticket(staff, ticket, business, events):
    business(time_zone="America/Bogota")
    new = {"client": ticket.conversation.client_id, "subject": "S", "external_id": "ZD-1", "due_at": "2030-01-01T09:00"}
    first, second = (staff("post", "tickets/", new) for _ in range(2))
    assert (first.status_code, second.status_code, first.json()) == (201, 200, second.json())
    assert first.json()["due_at"] == "2030-01-01T14:00:00Z"
    assert staff("get", "tickets/?external_id=ZD-1").json()["results"] == [first.json()]
    assert [(event["type"], event["data"]["updated_by"]) for event in events()] == [("ticket.opened", "api-Agents")]
    stranger = staff("post", "clients/", {"name": "Otra"}).json()["id"]
    assert staff("post", "tickets/", new | {"client": stranger}).status_code == 409
    assert staff("patch", f"tickets/{ticket.ref}/", {"external_id": "ZD-1"}).status_code == 409


@pytest.mark.parametrize(
    "wrong", [{"kind": "bug"}, {"kind": "handoff"}, {"assignee": "nadie"}, {"priority": "ya"}, {"client": 0}]
)
def test_a_wrong_value_is_named(staff, ticket, wrong):
    refusal = staff("post", "tickets/", {"client": ticket.conversation.client_id, "subject": "S", **wrong})
    assert (refusal.status_code, list(refusal.json())) == (400, list(wrong))


def test_a_helpdesk_that_sends_every_event_back_tells_the_customer_nothing_twice(
    owner, staff, ticket, customer, claude, events
):
    claude.will(calls("update_ticket", ticket_ref=ticket.ref, note="Pasa en Firefox"), says("Anotado."))
    customer.ask("Pasa en Firefox")
    forms.change(owner, ticket).save(public_note="Corregido", priority="high", status="closed")
    sent = events()
    assert [event["type"] for event in sent] == ["ticket.noted", "ticket.noted", "ticket.closed"]
    heard = customer.texts
    for number, event in enumerate(sent):
        if event["type"] == "ticket.noted":
            back = {"text": event["data"]["text"], "public": True, "external_id": f"c{number}"}
            assert staff("post", f"tickets/{event['data']['ticket_ref']}/notes/", back).status_code == 201
        else:
            assert staff("patch", f"tickets/{ticket.ref}/", event["data"]).status_code == 200
    assert (events(), customer.texts, ticket.notes.count()) == (sent, heard, 2)


def test_a_note_is_added_once_for_its_outside_reference_and_a_private_one_can_be_sent_after_all(note, staff, customer):
    note("Ya está", public=True, external_id="c1", notify=False)
    with later(hours=5):
        note("Ya está, corregido", public=True, external_id="c1")
    note("Prueba ahora")
    ref = note("Prueba ahora", public=True).json()["ticket_ref"]
    assert [text.partition("\n")[2] for text in customer.texts[1:]] == ["Prueba ahora"]
    assert [one["public"] for one in staff("get", f"tickets/{ref}/notes/").json()["results"]] == [True, False, True]
    assert note("\x07").status_code == 400


def test_a_handoffs_ticket_that_closes_by_itself_is_announced_and_the_customer_not_told(
    customer, claude, agent, events
):
    claude.will(ESCALATE)
    customer.ask("Quiero una persona")
    handoff.hand_back(customer.conversation.pk, note="", user=agent)
    assert ([event["type"] for event in events()], len(customer.texts)) == (["ticket.opened", "ticket.closed"], 1)


def test_retention_counts_from_a_tickets_last_change(patch, business):
    business(retention_days=30)
    with later(days=40):
        patch(status="closed")
        privacy.apply_retention()
        assert Ticket.objects.exists()
    with later(days=71):
        privacy.apply_retention()
    assert not Ticket.objects.exists()
