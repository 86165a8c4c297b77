"""What happened in a period. The dashboard counts it, and lists the chats behind each count, from this one source.

Simulator chats are left out.
"""

from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Exists, OuterRef, Q, QuerySet

from commerce.models import Account, Order
from conversations.models import Conversation, Draft, Message, Ticket, Turn
from conversations.turns.router import Route
from escalations.models import Escalation, Rating
from escalations.reports.periods import Period


class Day(NamedTuple):
    chats: list[int]  # that had a turn
    spent: Decimal
    cached: int  # input tokens, as are the uncached
    uncached: int
    errors: int  # of tools


def chats_of(rows: QuerySet[Any]) -> set[int]:
    return set(rows.order_by().values_list("conversation", flat=True))


class Activity:
    def __init__(self, period: Period) -> None:
        self.period = period
        # By id and not by a join, which would be made for every turn.
        self.tests = list(Conversation.objects.filter(sandbox=True, sample=False).values_list("pk", flat=True))
        self.turns = self._within(Turn.objects.all(), "started_at")
        self.escalations = self._within(Escalation.objects.all(), "created_at")
        self.orders = self._within(Order.objects.live(), "created_at")
        self.ratings = self._within(Rating.objects.all(), "given_at")
        self.drafts = self._within(Draft.objects.all(), "created_at")
        # A handoff's ticket mostly closes by itself, and its figure is the first response.
        self.closed_tickets = self._within(Ticket.objects.exclude(kind=Ticket.Kind.HANDOFF), "closed_at")
        # These three are as of now, whatever the period.
        self.waiting = Conversation.objects.waiting().exclude(pk__in=self.tests)
        self.overdue_tickets = Ticket.objects.overdue().exclude(conversation__in=self.tests)
        self.debts = Account.objects.filter(balance__gt=0).exclude(client__conversation__in=self.tests)

    @cached_property
    def days(self) -> list[Day]:
        """Each is a range of the index, because working out every turn's local date costs more than all the rest."""
        sql = """SELECT totals.* FROM unnest(%s::timestamptz[], %s::timestamptz[]) AS day(starts, ends), LATERAL (
                   SELECT coalesce(array_agg(DISTINCT conversation_id), '{}'), coalesce(sum(cost), 0),
                          coalesce(sum(cache_read_tokens), 0), coalesce(sum(input_tokens + cache_write_tokens), 0),
                          coalesce(sum(tool_errors), 0)
                   FROM conversations_turn
                   WHERE started_at >= day.starts AND started_at < day.ends AND conversation_id <> ALL(%s::bigint[])
                 ) AS totals ORDER BY day.starts"""
        midnights = self.period.midnights
        with connection.cursor() as cursor:
            cursor.execute(sql, [midnights[:-1], midnights[1:], self.tests])
            return [Day(*row) for row in cursor]

    @cached_property
    def chats(self) -> set[int]:
        return set().union(*(day.chats for day in self.days))

    @cached_property
    def without_person(self) -> set[int]:
        """No handoff or ticket of it was open, and staff did not have it, write in it or have a draft of it."""
        starts, ends = self.period.midnights[0], self.period.midnights[-1]
        handed_off = Escalation.objects.filter(Q(resolved_at=None) | Q(resolved_at__gte=starts), created_at__lt=ends)
        with_tickets = self._within(Ticket.objects.all(), "created_at") | Ticket.objects.open().filter(
            created_at__lt=ends
        )
        left_to_staff = self.turns.filter(route__in=[Route.STAFF, Route.PAUSED, Route.FLOOD])
        waiting = self.waiting.filter(waiting_since__lt=ends).values_list("pk", flat=True)
        taken = Conversation.objects.filter(**self.period.has("taken_at")).values_list("pk", flat=True)
        written_in = chats_of(self._within(Message.objects.filter(author=Message.Author.STAFF), "created_at"))
        return self.chats.difference(
            taken, written_in, waiting, *map(chats_of, [handed_off, with_tickets, left_to_staff, self.drafts])
        )

    @cached_property
    def confirmed(self) -> set[int]:
        """Of those, the ones whose customer placed an order, gave a good rating, or thanked and asked nothing more."""
        asked_later = self.turns.filter(
            conversation=OuterRef("conversation"), started_at__gt=OuterRef("started_at"), route=Route.AGENT
        )
        thanked = chats_of(self.turns.filter(route=Route.THANKS).exclude(Exists(asked_later)))
        ordered = chats_of(self.orders.filter(quote__user=None))
        return self.without_person & (thanked | ordered | chats_of(self.ratings.filter(score=Rating.Score.GOOD)))

    def _within(self, rows: QuerySet[Any], field: str) -> QuerySet[Any]:
        return rows.filter(**self.period.has(field)).exclude(conversation__in=self.tests)
