"""A WhatsApp-like chat in admin. It goes through the same queue, router, agent and outbox as a real one."""

from django.contrib import admin
from django.contrib.auth.models import User
from django.db.models import prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from common.numbers import row_id
from common.permissions import require_user
from common.text import clean
from conversations.clients import privacy
from conversations.models import Business, Conversation, Message
from conversations.simulation import sandbox
from skills_app import backends

LONGEST = 4096  # as in WhatsApp
MOST_SHOWN = 200
PERMISSION = "conversations.use_simulator"


def page(request: HttpRequest) -> HttpResponse:
    user = require_user(request, PERMISSION)
    if request.method == "POST":
        _restart(user, drafts=bool(request.POST.get("drafts")))
        return redirect("simulator")
    context = {"title": _("Simulator"), "business": Business.current(), "backend": backends.configured()}
    return render(request, "conversations/simulator.html", admin.site.each_context(request) | context | _thread(user))


def chat(request: HttpRequest) -> HttpResponse:
    user = require_user(request, PERMISSION)
    if text := clean(request.POST.get("text", "")).strip()[:LONGEST]:
        sandbox.write(_current(user) or _restart(user, drafts=False), text)
    elif tap := request.POST.get("tap"):
        _tap(user, tap)
    return render(request, "conversations/simulator_thread.html", _thread(user))


def _tap(user: User, value: str) -> None:
    """A button's value is its message's id, a colon, and its position among that message's options."""
    offer_id, _colon, position = value.partition(":")
    conversation = _current(user)
    if conversation is None or row_id(offer_id) is None:
        return
    offer = get_object_or_404(conversation.messages, pk=offer_id)
    by_position = {str(number): option for number, option in enumerate(offer.options)}
    if option := by_position.get(position):
        sandbox.write(conversation, option["title"], tapped=option["id"], offer=offer)


def _current(user: User) -> Conversation | None:
    return Conversation.objects.simulated_by(user).order_by("-pk").first()


def _restart(user: User, *, drafts: bool) -> Conversation:
    """The last test chat goes, with its make-believe tickets and orders. Scenarios saved from it stay."""
    if old := _current(user):
        privacy.erase(old.client)
    name = _("%(user)s (simulator)") % {"user": user.get_username()}
    address = Conversation.simulator_address(user)
    return sandbox.create(channel=Conversation.Channel.SIMULATOR, address=address, name=name, drafts=drafts)


def _thread(user: User) -> dict[str, object]:
    conversation = _current(user)
    messages, _earlier = conversation.messages.last_page(MOST_SHOWN) if conversation else ([], False)
    # As on the customer's phone.
    shown = [
        message
        for message in messages
        if message.direction != Message.Direction.NOTE and message.status not in Message.NOT_SEEN
    ]
    prefetch_related_objects(shown, "turn")
    is_muted = bool(conversation and conversation.muted_until and conversation.muted_until > timezone.now())
    typing = any(message.pending for message in shown)
    return {"conversation": conversation, "thread": shown, "typing": typing, "is_muted": is_muted}
