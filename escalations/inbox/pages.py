"""The inbox's pages. Every two seconds the page asks for its live parts and swaps in what changed."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.translation import gettext as _

from common.permissions import require_user
from conversations import phrases, transitions
from conversations.models import Client, Conversation
from conversations.outbound import window
from escalations import handoff
from escalations.inbox import listing, versions
from escalations.inbox.forms import PAGE_SIZE, ShownForm, agents
from escalations.models import Presence, SavedReply

VIEW = "conversations.view_conversation"
ANSWER = "conversations.change_conversation"
MOST_TICKETS = 10
MOST_ORDERS = 5


def page(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    """The whole inbox, or only its chat when htmx switches to another."""
    user = require_user(request, VIEW)
    shown = ShownForm(request.GET)
    context: dict[str, Any] = {"page_size": PAGE_SIZE}
    if pk:
        conversation = get_object_or_404(_conversations(user), pk=pk)
        context |= _chat(shown, user, conversation)
        context["saved_replies"] = _saved_replies(conversation.client)
    if request.headers.get("HX-Target") == "chat":
        return render(request, "escalations/chat.html", context)
    context |= admin.site.each_context(request) | _list(shown, user) | {"title": _("Inbox"), "is_fullwidth": "1"}
    return render(request, "escalations/inbox.html", context)


def poll(request: HttpRequest) -> HttpResponse:
    """A poll that has the current ETag never gets here: see `versions`."""
    user = require_user(request, VIEW)
    shown = ShownForm(request.GET)
    etag = versions.etag(request, shown, user.pk)
    conversation = _conversations(user).filter(pk=shown.value("chat")).first() if shown.value("chat") else None
    # The chat first, because looking at it clears the unread count that the list shows.
    context = _chat(shown, user, conversation) if conversation else {}
    response = render(request, "escalations/poll.html", context | _list(shown, user))
    response["ETag"] = etag
    return response


def _conversations(user: User) -> QuerySet[Conversation]:
    return Conversation.objects.visible_to(user).select_related("client__category", "assignee")


def _saved_replies(client: Client) -> list[tuple[str, str]]:
    values = {"name": client.name or client.profile_name}
    return [(reply.title, phrases.fill(reply.text, values)) for reply in SavedReply.objects.all()]


def _list(shown: ShownForm, user: User) -> dict[str, Any]:
    view = shown.value("view") or "waiting"
    wanted = shown.how_many("rows")
    rows = listing.rows(view, user=user, query=shown.value("q"), count=wanted + 1)
    counts = listing.counts(user)
    return {
        "view": view,
        "views": [(name, label, counts.get(name)) for name, label in listing.VIEWS.items()],
        "counts": counts,
        "rows": rows[:wanted],
        "more_rows": len(rows) > wanted,
    }


def _chat(shown: ShownForm, user: User, conversation: Conversation) -> dict[str, Any]:
    if shown.value("visible") is not False:
        Presence.objects.note(user.pk, conversation.pk)
        transitions.staff_looked(conversation)
    present = Presence.objects.filter(conversation=conversation, seen_at__gte=timezone.now() - Presence.LASTS)
    thread, has_earlier = conversation.messages.last_page(shown.how_many("messages"))
    return {
        "conversation": conversation,
        "client": conversation.client,
        "thread": thread,
        "earlier": has_earlier,
        "escalation": handoff.open_escalation(conversation),
        "others": present.exclude(user=user).values_list("user__username", flat=True),
        "window_closes": window.closes_at(conversation) if window.is_open(conversation) else None,
        "silenced": window.wants_silence(conversation),
        "agents": agents(),
        "tickets": conversation.tickets.open().prefetch_related("notes__user")[:MOST_TICKETS],
        "orders": conversation.orders.all()[:MOST_ORDERS],
        "accounts": conversation.client.accounts.exclude(balance=0),
    }
