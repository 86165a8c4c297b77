"""A business with no products, such as a support desk."""

import re

import pytest
from bs4 import BeautifulSoup

from commerce import charges
from commerce.models import Product
from commerce.orders import lifecycle
from commerce.payments import by_staff
from skills_app import guides
from tests.fakes.claude import both, calls, says

pytestmark = pytest.mark.usefixtures("shop")
OF_ORDERS = re.compile(r".{0,40}(?<![a-z])(?:orders?|ordering|pedidos?|quote_\w+)(?![a-z]).{0,40}", re.IGNORECASE)


@pytest.mark.parametrize("language", ["es", "en"])
def test_the_model_is_told_nothing_of_orders(customer, claude, language):
    guides.follow_language(language)
    failing = [calls(tool, charge="X-1") for tool in ("check_payment_status", "create_payment_link", "send_charge_pdf")]
    plain = [calls(tool) for tool in ("get_balance", "check_payment_status", "create_payment_link", "list_orders")]
    every_guide = [calls("load_skill_guide", skill=name) for name in guides.active()]
    claude.will(both(*failing, *plain, *every_guide), says("Nada."))
    customer.ask("¿Debo algo?")
    given = f"{claude.last.body['tools']} {claude.last.static} {claude.last.dynamic} {claude.last.results}"
    assert (OF_ORDERS.findall(given), claude.last.results[6]["error_type"]) == ([], "unknown_tool")


def test_neither_the_menu_nor_the_pages_speak_of_orders(customer, owner):
    customer.ask("Hola")
    assert [title for _id, title in customer.received[-1].options] == ["Mis consultas", "Hablar con alguien"]
    chat = customer.conversation
    charge, _is_new = charges.create_charge(chat.client, 10)
    for path in (
        "",
        f"inbox/{chat.pk}/",
        f"conversations/client/{chat.client_id}/change/",
        f"commerce/charge/{charge.pk}/change/",
        f"sales/account/{chat.client_id}/",
        "commerce/shop/",
        "commerce/payment/",
        "simulator/",
        "worth-a-look/",
    ):
        page = BeautifulSoup(owner.get(f"/admin/{path}", follow=True).text, "html.parser")
        assert (OF_ORDERS.findall(page.get_text(" ")), "Products" in page.text) == ([], True), path


def test_the_first_product_brings_it_all_and_the_last_order_must_be_over_before_it_goes(order, owner, agent):
    def is_selling():
        return {"orders" in guides.active(), "/admin/commerce/order/" in owner.get("/admin/").text}

    assert is_selling() == {True}
    Product.objects.all().delete()
    lifecycle.move(order, "delivered")
    assert is_selling() == {True}
    by_staff.confirm_transfer(order, user=agent)
    assert is_selling() == {False}
