"""The kitchen's page and the page of what is sold out, with no browser."""

import pytest

from commerce.models import Product, ProductOption
from commerce.orders import lifecycle
from tests.buyers import at, dish

KITCHEN, SOLD_OUT = "/admin/kitchen/", "/admin/sales/sold-out/"
PIZZA = {"PZ-MUZ-G": 1}


@pytest.fixture
def cook(pizzeria, agent, signed_in):
    return signed_in(agent)


def cards(cook):
    return [card.order for card in cook.get(KITCHEN, headers={"HX-Request": "true"}).context["cards"]]


def test_it_has_the_nights_orders_by_due_time_and_those_that_are_made_last(diner, cook, pizzeria):
    after_midnight = diner.order(PIZZA, slot="00:15")
    by_moto = diner.order(PIZZA, "moto", address="Bulnes 850, Almagro")
    made, pickup, done = (diner.order(PIZZA) for _ in range(3))
    tomorrows = diner.order(PIZZA, date="2027-03-03", slot="13:00")
    lifecycle.move(made, "ready")
    lifecycle.move(done, "delivered")
    assert cards(cook) == [pickup, by_moto, after_midnight, made]
    pizzeria.move_to(at("Wed 00:10"))
    assert cards(cook) == [pickup, by_moto, after_midnight, made]
    pizzeria.move_to(at("Thu 12:00"))
    assert (cards(cook), cook.get(KITCHEN).context["older"]) == ([after_midnight, tomorrows], 3)


def test_a_cancelled_order_stays_for_a_few_minutes(diner, cook, pizzeria):
    order = diner.order(PIZZA)
    diner.call("cancel_order", "Listo.", order_ref=order.ref)
    assert [(card.order, card.next_status) for card in cook.get(KITCHEN).context["cards"]] == [(order, None)]
    pizzeria.move_to(at("Tue 18:53"))
    assert cards(cook) == []


def test_a_tap_moves_it_once_and_not_if_it_has_changed_unseen(diner, cook):
    order = diner.order(PIZZA)
    diner.call("note_on_order", note="Sin sal")

    def tap(status, version):
        return cook.post(f"{KITCHEN}{order.ref}/move/", {"status": status, "version": version}).status_code

    assert [tap("preparing", 1), tap("preparing", 2), tap("preparing", 2)] == [409, 204, 204]
    assert [tap("ready", 2), tap("preparing", 2), tap("nonsense", 2)] == [204, 409, 409]
    assert order.changes.filter(kind="moved").count() == 2


@pytest.mark.parametrize("path", ["", "{ref}/ticket/"])
def test_a_card_and_a_ticket_have_each_lines_options_and_note_as_text(diner, cook, path):
    order = diner.order([dish("PZ-MUZ-G", note="<b>cortada</b>", huevo=1)], pays_with=20000)
    page = cook.get(KITCHEN + path.format(ref=order.ref)).text
    assert [part for part in ("Extras: Huevo", "&lt;b&gt;cortada", "19:02", "6.800") if part not in page] == []


def test_a_cook_marks_what_has_run_out_and_sells_it_again(cook):
    slice_, bacon = Product.objects.get(sku="FAI"), ProductOption.objects.get(code="panceta")
    for tapped in ({"product": slice_.pk}, {"option": bacon.pk}):
        assert "Sell it again" in cook.post(SOLD_OUT, tapped | {"sold_out": "1"}).text
    page = cook.get(SOLD_OUT).context
    assert (page["products"][0], page["options"][0]) == (slice_, bacon)
    assert cook.get(SOLD_OUT + "?q=PÁNCETA").context["options"] == [bacon]
    cook.post(SOLD_OUT, {"product": slice_.pk, "sold_out": ""})
    assert not Product.objects.get(sku="FAI").is_sold_out
    assert cook.post(SOLD_OUT, {"product": "x"}).status_code == 404


def test_editing_a_group_does_not_put_an_option_back_on_sale(cook, api):
    bacon = ProductOption.objects.get(code="panceta")
    cook.post(SOLD_OUT, {"option": bacon.pk, "sold_out": "1"})
    api()("patch", f"option-groups/{bacon.group_id}/", {"options": [{"code": "panceta", "name": "Panceta ahumada"}]})
    assert ProductOption.objects.get(name="Panceta ahumada").is_sold_out_for_now
