"""Moments in which the bot may have let a customer down."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.contrib import admin
from django.db.models import Exists, OuterRef, QuerySet, TextField, Value
from django.db.models.functions import Concat
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _

from commerce import goods
from commerce.models import Quote
from common.permissions import require_user
from conversations.models import Business, Conversation, Message, Turn
from conversations.turns import assistance
from escalations.models import Rating
from escalations.reports import chats
from escalations.reports.activity import Activity
from escalations.reports.periods import PeriodForm

MOST_SHOWN = 30  # of each kind
TIME_TO_CONFIRM = timedelta(hours=1)


class Entry(NamedTuple):
    conversation: Conversation
    at: datetime
    text: str
    turn_id: int | None = None  # for "Why?"
    reason: str = ""


class EntryGroup(NamedTuple):
    title: str
    total: int
    items: list[Entry]


def sections(activity: Activity, business: Business) -> list[EntryGroup]:
    """The latest of each kind."""
    turns = activity.turns.exclude(route=assistance.ROUTE).order_by("-started_at")
    stopped = turns.exclude(blocks=[])
    repeated = turns.filter(outcome__in=Turn.REPLIED).exclude(repeated_question="")
    bad = activity.ratings.filter(score=Rating.Score.BAD).order_by("-given_at")
    quotes = _unconfirmed(activity)
    groups = [
        EntryGroup(
            _("Replies that were stopped"),
            stopped.count(),
            [_stopped(turn) for turn in _latest(stopped)],
        ),
        EntryGroup(
            _("Bad ratings"),
            bad.count(),
            [Entry(rating.conversation, rating.given_at, _rated(rating)) for rating in _latest(bad)],
        ),
        EntryGroup(
            _("Questions that were asked again"),
            repeated.count(),
            [Entry(turn.conversation, turn.started_at, turn.repeated_question, turn.pk) for turn in _latest(repeated)],
        ),
    ]
    if goods.are_sold():
        entries = [
            Entry(quote.conversation, quote.created_at, f"{quote} · {quote.money(quote.total, business)}")
            for quote in _latest(quotes)
        ]
        groups.append(EntryGroup(_("Quotes left unconfirmed"), quotes.count(), entries))
    return groups


def page(request: HttpRequest) -> HttpResponse:
    require_user(request, *chats.READ)
    business = Business.current()
    form = PeriodForm(request.GET, business)
    context = {"title": _("Worth a look"), "period_form": form, "sections": sections(Activity(form.period), business)}
    return render(request, "escalations/worth_a_look.html", admin.site.each_context(request) | context)


def _latest(rows: QuerySet[Any]) -> list[Any]:
    return list(rows.select_related("conversation__client")[:MOST_SHOWN])


def _stopped(turn: Turn) -> Entry:
    block = turn.blocks[0]
    reasons = [problem["why"] for problem in block.get("problems", [])]
    if block["figures"]:
        reasons.append(f"{_('Not sent, for lack of a source:')} {', '.join(block['figures'])}")
    return Entry(turn.conversation, turn.started_at, block["draft"], turn.pk, " ".join(reasons))


def _rated(rating: Rating) -> str:
    if rating.order_id:
        return _("Order #%(ref)s") % {"ref": rating.order_id}
    return _("Ticket #%(ref)s") % {"ref": rating.ticket_id} if rating.ticket_id else ""


def _unconfirmed(activity: Activity) -> QuerySet[Quote]:
    """Those that the customer was sent. One that a later quote replaced is not left, and is no longer open."""
    its_topic = Concat(Value(f"{Quote.TOPIC}:"), OuterRef("ref"), output_field=TextField())
    summaries = Message.objects.filter(conversation=OuterRef("conversation"), topic=its_topic)
    left = Quote.objects.filter(status=Quote.Status.OPEN, **activity.period.has("created_at"))
    left = left.filter(Exists(summaries), created_at__lte=timezone.now() - TIME_TO_CONFIRM)
    return left.exclude(conversation__in=activity.tests).order_by("-ref")
