"""The chats behind each of the dashboard's figures, as a page and as a CSV file."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from common import audit, csv_files
from common.permissions import require_user
from conversations.models import Business, Conversation, Draft, Message, Reason
from escalations.models import Rating
from escalations.reports.activity import Activity, chats_of
from escalations.reports.periods import Period, PeriodForm

READ = ("conversations.view_conversation", "escalations.view_escalation")
EXPORT = "conversations.erase_client"  # which is also the permission to export a client's data
PAGE_SIZE = 50
CHATS_AT_A_TIME = 200
COLUMNS = ["conversation", "client", "phone", "labels", "time", "direction", "author", "user", "kind", "status", "text"]


class Metric(NamedTuple):
    title: StrOrPromise
    chats: Callable[[Activity], set[int]]
    permissions: tuple[str, ...] = ()


def _having(rows: Callable[[Activity], QuerySet[Any]], **conditions: Any) -> Callable[[Activity], set[int]]:
    return lambda activity: chats_of(rows(activity).filter(**conditions))


def _owing(activity: Activity) -> set[int]:
    return set(Conversation.objects.filter(client__in=activity.debts.values("client")).values_list("pk", flat=True))


def _drafts(*statuses: Draft.Status) -> Callable[[Activity], set[int]]:
    return _having(lambda activity: activity.drafts, status__in=statuses)


FIGURES = {
    "all": Metric(_("Conversations"), lambda activity: activity.chats),
    "without-person": Metric(_("Closed without a person"), lambda activity: activity.without_person),
    "confirmed": Metric(_("Confirmed by the customer"), lambda activity: activity.confirmed),
    "assumed": Metric(_("Assumed to be resolved"), lambda activity: activity.without_person - activity.confirmed),
    "sales": Metric(_("Sales"), _having(lambda activity: activity.orders), ("commerce.view_order",)),
    "owed": Metric(_("Owed now"), _owing, ("commerce.view_account",)),
    "ratings": Metric(_("Ratings"), _having(lambda activity: activity.ratings)),
    "unedited": Metric(_("Drafts sent unedited"), _drafts(Draft.Status.SENT)),
    "edited": Metric(_("Drafts edited"), _drafts(Draft.Status.EDITED)),
    "unsent": Metric(_("Drafts not sent"), _drafts(Draft.Status.DISCARDED, Draft.Status.TAKEN_OVER)),
    "bot": Metric(_("First response: bot"), _having(lambda activity: activity.turns, outcome="answered")),
    "staff": Metric(
        _("First response: staff"), _having(lambda activity: activity.escalations, first_reply_at__isnull=False)
    ),
    "closed-tickets": Metric(_("Time to close a ticket"), _having(lambda activity: activity.closed_tickets)),
    "cost": Metric(_("Cost per conversation"), _having(lambda activity: activity.turns, cost__gt=0)),
    "tool-errors": Metric(_("Tool errors"), _having(lambda activity: activity.turns, tool_errors__gt=0)),
    **{
        score.value: Metric(score.label, _having(lambda activity: activity.ratings, score=score))
        for score in Rating.Score
    },
    **{
        reason.value: Metric(reason.label, _having(lambda activity: activity.escalations, reason=reason))
        for reason in Reason
    },
}


def page(request: HttpRequest, figure: str) -> HttpResponse:
    form = _period_asked_for(request, figure)
    ids = FIGURES[figure].chats(Activity(form.period))
    chats = Conversation.objects.filter(pk__in=ids).select_related("client").prefetch_related("labels")
    context = {
        "title": FIGURES[figure].title,
        "figure": figure,
        "period_form": form,
        "chats": Paginator(chats.order_by("-last_message_at", "pk"), PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return render(request, "escalations/chats.html", admin.site.each_context(request) | context)


def export(request: HttpRequest, figure: str) -> HttpResponseBase:
    user = require_user(request, EXPORT)
    form = _period_asked_for(request, figure)
    if not form.is_valid():
        return HttpResponse(form.problem, status=400, content_type="text/plain; charset=utf-8")
    period = form.period
    activity = Activity(period)
    ids = with_messages(activity) if figure == "all" else FIGURES[figure].chats(activity)
    audit.record(user, Business.current(), f"{_('Exported')}: {FIGURES[figure].title}, {period.first}..{period.last}")
    parts = itertools.chain([csv_files.BYTE_ORDER_MARK], as_csv(ids, period))
    headers = csv_files.saved_as(f"conversations-{period.first}-{period.last}")
    return StreamingHttpResponse(parts, content_type=csv_files.CONTENT_TYPE, headers=headers)


def with_messages(activity: Activity) -> set[int]:
    """Also those in which only we wrote, which had no turn."""
    recent = Conversation.objects.filter(last_message_at__gte=activity.period.midnights[0])
    return activity.chats | set(recent.exclude(pk__in=activity.tests).values_list("pk", flat=True))


def as_csv(ids: set[int], period: Period) -> Iterator[str]:
    """A row for each of their messages in the period, a chat at a time. Private notes are left out."""
    yield csv_files.lines([COLUMNS])
    in_order = sorted(ids)
    for start in range(0, len(in_order), CHATS_AT_A_TIME):
        some = Conversation.objects.filter(pk__in=in_order[start : start + CHATS_AT_A_TIME])
        chats = some.select_related("client").prefetch_related("labels").in_bulk()
        messages = Message.objects.without_notes().filter(conversation__in=list(chats), **period.has("created_at"))
        yield csv_files.lines(
            _row(chats[message.conversation_id], message, period)
            for message in messages.select_related("user").order_by("conversation", "pk")
        )


def _period_asked_for(request: HttpRequest, figure: str) -> PeriodForm:
    require_user(request, *READ)
    if figure not in FIGURES:
        raise Http404
    require_user(request, *FIGURES[figure].permissions)
    return PeriodForm(request.GET, Business.current())


def _row(chat: Conversation, message: Message, period: Period) -> list[object]:
    return [
        chat.pk,
        str(chat.client),
        chat.client.phone,
        ", ".join(label.name for label in chat.labels.all()),
        f"{message.created_at.astimezone(period.zone):%Y-%m-%d %H:%M:%S}",
        message.direction,
        message.author,
        message.user.username if message.user else "",
        message.kind,
        message.status,
        message.said,
    ]
