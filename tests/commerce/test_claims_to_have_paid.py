import pytest

from commerce.payments import claims_to_have_paid

CLAIMS = [
    "Pagado",
    "Ya te pagué",
    "Listo, está pagado",
    "Transferí hace un rato",
    "Acabo de abonar",
    "Hice la transferencia",
    "Pago realizado ✅",
    "Te mando el comprobante",
    "I've just paid",
    "Payment sent",
    "Ya transferí, ¿les llegó?",
    "ya te transferi te llego?",
    "¿Cómo va? Ya pagué los 7.400",
]
NOT_CLAIMS = [
    "¿Te mando el comprobante?",
    "a donde mando el comprobante",
    "¿Ya pagué ese pedido?",
    "pagado?",
    "ya está pagado el pedido?",
    "Después te paso el comprobante",
    "Te paso el comprobante cuando pague",
    "Have I paid?",
    "no sé si ya pagué",
    "¿Cómo pago?",
    "Todavía no te transferí",
    "Mañana hago la transferencia",
    "I haven't paid",
    "No pagué",
    "nunca transferí nada",
]


@pytest.mark.parametrize("text", CLAIMS + NOT_CLAIMS)
def test_what_counts_as_saying_that_they_paid(text):
    assert claims_to_have_paid.says_paid(text) is (text in CLAIMS)


@pytest.mark.parametrize(
    ("text", "is_all"),
    [
        ("Hola, ya te transferí los $ 7.400, gracias", True),
        ("mi socio dice que transferí mal", False),
        ("¿Ya pagué?", False),
    ],
)
def test_only_a_message_that_says_nothing_else_goes_past_the_model(text, is_all):
    assert claims_to_have_paid.says_only_that(text) is is_all


@pytest.mark.parametrize(
    ("caption", "may"), [("", True), ("Ahí va", True), ("Llegó roto", False), ("¿Puedo pagar con esta?", False)]
)
def test_what_may_be_written_under_a_receipt(caption, may):
    assert claims_to_have_paid.may_caption_a_receipt(caption) is may


@pytest.mark.parametrize(
    ("text", "amount"), [("ya transferí 5000", 5000), ("Ya te pagué 5 lucas", 5000), ("ya pagué el 1015", None)]
)
def test_the_sum_that_they_say_they_paid_needs_no_currency(text, amount):
    assert claims_to_have_paid.amount_meant(text) == amount
