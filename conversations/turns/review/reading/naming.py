"""Which subjects some words name."""

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass

from common.text import fold, sound, words
from conversations.evidence import Sort, Subject
from knowledge.language import STOP_WORDS

# What any sentence about a price has. These say nothing of what is being priced.
PRICE_TALK = """
    sale salen saldria saldrian cuesta cuestan costaria vale valen valor precio precios costo importe monto queda quedan
    quedo quedaria quedarian serian estaria dejo dejamos hago hacemos tenemos tendria llevas llevando llevar llevo
    comprando pagas pagando pagar pago abonando cobra cobramos van va viene vienen solo apenas aprox aproximadamente
    ahora hoy actualmente semana dale listo bien perfecto claro genial bueno decia dije decis dijiste cada c final
    peso pesos dolares euros lucas mangos ars usd iva incluido total descuento rebaja recargo gratis cargo oferta promo
    quiero dame mandame pasame cuanto mismo todo toda todos todas ambos ambas juntos menos
    cost costs price prices priced come comes get each per just only now today currently sure yes ok off discount
    surcharge free over dollars both together altogether all half more less re ll d
"""
# A size or a container tells two products apart, but names none by itself.
PACKAGING = """
    unidad unidades caja cajas
    botella botellas lata latas paquete paquetes bolsa bolsas pack packs bulto bultos fardo fardos frasco frascos
    unit units box boxes bottle bottles can cans bag bags
"""
MEASURES = "kg kgs k kilo kilos g gr grs gramos grams l lt lts litro litros ml cc m metro metros x u"
IGNORED = (STOP_WORDS["spanish"] | STOP_WORDS["english"]).union(PRICE_TALK.split(), MEASURES.split())
TOKEN = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)?")
# "Sin el combo" and "sin envío" speak of everything but that.
LEFT_OUT = re.compile(r"\b(?:sin|fuera del?|without) (?:el |la |the )?(?:combo|envio|bundle|delivery|shipping)\b")
PRICED = (Sort.PRODUCT, Sort.BUNDLE, Sort.DELIVERY, Sort.THRESHOLD)


@dataclass(frozen=True)
class Terms:
    """A text's words as they sound, so that a plural or a slip of spelling still matches."""

    naming: tuple[str, ...] = ()  # in their order
    sizes: frozenset[str] = frozenset()  # numbers and packaging

    @functools.cached_property
    def all(self) -> frozenset[str]:
        return self.sizes.union(self.naming)


@functools.lru_cache(maxsize=4096)
def terms(text: str) -> Terms:
    naming = []
    sizes = set()
    for token in TOKEN.findall(LEFT_OUT.sub("", fold(text))):
        if token[0].isdigit():
            sizes.add(token.replace(",", "."))
        elif token in PACKAGING.split():
            sizes.add(sound(token))
        elif token not in IGNORED:
            naming.append(sound(token))
    return Terms(tuple(naming), frozenset(sizes))


def shared(said: Terms, subject: Subject) -> frozenset[str]:
    """The terms of `said` that are the subject's. None count unless one of them is more than a size."""
    own = terms(subject.name)
    return said.all & own.all if set(said.naming) & set(own.naming) else frozenset()


def named(said: Terms, subjects: Iterable[Subject], *, sentence: str) -> list[Subject]:
    """Those that the words fit best: "malbec" names every Malbec, and "malbec Alto Cerro" only one.

    So a subject is left out when another has all of its words that were said, and more. Sizes only break a tie.
    """
    in_sentence = {sound(word) for word in words(sentence)}
    matches = {}
    for subject in subjects:
        is_meant = not subject.only_with or any(sound(word) in in_sentence for word in words(subject.only_with))
        if is_meant and (common := shared(said, subject)):
            matches[subject] = common
    distinct = set(matches.values())

    def fits_worse(one: frozenset[str], other: frozenset[str]) -> bool:
        return one < other or one - said.sizes < other - said.sizes

    best = [subject for subject, common in matches.items() if not any(fits_worse(common, other) for other in distinct)]

    # "La leche" is the milk, and not the dulce de leche.
    headed = {matches[subject] for subject in best if _is_headed(subject, matches[subject])}
    return [
        subject
        for subject in best
        if subject.sort != Sort.PRODUCT or matches[subject] not in headed or _is_headed(subject, matches[subject])
    ]


def _is_headed(subject: Subject, common: frozenset[str]) -> bool:
    return subject.sort == Sort.PRODUCT and terms(subject.name).naming[0] in common
