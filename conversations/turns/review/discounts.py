"""Every discount must be one that the evidence has for what it is said of: an offer on beer is none on wine."""

import itertools
import re
from decimal import Decimal

from common.text import fold
from conversations.evidence import Discount, Sort
from conversations.turns.review import repeats
from conversations.turns.review.arithmetic import Checked
from conversations.turns.review.reading import cues, mentions, naming
from conversations.turns.review.reading.figures import Figure, Kind
from conversations.turns.review.reading.mentions import Mention
from conversations.turns.review.scene import Scene

ON_EVERYTHING = re.compile(
    r"\b(?:en|sobre|a|de|del) (?:tod[oa] (?:el|tu|su|la|lo)|todo\W*$|todos los productos|(?:el |tu |su |la )?(?:total"
    r"|pedido|compra))|\b(?:whole|entire|your|the) (?:order|purchase)|\beverything\b|\bthe total\b|\bstorewide\b"
)
# "En toda la línea de cervezas" and "en tu compra de vino" are not on everything.
OF_ONE_KIND = re.compile(
    r"\b(?:linea|seccion|compra|pedido|order|purchase) (?:de|of)\b|\btoda la (?!compra|orden|mercad)"
)
SURCHARGE = re.compile(r"\b(?:recargo|interes|adicional|iva|impuesto|surcharge|extra|fee|tax)\b")
REDUCTION = re.compile(r"\b(?:descuento|rebaja|menos|bonific\w+|off|discount|less)\b")
COMPARISON = re.compile(
    r"\b(?:mas (?:car|barat|econom)\w+|menos que|mas que|ahorr\w+|cheaper|dearer|more|less|sav\w+)\b"
)


def check(scene: Scene, amounts: list[Checked]) -> list[Mention]:
    """Those that nothing backs. `amounts` are the reply's right ones, which a percentage may compare."""
    return [
        mention
        for mention in mentions.discounts(scene.reply)
        if not any(_backs(discount, mention, scene) for discount in scene.evidence.discounts)
        and not repeats.is_only_repeated(mention, scene)
        and not _compares(mention, amounts)
    ]


def read(mention: Mention) -> Discount:
    """As a text states it, with no subject yet."""
    return of_figure(mention.figure, is_surcharge=_is_said_to_be_a_surcharge(mention))


def of_figure(figure: Figure, *, is_surcharge: bool = False) -> Discount:
    if figure.kind == Kind.OFFER:
        buy, pay = f"{figure.value:.1f}".split(".")
        return Discount(buy=int(buy), pay=int(pay))
    return Discount(percent=figure.value, is_surcharge=is_surcharge)


def _is_said_to_be_a_surcharge(mention: Mention) -> bool:
    return bool(SURCHARGE.search(mention.clause.text) and not REDUCTION.search(mention.clause.text))


def _backs(discount: Discount, mention: Mention, scene: Scene) -> bool:
    said = read(mention)
    if (said.percent, said.buy, said.pay) != (discount.percent, discount.buy, discount.pay):
        return False
    subject = discount.subject
    if subject is None:
        return True
    turned_round = REDUCTION.search(mention.clause.text) if discount.is_surcharge else said.is_surcharge
    if turned_round and not (SURCHARGE.search(mention.clause.text) and REDUCTION.search(mention.clause.text)):
        return False
    if subject.sort == Sort.SALE:
        return True

    around = [mention.clause.text, mention.sentence, *(phrase.text for phrase in mention.earlier[:1]), scene.question]
    if subject.sort == Sort.PAYMENT_METHOD:
        nearest_named = (scene.named(naming.terms(text), (Sort.PAYMENT_METHOD,)) for text in around)
        return subject in next((methods for methods in nearest_named if methods), ())

    about = scene.about(mention, (Sort.PRODUCT,))
    is_beyond_our_words = scene.is_translated and not about.is_explicit and bool(mention.phrase.terms.naming)
    if subject.sort == Sort.PASSAGE:
        if REDUCTION.search(mention.clause.text) and not cues.DISCOUNT_WORD.search(fold(subject.name)):
            return False  # as with "el peso puede variar un 10%"
        own_words = naming.terms(subject.name).all
        nearby = around[1:2] if about.is_explicit else around[1:]
        return is_beyond_our_words or any(own_words & naming.terms(text).all for text in nearby)
    if ON_EVERYTHING.search(mention.clause.text) and not OF_ONE_KIND.search(mention.clause.text):
        return False
    if subject.sort == Sort.OFFER:
        return not about.is_explicit and bool(naming.shared(naming.terms(mention.sentence), subject))
    in_sentence = about.subjects or scene.named(naming.terms(mention.sentence), (Sort.PRODUCT,))
    return is_beyond_our_words or subject in in_sentence


def _compares(mention: Mention, amounts: list[Checked]) -> bool:
    """As in "un 6% más caro", of two amounts in the reply."""
    if mention.figure.kind != Kind.PERCENT or not COMPARISON.search(mention.clause.text):
        return False
    values = {one.value for one in amounts if one.value and not one.is_theirs}
    gaps = (abs(one - other) / one * 100 for one, other in itertools.permutations(values, 2))
    return any(abs(gap - mention.figure.value) <= Decimal("0.5") for gap in gaps)
