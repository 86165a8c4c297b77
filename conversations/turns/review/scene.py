"""A reply beside its evidence: what each of its figures is said of, and the quantities in play."""

import functools
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal

from conversations.evidence import Amount, Evidence, Sort, Subject
from conversations.turns.review.reading import mentions, naming
from conversations.turns.review.reading.mentions import Mention, Phrase
from conversations.turns.review.reading.naming import Terms
from conversations.turns.review.reading.quantities import Quantity


@dataclass(frozen=True)
class About:
    """What a figure is said of."""

    subjects: tuple[Subject, ...] = ()
    is_explicit: bool = False  # its own words name them, and not an earlier sentence or the question
    source: Phrase | None = None  # the words that do

    @property
    def products(self) -> list[Subject]:
        return [subject for subject in self.subjects if subject.sort == Sort.PRODUCT]


@dataclass
class Scene:
    reply: str
    evidence: Evidence
    customer_said: list[str]  # in this episode, the newest first
    question: str = ""  # the messages being answered
    we_said: tuple[str, ...] = ()
    is_translated: bool = False  # the chat is not in the language of the catalogue and the documents

    def __post_init__(self) -> None:
        # A long list asks the same questions for each of its amounts, and would take seconds without these.
        self.named = functools.cache(self._named)
        self.quantities_asked_for = functools.cache(self._quantities_asked_for)
        self._by_term: dict[str, list[Subject]] = defaultdict(list)
        for subject in self.evidence.all_subjects():
            for term in set(naming.terms(subject.name).naming):
                self._by_term[term].append(subject)
        self._by_subject: dict[Subject | None, list[Amount]] = defaultdict(list)
        for amount in self.evidence.amounts:
            self._by_subject[amount.subject].append(amount)

    @functools.cached_property
    def customers_items(self) -> list[Phrase]:
        return [item for text in self.customer_said for item in mentions.items(text) if item.quantities]

    def _named(self, said: Terms, sorts: tuple[Sort, ...], *, sentence: str = "") -> tuple[Subject, ...]:
        candidates = dict.fromkeys(one for term in said.naming for one in self._by_term[term] if one.sort in sorts)
        return tuple(naming.named(said, candidates, sentence=sentence))

    def about(self, mention: Mention, sorts: tuple[Sort, ...] = naming.PRICED) -> About:
        """What its own words name. If they have no noun, as in "sale $ 900", it is what was last spoken of."""
        sentence = mention.sentence_so_far
        for phrase in (mention.clause, mention.phrase):
            # Each part too, or in "la Coca y la Coca Zero salen…" the second would hide the first.
            parts = [phrase, *phrase.parts(mentions.AND)]
            if subjects := [one for part in parts for one in self.named(part.terms, sorts, sentence=sentence)]:
                return About(tuple(dict.fromkeys(subjects)), is_explicit=True, source=phrase)
        if mention.clause.terms.naming:
            return About()
        found: list[Subject] = []
        for phrase in [*mention.earlier, Phrase(" , ".join(item.text for item in mentions.items(self.question)))]:
            found += self.named(phrase.terms, sorts, sentence=sentence)
            # Without its sizes too: after "la botella sale…", a price may be that of the box.
            found += self.named(Terms(phrase.terms.naming), (Sort.PRODUCT,))
            if any(subject.sort != Sort.THRESHOLD for subject in found):  # a minimum is that of something before it
                return About(tuple(dict.fromkeys(found)), source=phrase)
        return About(tuple(found))

    def amounts_of(self, subject: Subject | None) -> list[Amount]:
        return self._by_subject[subject]

    def amounts_about(self, *sorts: Sort) -> list[Amount]:
        return [amount for amount in self.evidence.amounts if amount.subject and amount.subject.sort in sorts]

    def _quantities_asked_for(self, subject: Subject | None) -> frozenset[Decimal]:
        """Those that the customer gave for it, or for nothing in particular."""
        found: set[Decimal] = set()
        for item in self.customers_items:
            products = self.named(item.terms, (Sort.PRODUCT,))
            if subject is None or subject.sort != Sort.PRODUCT or not products or naming.shared(item.terms, subject):
                found |= quantities_of(item, subject)
        return frozenset(found)


def quantities_of(phrase: Phrase, subject: Subject | None) -> set[Decimal]:
    """How much of the subject the phrase speaks of. A number that is part of its name says nothing of that."""
    if subject is None:
        return {number for one in phrase.quantities for number in (one.number, one.measure) if number}
    is_measured = subject.is_measured
    own = [one for one in phrase.quantities if one == phrase.leading_quantity or not is_in_name(one, subject)]
    return {number for one in own if (number := one.of(is_measured=is_measured))}


def is_in_name(quantity: Quantity, subject: Subject) -> bool:
    return f"{quantity.number:f}" in naming.terms(subject.name).sizes
