from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conversations import money
from conversations.turns.review import figures

AMOUNTS = {
    "Sale $ 7.319.": 7319, "son $7,319.50": "7319.5", "ARS 7319": 7319, "7319 pesos": 7319, "US$ 12": 12, "u$s12": 12,
    "cuesta 7319": 7319, "El precio de la yerba es 7319.": 7319, "te lo dejo en 850": 850, "850 c/u": 850,
    "7 lucas": 7000, "son $7k": 7000, "7 mil pesos": 7000, "$ 7 319,50": "7319.5", "**$**7.319": 7319,
    "７３１９ €": 7319, "siete mil trescientos diecinueve pesos": 7319,
    "mil quinientos pesos": 1500, "treinta y cinco dólares": 35,
    "1,5 millones de pesos": 1_500_000, "it costs two hundred and five dollars": 205, "un peso": 1, "7319$": 7319,
    "Total: 4500": 4500, "queda en 990 el kilo": 990, "Son 7.319": 7319, "sale cinco mil": 5000,
    "un diez de descuento": 10,
}  # fmt: skip
DISCOUNTS = [
    "10% off",
    "con 15% te conviene",
    "a 15% reduction",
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
    "- Size: 80%", "a 60% keyboard", "Keyboard (clicky, 80%, black)", "Graduación: 5%", "Resolution: 4K", "2k de papas",
    "- Pieces: 1500", "Es 100% natural.", "a different size, from 80%",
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
