"""The inbox's list: its views, their counts and search. Each takes a fixed number of queries."""

import re

from django.contrib.auth.models import User
from django.contrib.postgres.search import SearchQuery
from django.db import connection, transaction
from django.db.models import Count, F, Max, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from commerce.models import Order, Quote
from common.text import words
from conversations.models import Client, Conversation, Message, Ticket
from conversations.models.chat import MESSAGE_WORDS
from conversations.receiving import identity

VIEWS = {"waiting": _("Waiting"), "mine": _("Mine"), "unassigned": _("Unassigned"), "all": _("All")}
WITH_STAFF = ~Q(state=Conversation.State.BOT)
SHOWN = [
    *("state", "waiting_since", "last_message_at", "preview", "unread", "sandbox", "sample", "assignee__username"),
    *(f"client__{field}" for field in ("name", "profile_name", "company", "phone", "user_id")),
]
MOST_MATCHES = 300
RECENT_MESSAGES, COMMON = 1500, 20


def rows(view: str, *, user: User, query: str, count: int) -> list[Conversation]:
    """Longest wait first, then the most recent. A search looks in every view."""
    shown = _shown().select_related("client", "assignee").only(*SHOWN)
    order = (F("waiting_since").asc(nulls_last=True), "-last_message_at")
    if words(query):
        return list(shown.filter(pk__in=_matches(query)).order_by(*order)[:count])
    if view != "all":
        return list(shown.filter(WITH_STAFF, _conditions(user)[view]).order_by(*order)[:count])
    # Two reads of an index, where one query would sort every conversation.
    waiting = list(shown.filter(WITH_STAFF, waiting_since__isnull=False).order_by("waiting_since")[:count])
    return waiting + list(shown.filter(waiting_since=None).order_by("-last_message_at")[: count - len(waiting)])


def counts(user: User) -> dict[str, int]:
    return (
        _shown().filter(WITH_STAFF).aggregate(**{view: Count("pk", filter=q) for view, q in _conditions(user).items()})
    )


def _shown() -> QuerySet[Conversation]:
    return Conversation.objects.exclude(channel=Conversation.Channel.SCENARIO)


def _conditions(user: User) -> dict[str, Q]:
    return {"waiting": Q(waiting_since__isnull=False), "mine": Q(assignee=user), "unassigned": Q(assignee=None)}


def _matches(query: str) -> set[int]:
    terms = words(query)[:8]
    digits = re.sub(r"[\s()+#-]", "", query)
    person = Q(*(Q(search_text__contains=term) for term in terms))
    found: set[int] = set()
    if re.fullmatch(r"[0-9]{1,16}", digits):
        person = Q(phone__contains=digits.lstrip("0") or digits) | Q(phone=identity.phone_key(digits) or "none")
        tickets, quotes, orders = (
            m.objects.filter(pk=digits).values_list("conversation", flat=True).order_by()
            for m in (Ticket, Quote, Order)
        )
        found |= set(tickets.union(quotes, orders))
        if found and (query.strip().startswith("#") or len(digits) < 6):
            return found
    clients = Client.objects.filter(person).order_by("-pk").values("pk")[:MOST_MATCHES]
    found |= set(Conversation.objects.filter(client__in=clients).values_list("pk", flat=True))
    return found | _said(terms)


@transaction.atomic
def _said(terms: list[str]) -> set[int]:
    """A word that is common among the latest messages is not looked for further back."""
    words_query = SearchQuery(
        " & ".join(f"'{t}':*" if len(t) > 3 else f"'{t}'" for t in terms), config="simple", search_type="raw"
    )
    saying = Message.objects.alias(words=MESSAGE_WORDS).filter(words=words_query).values_list("conversation", flat=True)
    newest = Message.objects.aggregate(last=Max("pk", default=0))["last"]
    with connection.cursor() as cursor:
        # The plans are forced, because under a LIMIT the planner bets on how common the word is, and loses.
        cursor.execute("SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off")
        found = set(saying.filter(pk__gt=newest - RECENT_MESSAGES).order_by("-pk")[:MOST_MATCHES])
        cursor.execute("SET LOCAL enable_bitmapscan = on; SET LOCAL max_parallel_workers_per_gather = 0")
    return found if len(found) >= COMMON else found | set(saying[:MOST_MATCHES])
