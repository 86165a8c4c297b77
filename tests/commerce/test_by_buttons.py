"""With no model."""

from decimal import Decimal

import pytest

from commerce.models import Order, PaymentMethod, Product, Quote
from conversations.models import Client
from knowledge import documents
from tests.buyers import tap, titles


@pytest.fixture(autouse=True)
def no_model(settings, buyer, claude):
    settings.AGENT_BACKEND = "menu"
    yield
    assert claude.seen == []


def lines(sale):
    return {line.sku: line.quantity for line in sale.lines.all()}


def test_a_whole_order_by_browsing(buyer):
    buyer.ask("quiero hacer un pedido")
    assert titles(buyer) == ["Almacén", "Bebidas", "Cervezas", "Fiambres", "Lácteos", "Vinos", "Ofertas"]
    assert "2. Mortadela · Doña Rita · Kilo: $ 8.900" in tap(buyer, "Fiambres")
    tap(buyer, "Jamón")
    assert titles(buyer) == ["250 g", "500 g", "1 kg"]
    assert "300 g Jamón cocido" in buyer.ask("300 gramos")
    tap(buyer, "Agregar más", "Bebidas")
    buyer.ask("1")
    buyer.ask("dos botellas")
    assert "Escribe la dirección" in tap(buyer, "Terminar", "zona 1")
    assert "¿Lo enviamos a Medrano 820, Almagro?" in buyer.ask("Medrano 820, Almagro")
    assert "📍 Medrano 820, Almagro" in tap(buyer, "A esa dirección", "Otra forma")
    assert "está confirmado" in tap(buyer, "Confirmar")
    order = Order.objects.get()
    assert (lines(order), order.total) == ({"JAMON": Decimal("0.3"), "FERNET": 2}, 4440 + 29000 + 3500)


def test_a_typed_list_asks_only_what_it_must(buyer):
    heard = buyer.ask("Hola, quiero 3 fernet, 2 malbec, un unicornio y medio kilo de mortadela")
    assert "Alto Cerro" in heard
    heard = buyer.ask("2")
    assert "No encontré «un unicornio»" in heard
    buyer.ask("nada más")
    tap(buyer, "Retiro", "Otra forma")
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
    tap(buyer, "Terminar", "Retiro", "Otra forma")
    assert lines(Quote.objects.get()) == {"FERNET": 1}


def test_a_minimum_a_saved_address_and_another_zone(buyer):
    buyer.ask("quiero 1 fernet")
    Client.objects.update(delivery_address="Rivadavia 7200, Flores")
    assert "Faltan $ 10.500" in tap(buyer, "Terminar", "zona 1")
    buyer.ask("1 fernet")
    assert "Rivadavia 7200" in tap(buyer, "Terminar", "zona 1")
    assert "otra zona" in buyer.ask("sí")
    assert "Total: $ 35.000" in tap(buyer, "zona 2", "A esa dirección", "Otra forma")


def test_change_reopens_the_order_and_a_line_can_be_removed(buyer):
    buyer.ask("quiero 1 fernet y 1 pan dulce")
    tap(
        buyer,
        "Terminar",
        "Retiro",
        "Otra forma",
        "Modificar",
        "Quitar algo",
        "Fernet",
        "Terminar",
        "Retiro",
        "Otra forma",
    )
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
        ("cuánto sale el envío a Almagro?", "$ 3.500; sin cargo desde $ 60.000; pedido mínimo de $ 25.000"),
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
    tap(buyer, "Terminar", "Retiro", "Otra forma")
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
    tap(buyer, "Terminar", "Retiro", "Otra forma")
    buyer.ask("hola")
    heard = tap(buyer, "Ver precios", "Almacén", "Pan dulce", "1")
    assert ("1 × Fernet" in heard, "1 × Pan dulce" in heard) == (True, True)


@pytest.mark.parametrize("money", ["5 mil", "5000", "$5.000", "cinco mil pesos", "5 lucas"])
@pytest.mark.parametrize("as_an_answer", [False, True])
def test_a_sum_of_money_is_never_a_quantity(buyer, money, as_an_answer):
    if as_an_answer:
        buyer.ask("quiero mortadela")
    assert "Con $ 5.000 llevas 561 g" in buyer.ask(money if as_an_answer else f"quiero {money} de mortadela")
    assert "561 g Mortadela" in tap(buyer, "561 g")


@pytest.mark.parametrize(
    ("asked", "offered"),
    [("$5 de mortadela", ["250 g", "500 g", "1 kg"]), ("5 mil de rubia", ["3", "5000"]), ("$5000 de rubia", ["3"])],
)
def test_a_sum_that_buys_nothing_or_could_be_a_count_is_asked_about(buyer, asked, offered):
    buyer.ask(f"quiero {asked}")
    assert titles(buyer) == offered


def test_what_is_typed_for_an_address_is_shown_back_with_a_button_for_pickup(buyer):
    buyer.ask("quiero 2 fernet")
    tap(buyer, "Terminar", "zona 1")
    buyer.ask("mejor lo paso a retirar")
    assert not Quote.objects.exists()
    tap(buyer, "Paso a retirar", "Otra forma")
    assert Quote.objects.values_list("delivery_code", "address").get() == ("retiro", "")


def test_the_payment_method_is_asked_only_where_it_changes_the_price(buyer):
    buyer.ask("quiero 2 fernet")
    assert tap(buyer, "Terminar", "Retiro").splitlines()[1:] == [
        "• Efectivo: $ 26.100",
        "• Crédito: $ 31.320",
        "• Otra forma: $ 29.000",
    ]
    assert "Total: $ 26.100" in tap(buyer, "Efectivo", "Confirmar")
    PaymentMethod.objects.update(percent=0)
    buyer.ask("quiero 1 fernet")
    assert "Cotización" in tap(buyer, "Terminar", "Retiro")


@pytest.mark.parametrize("started_meanwhile", [False, True])
def test_an_order_is_cancelled_from_its_list_after_a_second_tap(buyer, started_meanwhile):
    buyer.ask("quiero 2 fernet")
    tap(buyer, "Terminar", "Retiro", "Efectivo", "Confirmar")
    order = Order.objects.get()
    buyer.ask("quiero cancelar mi pedido")
    assert titles(buyer) == [f"Cancelar {order}", "Hablar con alguien"]
    assert ("2 × Fernet" in tap(buyer, "Cancelar"), Order.objects.get().status) == (True, "new")
    if started_meanwhile:
        Order.objects.update(status="preparing")
    heard = tap(buyer, "Sí")
    assert ("solo una persona" if started_meanwhile else "fue cancelado") in heard
    assert Order.objects.live().exists() is started_meanwhile


def test_cancel_ends_a_summary(buyer):
    buyer.ask("quiero 2 fernet")
    tap(buyer, "Terminar", "Retiro", "Efectivo")
    buyer.ask("cancelar")
    assert Quote.objects.get().status == "void"


def test_the_offers_and_a_photo_are_reached_by_buttons(buyer):
    Product.objects.filter(sku="PAN").update(photo_url="https://fiambreria.example/pan.jpg")
    buyer.ask("hola")
    listed = tap(buyer, "Ver precios", "Ofertas")
    assert listed.splitlines()[1:] == [
        "• *Pan dulce 2x1*: 2x1 en Pan dulce · Don Bruno; hasta el domingo, 7 de marzo",
        "• *Cervezas por 24*: 15% de descuento en cervezas; llevando 24 o más",
        "• *Combo fernet*: 1 × Fernet 750 ml · Serrano + 2 × Gaseosa cola 2,25 L · Burbuja por $ 19.900",
    ]
    assert listed in buyer.ask("ofertas")
    buyer.ask("foto del pan dulce")
    tap(buyer, "Pan dulce", "Ver foto")
    assert buyer.received[-2].form["MediaUrl"].endswith("/pan.jpg")
    assert "1 × Pan dulce" in tap(buyer, "1")
