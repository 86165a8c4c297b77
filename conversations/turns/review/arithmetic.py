"""Whether an amount follows from others in its reply and the quantities in play.

Each operation takes only the operands that the reply's own words point to. With every known price as an operand, some
mix of them would reach almost any number.
"""

import functools
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from conversations.evidence import Amount, Discount, Sort, Subject
from conversations.turns.review import roles
from conversations.turns.review.reading import figures, mentions, naming, quantities
from conversations.turns.review.reading.mentions import Mention, Phrase
from conversations.turns.review.scene import About, Scene, quantities_of

CENT = Decimal("0.01")
ZERO = Decimal(0)
MOST_OPTIONAL_TERMS = 10
MOST_PRICES_FOR_A_NAME = 3  # with more, "dos vinos" is too vague to be added up
MOST_TOTALS = 5000
ROUGH_MARGIN = Decimal("0.01")  # of "unos $ 4.300"

Term = set[Decimal]  # the values that one part of a sum may have
Candidate = tuple[Decimal, Subject | None]  # a right result, and the product that it is for, if one


@dataclass(frozen=True)
class Checked:
    """An amount of the reply that was found right."""

    mention: Mention
    subject: Subject | None = None
    is_unit_price: bool = False
    is_theirs: bool = False  # the customer's own figure, repeated
    is_worked_out: bool = False

    @property
    def value(self) -> Decimal:
        return self.mention.figure.value

    @property
    def is_of_a_product(self) -> bool:
        return self.subject is not None and self.subject.sort in (Sort.PRODUCT, Sort.BUNDLE)


def may_combine(mention: Mention, about: About, scene: Scene) -> bool:
    """False for what is plainly said to be the price of one thing, which no total or difference can back."""
    clause = f"{mention.wording} {about.source.text if about.source and about.is_explicit else ''}"
    if not about.subjects or roles.TOTAL.search(clause) or roles.DIFFERENCE.search(clause):
        return True
    source = about.source if about.source and not about.is_explicit else mention.phrase
    return len(_items(source.parts(), scene)) > 1 or (not about.is_explicit and not roles.EACH.search(clause))


@dataclass
class Sum:
    """One amount that no evidence backs, and the ways in which it may have been worked out."""

    mention: Mention
    about: About
    right: list[Checked]
    scene: Scene

    def check(self) -> Checked | None:
        operations = (self._multiples, self._unit_prices, self._totals, self._differences, self._percentages)
        for value, subject in itertools.chain.from_iterable(operation() for operation in operations):
            if value > 0 and self._is_written_as(value):
                return Checked(self.mention, subject, is_worked_out=True)
        return None

    # The operations

    def _multiples(self) -> Iterator[Candidate]:
        """Three bottles, or a quarter of a kilo."""
        if roles.EACH.search(self._clause) and not self.mention.clause.quantities:
            return
        if (
            roles.ALL_OF_THEM.search(self._clause)
            and len({one.subject for one in self._stated if one.is_of_a_product}) > 1
        ):
            return
        for price in self._prices():
            for quantity in self._quantities(price.subject):
                if price.is_charged_for(quantity):
                    yield price.value * quantity, price.subject
                    for offer in self._offers_on(price.subject):
                        if offer.buy:
                            free = quantity // offer.buy * (offer.buy - offer.pay)
                            yield price.value * (quantity - free), price.subject

    def _unit_prices(self) -> Iterator[Candidate]:
        """A box divided by what it holds, or a total by its quantity."""
        if not roles.EACH.search(self.mention.phrase.text):
            return
        for price in self._prices():
            if price.subject:
                for held in quantities.find(figures.simplified(price.subject.name)):
                    yield price.value / (held.measure or held.number), price.subject
                for offer in self._offers_on(price.subject):
                    if offer.buy:
                        yield price.value * offer.pay / offer.buy, price.subject
        for total in self._stated:
            if not total.is_unit_price:
                in_play = self._quantities(total.subject) | quantities_of(total.mention.phrase, total.subject)
                yield from ((total.value / quantity, total.subject) for quantity in in_play)

    def _totals(self) -> Iterator[Candidate]:
        """All the products that are being spoken of, and any of the reply's other amounts."""
        others = [one for one in self._stated if not one.is_of_a_product]
        if not may_combine(self.mention, self.about, self.scene):
            yield from ((total, None) for total in _sums([], [_signed(one) for one in others if not one.subject]))
            return
        optional = [_signed(one) for one in others if not (one.subject and one.subject.sort == Sort.THRESHOLD)]
        if fees := {amount.value for amount in self._named_in_sentence(Sort.DELIVERY)}:
            optional.append(fees)
        for products in [*self._baskets(), []]:
            yield from ((total, None) for total in _sums(products, optional))

    def _differences(self) -> Iterator[Candidate]:
        is_said_to_be_one = roles.DIFFERENCE.search(self._clause) and not roles.GRANTED.search(self._clause)
        if is_said_to_be_one:
            operands = {value for one in self.right for value in self._values(one)}
            operands |= {amount.value for amount in self._named_in_sentence(Sort.PRODUCT, Sort.THRESHOLD)}
            operands |= {amount.value for amount in self.scene.amounts_about(Sort.SALE) if amount.value}
            if len(operands) == 1:  # "es $ 300 más caro" than another of its kind
                kinds = {naming.terms(product.name).naming[:1] for product in self.about.products}
                prices = self.scene.amounts_about(Sort.PRODUCT)
                alike = {
                    one.value for one in prices if one.subject and naming.terms(one.subject.name).naming[:1] in kinds
                }
                yield from ((abs(min(operands) - value), None) for value in alike)
        else:
            operands = {one.value for one in self._stated if not one.is_unit_price}
            if self.about.is_explicit and not roles.DIFFERENCE.search(self._clause):
                operands = {one.value for one in self._stated if not one.subject and not one.is_worked_out}
        yield from ((abs(one - other), None) for one, other in itertools.combinations(operands, 2))

    def _percentages(self) -> Iterator[Candidate]:
        """An amount after a discount or a surcharge, or that part of it."""
        if not any(rate.percent for rate in self.scene.evidence.discounts):
            return
        bases: list[Candidate] = [(price.value, price.subject) for price in self._prices()]
        bases += self._multiples()
        if may_combine(self.mention, self.about, self.scene):
            bases += [(value, one.subject) for one in self._stated for value in self._values(one)]
            bases += [(total, None) for products in self._baskets() for total in _sums(products, [])]
            bases += [(amount.value, None) for amount in self.scene.amounts_about(Sort.SALE)]
        general = self._general_rates()
        for base, subject in bases:
            for rate in [*general, *self._offers_on(subject)]:
                if rate.percent:
                    part = base * rate.percent / 100
                    yield (base + part if rate.is_surcharge else base - part), subject
                    if roles.DIFFERENCE.search(self._clause):
                        yield part, None

    # Their operands

    @property
    def _clause(self) -> str:
        return self.mention.wording

    @functools.cached_property
    def _stated(self) -> list[Checked]:
        return sorted((one for one in self.right if not one.is_theirs), key=lambda one: one.mention.figure.start)

    def _prices(self) -> list[Amount]:
        """Of what it is said of. If that is nothing that we recognise, of any product in the chat."""
        if self.about.subjects:
            own = [amount for subject in self.about.subjects for amount in self.scene.amounts_of(subject)]
        else:
            own = self.scene.amounts_about(Sort.PRODUCT)
        from_documents = [
            Amount(one.value, one.subject) for one in self._stated if one.subject and one.subject.sort == Sort.PASSAGE
        ]
        unit_prices = [amount for amount in own if amount.least is not None and not amount.is_of_an_order]
        return [*unit_prices, *from_documents, *self.scene.amounts_of(None)]

    def _quantities(self, subject: Subject | None) -> set[Decimal]:
        """Those of its own words. With none, those given a little earlier, or by the customer."""
        for phrase in (self.mention.clause, self.mention.phrase):
            if own := quantities_of(phrase, subject):
                return own
        just_before = {one for phrase in self.mention.earlier[:1] for one in quantities_of(phrase, subject)}
        where_named = quantities_of(self.about.source, subject) if self.about.source else set()
        return just_before | where_named | self.scene.quantities_asked_for(subject)

    def _values(self, one: Checked) -> Term:
        """What a stated amount adds to a total: in "dos a $ 4.900", twice that."""
        if not one.is_unit_price:
            return {one.value}
        leading = one.mention.phrase.parts()[-1].leading_quantity or one.mention.phrase.leading_quantity
        own = leading.of(is_measured=one.subject.is_measured) if leading and one.subject else None
        in_play = {own} if own else {Decimal(1), *self.scene.quantities_asked_for(one.subject)}
        return {_to_cents(one.value * quantity) for quantity in in_play}

    def _baskets(self) -> Iterator[list[Term]]:
        """The sets of products that it may be the total of. A total leaves none of its set out."""
        priced = [one for one in self._stated if one.is_of_a_product]
        if self.about.is_explicit and self.about.products:
            priced = [one for one in priced if one.subject in self.about.subjects or self._is_in_sentence(one)]
        start = self.mention.figure.start
        totals_before = [one.mention.figure.start for one in self._stated if one.is_worked_out and not one.subject]
        since = max((position for position in totals_before if position < start), default=-1)
        yield self._by_product(priced)
        yield self._by_product([one for one in priced if since < one.mention.figure.start < start])
        yield self._by_product([one for one in priced if self._is_in_sentence(one)])

        yield _items(Phrase(self.mention.sentence_so_far).parts(), self.scene)
        if not priced and not self.about.is_explicit:
            yield _items([item for phrase in self.mention.earlier for item in phrase.parts()], self.scene)
            for text in self.scene.customer_said[:2]:
                yield _items(mentions.items(text), self.scene)

    def _by_product(self, priced: list[Checked]) -> list[Term]:
        terms: dict[Subject | None, Term] = {}
        for one in priced:
            terms.setdefault(one.subject, set()).update(self._values(one))
        return list(terms.values())

    def _is_in_sentence(self, one: Checked) -> bool:
        return one.mention.sentence == self.mention.sentence

    def _named_in_sentence(self, *sorts: Sort) -> list[Amount]:
        sentence = self.mention.sentence
        parts = Phrase(sentence).parts(mentions.PAUSE)
        subjects = {one for part in parts for one in self.scene.named(part.terms, sorts, sentence=sentence)}
        return [amount for subject in subjects for amount in self.scene.amounts_of(subject)]

    def _offers_on(self, subject: Subject | None) -> list[Discount]:
        if subject is None or subject.sort != Sort.PRODUCT:
            return []
        offers = [one for one in self.scene.evidence.discounts if one.subject == subject]
        return [one for one in offers if one.least <= max(self._quantities(subject), default=1)]

    def _general_rates(self) -> list[Discount]:
        """Those that are on no product in particular, and that the reply states or whose payment method it names."""
        stated = {figure.value for figure in figures.find(self.scene.reply) if figure.kind == figures.Kind.PERCENT}
        methods = self.scene.named(naming.terms(self.mention.sentence), (Sort.PAYMENT_METHOD,))
        rates = []
        for rate in self.scene.evidence.discounts:
            sort = rate.subject.sort if rate.subject else None
            if sort == Sort.PAYMENT_METHOD and methods:
                applies = rate.subject in methods
            else:
                applies = sort not in (Sort.PRODUCT, Sort.OFFER) and rate.percent in stated
            if applies:
                rates.append(rate)
        return rates

    def _is_written_as(self, value: Decimal) -> bool:
        """To the cent, with its cents dropped, or rounded further if the reply says that it is rough."""
        written = self.mention.figure.value
        if roles.ROUGHLY.search(self._clause) and written % 10 == 0:
            return abs(written - value) <= value * ROUGH_MARGIN
        return written == _to_cents(value) or (written % 1 == 0 and value >= 100 and abs(written - value) < 1)


def _items(parts: list[Phrase], scene: Scene) -> list[Term]:
    """What each of the parts that name a product comes to, as "dos Alto Cerro" does."""
    terms: dict[tuple[Subject, ...], Term] = {}
    for part in parts:
        products = scene.named(part.terms, (Sort.PRODUCT,))
        values = set()
        for product in products:
            for quantity in quantities_of(part, product) or {Decimal(1)}:
                prices = [one for one in scene.amounts_of(product) if one.least is not None and not one.is_of_an_order]
                values |= {_to_cents(one.value * quantity) for one in prices if one.is_charged_for(quantity)}
        if products:
            terms.setdefault(tuple(products), values if len(values) <= MOST_PRICES_FOR_A_NAME else set())
    return list(terms.values())


def _signed(one: Checked) -> Term:
    may_be_taken_off = roles.DIFFERENCE.search(one.mention.wording) or one.mention.lead.rstrip("$ ").endswith("-")
    return {one.value, -one.value} if may_be_taken_off else {one.value}


def _sums(needed: list[Term], optional: list[Term]) -> set[Decimal]:
    """Of two values or more: one of each needed term, and one or none of each optional one."""
    reached = {(ZERO, 0)}  # each sum, and whether it has none, one or several values
    for term in [*needed, *({ZERO, *term} for term in optional[-MOST_OPTIONAL_TERMS:])]:
        reached = {(total + value, min(2, count + bool(value))) for total, count in reached for value in term}
        if len(reached) > MOST_TOTALS:
            return set()
    return {total for total, count in reached if count > 1}


def _to_cents(value: Decimal) -> Decimal:
    return value.quantize(CENT, ROUND_HALF_UP)
