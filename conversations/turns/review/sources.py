"""Gathers the evidence for a reply: the skills' facts as they are now, and the figures in texts that we trust."""

import dataclasses
import re
from collections.abc import Iterator
from decimal import Decimal

from conversations.context import TurnContext
from conversations.evidence import Amount, Discount, Event, Evidence, Happened, Sort, Subject
from conversations.models import Message
from conversations.outbound import formatting
from conversations.turns.review import claims, discounts
from conversations.turns.review.reading import figures, mentions, naming, numerals
from conversations.turns.review.reading.figures import Figure, Kind
from conversations.turns.review.reading.mentions import Mention, Phrase
from conversations.turns.review.scene import Scene
from knowledge import findings
from skills_app import registry

# A price table often names its currency only once, in its header.
BARE_CELL = re.compile(rf"(?<=\|)\s*({numerals.DIGITS})\s*(?=\|)")


def scene(reply: str, ctx: TurnContext) -> Scene:
    messages = [*ctx.earlier, *ctx.pending]
    customer_said = [message.said for message in reversed(messages) if message.inbound]
    staff_texts = _by_staff(messages)
    documents = list(_documents(ctx, messages))

    notices = {message.text for message in messages if message.author == Message.Author.SYSTEM}

    evidence = Evidence()
    texts = [reply, ctx.text, *staff_texts, *(text for _heading, text in documents if text not in notices)]
    for from_a_skill in registry.evidence(ctx, "\n".join(texts)):
        evidence.add(from_a_skill)
    settings = Scene("", evidence, [])
    from_texts = [_vouched(ctx), *(_from_document(heading, text, settings) for heading, text in documents)]
    from_texts += [_from_staff(message, settings, customer_said) for message in messages if message.text in staff_texts]
    for found in from_texts:
        evidence.add(found)
    return Scene(
        reply,
        evidence,
        customer_said,
        question=ctx.text,
        we_said=tuple(message.text for message in messages if message.direction == Message.Direction.OUT),
        is_translated=ctx.business.reply_language != ctx.business.language,
    )


def stored(sources: list[str]) -> list[list[str]]:
    """The figures in what tools vouched for, to keep on the turn for the rest of the episode."""
    found = {figure for source in sources for figure in figures.find(_with_signs(source)) if _is_usable(figure)}
    kept = {(Kind.MONEY if figure.is_amount else figure.kind, figure.value) for figure in found}
    return sorted([kind.value, str(value)] for kind, value in kept)


def _vouched(ctx: TurnContext) -> Evidence:
    """Nothing says what these are about, so they may be said of anything."""
    evidence = Evidence()
    for kind, value in [*stored(ctx.effects.sources), *(row for turn in ctx.earlier_turns for row in turn.figures)]:
        if kind == Kind.MONEY:
            evidence.amounts.append(Amount(Decimal(value)))
        else:
            evidence.discounts.append(discounts.of_figure(Figure(Kind(kind), Decimal(value), value)))
    return evidence


def _by_staff(messages: list[Message]) -> list[str]:
    """Their replies and hand-back notes. A quote that they sent is not among them: it counts only while it is open."""
    return [message.text for message in messages if message.author == Message.Author.STAFF and not message.options]


def _documents(ctx: TurnContext, messages: list[Message]) -> Iterator[tuple[str, str]]:
    """The heading and the text of whatever the business wrote beforehand, and which may be out of date."""
    earlier = [passage for turn in ctx.earlier_turns for passage in turn.passages]
    for passage in [*findings.passages_shown(ctx), *findings.still_published(earlier)]:
        yield passage["heading"], passage["text"]
    yield "", ctx.business.persona
    for message in messages:
        info = message.info
        if message.author == Message.Author.SYSTEM:
            yield "", message.text
        if info.choice and info.choice.reply:
            yield "", info.choice.reply
        if info.ad:
            yield info.ad.headline, f"{info.ad.headline}\n{info.ad.body}"


def _from_document(heading: str, text: str, settings: Scene) -> Evidence:
    """The catalogue and the settings outrank it: its figure for a thing counts only if they have none."""
    text = formatting.to_whatsapp(_with_signs(text))  # which puts each cell of a table beside its header
    known = settings.evidence
    evidence = Evidence()
    priced = {amount.subject for amount in known.amounts}
    for mention in mentions.amounts(text):
        subjects = _plainly_about(mention, settings, naming.PRICED) or [_passage(heading, mention)]
        evidence.amounts += [Amount(mention.figure.value, one) for one in subjects if one not in priced]
    for mention in mentions.discounts(text):
        said = discounts.read(mention)
        sorts = (Sort.PAYMENT_METHOD, Sort.PRODUCT)
        subjects = _plainly_about(mention, settings, sorts) or [_passage(heading, mention)]
        settled = {one.subject for one in known.discounts if bool(one.buy) == bool(said.buy)}
        if settled.isdisjoint(subjects):
            evidence.discounts += [dataclasses.replace(said, subject=subject) for subject in subjects]
    charges_for_delivery = any(amount.value for amount in settings.amounts_about(Sort.DELIVERY))
    if not charges_for_delivery and any(claim.event == Event.FREE_DELIVERY for claim in claims.find(text)):
        evidence.happened.add(Happened(Event.FREE_DELIVERY))
    return evidence


def _from_staff(message: Message, settings: Scene, customer_said: list[str]) -> Evidence:
    """They outrank everything. But a note often retells what the customer asked for, so there that does not count."""
    is_a_note = message.direction == Message.Direction.NOTE
    theirs = {figure.value for text in customer_said for figure in figures.find(text) if figure.kind != Kind.NUMBER}
    evidence = Evidence()
    for mention in [*mentions.amounts(message.text), *mentions.discounts(message.text)]:
        figure = mention.figure
        if not _is_usable(figure) or (is_a_note and figure.value in theirs):
            continue
        subjects: list[Subject | None] = [*_plainly_about(mention, settings, naming.PRICED)] or [None]
        if figure.is_amount:
            evidence.amounts += [Amount(figure.value, subject, least=Decimal(0)) for subject in subjects]
        else:
            said: Discount = discounts.read(mention)
            products = [subject for subject in subjects if subject and subject.sort == Sort.PRODUCT]
            evidence.discounts += [dataclasses.replace(said, subject=product) for product in products] or [said]
    for claim in claims.find(message.text):
        evidence.happened |= claim.happened() | {Happened(claim.event)}
    return evidence


def _plainly_about(mention: Mention, settings: Scene, sorts: tuple[Sort, ...]) -> list[Subject]:
    """The subjects that its words begin with and mostly name. "Picada de jamón y queso" names ham, but not plainly."""
    opening = next((part for part in mention.phrase.parts(mentions.PAUSE) if part.terms.naming), None)
    if opening is None:
        opening = next((phrase for phrase in mention.earlier[:1] if phrase.terms.naming), Phrase(""))
    said = opening.terms
    found = []
    for subject in settings.named(said, sorts, sentence=mention.sentence_so_far):
        own = naming.shared(said, subject) - said.sizes
        if said.naming[0] in own and len(own) * 2 >= len(set(said.naming)):
            found.append(subject)
    return found


def _passage(heading: str, mention: Mention) -> Subject:
    return Subject(Sort.PASSAGE, f"{mention.sentence} {heading}")


def _with_signs(text: str) -> str:
    return BARE_CELL.sub(r" $ \1 ", text)


def _is_usable(figure: Figure) -> bool:
    return (figure.is_amount or figure.is_discount) and figure.value != figures.UNREADABLE
