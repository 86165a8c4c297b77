"""The inbox's list: its views, their counts and search. Each takes a fixed number of queries."""

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import BooleanField, Count, Exists, ExpressionWrapper, F, Max, OuterRef, Q
from django.utils.translation import gettext_lazy as _

from commerce.models import Order, Quote
from conversations.clients import search
from conversations.clients.search import MOST_MATCHES, Search
from conversations.models import Client, Conversation, Draft, Message, Ticket
from conversations.models.chat import MESSAGE_WORDS
from conversations.models.conversation import CONCERNS_STAFF
from conversations.models.words import having

VIEWS = {
    "waiting": _("Waiting"),
    "mine": _("Mine"),
    "unassigned": _("Unassigned"),
    "tickets": _("Tickets"),
    "snoozed": _("Snoozed chats"),
    "all": _("All"),
}
SHOWN = [
    "state",
    "waiting_since",
    "last_message_at",
    "preview",
    "unread",
    "snoozed",
    "snoozed_until",
    "sandbox",
    "sample",
    "assignee__username",
    "client__name",
    "client__profile_name",
    "client__company",
    "client__phone",
    "client__user_id",
]
RECENT_MESSAGES = 1500
ENOUGH_RECENT_CHATS = 20


def rows(view: str, *, user: User, query: str, count: int, label: int | None = None) -> list[Conversation]:
    """Longest wait first, then the most recent. A search looks in every view."""
    shown = Conversation.objects.without_scenarios().select_related("client", "assignee").only(*SHOWN)
    shown = shown.annotate(has_draft=Exists(Draft.objects.pending().filter(conversation=OuterRef("pk"))))
    unsent = with_unsent_replies()
    shown = shown.annotate(has_unsent_reply=ExpressionWrapper(Q(pk__in=unsent), BooleanField()))
    if label:
        shown = shown.filter(labels=label)
    order = (F("waiting_since").asc(nulls_last=True), "-last_message_at")
    if (wanted := Search.of(query)).terms:
        return list(shown.filter(pk__in=_matches(wanted)).order_by(*order)[:count])
    if view == "tickets":
        return list(shown.filter(pk__in=Ticket.objects.open().values("conversation")).order_by(*order)[:count])
    if view == "waiting":
        return list(
            shown.filter(_conditions(user, unsent)[view]).order_by(F("has_unsent_reply").desc(), *order)[:count]
        )
    if view != "all":
        return list(shown.with_staff().filter(_conditions(user, unsent)[view]).order_by(*order)[:count])
    # Two reads of an index, where one query would sort every conversation.
    waiting = list(shown.waiting().order_by("waiting_since")[:count])
    # A campaign makes a conversation for each client who has none. It is listed once something is said in it.
    others = shown.filter(waiting_since=None).exclude(last_inbound_at=None, preview="", sandbox=False)
    return waiting + list(others.order_by("-last_message_at")[: count - len(waiting)])


def counts(user: User) -> dict[str, int]:
    chats = Conversation.objects.without_scenarios()
    unsent = with_unsent_replies()
    each_view = {view: Count("pk", filter=condition) for view, condition in _conditions(user, unsent).items()}
    with_tickets = Ticket.objects.open().aggregate(tickets=Count("conversation", distinct=True))
    return chats.filter(CONCERNS_STAFF | Q(pk__in=unsent)).aggregate(**each_view) | with_tickets


def with_unsent_replies() -> list[int]:
    """Returns the ids of the chats in which a reply of staff's is held up. Their customers are still waiting."""
    written = Message.objects.in_outbox().filter(author=Message.Author.STAFF).values("conversation")
    return list(Message.objects.held_up().filter(conversation__in=written).values_list("conversation", flat=True))


def _conditions(user: User, unsent: list[int]) -> dict[str, Q]:
    return {
        "waiting": Q(waiting_since__isnull=False) | Q(pk__in=unsent),
        "mine": Q(assignee=user, snoozed=False),
        "unassigned": Q(assignee=None) & CONCERNS_STAFF,
        "snoozed": Q(snoozed=True),
    }


def _matches(wanted: Search) -> set[int]:
    """The ids of the conversations that a search finds: by a record's number, their client, or what was said."""
    numbered = _with_record(wanted)
    if wanted.is_only_a_number or (numbered and wanted.may_end_at_a_number):
        return numbered
    with_words = {*search.chats_with_tickets_saying(wanted), *_said(wanted.terms)}
    return numbered | with_words | _of_clients(search.by_details(wanted))


def _with_record(wanted: Search) -> set[int]:
    found: set[int] = set()
    for kind, records in (("ticket", Ticket.objects), ("quote", Quote.objects), ("order", Order.objects)):
        if number := wanted.number_of(kind):
            found.update(records.filter(pk=number).values_list("conversation", flat=True))
    return found


def _of_clients(condition: Q) -> set[int]:
    clients = Client.objects.filter(condition).order_by("-pk").values("pk")[:MOST_MATCHES]
    return set(Conversation.objects.filter(client__in=clients).values_list("pk", flat=True))


@transaction.atomic
def _said(terms: list[str]) -> set[int]:
    """A word that is common among the latest messages is not looked for further back."""
    matching = Message.objects.alias(words=MESSAGE_WORDS).filter(words=having(terms))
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
