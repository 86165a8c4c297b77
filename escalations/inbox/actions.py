"""What the inbox's buttons do. Each answers 204, or 409 with an explanation that the page shows."""

from collections.abc import Callable

from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from common import audit
from common.permissions import require_user
from common.text import clean
from conversations.models import Conversation, Message, Template, Ticket
from conversations.outbound import approved_templates
from escalations import handoff, replies
from escalations.inbox import pages


@require_POST
def act(request: HttpRequest, pk: int, action: str) -> HttpResponse:
    user = require_user(request, pages.VIEW, pages.ANSWER)
    if action not in ACTIONS:
        raise Http404
    try:
        ACTIONS[action](request, get_object_or_404(Conversation.objects.visible_to(user), pk=pk), user)
    except replies.Refused as refusal:
        return HttpResponse(str(refusal), status=409, content_type="text/plain; charset=utf-8")
    return HttpResponse(status=204)


def template_form(request: HttpRequest, pk: int) -> HttpResponse:
    require_user(request, pages.VIEW, pages.ANSWER)
    templates = approved_templates.approved()
    chosen = next(
        (t for t in templates if str(t.pk) == request.POST.get("template")), templates[0] if templates else None
    )
    values = _variables(request, chosen) if chosen else {}
    preview = chosen and approved_templates.preview(chosen, values)
    context = {"pk": pk, "templates": templates, "chosen": chosen, "values": values, "preview": preview}
    return render(request, "escalations/template.html", context)


def _text(request: HttpRequest, name: str = "text") -> str:
    return clean(request.POST.get(name, ""))


def _key(request: HttpRequest) -> str:
    return _text(request, "key")[:100]


def _id(request: HttpRequest, name: str) -> str | None:
    return value if (value := request.POST.get(name, "")).isdecimal() else None


def _variables(request: HttpRequest, template: Template) -> dict[str, str]:
    return {name: _text(request, f"variable_{name}") for name in template.variables}


def _reply(request: HttpRequest, conversation: Conversation, user: User) -> None:
    replies.send_text(conversation.pk, user=user, text=_text(request), key=_key(request), hold="hold" in request.POST)


def _file(request: HttpRequest, conversation: Conversation, user: User) -> None:
    for upload in request.FILES.getlist("file")[:1]:
        replies.send_file(conversation.pk, user=user, upload=upload, key=_key(request))


def _template(request: HttpRequest, conversation: Conversation, user: User) -> None:
    template = get_object_or_404(Template, pk=_id(request, "template"))
    replies.send_template(
        conversation.pk, user=user, template=template, values=_variables(request, template), key=_key(request)
    )


def _assign(request: HttpRequest, conversation: Conversation, user: User) -> None:
    handoff.assign(conversation.pk, to=pages.agents().filter(pk__in=[_id(request, "to")]).first(), by=user)


def _outbound(request: HttpRequest, conversation: Conversation, status: str) -> Message:
    return get_object_or_404(conversation.messages, pk=_id(request, "message"), status=status)


def _ticket(request: HttpRequest, conversation: Conversation, user: User) -> None:
    require_user(request, "conversations.change_ticket")
    ticket = get_object_or_404(conversation.tickets, pk=_id(request, "ticket"))
    if note := _text(request).strip()[: replies.LONGEST]:
        ticket.notes.create(text=note, user=user)
    if request.POST.get("status") in Ticket.Status.values:
        ticket.status = request.POST["status"]
        ticket.save(update_fields=["status"])
    audit.record(user, ticket, ticket.get_status_display())


def _block(request: HttpRequest, conversation: Conversation, user: User) -> None:
    require_user(request, "conversations.change_client")
    client = conversation.client
    client.blocked = request.POST.get("blocked") == "1"
    client.save(update_fields=["blocked"])
    if client.blocked:  # nobody owes them an answer any more
        handoff.hand_back(conversation.pk, note="", user=user)
    audit.record(user, client, _("Blocked") if client.blocked else _("Unblocked"))


ACTIONS: dict[str, Callable[[HttpRequest, Conversation, User], object]] = {
    "reply": _reply,
    "file": _file,
    "template": _template,
    "note": lambda request, chat, user: replies.add_note(chat.pk, user=user, text=_text(request), key=_key(request)),
    "retry": lambda request, chat, user: replies.retry(_outbound(request, chat, "failed"), user=user),
    "withdraw": lambda request, chat, user: replies.withdraw(_outbound(request, chat, "held"), user=user),
    "take": lambda request, chat, user: handoff.take(chat.pk, user),
    "assign": _assign,
    "release": lambda request, chat, user: handoff.hand_back(chat.pk, note=_text(request), user=user),
    "ticket": _ticket,
    "block": _block,
}
