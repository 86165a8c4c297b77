"""A newcomer's first minutes: the sample business, and no model."""

import pytest
from playwright.sync_api import expect

from commerce.models import Order
from conversations.models import Conversation, Turn
from conversations.turns.router import FLOOD_TURNS
from tests.live import eventually

pytestmark = [
    pytest.mark.usefixtures("shop", "demo"),
    pytest.mark.parametrize("server", [{"ANTHROPIC_API_KEY": ""}], ids=["no key"], indirect=True),
]


def last_reply(page):
    return page.locator("#thread .m-line:not(.m-right):not(#typing)").last


def say(page, text):
    page.get_by_label("Message").fill(text)
    page.keyboard.press("Enter")
    expect(page.get_by_label("Message")).to_be_empty()


def tap(page, title):
    last_reply(page).get_by_role("button", name=title).click()


@pytest.mark.parametrize("width", [1400, 390])
def test_order_two_products_in_the_simulator_and_find_the_order_in_admin(open_as, member, claude, width):
    page = open_as(member("Owners"), "simulator/", width=width)
    say(page, "Quiero 3 fardos de yerba")
    tap(page, "Yerba mate suave")
    tap(page, "Agregar más")
    tap(page, "Almacén")
    tap(page, "Azúcar")
    expect(last_reply(page)).to_contain_text("¿Cuánto querés?")
    say(page, "2")
    tap(page, "Terminar")
    tap(page, "Retiro")
    tap(page, "Transferencia")
    expect(last_reply(page)).to_contain_text("$ 86.600")
    tap(page, "Confirmar")
    expect(last_reply(page)).to_contain_text("está confirmado")

    page.goto("/admin/commerce/order/")
    page.get_by_role("link", name=str(Order.objects.latest("pk").ref)).click()
    for part in ("Yerba mate suave", "Azúcar blanca", "$ 86.600"):
        expect(page.locator("#contents")).to_contain_text(part)
    assert claude.seen == []


def test_the_simulator_says_why_the_bot_has_gone_silent(open_as, member):
    owner = member("Owners")
    page = open_as(owner, "simulator/")
    turns = Turn.objects.filter(conversation__in=Conversation.objects.simulated_by(owner))
    for sent in range(1, FLOOD_TURNS + 2):
        expect(page.locator("#muted")).to_have_count(0)
        say(page, "precio del arroz")
        eventually(lambda sent=sent: turns.count() == sent)
    expect(page.locator("#muted")).to_contain_text("too many times")
