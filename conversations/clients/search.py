"""The one search of the inbox, the list of clients and the list of tickets."""

import contextlib
import re
from dataclasses import dataclass
from typing import Self

from django.db.models import Func, Q, QuerySet, TextField
from django.db.models.lookups import Contains

from common.text import clean, fold, words
from conversations.clients import identity
from conversations.models import Alias, Business, Client, Ticket, TicketNote
from conversations.models.tickets import NOTE_WORDS, TICKET_WORDS
from conversations.models.words import having

LONGEST = 200
MOST_TERMS = 8
MOST_MATCHES = 300
SHORTEST_PHONE = 6  # digits; fewer are taken as the number of a ticket, a quote or an order
RECORD_WORDS = {
    "ticket": ("ticket", "caso", "case", "reclamo"),
    "order": ("order", "pedido", "orden"),
    "quote": ("quote", "presupuesto", "cotizacion"),
}
# "1015", "#1015", "ticket 1015" or "pedido nº 1015", once it is folded.
RECORD = re.compile(r"(?P<word>[a-z]+)?\s*(?P<sign>#|n[o°]?\.?|nro\.?|numero|number)?\s*(?P<number>[0-9]{1,9})")
BARE_TAX_ID = Func("tax_id", template="translate(lower(%(expressions)s), ' .-/', '')", output_field=TextField())
PHONE = re.compile(r"[0-9\s()+./-]+")


@dataclass(frozen=True)
class Search:
    terms: list[str]
    number: int | None = None  # of a ticket, a quote or an order
    kind: str = ""  # which of those, if they said
    is_only_a_number: bool = False  # it was written as one, so it is no phone and no word
    digits: str = ""  # when it looks like a phone, or a part of one
    phone: str = ""  # its key, when it is a whole one
    email: str = ""

    @classmethod
    def of(cls, typed: str) -> Self:
        text = fold(clean(typed[:LONGEST])).strip().removeprefix("whatsapp:")
        terms = words(text)[:MOST_TERMS]
        digits = re.sub(r"\D", "", text) if PHONE.fullmatch(text) else ""
        phone = _phone_key(text) if len(digits) >= SHORTEST_PHONE else ""
        record = RECORD.fullmatch(text)
        kind = next((kind for kind, names in RECORD_WORDS.items() if record and record["word"] in names), "")
        is_signed = record and (record["sign"] or record["word"] in ("n", "no", "nro", "numero", "number"))
        if record and (kind or is_signed or digits):
            return cls(terms, int(record["number"]), kind, not digits, digits, phone)
        return cls(terms, digits=digits, phone=phone, email=text if "@" in text else "")

    def number_of(self, kind: str) -> int | None:
        return self.number if self.kind in ("", kind) else None

    @property
    def may_end_at_a_number(self) -> bool:
        """Whether a record with that number is all that they can have meant."""
        return self.is_only_a_number or len(self.digits) < SHORTEST_PHONE


def clients(search: Search) -> Q:
    """Filters clients by their own details or by their tickets."""
    numbered = _numbered(search)
    if search.is_only_a_number or (numbered and search.may_end_at_a_number):
        return Q(conversation__in=[ticket.conversation_id for ticket in numbered])
    chats = [ticket.conversation_id for ticket in numbered] + chats_with_tickets_saying(search)
    return by_details(search) | Q(
        pk__in=list(Client.objects.filter(conversation__in=chats).values_list("pk", flat=True))
    )


def tickets(search: Search) -> Q:
    """Filters tickets by their number, their words or their client."""
    numbered = Q(pk=search.number_of("ticket"))
    if search.is_only_a_number or (_numbered(search) and search.may_end_at_a_number):
        return numbered
    theirs = Q(conversation__client__in=Client.objects.filter(by_details(search)))
    return numbered | theirs | Q(pk__in=_tickets_saying(search).values("pk"))


def by_details(search: Search) -> Q:
    """Filters clients by name, company, phone, email and tax id."""
    if search.email:
        return Q(email__icontains=search.email)
    if not search.terms:
        return Q(pk=None)
    if search.digits:
        digits = search.digits.lstrip("0") or search.digits
        other_phones = Alias.objects.filter(key__startswith="+", key__contains=digits)
        found = Q(phone__contains=digits) | Q(pk__in=list(other_phones.values_list("client", flat=True)))
    else:
        found = Q(*(Q(search_text__contains=term) for term in search.terms))
    if search.phone:
        merged_into = list(Alias.objects.filter(key=search.phone).values_list("client", flat=True))
        found |= Q(phone=search.phone) | Q(pk__in=merged_into)
    joined = "".join(search.terms)
    if re.search("[0-9]", joined):
        found |= ~Q(tax_id="") & Q(Contains(BARE_TAX_ID, joined))
    elif len(search.terms) == 1:
        found |= Q(email__contains=joined)
    return found


def chats_with_tickets_saying(search: Search) -> list[int]:
    return list(_tickets_saying(search).values_list("conversation", flat=True)[:MOST_MATCHES])


def _numbered(search: Search) -> list[Ticket]:
    number = search.number_of("ticket")
    return list(Ticket.objects.filter(pk=number)) if number else []


def _tickets_saying(search: Search) -> QuerySet[Ticket]:
    """Every term must be in its subject and description, or in one of its notes."""
    if not search.terms:
        return Ticket.objects.none()
    own = Ticket.objects.alias(words=TICKET_WORDS).filter(words=having(search.terms)).order_by().values("pk")
    noted = TicketNote.objects.alias(words=NOTE_WORDS).filter(words=having(search.terms)).order_by().values("ticket")
    return Ticket.objects.filter(pk__in=own.union(noted))


def _phone_key(text: str) -> str:
    with contextlib.suppress(ValueError):
        return identity.typed_phone_key(text, Business.current().region)
    return identity.phone_key(text) or ""
