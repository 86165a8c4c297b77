"""Recognises, with no model, a customer who says that they have paid. Pass text through common.text.plain first."""

import re

NOT_DENIED = r"(?<!no )(?<!no te )(?<!no lo )(?<!not )(?<!haven t )"
WAYS_TO_SAY_IT = (
    # "ya te pagué", "listo, está pagado"
    r"(?:ya|recien|listo|ahi) (?:te |les |le |lo )?(?:pague|pagamos|abone|he pagado|esta pag(?:ad)?o)",
    r"(?:(?:ya|recien|listo|ahi) (?:te |les |le |lo )?)?(?:transferi|deposite)",
    r"acabo de (?:pagar|abonar|transferir|depositar)",
    r"(?:hice|realice) (?:el pago|la transferencia)",
    r"(?:pago|transferencia) (?:hech[oa]|realizad[oa]|enviad[oa])",
    r"(?:adjunto|mando|envio|paso|va) (?:el )?comprobante",
    # "I've just paid"
    r"(?:i|we) (?:ve |have )?(?:already |just )?(?:paid|transferred|sent the (?:money|payment))",
    r"payment (?:sent|made|done)",
)
SAYS_PAID = re.compile(rf"\b{NOT_DENIED}(?:{'|'.join(WAYS_TO_SAY_IT)})\b")
WHOLE_MESSAGES = ("pague", "pagado", "paid")
RECEIPT_WORDS = re.compile(
    r"\b(?:comprobante|recibo|pag\w+|transfer\w+|listo|ahi|aca|aqui|receipt|pay\w*|paid|here|pdf)\b"
)


def says_paid(text: str) -> bool:
    return text in WHOLE_MESSAGES or bool(SAYS_PAID.search(text))


def may_caption_a_receipt(text: str) -> bool:
    """A receipt often comes with no words at all."""
    return not text or bool(RECEIPT_WORDS.search(text))
