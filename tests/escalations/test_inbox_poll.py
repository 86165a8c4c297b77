import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from commerce.orders import lifecycle
from conversations.models import Attachment, Client, Ticket
from tests.fakes.claude import calls, says
from tests.files import picture

pytestmark = pytest.mark.usefixtures("shop")


def test_a_poll_has_no_body_until_something_that_it_shows_has_changed(
    order, customer, other, claude, owner, agent, signed_in, time_machine
):
    time_machine.move_to(timezone.now().replace(second=0), tick=False)
    claude.will(calls("create_ticket", subject="Falta una caja"), says("Anotado."))
    customer.ask("Falta una caja", **customer.file_fields(picture(), "image/png"))
    path = f"/admin/inbox/poll/?view=all&chat={customer.conversation.pk}"
    changes = {
        "a delivery report": lambda: customer.report(customer.received[-1], "read"),
        "another chat": lambda: other.send("Hola"),
        "the client": lambda: Client.objects.update(company="Kiosco"),
        "a file": lambda: Attachment.objects.update(status="failed"),
        "a ticket": lambda: Ticket.objects.update(subject="Faltan dos"),
        "a ticket's note": lambda: Ticket.objects.get().notes.create(text="Llamé"),
        "an order": lambda: lifecycle.move(order, "preparing"),
        "a colleague who comes": lambda: signed_in(agent).get(path),
        "a colleague who goes": lambda: time_machine.shift(10),
        "the minute": lambda: time_machine.shift(60),
    }
    for name, change in changes.items():
        owner.get(path)  # which marks the chat as read
        shown = {"If-None-Match": owner.get(path)["ETag"]}
        unchanged = owner.get(path, headers=shown)
        assert (unchanged.status_code, unchanged.content) == (304, b""), name
        change()
        assert owner.get(path, headers=shown).status_code == 200, name


def test_somebody_whose_polls_bring_nothing_is_still_present(customer, owner, agent, signed_in, time_machine):
    time_machine.move_to(timezone.now().replace(second=0), tick=False)
    customer.ask("Una consulta")
    path = f"/admin/inbox/poll/?chat={customer.conversation.pk}"
    shown = {"If-None-Match": owner.get(path)["ETag"]}
    time_machine.shift(20)
    assert owner.get(path, headers=shown).status_code == 304
    assert "Also here: owners" in signed_in(agent).get(path).text


def test_an_etag_is_no_use_to_anybody_else_nor_once_something_has_changed(customer, owner, client, time_machine):
    time_machine.move_to(timezone.now().replace(second=0), tick=False)
    shown = {"If-None-Match": owner.get("/admin/inbox/poll/")["ETag"]}
    assert client.get("/admin/inbox/poll/", headers=shown).status_code == 302
    User.objects.update(is_active=False)
    customer.send("Hola")
    assert owner.get("/admin/inbox/poll/", headers=shown).status_code == 302
