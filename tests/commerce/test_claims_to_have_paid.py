import pytest

from commerce.payments import claims_to_have_paid
from common.text import plain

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
]
NOT_CLAIMS = ["¿Cómo pago?", "Todavía no te transferí", "Mañana hago la transferencia", "I haven't paid", "No pagué"]


@pytest.mark.parametrize("text", CLAIMS + NOT_CLAIMS)
def test_what_counts_as_saying_that_they_paid(text):
    assert claims_to_have_paid.says_paid(plain(text)) is (text in CLAIMS)


@pytest.mark.parametrize(("caption", "may"), [("", True), ("Ahí va", True), ("Llegó roto", False)])
def test_what_may_be_written_under_a_receipt(caption, may):
    assert claims_to_have_paid.may_caption_a_receipt(plain(caption)) is may
