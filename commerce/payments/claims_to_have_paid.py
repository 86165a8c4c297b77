"""Recognises, with no model, a customer who says that they have paid, and which order or charge they mean."""

import re
from collections.abc import Sequence
from decimal import Decimal

from commerce.models import Debt, Order
from common import numbers
from common.text import plain
from conversations.turns.review import figures
from conversations.wording import intents

LARGEST_AMOUNT = 10**12
SHORTEST_REFERENCE = 4  # characters. A shorter one may be any number or word.
NOT_DENIED = r"(?<!no )(?<!no te )(?<!no lo )(?<!nunca )(?<!nunca te )(?<!jamas )(?<!not )(?<!haven t )"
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
WHAT_AND_WHEN = r"el|los|pedido|the|order|\d+|mil|lucas|pesos|listo|ya|te|les|recien|hoy"
ONLY_THAT = intents.Phrasing([*WAYS_TO_SAY_IT, *WHOLE_MESSAGES], allowed=[WHAT_AND_WHEN, intents.HELLO, intents.THANKS])
RECEIPT_WORDS = re.compile(
    r"\b(?:comprobante|recibo|pag\w+|transfer\w+|listo|ahi|aca|aqui|receipt|pay\w*|paid|here|pdf)\b"
)


# It ends at a full stop, a comma or a line's end, and before "¿". The point in "7.400" ends nothing.
CLAUSE = re.compile(r".+?(?:[?!;\n]+|[.,](?!\d)|(?=¿)|$)", re.DOTALL)
PAUSE_AFTER_DONE = re.compile(r"(?i)(?<=listo)[,.!]+")  # "Listo, está pagado" is one clause
# Before the claim's words, these make them a question or a plan: "a dónde mando el comprobante", "después te paso…".
NOT_YET = re.compile(
    r"\b(?:como|donde|adonde|cuando|cuanto|a quien|a que|no se si|puedo|despues|luego|manana|en un rato|apenas"
    r"|how|where|when|if|whether|once|have|did|can)\b"
)
LATER = re.compile(r"\bcomprobante (?:despues|luego|manana|mas tarde|en un rato|cuando|apenas)\b")
# After them, these ask only whether it arrived: "ya transferí te llegó?".
DID_IT_ARRIVE = re.compile(r"\b(?:llego|entro|ves|ven|viste|vieron|recibiste|recibieron|figura|confirm\w+|did you)\b")
VERB_BEFORE_A_SUM = re.compile(r"(?i)\b(?:transfer|deposit|pag|abon|paid)\w* (?=\d)")  # "transferí 5000"
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def says_paid(text: str) -> bool:
    if plain(text) in WHOLE_MESSAGES:
        return not _is_a_question(text)
    return any(_claims(clause) for clause in CLAUSE.findall(PAUSE_AFTER_DONE.sub("", text)))


def says_only_that(text: str) -> bool:
    """Whether the whole message is that claim, with at most a sum, an order's number, a greeting or thanks."""
    return len(text) <= intents.LONGEST_FORMULA and not _is_a_question(text) and ONLY_THAT.matches(plain(text))


def amount_meant(text: str) -> Decimal | None:
    """The only sum of money in the clause that says that they have paid."""
    claims = [VERB_BEFORE_A_SUM.sub("$ ", clause) for clause in CLAUSE.findall(text) if _claims(clause)]
    sums = {figure.value for clause in claims for figure in figures.find(clause) if figure.is_amount}
    return sums.pop() if len(sums) == 1 and 0 < min(sums) <= LARGEST_AMOUNT else None


def may_caption_a_receipt(text: str) -> bool:
    """A receipt often comes with no words at all."""
    statements = [clause for clause in CLAUSE.findall(text) if not _is_a_question(clause)]
    return not plain(text) or any(RECEIPT_WORDS.search(plain(clause)) for clause in statements)


def debt_meant(text: str, debts: Sequence[Debt]) -> Debt | None:
    """The only one whose number or reference the text gives, or else the only unpaid one whose amount it gives."""
    amounts = {value for digits in NUMBER.findall(text) for value in numbers.readings(digits).values()}
    by_name = [debt for debt in debts if names(text, debt)]
    by_amount = [debt for debt in debts if debt.is_payable and debt.due in amounts]
    found = by_name or by_amount
    return found[0] if len(found) == 1 else None


def names(text: str, debt: Debt) -> bool:
    if isinstance(debt, Order):
        return str(debt.ref) in NUMBER.findall(text)
    return len(plain(debt.reference)) >= SHORTEST_REFERENCE and f" {plain(debt.reference)} " in f" {plain(text)} "


def _claims(clause: str) -> bool:
    said = plain(clause)
    claim = SAYS_PAID.search(said)
    if claim is None or NOT_YET.search(said[: claim.start()]) or LATER.search(said):
        return False
    return not _is_a_question(clause) or bool(DID_IT_ARRIVE.search(said[claim.end() :]))


def _is_a_question(clause: str) -> bool:
    return "?" in clause or "¿" in clause
