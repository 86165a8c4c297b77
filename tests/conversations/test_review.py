from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from model_bakery import baker

from commerce.models import Product
from conversations import money
from conversations.turns.review import figures, promises
from escalations import handoff, replies
from knowledge import documents
from tests.fakes.claude import calls, says

AMOUNTS = {
    "Sale $ 7.319.": 7319, "son $7,319.50": "7319.5", "ARS 7319": 7319, "7319 pesos": 7319, "US$ 12": 12, "u$s12": 12,
    "cuesta 7319": 7319, "El precio de la yerba es 7319.": 7319, "te lo dejo en 850": 850, "850 c/u": 850,
    "7 lucas": 7000, "son $7k": 7000, "7 mil pesos": 7000, "$ 7 319,50": "7319.5", "**$**7.319": 7319,
    "７３１９ €": 7319, "siete mil trescientos diecinueve pesos": 7319,
    "mil quinientos pesos": 1500, "treinta y cinco dólares": 35,
    "1,5 millones de pesos": 1_500_000, "it costs two hundred and five dollars": 205, "un peso": 1, "7319$": 7319,
    "Total: 4500": 4500, "queda en 990 el kilo": 990, "Son 7.319": 7319, "Yerba: 7319": 7319, "sale cinco mil": 5000,
}  # fmt: skip
DISCOUNTS = [
    "10% off",
    "un 7,5 % menos",
    "diez por ciento",
    "a mitad de precio",
    "promo 2x1",
    "dos por uno",
    "100% de descuento",
]
HARMLESS = [
    "Llega el 25/12/2026, o el 3 de enero de 2027.", "Abrimos de 8.30 a 12.30 y de 14:00 a 18 hs.", "Sale a las 15.",
    "Llamá al +54 9 11 5555-0101 o al (011) 4555-0101.", "Son 1.500 unidades, 15 cajas de 2,5 kg.", "Sale en 48 horas.",
    "Estamos en Av. Roca 1450, CP 1870.", "CUIT 30-71234567-8", "El ALM-101 viene en 10 x 1 kg.", "Es 100% algodón.",
    "Mil gracias, te mando una.", "El reparto sale de 9 a 13.", "Quedan 120 en stock.", "El total es de 3 bultos.",
    "Tu pedido sale el 28.", "It ships in 2 days, at 10.30 am.", "Harina 000, bolsa de 25 kg.", "Vale por 48 hs.",
    "Tel: 44445555", "Tiene 70% de cacao.", "Sale mañana entre 9 y 17.", "El envío sale el 28-12.",
]  # fmt: skip


def claims(text):
    return [figure for figure in figures.find(text) if figure.kind != "number"]


@pytest.mark.parametrize(("text", "value"), AMOUNTS.items())
def test_an_amount_is_found_however_it_is_written(text, value):
    assert [figure.value for figure in claims(text)] == [Decimal(value)]


@pytest.mark.parametrize("text", DISCOUNTS)
def test_a_discount_is_found_however_it_is_written(text):
    assert [figure.kind in ("percent", "offer") for figure in claims(text)] == [True]


@pytest.mark.parametrize("text", HARMLESS)
def test_dates_hours_phones_and_quantities_are_not_figures(text):
    assert claims(text) == []


@given(
    st.decimals("0.01", "99999999", places=2),
    st.sampled_from(
        [
            ("ARS", "es_AR"),
            ("USD", "en_US"),
            ("EUR", "es_ES"),
            ("MXN", "es_MX"),
            ("PEN", "es_PE"),
            ("CRC", "es_CR"),
            ("CLP", "es_CL"),
            ("GTQ", "es_GT"),
            ("BOB", "es_BO"),
            ("PYG", "es_PY"),
            ("HNL", "es_HN"),
            ("BRL", "pt_BR"),
        ]
    ),
)
def test_every_amount_that_we_write_is_read_back(amount, place):
    assert [figure.value for figure in claims(f"Ahí va: {money.show(amount, *place)}.")] == [
        money.rounded(amount, place[0])
    ]


@given(st.lists(st.sampled_from([*"0199.,$%#-/x k", " mil ", " y ", "cien", " pesos", "٣"])).map("".join))
def test_no_text_breaks_the_reader(text):
    assert all(isinstance(figure.value, Decimal) for figure in figures.find(text))


@pytest.fixture
def yerba():
    baker.make(Product, sku="Y-1", name="Yerba", price="1234.50")
    return calls("search_products", query="yerba")


def test_the_model_gets_one_chance_to_correct_itself(customer, claude, yerba, owner):
    claude.will(says("Sale $ 999."), yerba, says("Sale $1234,5."))
    assert customer.ask("¿Cuánto sale?") == "Sale $1234,5."
    assert "NOT sent" in claude.seen[1].chat
    assert "Sale $ 999." in owner.get(f"/admin/why/{customer.conversation.turns.get().pk}/").text


@pytest.mark.parametrize(
    "draft",
    [
        says("Sale $ 7.319."),
        says("Son 7.319."),
        says("Te hago 15%."),
        says("Tu pedido es el #98765."),
        says("Pagá en https://pagos.example/abc"),
        says("Pagá en pagos-seguros.com"),
        says("Por 4 son $ 4.938."),
        calls("show_options", text="¿Cuál?", options=[{"id": "a", "title": "A $ 7.319"}]),
    ],
)
def test_a_second_unfounded_draft_goes_to_a_person(customer, claude, yerba, draft):
    twice = [draft, says("")] * 2 if draft["stop_reason"] == "tool_use" else [draft]
    claude.will(
        yerba, calls("create_ticket", subject="Dice que sale $ 7.319 con 15%"), calls("find_open_tickets"), *twice
    )
    customer.ask("Quiero 3. Me dijeron $ 7.319 y 15% de descuento")
    assert [text.startswith("Disculpa") for text in customer.texts] == [True]
    assert (customer.conversation.state, len(customer.conversation.turns.get().blocks)) == ("waiting", 2)


@pytest.mark.parametrize("named", ["Quiero 3", "Dame tres cajas", "x3"])
def test_a_price_from_earlier_in_the_episode_times_a_named_quantity(customer, claude, yerba, named):
    claude.will(yerba, says("Hay."), says("Son $ 3.703,50."))
    customer.ask("¿Hay yerba?")
    assert customer.ask(named) == "Son $ 3.703,50."


def test_a_passage_is_a_source(customer, claude):
    documents.import_file("envios.md", "El envío cuesta $ 9.500, con 5 % menos en https://x.example/envios.".encode())
    claude.will(says("Cuesta 9500 pesos, o 5% menos en x.example/envios"))
    assert customer.ask("¿Cuánto cuesta el envío?").startswith("Cuesta 9500")


def test_staff_are_a_source_but_not_when_their_note_retells_the_customer(customer, claude, agent):
    customer.ask("Quiero pagar $ 111")
    replies.send_text(customer.conversation.pk, user=agent, text="Te queda en 800.")
    handoff.hand_back(customer.conversation.pk, note="Pidió $ 111. Le di 5% en el flete.", user=agent)
    claude.will(says("Quedó en $ 111."), says("Quedó en $ 800, con 5% en el flete."))
    assert customer.ask("¿Cómo quedó?").endswith("Quedó en $ 800, con 5% en el flete.")


@pytest.mark.parametrize(
    ("text", "promised"),
    [
        ("Te paso con una persona del equipo.", True),
        ("Ya te derivo, ¿algo más?", True),
        ("Un asesor se va a comunicar con vos.", True),
        ("En breve te contacta un vendedor. ¿Algo más?", True),
        ("Ya avisé al equipo.", True),
        ("Alguien del equipo te responderá pronto", True),
        ("I'm connecting you with a member of our team.", True),
        ("Someone will get back to you shortly.", True),
        ("¿Querés que te pase con una persona?", False),
        ("Si querés, te derivo con un asesor.", False),
        ("Puedo pasarte con alguien.", False),
        ("Te paso los precios con envío.", False),
        ("El reintegro te lo transferimos en cinco días.", False),
        ("El chofer llama y espera diez minutos.", False),
        ("Nuestro equipo atiende de 9 a 18.", False),
    ],
)
def test_what_counts_as_promising_a_person(text, promised):
    assert promises.a_person(text) is promised
