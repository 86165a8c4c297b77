"""Every amount must be what the evidence has for the thing that it is said of, or be worked out right."""

from decimal import Decimal

from conversations.evidence import Amount, Sort, Subject
from conversations.turns.review import arithmetic, repeats, roles
from conversations.turns.review.arithmetic import Checked, Sum
from conversations.turns.review.reading import figures, mentions, naming
from conversations.turns.review.reading.mentions import Mention, Phrase
from conversations.turns.review.scene import About, Scene, is_in_name


def check(scene: Scene) -> tuple[list[Checked], list[Mention]]:
    """The amounts that are right, and those that are not. A total may come before its parts, so it takes rounds."""
    right: list[Checked] = []
    left = []
    for mention in mentions.amounts(scene.reply):
        about = scene.about(mention)
        if amount := _backing(mention, about, scene):
            right.append(Checked(mention, amount.subject, is_unit_price=amount.least is not None))
        elif repeats.is_only_repeated(mention, scene):
            right.append(Checked(mention, is_theirs=True))
        else:
            left.append((mention, about))
    while True:
        still_left = []
        for mention, about in left:
            if worked_out := Sum(mention, about, right, scene).check():
                right.append(worked_out)
            else:
                still_left.append((mention, about))
        if len(still_left) == len(left):
            return right, [mention for mention, _about in left]
        left = still_left


def _backing(mention: Mention, about: About, scene: Scene) -> Amount | None:
    with_its_value = [amount for amount in scene.evidence.amounts if amount.value == mention.figure.value]
    return next((amount for amount in with_its_value if _backs(amount, mention, about, scene)), None)


def _backs(amount: Amount, mention: Mention, about: About, scene: Scene) -> bool:
    subject = amount.subject
    if subject is None:
        return True
    if amount.is_of_an_order and not roles.ORDER.search(figures.simplified(f"{scene.reply}\n{scene.question}")):
        return False
    if subject.sort == Sort.SALE:
        return arithmetic.may_combine(mention, about, scene) or not about.is_explicit
    if subject.sort == Sort.PASSAGE:
        return not about.is_explicit or _says_more_than_the_settings(subject, about)
    if subject.sort == Sort.PRODUCT and _cannot_be_one_price(amount, mention, about, scene):
        return False
    if about.subjects:
        return subject in about.subjects
    # It is said of something that we do not recognise: a nickname, or a name in another language.
    in_the_chat = naming.terms(f"{scene.reply}\n{scene.question}")
    return subject.sort == Sort.PRODUCT or subject in scene.named(
        in_the_chat, (subject.sort,), sentence=mention.sentence
    )


def _says_more_than_the_settings(passage: Subject, about: About) -> bool:
    """ "La picada de jamón" is what a document prices, although the catalogue has ham. "El jamón" is not."""
    assert about.source
    said = about.source.terms
    covered = {term for subject in about.subjects for term in naming.shared(said, subject)}
    return bool(naming.shared(said, passage) - covered - said.sizes)


def _cannot_be_one_price(amount: Amount, mention: Mention, about: About, scene: Scene) -> bool:
    """As in "tres botellas son…", or in the total of several things."""
    assert amount.subject
    clause = mention.clause
    if amount.least is None or roles.EACH.search(clause.text) or roles.AT.search(mention.phrase.text):
        return False
    if roles.SAVING_OR_SHORTFALL.search(clause.text) and not about.is_explicit:
        return True
    if roles.TOTAL.search(clause.text) and not about.is_explicit:
        priced_before = [phrase for phrase in mention.earlier if "¤" in phrase.text]
        return len(priced_before) > 1 or bool(scene.amounts_about(Sort.SALE))
    quantity = _quantity_priced(clause, amount.subject)
    if quantity in (None, 1) or amount.least > 1:
        return False
    has_its_total = any(figure.value == amount.value * quantity for figure in figures.find(scene.reply))
    has_an_offer = any(one.subject == amount.subject and one.buy for one in scene.evidence.discounts)
    return not (has_its_total or has_an_offer)


def _quantity_priced(clause: Phrase, product: Subject) -> Decimal | None:
    leading = clause.leading_quantity
    if leading is None or is_in_name(leading, product) or leading.start > clause.text.index("¤"):
        return None
    return leading.of(is_measured=product.is_measured)
