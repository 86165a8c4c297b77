"""With no model."""

from decimal import Decimal

import pytest

from commerce.models import Order, Product, Quote
from conversations.models import Client
from knowledge import documents


@pytest.fixture(autouse=True)
def no_model(settings, buyer, claude):
    settings.AGENT_BACKEND = "menu"
    yield
    assert claude.seen == []


def titles(buyer):
    return [title for _id, title in buyer.received[-1].options]


def tap(buyer, *wanted):
    for title in wanted:
        place = next(place for place, shown in enumerate(titles(buyer)) if title in shown)
        heard = buyer.tap(buyer.received[-1], place)
    return heard


def lines(sale):
    return {line.sku: line.quantity for line in sale.lines.all()}


def test_a_whole_order_by_browsing(buyer):
    buyer.ask("quiero hacer un pedido")
    assert titles(buyer) == ["Almacén", "Bebidas", "Cervezas", "Fiambres", "Lácteos", "Vinos"]
    assert "2. Mortadela · Doña Rita · Kilo: $ 8.900,00" in tap(buyer, "Fiambres")
    tap(buyer, "Jamón")
    assert titles(buyer) == ["0,25 kg", "0,5 kg", "1 kg"]
    assert "0,3 kg × Jamón cocido" in buyer.ask("300 gramos")
    tap(buyer, "Agregar más", "Bebidas")
    buyer.ask("1")
    buyer.ask("dos botellas")
    assert "Escribe la dirección" in tap(buyer, "Terminar", "zona 1")
    assert "📍 Medrano 820, Almagro" in buyer.ask("Medrano 820, Almagro")
    assert "está confirmado" in tap(buyer, "Confirmar")
    order = Order.objects.get()
    assert (lines(order), order.total) == ({"JAMON": Decimal("0.3"), "FERNET": 2}, 4440 + 29000 + 3500)


def test_a_typed_list_asks_only_what_it_must(buyer):
    heard = buyer.ask("Hola, quiero 3 fernet, 2 malbec, un unicornio y medio kilo de mortadela")
    assert "Alto Cerro" in heard
    heard = buyer.ask("2")
    assert "No encontré «un unicornio»" in heard
    buyer.ask("nada más")
    tap(buyer, "Retiro")
    assert lines(Quote.objects.get()) == {"FERNET": 3, "VINO-2": 2, "MORTADELA": Decimal("0.5")}


def test_a_quantity_that_is_not_sold_is_asked_again_and_the_rest_stays(buyer):
    buyer.ask("quiero 1 fernet")
    assert "En stock: 5." in buyer.ask("quiero 9 cajas de leche")
    assert "Se vende de a 1." in buyer.ask("1,5")
    heard = buyer.ask("5")
    assert ("1 × Fernet" in heard, "5 × Leche" in heard) == (True, True)


def test_what_ran_out_or_was_withdrawn_meanwhile_is_left_out(buyer):
    buyer.ask("quiero 1 fernet y 1 pan dulce y 2 gaseosas")
    Product.objects.filter(sku="PAN").update(stock=0)
    Product.objects.filter(sku="COCA").update(active=False)
    heard = tap(buyer, "Terminar", "Retiro")
    assert ("No hay stock de Pan dulce" in heard, "ya no está a la venta" in heard) == (True, True)
    tap(buyer, "Terminar", "Retiro")
    assert lines(Quote.objects.get()) == {"FERNET": 1}


def test_a_minimum_a_saved_address_and_another_zone(buyer):
    buyer.ask("quiero 1 fernet")
    Client.objects.update(delivery_address="Rivadavia 7200, Flores")
    assert "Faltan $ 10.500,00" in tap(buyer, "Terminar", "zona 1")
    buyer.ask("1 fernet")
    assert "Rivadavia 7200" in tap(buyer, "Terminar", "zona 1")
    assert "otra zona" in buyer.ask("sí")
    assert "Total: $ 35.000,00" in tap(buyer, "zona 2", "A esa dirección")


def test_change_reopens_the_order_and_a_line_can_be_removed(buyer):
    buyer.ask("quiero 1 fernet y 1 pan dulce")
    tap(buyer, "Terminar", "Retiro", "Modificar", "Quitar algo", "Fernet", "Terminar", "Retiro")
    buyer.ask("dale")
    assert lines(Order.objects.get()) == {"PAN": 1}


def test_a_double_tap_adds_once(buyer):
    buyer.ask("quiero fernet")
    asked = buyer.received[-1]
    assert ["2 × Fernet" in buyer.tap(asked, 1) for _ in range(2)] == [True, True]


def test_a_long_catalogue_is_browsed_by_subsection_and_page_with_no_flood(buyer):
    Product.objects.bulk_create(
        Product(sku=f"T{n}", name=f"Té {n:03}", section="Almacén", subsection="Infusiones", price=1) for n in range(200)
    )
    buyer.ask("hola")
    tap(buyer, "Ver precios", "Almacén")
    assert titles(buyer) == ["Infusiones", "Otros", "Ver todo"]
    assert "1. Té 175" in tap(buyer, "Infusiones", *["Ver más"] * 25)


@pytest.mark.parametrize(
    ("asked", "heard"),
    [
        ("cuánto sale el envío a Almagro?", "$ 3.500,00; sin cargo desde $ 60.000,00; pedido mínimo de $ 25.000,00"),
        ("aceptan tarjeta?", "Crédito: solo al retirar; 8% de recargo"),
        ("a qué hora abren el sábado?", "Sábado: 08:00-13:00"),
        ("do you deliver to Flores?", "the next is on Saturday"),
        ("hacen envíos al interior?", "por expreso"),
        ("los envíos de muebles usados tienen garantía?", "formas de entrega"),
        ("trabajan con expreso de carbón?", "No encontré información"),
    ],
)
def test_settings_answer_their_questions_and_a_weak_passage_answers_none(buyer, asked, heard):
    documents.import_file("envios.md", "El envío a Almagro sale $ 1. Los envíos al interior van por expreso.".encode())
    assert heard in buyer.ask(asked)


def test_the_price_list_is_sent_when_asked_for(buyer):
    buyer.ask("pasame la lista de precios")
    assert ["MediaUrl" in record.form for record in buyer.received] == [False, True]


@pytest.mark.parametrize("change", ["removing", "adding", "another delivery"])
def test_a_changed_cart_never_orders_the_old_summary(buyer, change):
    buyer.ask("quiero 2 fernet y 1 pan dulce")
    tap(buyer, "Terminar", "Retiro")
    summary = buyer.received[-1]
    if change == "removing":
        tap(buyer, "Modificar", "Quitar algo", "Fernet")
    elif change == "adding":
        buyer.ask("quiero 1 gaseosa")
    else:
        tap(buyer, "Modificar", "Terminar", "zona 1")
    for text in ("listo", "si", "si"):
        buyer.ask(text)
    buyer.tap(summary)
    assert not Order.objects.exists()


def test_looking_at_prices_after_a_summary_keeps_its_goods(buyer):
    buyer.ask("quiero 1 fernet")
    tap(buyer, "Terminar", "Retiro")
    buyer.ask("hola")
    heard = tap(buyer, "Ver precios", "Almacén", "Pan dulce", "1")
    assert ("1 × Fernet" in heard, "1 × Pan dulce" in heard) == (True, True)
