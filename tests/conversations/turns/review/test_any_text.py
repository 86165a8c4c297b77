"""A check that raised would crash the turn, whatever the model had written."""

from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from conversations.evidence import Amount, Discount, Evidence, Sort, Subject
from conversations.turns.review import amounts, claims, discounts, promises
from conversations.turns.review.scene import Scene

WINE = Subject(Sort.PRODUCT, "Vino tinto caja x6")
HAM = Subject(Sort.PRODUCT, "Jamón 0 kg", is_measured=True)
EVIDENCE = Evidence(
    amounts=[
        Amount(Decimal(100), WINE, Decimal(0)),
        Amount(Decimal(250), HAM, Decimal(0)),
        Amount(Decimal(0), Subject(Sort.SALE)),
        Amount(Decimal(7), Subject(Sort.DELIVERY, "Envío")),
        Amount(Decimal(9), Subject(Sort.PRODUCT, "750"), Decimal(0)),
        Amount(Decimal(10) ** 20),
    ],
    discounts=[Discount(WINE, buy=2, pay=1), Discount(Subject(Sort.PAYMENT_METHOD, "Efectivo"), Decimal(10))],
)
PIECES = [
    *"019.,:$%#()¤¿?\n", " ", " y ", "$ 100", "$ 250", "$ 0", "9" * 23, " vino ", " jamón ", " total ",
    " cada ", " más ", " 2x1 ", " 10% ", " efectivo ", " medio kilo ", " envío ", " unos ", " no ", " tu pedido ",
    " 3 ", " mitad de precio ",
]  # fmt: skip
texts = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@settings(max_examples=1500)
@given(texts, texts)
def test_any_reply_gets_a_verdict(reply, question):
    scene = Scene(reply, EVIDENCE, [question], question)
    right, wrong = amounts.check(scene)
    assert all(mention.figure.is_amount for mention in wrong)
    assert all(mention.figure.is_discount for mention in discounts.check(scene, right))
    assert len(claims.check(claims.find(reply), EVIDENCE, right)) <= len(claims.find(reply))
    assert promises.a_person(reply) in (True, False)
