"""The inbox's pages. Every two seconds the page asks for its live parts and swaps in what changed."""

from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.translation import gettext as _

from common.permissions import require_user
from conversations import phrases, transitions
from conversations.models import Conversation
from conversations.outbound import window
from escalations import handoff
from escalations.inbox import listing
from escalations.models import Presence, SavedReply

VIEW, ANSWER = "conversations.view_conversation", "conversations.change_conversation"
PRESENT_FOR = timedelta(seconds=8)
PAGE_SIZE = 30
MOST_SHOWN = 5000


def page(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    user = require_user(request, VIEW)
    context = _chat(request, user, get_object_or_404(_conversations(user), pk=pk)) if pk else {}
    if context:
        client = context["conversation"].client
        name = {"name": client.name or client.profile_name}
        context["saved_replies"] = [(reply.title, phrases.fill(reply.text, name)) for reply in SavedReply.objects.all()]
    if request.headers.get("HX-Target") == "chat":
        return render(request, "escalations/chat.html", context)
    context |= admin.site.each_context(request) | _list(request, user) | {"title": _("Inbox"), "is_fullwidth": "1"}
    return render(request, "escalations/inbox.html", context)


def poll(request: HttpRequest) -> HttpResponse:
    user, pk = require_user(request, VIEW), request.GET.get("chat", "")
    conversation = _conversations(user).filter(pk=pk).first() if pk.isdecimal() else None
    context = _chat(request, user, conversation) if conversation else {}
    return render(request, "escalations/poll.html", context | _list(request, user))


def agents() -> QuerySet[User]:
    codename = ANSWER.partition(".")[2]
    allowed = Q(is_superuser=True) | Q(user_permissions__codename=codename) | Q(groups__permissions__codename=codename)
    return User.objects.filter(allowed, is_active=True, is_staff=True).distinct().order_by("username")


def _conversations(user: User) -> QuerySet[Conversation]:
    return Conversation.objects.visible_to(user).select_related("client__category", "assignee")


def _count(request: HttpRequest, name: str) -> int:
    asked = request.GET.get(name, "")
    return min(int(asked[:6]), MOST_SHOWN) if asked.isdecimal() else PAGE_SIZE


def _list(request: HttpRequest, user: User) -> dict[str, Any]:
    view = request.GET.get("view") if request.GET.get("view") in listing.VIEWS else "waiting"
    count, counts = _count(request, "rows"), listing.counts(user)
    rows = listing.rows(str(view), user=user, query=request.GET.get("q", "")[:200], count=count + 1)
    views = [(name, label, counts.get(name)) for name, label in listing.VIEWS.items()]
    return {"view": view, "views": views, "counts": counts, "rows": rows[:count], "more_rows": len(rows) > count}


def _chat(request: HttpRequest, user: User, conversation: Conversation) -> dict[str, Any]:
    now = timezone.now()
    if request.GET.get("visible") != "0":
        seen = Presence(user=user, conversation=conversation, seen_at=now)
        Presence.objects.bulk_create(
            [seen], update_conflicts=True, unique_fields=["user"], update_fields=["conversation", "seen_at"]
        )
        transitions.staff_looked(conversation)
    others = Presence.objects.filter(conversation=conversation, seen_at__gte=now - PRESENT_FOR).exclude(user=user)
    thread, earlier = conversation.messages.last_page(_count(request, "messages"))
    return {
        "conversation": conversation,
        "client": conversation.client,
        "thread": thread,
        "earlier": earlier,
        "escalation": handoff.open_escalation(conversation),
        "others": others.values_list("user__username", flat=True),
        "window_closes": window.closes_at(conversation) if window.is_open(conversation) else None,
        "silenced": window.wants_silence(conversation),
        "agents": agents(),
        "tickets": conversation.tickets.open().prefetch_related("notes__user")[:10],
        "orders": conversation.orders.select_related("quote")[:5],
    }
