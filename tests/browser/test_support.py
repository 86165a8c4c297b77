from decimal import Decimal

import pytest
from playwright.sync_api import expect

from commerce.models import Charge
from conversations.models import Ticket
from tests.browser.steps import choose_the_client, click_twice
from tests.fakes.claude import says
from tests.live import eventually
from tests.model_steps import TICKET

pytestmark = pytest.mark.usefixtures("shop")


def test_in_the_inbox_enter_keeps_a_note_private_and_a_double_click_sends_one(open_as, agent, write, customer, claude):
    claude.will(TICKET, says("Anotado."))
    write("Falta una caja")
    page = open_as(agent, f"inbox/{customer.conversation.pk}/")
    box = page.get_by_placeholder("Add a note")
    box.fill("Reclama siempre")
    box.press("Enter")
    expect(page.locator(".m-panel")).to_contain_text("Reclama siempre")
    box.fill("Sale mañana")
    page.get_by_role("button", name="Send and close").dblclick()
    page.wait_for_function("sessionStorage.unsent === '[]'")
    eventually(lambda: len(customer.texts) == 2 and not customer.conversation.messages.in_outbox().exists())
    assert list(Ticket.objects.get().notes.values_list("text", "public")) == [
        ("Reclama siempre", False),
        ("Sale mañana", True),
    ]
    assert ("Cerramos" in customer.texts[1], "Sale mañana" in customer.texts[1]) == (True, True)


def test_staff_open_a_ticket_and_answer_it_on_a_phone(open_as, agent, write, customer):
    write("Una consulta", ProfileName="Gimnasio Norte")
    page = open_as(agent, "conversations/ticket/add/", width=390)
    choose_the_client(page, "Gimnasio Norte")
    page.fill("#id_subject", "Llamó por la factura")
    page.select_option("#id_assignee", str(agent.pk))
    click_twice(page, page.locator("[name=_continue]"))
    page.get_by_label("Message to the customer").fill("Ya la corregimos")
    click_twice(page, page.locator("[name=_continue]"))
    expect(page.locator("#notes .m-public")).to_contain_text("Ya la corregimos")
    eventually(lambda: customer.texts[1:])
    assert (Ticket.objects.get().assignee, len(customer.texts)) == (agent, 2)


def test_staff_enter_a_charge_take_part_of_it_and_void_it(open_as, agent, write):
    write("Una consulta", ProfileName="Gimnasio Norte")
    page = open_as(agent, "commerce/charge/add/", width=390)
    choose_the_client(page, "Gimnasio Norte")
    page.fill("#id_total", "12.000")
    click_twice(page, page.locator("[name=_continue]"))
    page.get_by_role("link", name="Record a payment").click()
    page.get_by_label("Amount").fill("2.000")
    click_twice(page, page.get_by_role("button", name="Record a payment"))
    expect(page.locator("#standing")).to_contain_text("$ 10.000")
    page.get_by_role("link", name="Void it").click()
    click_twice(page, page.get_by_role("button", name="Void it"))
    expect(page.locator("#standing")).to_contain_text("Voided")
    assert Charge.objects.get().conversation.client.accounts.get().balance == Decimal(-2000)
