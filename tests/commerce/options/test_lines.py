"""Lines with options, from a quote through every change of its order."""

import csv
import io

import pytest
from django.core.management import call_command

from commerce.models import OptionGroup, Order, Price, Product, ProductOption
from commerce.orders import lifecycle
from conversations.models import Client, ClientCategory
from tests.buyers import dish, stock
from tests.fakes.claude import calls, says

DOZEN = dish("EMP-DOC", carne=8, pollo=4)
LOADED = dish("PZ-MUZ-G", huevo=1, panceta=1)


def described(sale):
    return [(line.sku, line.quantity, line.unit_price, *line.options_in_words, line.note) for line in sale.lines.all()]


def correct(staff, order, *items):
    response = staff("patch", f"orders/{order.ref}/", {"items": list(items)})
    assert response.status_code == 200, response.text
    order.refresh_from_db()
    return response.json()


def test_lines_merge_only_when_their_options_and_notes_are_the_same(diner):
    same = dish("pz-muz-g", panceta=1, HUEVO=1)
    order = diner.order([LOADED, dish("PZ-MUZ-G", note="bien cocida"), same, dish("PZ-MUZ-G")])
    assert described(order) == [
        ("PZ-MUZ-G", 2, 16000, "Extras: Huevo, Panceta", ""),
        ("PZ-MUZ-G", 1, 12000, "bien cocida"),
        ("PZ-MUZ-G", 1, 12000, ""),
    ]
    assert "$ 32.000\n↳ Extras: Huevo, Panceta\n• 1 × Pizza muzzarella grande" in "\n".join(diner.texts)


def test_an_option_takes_its_products_price_for_this_client(diner):
    diner.ask("Hola")
    club = ClientCategory.objects.create(name="Club")
    Client.objects.update(category=club)
    Price.objects.create(product=Product.objects.get(sku="PZ-ESP-G"), category=club, amount=15000)
    assert diner.order([dish("PZ-MIT", 2, muzza=1, especial=1)]).total == 30000


@pytest.mark.parametrize(
    ("wrong", "kind", "says_why"),
    [
        (dish("EMP-DOC", carne=11), "bad_arguments", "needs 12 from “Gustos”, and has 11"),
        (dish("EMP-DOC", carne=13), "bad_arguments", "at most 12"),
        (dish("PZ-MIT"), "bad_arguments", "needs 2 from “Mitades”"),
        (dish("PZ-MUZ-G", huevo=2), "bad_arguments", "Huevo only once"),
        (dish("PZ-MUZ-G", carne=1), "bad_arguments", "has no option “carne”"),
        (dish("EMP-DOC", carne=10, humita=2), "not_allowed", "Humita: only 0"),
        (dish("EMP-DOC", 4, verdura=12), "not_allowed", "Verdura: only 36"),
    ],
)
def test_what_cannot_be_made_is_refused_with_what_can_be_chosen(diner, wrong, kind, says_why):
    for tool, terms in (("price_items", {}), ("quote_order", {"delivery": "retiro"})):
        result = diner.refused(tool, items=[wrong], **terms)
        assert (result["error_type"], says_why in str(result)) == (kind, True), result
        assert result["option_groups"][0].startswith("Option group ")


def test_a_flavours_stock_is_for_its_own_lines_and_the_dozens_together(diner):
    assert diner.refused("quote_order", items=[dish("EMP-DOC", 3, verdura=12), dish("EMP-VER")], delivery="retiro")
    order = diner.order([dish("EMP-DOC", 2, verdura=10, carne=2), dish("EMP-VER", 16)])
    assert (stock("EMP-VER"), stock("EMP-CAR")) == (0, 116)
    diner.order([dish("EMP-DOC", 2, verdura=12), dish("EMP-VER", 12)], amends=order.ref)
    assert (stock("EMP-VER"), stock("EMP-CAR")) == (0, 120)
    lifecycle.move(order, "cancelled")
    assert (stock("EMP-VER"), stock("EMP-CAR")) == (36, 120)


@pytest.mark.parametrize("meanwhile", [{"stock": 3}, {"active": False}])
def test_a_flavour_that_runs_out_before_the_tap_orders_nothing(diner, meanwhile):
    summary = diner.quote([DOZEN])
    Product.objects.filter(sku="EMP-POL").update(**meanwhile)
    assert "no hice el pedido" in diner.tap(summary)
    assert (Order.objects.count(), stock("EMP-CAR")) == (0, 120)


def test_a_flavour_that_was_not_counted_when_it_was_ordered_is_not_given_back(diner, staff):
    Product.objects.filter(sku="EMP-CAR").update(stock=None)
    order = diner.order([DOZEN])
    Product.objects.filter(sku="EMP-CAR").update(stock=10)
    correct(staff, order, dish("EMP-DOC", carne=11, pollo=1))
    assert stock("EMP-CAR") == 7
    lifecycle.move(order, "cancelled")
    assert stock("EMP-CAR") == 10


def test_a_minimum_is_for_all_of_a_products_lines(diner):
    Product.objects.filter(sku="EMP-CAR").update(minimum=6)
    diner.refused("quote_order", items=[dish("EMP-CAR", 3), dish("EMP-CAR", 2, "fritas")], delivery="retiro")
    assert diner.order([dish("EMP-CAR", 3), dish("EMP-CAR", 3, "fritas")]).lines.count() == 2


def test_a_sum_of_money_buys_what_it_can_with_the_options(diner):
    wanted = {"sku": "PZ-MUZ-G", "spend": 36000, "options": LOADED["options"]}
    assert diner.order([wanted]).total == 32000


def test_an_amendment_keeps_the_price_of_a_line_whose_note_alone_changes(diner):
    order = diner.order([LOADED])
    Product.objects.filter(sku="PZ-MUZ-G").update(price=13000)
    ProductOption.objects.filter(code="panceta").delete()
    diner.order([LOADED | {"note": "cortada"}, dish("PZ-MUZ-G", huevo=1)], amends=order.ref)
    assert described(order) == [
        ("PZ-MUZ-G", 1, 16000, "Extras: Huevo, Panceta", "cortada"),
        ("PZ-MUZ-G", 1, 14200, "Extras: Huevo", ""),
    ]


def test_a_correction_of_the_options_is_priced_as_agreed_and_can_be_put_back(diner, staff):
    order = diner.order([LOADED])
    Product.objects.filter(sku="PZ-MUZ-G").update(price=20000)
    ProductOption.objects.filter(price__gt=0).update(price=5000)
    correct(staff, order, dish("PZ-MUZ-G", huevo=1, extra_muzza=1))
    assert order.total == 12000 + 1200 + 5000
    assert "↳ Extras: Más muzzarella, Huevo" in diner.texts[-1]
    OptionGroup.objects.all().delete()
    correct(staff, order, LOADED)
    assert order.total == 16000


def test_a_price_of_staffs_own_includes_the_options(diner, staff):
    order = diner.order([LOADED])
    correct(staff, order, LOADED | {"unit_price": "15000"})
    assert order.total == 15000
    correct(staff, order, LOADED | {"unit_price": "16000"})
    assert not order.lines.get().own_price


def test_the_api_takes_back_the_lines_that_it_gave(diner, staff):
    order = diner.order([DOZEN, dish("PZ-MUZ-G", note="cortada"), dish("PZ-MUZ-G")])
    lines = staff("get", f"orders/{order.ref}/").json()["lines"]
    assert lines[0]["options"][0] == {
        "code": "carne",
        "name": "Carne",
        "group": "Gustos",
        "quantity": 8,
        "price": "0.00",
    }
    assert (len({line["key"] for line in lines}), lines[2]["key"]) == (3, "PZ-MUZ-G")
    assert correct(staff, order, *lines)["version"] == 1
    refused = staff("patch", f"orders/{order.ref}/", {"items": [dish("EMP-DOC", carne=2)]})
    assert (refused.status_code, "needs 12" in refused.json()["detail"]) == (400, True)


def test_one_key_cannot_enter_two_orders_that_differ_in_their_options(diner, staff):
    diner.ask("Hola")
    sale = {"client": diner.conversation.client_id, "delivery": "retiro"}
    codes = [
        staff("post", "orders/", sale | {"items": [item]}, **{"Idempotency-Key": "k"}).status_code
        for item in (LOADED, LOADED, dish("PZ-MUZ-G"))
    ]
    assert (codes, Order.objects.count()) == ([201, 201, 409], 1)


def test_a_repeat_has_the_options_and_leaves_out_only_what_cannot_be_made(diner):
    diner.order([DOZEN, dish("EMP-DOC", jyq=12), LOADED | {"note": "cortada"}, dish("PZ-MUZ-G", extra_muzza=1)])
    Product.objects.filter(sku="EMP-POL").update(stock=0)
    ProductOption.objects.filter(code="extra-muzza").delete()
    assert len(diner.call("repeat_order")["left_out"]) == 2
    assert described(diner.conversation.quotes.latest("ref")) == [
        ("EMP-DOC", 1, 19500, "Gustos: 12 × Jamón y queso", ""),
        ("PZ-MUZ-G", 1, 16000, "Extras: Huevo, Panceta", "cortada"),
    ]


def test_a_code_that_two_groups_of_a_product_have_must_say_which(diner):
    to_remove = OptionGroup.objects.get(name="Preferencias")
    to_remove.options.create(code="huevo", name="Sin huevo")
    assert f'{to_remove.pk}:huevo "Sin huevo"' in "".join(diner.refused("price_items", items=[LOADED])["option_groups"])
    order = diner.order([dish("PZ-MUZ-G", **{f"{to_remove.pk}:huevo": 1})])
    assert described(order) == [("PZ-MUZ-G", 1, 12000, "Preferencias: Sin huevo", "")]


def test_a_search_gives_each_group_once_however_many_products_have_it(diner):
    result = diner.call("search_products", "Hay varias.", query="pizza grande")
    extras = OptionGroup.objects.get(name="Extras").pk
    assert all(extras in product["option_groups"] for product in result["products"])
    assert (
        f'Option group {extras} "Extras" (optional, up to 3; any price is added): extra-muzza "Más muzzarella" '
        '$ 2.500; huevo "Huevo" $ 1.200; panceta "Panceta" $ 2.800'
    ) in result["option_groups"]
    assert len(result["option_groups"]) == 3


def test_a_large_menus_groups_are_cut_short_until_one_product_is_looked_up(diner, claude):
    for product in Product.objects.filter(section="Pizzas"):
        for kind in ("Quesos", "Carnes", "Verduras"):
            group = OptionGroup.objects.create(name=kind)
            group.products.add(product)
            toppings = (ProductOption(group=group, code=f"{kind}{n}", name=f"{kind} {n}", price=900) for n in range(50))
            ProductOption.objects.bulk_create(toppings)

    def groups_for(query):
        claude.will(calls("search_products", query=query), says("Mirá."))
        diner.ask("Busco algo")
        return claude.result["option_groups"]

    *shown, last = groups_for("pizza")
    assert (0 < len("".join(shown)) <= 4000, "not shown" in last) == (True, True)
    assert "Verduras49" in groups_for("PZ-NAP-C")[-1]


def test_the_prompt_has_the_options_and_the_model_may_say_their_prices(diner, claude):
    claude.will(says("La muzza grande sale $ 12.000, y la panceta $ 2.800 más."))
    assert "$ 2.800" in diner.ask("cuánto sale la muzza grande?")
    assert 'panceta "Panceta" $ 2.800' in claude.seen[0].everything
    claude.will(says("La panceta sale $ 2.900."), says("La panceta sale $ 2.900."))
    assert "2.900" not in diner.ask("y la muzza chica?")


def test_the_export_and_the_picking_list_tell_the_lines_apart(diner, owner):
    diner.order([LOADED | {"note": "=cortada"}, dish("PZ-MUZ-G")])
    diner.order([LOADED | {"note": "=cortada"}])
    call_command("export_orders", stdout=(out := io.StringIO()))
    rows = [(row["options"], row["line_note"]) for row in csv.DictReader(io.StringIO(out.getvalue()))]
    assert rows[1:] == [("Extras: Huevo, Panceta", "'=cortada"), ("", "")]
    page = owner.get("/admin/commerce/order/picking/")
    assert sorted(pick.quantity for pick in page.context["picks"]) == ["1", "2"]
    assert "Extras: Huevo, Panceta" in page.text
