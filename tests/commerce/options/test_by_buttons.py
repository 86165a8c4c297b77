"""Choosing options with no model."""

import pytest

from commerce.models import OptionGroup, Order, Product
from tests.buyers import tap, titles


@pytest.fixture(autouse=True)
def no_model(settings, diner):
    settings.AGENT_BACKEND = "menu"


def bought(diner):
    tap(diner, "Terminar", "Retiro")
    tap(diner, "Efectivo", "Confirmar")
    return [(line.sku, line.quantity, *line.options_in_words, line.note) for line in Order.objects.get().lines.all()]


def test_halves_extras_and_a_note(diner):
    heard = diner.ask("quiero 1 mitad")
    assert "*Mitades*: elige 2. Se cobra la opción más cara." in heard
    assert ("4. Especial ($ 17.000)" in heard, "Rúcula" in heard) == (True, False)
    tap(diner, "Especial")
    assert "Especial" not in str(titles(diner))
    assert "Así sale $ 17.000" in diner.ask("1")
    assert titles(diner) == ["Agregar al pedido", "1. Extras", "2. Preferencias", "Aclarar algo", "Elegir de nuevo"]
    assert "Huevo (+$ 1.200)" in diner.ask("1")
    tap(diner, "Huevo", "Listo", "Aclarar algo")
    assert "Así sale $ 18.200" in diner.ask("La especial sin cebolla")
    tap(diner, "Agregar al pedido")
    assert bought(diner) == [("PZ-MIT", 1, "Mitades: Muzzarella, Especial", "Extras: Huevo", "La especial sin cebolla")]


def test_a_dozen_asks_how_many_of_each_and_offers_no_more_than_there_are(diner):
    Product.objects.filter(sku="EMP-POL").update(stock=7)
    diner.ask("quiero 2 empanadas surtidas")
    assert "Humita" not in str(titles(diner))
    tap(diner, "Pollo")
    assert titles(diner) == ["1", "2", "3"]
    assert "elige 9." in diner.ask("3")
    assert "Pollo" not in str(titles(diner))
    tap(diner, "1. Carne", "9", "Agregar al pedido")
    assert bought(diner) == [("EMP-DOC", 2, "Gustos: 9 × Carne, 3 × Pollo", "")]


def test_removing_a_pizza_leaves_the_other_of_its_kind(diner):
    diner.ask("quiero 1 fugazzeta chica")
    tap(diner, "Agregar al pedido")
    diner.ask("1 fugazzeta chica")
    tap(diner, "Extras", "Panceta", "Listo", "Agregar al pedido")
    assert "2. 1 × Pizza fugazzeta chica\n↳ Extras: Panceta" in tap(diner, "Quitar algo")
    diner.ask("1")
    assert bought(diner) == [("PZ-FUG-C", 1, "Extras: Panceta", "")]


def test_a_flavour_that_the_cart_already_uses_up_is_picked_again(diner):
    diner.ask("quiero 30 empanadas de verdura")
    diner.ask("1 empanadas surtidas")
    assert "No alcanza" in tap(diner, "Verdura", "12", "Agregar al pedido")
    tap(diner, "Pollo", "12", "Agregar al pedido")
    assert bought(diner) == [("EMP-VER", 30, ""), ("EMP-DOC", 1, "Gustos: 12 × Pollo", "")]


def test_a_line_whose_option_has_gone_is_taken_out_and_they_are_told(diner):
    diner.ask("quiero 2 fainá y 1 fugazzeta chica")
    tap(diner, "Extras", "Panceta", "Listo", "Agregar al pedido")
    OptionGroup.objects.filter(name="Extras").delete()
    assert "Ya no puedo preparar Pizza fugazzeta chica" in tap(diner, "Terminar", "Retiro")
    assert bought(diner) == [("FAI", 2, "")]


def test_a_product_whose_needed_options_are_all_sold_out_is_sold_out(diner):
    Product.objects.filter(section="Bebidas").update(stock=0)
    assert "No hay stock de Promo para uno" in diner.ask("quiero 1 promo para uno")


def test_a_long_group_has_pages(diner):
    extras = OptionGroup.objects.get(name="Extras")
    for number in range(12):
        extras.options.create(code=f"e{number}", name=f"Extra {number}")
    diner.ask("quiero 1 fugazzeta chica")
    tap(diner, "Extras", "Ver más", "Ver más", "Extra 11", "Listo", "Agregar al pedido")
    assert bought(diner) == [("PZ-FUG-C", 1, "Extras: Extra 11", "")]


def test_the_price_of_a_dozen_is_among_the_offers(diner):
    assert "*Docena de empanadas*: 12 por $ 19.500 en Empanada de carne" in diner.ask("ofertas")


def test_a_product_that_a_dozen_in_the_cart_needs_is_asked_for_again(diner):
    diner.ask("quiero 1 empanadas surtidas")
    tap(diner, "Verdura", "12", "Agregar al pedido")
    assert "No puedo venderte esa cantidad" in diner.ask("30 empanadas de verdura")
    diner.ask("24")
    assert bought(diner) == [("EMP-DOC", 1, "Gustos: 12 × Verdura", ""), ("EMP-VER", 24, "")]


def test_a_button_whose_cart_has_only_skus_and_quantities_still_works(diner):
    """As those that earlier releases sent."""
    diner.ask("quiero 2 fainá")
    sent = diner.conversation.messages.latest("pk")
    sent.options[0]["call"]["arguments"] = {"step": {"action": "cart", "cart": [["FAI", "3"]], "wanted": []}}
    sent.save()
    assert "3 × Fainá" in tap(diner, "Terminar")
