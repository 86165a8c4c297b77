"""Finds products, however they are asked for.

The products that have every word are the matches. They are ordered by a list of preferences, each of which is a set
of ids. It is all done with operations on sets, so a word that thousands of products have costs little.
"""

import functools
import itertools
import operator
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce

from commerce.catalogue import index as indexing
from commerce.catalogue import terms, wording
from commerce.catalogue.index import BY_MEASURE, IN_STOCK, WORD_PARTS, Index, Part
from commerce.catalogue.terms import Term
from commerce.catalogue.wording import Query
from commerce.models import OrderLine, Price, Product
from commerce.models.catalogue import Family
from common.text import plain
from conversations.models import Client

MOST_WORDS = 12
MOST_PURCHASES = 500  # the client's latest order lines, whose products are preferred
MOST_NAMED_BY_A_CLAUSE = 20
MOST_NAMED = 300
SHORTEST_NAMING_WORD = 3
Ids = AbstractSet[int]


@dataclass(frozen=True)
class FoundProducts:
    match: str  # all_terms, any_term or none
    products: list[Product]
    total: int


class Ranking(NamedTuple):
    match: str
    ids: list[int]  # the best, in order
    total: int


def search(
    query: str,
    *,
    limit: int,
    offset: int = 0,
    section: str = "",
    max_price: Decimal | None = None,
    client: Client | None = None,
    by_family: bool = False,
) -> FoundProducts:
    """With no words in `query`, the whole catalogue or section. The prices and purchases are `client`'s.

    With `by_family`, the variants of a product count as one, and the best of them stands for it.
    """
    within = _priced_up_to(max_price, client) if max_price is not None else None
    [ranking] = rank([query], most=offset + limit, section=section, within=within, client=client, by_family=by_family)
    return FoundProducts(ranking.match, load(ranking.ids[offset:]), ranking.total)


def rank(
    queries: list[str],
    *,
    most: int,
    section: str = "",
    within: Ids | None = None,
    client: Client | None = None,
    by_family: bool = False,
    cautiously: bool = False,
) -> list[Ranking]:
    """Search `cautiously` for text that may not be about any product. It then guesses less."""
    index = indexing.current()
    synonyms = terms.synonyms()
    with index.lock:
        if section:
            in_section = _in_section(section, index)
            within = in_section if within is None else within & in_section
        searches = [_Search(query, index, synonyms, within, cautiously=cautiously) for query in queries]
    # Read with no lock held, and only if it can change an order.
    bought = _bought_by(client) if client and any(len(one.ids) > 1 for one in searches) else frozenset()
    with index.lock:
        return [one.ranking(most, bought, by_family=by_family) for one in searches]


def load(ids: list[int]) -> list[Product]:
    """Those that are on sale, each once and in this order, with their prices."""
    products = Product.objects.filter(active=True).select_related("sale").prefetch_related("prices").in_bulk(ids)
    return [products[pk] for pk in dict.fromkeys(ids) if pk in products]


def one_of_each_family(ids: Iterable[int], families: Mapping[int, Family | None]) -> Iterator[int]:
    """The first of each, and every product that is in none."""
    seen = set()
    for pk in ids:
        family = families.get(pk) or pk
        if family not in seen:
            seen.add(family)
            yield pk


def each_family_once(products: list[Product]) -> list[Product]:
    by_id = {product.pk: product for product in products}
    return [by_id[pk] for pk in one_of_each_family(by_id, {product.pk: product.family for product in products})]


def with_sku(sku: str) -> list[int]:
    index = indexing.current()
    with index.lock:
        return sorted(index.having(Part.CODE, wording.code(sku)))


def named_in(text: str) -> list[int]:
    """The products that some clause of a text names: by what it is, by its brand, or by two of its words.

    One other word is too little, because in a large catalogue nearly any word is part of some product's name.
    """
    index = indexing.current()
    found: list[int] = []
    with index.lock:
        for clause in dict.fromkeys(re.split(r"[\n;$]|[.,](?!\d)| y | and ", text)):
            words = [word for word in set(wording.of_product(clause).words) if len(word) >= SHORTEST_NAMING_WORD]
            *by_two_or_more, _by_one = _by_how_many([index.having(Part.NAME, word) for word in words]) or [set()]
            by_itself = set().union(*(index.having(part, word) for word in words for part in (Part.KIND, Part.BRAND)))
            named = by_itself.union(*by_two_or_more)
            found += itertools.islice(_in_order(named, by_two_or_more, index), MOST_NAMED_BY_A_CLAUSE)
    return list(dict.fromkeys(found))[:MOST_NAMED]


class _Search:
    """One query. Its methods need the index's lock."""

    def __init__(
        self, text: str, index: Index, synonyms: terms.Synonyms, within: Ids | None, *, cautiously: bool
    ) -> None:
        self.index = index
        self.is_cautious = cautiously
        self.match = "all_terms"
        self.closest: list[Ids] = []  # preferences for how well the words fit
        self.query = _with_numbers_in_names(wording.of_query(text), index)
        self.terms = terms.of(self.query.words[:MOST_WORDS], index, synonyms, most_slips=1 if cautiously else 2)
        self.ids: Ids = set(index.having(Part.CODE, wording.code(text)))
        if not self.ids:
            self.ids = self._by_size(self._by_words(within))
        elif within is not None:
            self.ids &= within

    def ranking(self, most: int, bought: Ids, *, by_family: bool) -> Ranking:
        if not self.ids:
            return Ranking("none", [], 0)
        preferences = [*self.closest, *self._what_it_is(), *self._as_asked(), self._trait(IN_STOCK), bought]
        best = _in_order(self.ids & self.index.order.keys(), preferences, self.index, is_listing=not self.terms)
        families = self.index.families if by_family else {}
        variants = families.keys() & self.ids if families else set()
        total = len(self.ids) - len(variants) + len({families[pk] for pk in variants})
        return Ranking(self.match, list(itertools.islice(one_of_each_family(best, families), most)), total)

    def _by_words(self, within: Ids | None) -> Ids:
        """Those with every word, or failing that those with any, the most first."""
        if not self.terms:
            return set(self.index.order) if within is None else within
        each: list[Ids] = [term.ids(self.index, *WORD_PARTS) for term in self.terms]
        if within is not None:
            each = [ids & within for ids in each]
        with_all = functools.reduce(operator.and_, each)
        of_that_kind = self.terms[0].kinds(self.index) & each[0]
        if with_all and of_that_kind and not self._any_is_what_was_asked_for(with_all):
            self.match = "any_term"
            self.closest.append(of_that_kind)
            return with_all | of_that_kind
        if with_all:
            return with_all
        self.match = "any_term"
        *by_two_or_more, _by_one = _by_how_many(each)
        self.closest += by_two_or_more
        naming = [ids for term, ids in zip(self.terms, each, strict=True) if _names_something(term)]
        unwanted = [self.index.having(Part.NAME, term.absent) for term in self.terms if term.absent]
        found = set().union(*naming).difference(*unwanted)
        return found & self._plainly_named().union(*by_two_or_more) if self.is_cautious else found

    def _any_is_what_was_asked_for(self, ids: Ids) -> bool:
        """A "Sidra etiqueta blanca" that is shelved under "Vinos" has both words of "vino blanco", and is no wine."""
        index = self.index
        in_that_section = set.intersection(*(term.ids(index, Part.SECTION) for term in self.terms))
        kinds = [term.kinds(index) for term in self.terms]
        return not ids.isdisjoint(in_that_section.union(self.terms[0].ids(index, Part.NAME), *kinds))

    def _plainly_named(self) -> set[int]:
        """Those whose kind is among the words, or the whole of whose section or brand is."""
        words = self.query.words[:MOST_WORDS]
        runs = [" ".join(words[start:end]) for start, end in itertools.combinations(range(len(words) + 1), 2)]
        named = [self.index.having(part, run) for run in runs for part in (Part.WHOLE_BRAND, Part.WHOLE_SECTION)]
        return set().union(*named, *(term.kinds(self.index) for term in self.terms))

    def _by_size(self, ids: Ids) -> Ids:
        """Only those of the size that was asked for. If there is none, the other sizes are the next best thing."""
        query = self.query
        sizes: list[Ids] = [self.index.having(Part.SIZE, size) | self._trait(BY_MEASURE) for size in query.sizes]
        sizes += [self._with_number(number) for number in query.numbers]
        if not sizes:
            return ids
        of_that_size = set(ids).intersection(*sizes)
        if self.match == "all_terms" and (of_that_size or not self.terms):
            return of_that_size
        self.match = "any_term"
        self.closest += [*self._what_it_is()[:1], *sizes]
        return ids

    def _with_number(self, written: str) -> Ids:
        """The 900 of "aceite 900" is millilitres, the 2.25 of "coca 2.25" litres, and the 12 of "x12" a count."""
        number = Decimal(written)
        sizes = self.index.having(Part.SIZE, number) | self.index.having(Part.SIZE, number * 1000)
        return sizes | self.index.having(Part.NUMBER, written)

    def _what_it_is(self) -> list[Ids]:
        """Rice comes before an alfajor made of rice, and the water in "Aguas" before the hydrogen peroxide."""
        if not self.terms:
            return []
        index = self.index
        spelt_so = [term.ids(index, Part.NAME, Part.SECTION, exactly=True) for term in self.terms]
        in_its_name = [term.ids(index, Part.NAME) for term in self.terms]
        kinds = [term.kinds(index) for term in self.terms]
        sections = [term.ids(index, Part.SECTION) for term in self.terms]
        brands = [term.ids(index, Part.BRAND) for term in self.terms]
        is_named = set().union(*kinds, *brands, *sections)
        return [
            is_named,
            set.intersection(*spelt_so),
            kinds[0] | (sections[0] - in_its_name[0] if not kinds[0] else set()),
            set().union(*kinds),
            set.intersection(*in_its_name),
            index.having(Part.WHOLE_SECTION, " ".join(self.query.words)),  # "Leches", before "Leches saborizadas"
            *sections,
            *brands,
        ]

    def _as_asked(self) -> list[Ids]:
        """The packaging and the measure that came with the quantity: "6 latas de…", "medio kilo de…"."""
        preferences: list[Ids] = [self.index.having(Part.NAME, word) for word in self.query.packaging]
        if self.query.measure:
            preferences.append(self.index.having(Part.SIZE, self.query.measure * 1000) | self._trait(BY_MEASURE))
        return preferences

    def _trait(self, trait: str) -> Ids:
        return self.index.having(Part.TRAIT, trait)


def _with_numbers_in_names(query: Query, index: Index) -> Query:
    """In "7 up" the number is no count, and in "2 7up" no size."""
    if query.count_as_name and index.knows(query.count_as_name) and index.having(Part.BRAND, query.count_as_name):
        query.count = None
    for number, word in itertools.product(list(query.numbers), query.words):
        if index.knows(number + word) and number in query.numbers:
            query.numbers.remove(number)
    return query


def _names_something(term: Term) -> bool:
    return not term.absent and len(term.same[0][0]) >= SHORTEST_NAMING_WORD


def _by_how_many(each: Sequence[Ids]) -> list[Ids]:
    """The ids that are in all of these sets, then in at least one fewer, and so on down to one."""
    at_least: list[Ids] = []
    for ids in each:
        one_more = [ids, *(earlier & ids for earlier in at_least)]
        at_least = [more | same for more, same in zip(one_more, [*at_least, frozenset[int]()], strict=True)]
    return at_least[::-1]


def _in_order(ids: Ids, preferences: Sequence[Ids], index: Index, *, is_listing: bool = False) -> Iterator[int]:
    """Those in the first set come first. Each half is then split by the next, when it is reached."""
    if len(ids) > 1 and preferences:
        preferred, *rest = preferences
        yield from _in_order(ids & preferred, rest, index, is_listing=is_listing)
        yield from _in_order(ids - preferred, rest, index, is_listing=is_listing)
    elif is_listing:
        yield from sorted(ids, key=lambda pk: index.order[pk][1:])
    else:
        yield from sorted(ids, key=index.order.__getitem__)


def _in_section(name: str, index: Index) -> Ids:
    if exactly := index.having(Part.SECTION_NAME, plain(name)):
        return set(exactly)
    each = [term.ids(index, Part.SECTION) for term in terms.of(wording.of_product(name).words, index, {})]
    return set.intersection(*each) if each else set()


def _priced_up_to(most: Decimal, client: Client | None) -> Ids:
    products = Product.objects.filter(active=True)
    if client and client.category_id:
        theirs = Price.objects.filter(product=OuterRef("pk"), category=client.category_id, from_quantity=1)
        cheap = products.alias(paid=Coalesce(Subquery(theirs.values("amount")), "price")).filter(paid__lte=most)
    else:
        cheap = products.filter(price__lte=most)
    return set(cheap.values_list("pk", flat=True))


def _bought_by(client: Client) -> Ids:
    lines = OrderLine.objects.filter(order__conversation__client=client).order_by("-pk")
    return set(lines.values_list("product_id", flat=True)[:MOST_PURCHASES])
