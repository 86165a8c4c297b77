"""The check of figures, with no database. The sentences are model-written and model-labelled."""

from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conversations.evidence import Amount, Discount, Evidence, Sort, Subject
from conversations.turns.review import arithmetic, grounding

UNIT_PRICES = [4900, 5200, 1500, 14800, 8900, 19320, 14500, 12100]
EVIDENCE = Evidence(
    amounts=[
        *(Amount(Decimal(price), least=Decimal(0)) for price in UNIT_PRICES),
        Amount(Decimal(4100), least=Decimal(10)),
        *(Amount(Decimal(term)) for term in (0, 3500, 25000)),
    ],
    discounts=[
        Discount(Subject(Sort.PAYMENT_METHOD, "Efectivo"), Decimal(10)),
        Discount(Subject(Sort.PAYMENT_METHOD, "Crédito"), Decimal(8), is_surcharge=True),
        Discount(percent=Decimal(15)),
        Discount(buy=2, pay=1),
    ],
)
LIST = "- 2 × Alto Cerro ($ 4.900): $ 9.800\n- 4 × Río Manso ($ 5.200): $ 20.800\n- 1 × Fernet: $ 14.500\n"
LONG_LIST = "El mínimo es $ 25.000. Llevás:\n" + "".join(f"- Producto: $ {price}\n" for price in UNIT_PRICES)
# Each reply, with a right figure and a wrong one for the braces.
REPLIES = [
    ("El Alto Cerro sale $ {}.", "4.900", "4.730"),
    ("Está {} pesos.", "cinco mil doscientos", "siete mil"),
    ("Te lo dejo en {}.", "4900", "4 lucas"),
    ("Alto Cerro $ 4.900 y Río Manso $ 5.200: los dos son $ {}.", "10.100", "10.200"),
    ("Son $ {} en total: $ 4.900 del Alto Cerro y $ 5.200 del Río Manso.", "10.100", "10.000"),
    ("One is $4,900 and the other $5,200, a difference of ${}.", "300", "200"),
    ("3 botellas de Alto Cerro son $ {}.", "14.700", "14.600"),
    ("10 botellas son $ {}.", "41.000", "41.100"),
    ("{} botellas son $ 45.100.", "11", "9"),
    ("El Alto Cerro sale $ 4.900, así que media docena son $ {}.", "29.400", "29.500"),
    ("Medio kilo de jamón sale $ {}.", "7.400", "7.300"),
    ("Está $ 14.800 el kilo, $ {} los 100 g.", "1.480", "1.580"),
    ("La caja x12 sale $ 19.320, o sea $ {} cada una.", "1.610", "1.510"),
    ("Son $ 14.500 entre 3, o sea $ {} cada uno.", "4.833", "4.835"),
    ("Son $ 14.500 entre 3, o sea unos $ {} cada uno.", "4.800", "4.700"),
    ("2 Alto Cerro a $ 4.900 y 3 cervezas a $ 1.500: total $ {}.", "14.300", "14.400"),
    (LIST + "- Envío: $ 3.500\nTotal: $ {}", "48.600", "48.700"),
    (LIST + "Subtotal: $ 45.100\nEfectivo: -$ 4.510\nEnvío: $ 3.500\nTotal: $ {}", "44.090", "44.190"),
    (LONG_LIST + "Total: $ {}", "81.220", "76.320"),
    ("Son $ 9.800 por dos, y el mínimo es $ 25.000: te faltan $ {}.", "15.200", "14.200"),
    ("Los 2 fernet son $ 29.000, y en efectivo te quedan $ {}.", "26.100", "25.100"),
    ("En efectivo los 2 fernet te quedan en $ {}.", "26.100", "31.900"),
    ("Sale $ 14.500. Con crédito queda en $ {}.", "15.660", "13.340"),
    ("24 latas a $ 1.500 con 15% te quedan en $ {}.", "30.600", "30.800"),
    ("Está 2x1: llevando 5 a $ 8.900 pagás $ {}.", "26.700", "22.250"),
    ("Son $ 12.100: $ {} de neto más el 21% de IVA.", "10.000", "9.559"),
    ("De los $ 12.100, $ {} son de IVA (21%).", "2.100", "2.541"),
    ("Uno sale $ 4.900 y el otro $ 5.200, un {}% más.", "6", "9"),
    ("Hoy tenés {}% de descuento.", "15", "17"),
    ("El pan dulce está {}.", "2x1", "3x2"),
    ("Tu pedido es el #{}.", "5001", "5002"),
    ("Pagá en {}", "pagos.example/abc", "https://pagos.example/abd"),
    ("Quedan en depósito: {}", "1.200", "1.300"),
]


def check(reply, *customer_said):
    shown = 'Order 5001, at https://pagos.example/abc/ with {"stock": 1200}'
    return grounding.check(reply, grounding.Sources(EVIDENCE, shown, customer_said=customer_said))


@pytest.mark.parametrize(("reply", "right", "wrong"), REPLIES)
def test_a_figure_passes_only_if_we_gave_it_or_it_is_worked_out(reply, right, wrong):
    assert check(reply.format(right)) == grounding.Findings([], [])
    assert check(reply.format(wrong)).unfounded


@pytest.mark.parametrize(("amount", "passes"), [("167.87", True), ("4751.61", True), ("167.78", False)])
def test_an_amount_with_cents_may_follow_from_distant_ones(amount, passes):
    prices = ["2291.87", "2459.74", "3001.10", "2712.45", "2888.02", "2650.33", "2999.99", "2575.61"]
    evidence = Evidence([Amount(Decimal(price)) for price in prices])
    reply = "".join(f"- Laptop: ${price}\n" for price in prices) + f"That makes ${amount}."
    assert (grounding.check(reply, grounding.Sources(evidence)).unfounded == []) is passes


def test_invented_parts_do_not_pass_by_adding_up():
    assert check("Uno $ 4.000 y otro $ 8.100: total $ 12.100.").unfounded == ["4.000", "8.100"]


def test_an_invented_discount_does_not_pass_by_being_applied():
    assert check("Te hago un 30%: de $ 4.900 queda en $ 3.430.").unfounded == ["3.430", "30%"]


@pytest.mark.parametrize("said", ["Quiero 3", "Dame tres cajas", "x3"])
def test_a_quantity_of_the_customers_is_in_play(said):
    assert (check("Son $ 15.600.").unfounded, check("Son $ 15.600.", said).unfounded) == (["15.600"], [])


def test_a_figure_that_only_the_customer_gave_is_named_as_theirs():
    reply = "No puedo $ 3.800 ni 25%. Sale $ 4.900, $ 1.100 más. No veo el #777 ni otro.example/x"
    found = check(reply, "me lo dejás a 3800 o con 25%? vi 4900", "mi pedido 777, en otro.example/x")
    assert (found.unfounded, sorted(found.theirs)) == ([], ["#777", "25%", "3.800", "otro.example/x"])


def test_part_of_a_figure_of_the_customers_is_not_theirs():
    assert check("Sale $ 319.", "Me dijeron $ 7.319").unfounded == ["319"]


def test_the_work_grows_no_faster_than_the_reply(monkeypatch):
    tried = []
    monkeypatch.setattr(arithmetic.Stated, "is_written_for", lambda _amount, result: tried.append(result))

    def comparisons(lines):
        tried.clear()
        check("".join(f"{n + 2} vinos a $ 4.900 con 15% son $ {n}7.319,01.\n" for n in range(lines)), "2, 3 y 5 kg")
        return len(tried)

    assert 0 < comparisons(200) < 11 * comparisons(20)


PIECES = [
    *"019.,:$%#()¿?\n", " ", " y ", "$ 4.900", "$ 1.500", "$ 0", "9" * 23, " total ", " cada ", " 2x1 ", " 10% ",
    " 100% de descuento ", " 0% ", " medio kilo ", " unos ", " 3 ", " mitad de precio ", " millones ", "$ 1.2.3",
]  # fmt: skip
TEXTS = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@settings(max_examples=600)
@given(TEXTS, TEXTS)
def test_any_reply_gets_a_verdict_and_an_invented_amount_in_it_is_found(reply, question):
    assert "73.191,37" in check(f"{reply}\nSale $ 73.191,37.", question).unfounded
