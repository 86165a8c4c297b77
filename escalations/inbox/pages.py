"""The inbox's pages. Every two seconds the page asks for its live parts and swaps in what changed."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.db.models import QuerySet, prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from commerce.models import Quote
from common.permissions import require_user
from common.text import words
from conversations import phrases, transitions
from conversations.channels import window
from conversations.models import AbsorbedChat, Client, Conversation, Draft, Label, Message
from escalations import approving, handoff
from escalations.inbox import listing, versions
from escalations.inbox.forms import PAGE_SIZE, ShownForm
from escalations.models import Presence, SavedReply
from escalations.staff import agents

VIEW = "conversations.view_conversation"
ANSWER = "conversations.change_conversation"
NOTE = Message.Direction.NOTE
MOST_TICKETS = 10
MOST_ORDERS = 5
MOST_CHARGES = 5


def page(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    """The whole inbox, or only its chat when htmx switches to another."""
    user = require_user(request, VIEW)
    shown = ShownForm(request.GET)
    context: dict[str, Any] = {"page_size": PAGE_SIZE, "all_labels": Label.objects.all()}
    if pk and (merged_into := AbsorbedChat.follow(pk)) != pk:
        messages.info(request, _("That chat was merged into this one."))
        return redirect(f"{reverse('inbox', args=[merged_into])}?{request.GET.urlencode()}".rstrip("?"))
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
    context |= _list(shown, user) | {"all_labels": Label.objects.all()}
    response = render(request, "escalations/poll.html", context)
    if conversation is None and (asked_for := shown.value("chat")) and AbsorbedChat.follow(asked_for) != asked_for:
        response["X-Merged-Into"] = str(AbsorbedChat.follow(asked_for))
    else:
        response["ETag"] = etag
    response["X-Staff-Id"] = str(user.pk)  # a tab that was left open notices when somebody else has signed in
    return response


def _conversations(user: User) -> QuerySet[Conversation]:
    return Conversation.objects.visible_to(user).select_related("client__category", "assignee")


def _saved_replies(client: Client) -> list[tuple[str, str]]:
    """A WhatsApp name with no letter in it, such as a full stop or an emoji, is no name."""
    name = client.name or (client.profile_name if words(client.profile_name) else "")
    return [
        (reply.title, phrases.fill(reply.text, {"name": name}) if name else phrases.without(reply.text, "name"))
        for reply in SavedReply.objects.all()
    ]


def _list(shown: ShownForm, user: User) -> dict[str, Any]:
    view = shown.value("view") or "waiting"
    wanted = shown.how_many("rows")
    rows = listing.rows(view, user=user, query=shown.value("q"), count=wanted + 1, label=shown.value("label"))
    prefetch_related_objects(rows, "labels")
    counts = listing.counts(user)
    return {
        "view": view,
        "chosen_label": shown.value("label"),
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
    draft = _unsent_draft(conversation, thread)
    is_held = conversation.state == Conversation.State.HUMAN
    return {
        "conversation": conversation,
        # What each of actions.ACTIONS is added to. It is empty for somebody who may only read.
        "action_url": reverse("inbox", args=[conversation.pk]) if user.has_perm(ANSWER) else "",
        "draft": draft,
        "done_by_draft": approving.what_was_done(draft) if draft else [],
        "suggestion": conversation.suggestions.filter(user=user).first() if is_held else None,
        "last_message_id": max((message.pk for message in thread if message.direction != NOTE), default=0),
        "labels": conversation.labels.all(),
        "client": conversation.client,
        "thread": thread,
        "earlier": has_earlier,
        "escalation": handoff.open_escalation(conversation),
        "others": present.exclude(user=user).values_list("user__username", flat=True),
        "window_closes": window.closes_at(conversation) if window.is_open(conversation) else None,
        "silenced": window.wants_silence(conversation),
        "agents": agents(),
        "tickets": conversation.tickets.open().prefetch_related("notes__user")[:MOST_TICKETS],
        "quotes_over_limit": conversation.quotes.filter(status=Quote.Status.OVER_LIMIT),
        "orders": conversation.orders.all()[:MOST_ORDERS],
        "charges": conversation.charges.all()[:MOST_CHARGES],
        "accounts": conversation.client.accounts.exclude(balance=0),
    }


def _unsent_draft(conversation: Conversation, thread: list[Message]) -> Draft | None:
    """The one that awaits approval. One that was dropped is shown until the customer is answered, for what it did."""
    if conversation.waiting_since is None:
        return None
    draft = conversation.drafts.select_related("user", "turn").order_by("-pk").first()
    if draft is None or draft.status == Draft.Status.PENDING:
        return draft
    was_dropped = draft.status in (Draft.Status.DISCARDED, Draft.Status.TAKEN_OVER)
    is_outdated = any(
        message.pk > draft.turn.last_message_id and (message.inbound or message.author == Message.Author.STAFF)
        for message in thread
    )
    return draft if was_dropped and not is_outdated else None
