"""The inbox's list: its views, their counts and search. Each takes a fixed number of queries."""

import re

from django.contrib.auth.models import User
from django.contrib.postgres.search import SearchQuery
from django.db import connection, transaction
from django.db.models import Count, F, Max, Q
from django.utils.translation import gettext_lazy as _

from commerce.models import Order, Quote
from common.text import words
from conversations.models import Client, Conversation, Message, Ticket
from conversations.models.chat import MESSAGE_WORDS
from conversations.receiving import identity

VIEWS = {"waiting": _("Waiting"), "mine": _("Mine"), "unassigned": _("Unassigned"), "all": _("All")}
WITH_STAFF = ~Q(state=Conversation.State.BOT)
SHOWN = [
    "state",
    "waiting_since",
    "last_message_at",
    "preview",
    "unread",
    "sandbox",
    "sample",
    "assignee__username",
    "client__name",
    "client__profile_name",
    "client__company",
    "client__phone",
    "client__user_id",
]
MOST_TERMS = 8
MOST_MATCHES = 300
SHORTEST_PHONE = 6  # digits; fewer are taken as the number of a ticket, a quote or an order
SHORTEST_PREFIX = 4  # letters; a shorter word must match whole
RECENT_MESSAGES = 1500
ENOUGH_RECENT_CHATS = 20


def rows(view: str, *, user: User, query: str, count: int) -> list[Conversation]:
    """Longest wait first, then the most recent. A search looks in every view."""
    shown = Conversation.objects.without_scenarios().select_related("client", "assignee").only(*SHOWN)
    order = (F("waiting_since").asc(nulls_last=True), "-last_message_at")
    if words(query):
        return list(shown.filter(pk__in=_matches(query)).order_by(*order)[:count])
    if view != "all":
        return list(shown.filter(WITH_STAFF, _conditions(user)[view]).order_by(*order)[:count])
    # Two reads of an index, where one query would sort every conversation.
    waiting = list(shown.filter(WITH_STAFF, waiting_since__isnull=False).order_by("waiting_since")[:count])
    return waiting + list(shown.filter(waiting_since=None).order_by("-last_message_at")[: count - len(waiting)])


def counts(user: User) -> dict[str, int]:
    each_view = {view: Count("pk", filter=condition) for view, condition in _conditions(user).items()}
    return Conversation.objects.without_scenarios().filter(WITH_STAFF).aggregate(**each_view)


def _conditions(user: User) -> dict[str, Q]:
    return {"waiting": Q(waiting_since__isnull=False), "mine": Q(assignee=user), "unassigned": Q(assignee=None)}


def _matches(query: str) -> set[int]:
    """The ids of the conversations that a search finds: by a record's number, by their client, or by what was said."""
    terms = words(query)[:MOST_TERMS]
    digits = re.sub(r"[\s()+#-]", "", query)
    if not re.fullmatch(r"[0-9]{1,16}", digits):
        named = Q(*(Q(search_text__contains=term) for term in terms))
        return _of_clients(named) | _said(terms)

    numbered = _with_record(digits)
    if numbered and (query.strip().startswith("#") or len(digits) < SHORTEST_PHONE):
        return numbered
    has_phone = Q(phone__contains=digits.lstrip("0") or digits)
    if phone_key := identity.phone_key(digits):
        has_phone |= Q(phone=phone_key)
    return numbered | _of_clients(has_phone) | _said(terms)


def _with_record(number: str) -> set[int]:
    tickets, quotes, orders = (
        model.objects.filter(pk=number).values_list("conversation", flat=True).order_by()
        for model in (Ticket, Quote, Order)
    )
    return set(tickets.union(quotes, orders))


def _of_clients(condition: Q) -> set[int]:
    clients = Client.objects.filter(condition).order_by("-pk").values("pk")[:MOST_MATCHES]
    return set(Conversation.objects.filter(client__in=clients).values_list("pk", flat=True))


@transaction.atomic
def _said(terms: list[str]) -> set[int]:
    """A word that is common among the latest messages is not looked for further back."""
    every_term = " & ".join(f"'{term}':*" if len(term) >= SHORTEST_PREFIX else f"'{term}'" for term in terms)
    matching = Message.objects.alias(words=MESSAGE_WORDS).filter(
        words=SearchQuery(every_term, config="simple", search_type="raw")
    )
    saying = matching.values_list("conversation", flat=True)
    newest_id = Message.objects.aggregate(last=Max("pk", default=0))["last"]
    with connection.cursor() as cursor:
        # Under a LIMIT the planner guesses how common the word is, and a wrong guess reads every message. So the
        # recent ones are made to be read by id, and the others through the index of words.
        cursor.execute("SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off")
        recent = set(saying.filter(pk__gt=newest_id - RECENT_MESSAGES).order_by("-pk")[:MOST_MATCHES])
        cursor.execute("SET LOCAL enable_bitmapscan = on; SET LOCAL max_parallel_workers_per_gather = 0")
    if len(recent) >= ENOUGH_RECENT_CHATS:
        return recent
    return recent | set(saying[:MOST_MATCHES])
