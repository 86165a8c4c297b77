"""What the inbox's buttons do. Each answers 204, or 409 with an explanation that the page shows."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from common import audit
from common.permissions import require_user
from conversations.models import Conversation
from conversations.outbound import approved_templates
from escalations import handoff, replies
from escalations.inbox import forms, pages


class Action(NamedTuple):
    form: type[forms.ActionForm]
    perform: Callable[[Any, User], None]  # given that form, once it is valid
    permissions: tuple[str, ...] = ()  # besides those to read and answer chats


@require_POST
def act(request: HttpRequest, pk: int, action: str) -> HttpResponse:
    user = require_user(request, pages.VIEW, pages.ANSWER)
    if action not in ACTIONS:
        raise Http404
    wanted = ACTIONS[action]
    require_user(request, *wanted.permissions)
    form = wanted.form(request, get_object_or_404(Conversation.objects.visible_to(user), pk=pk))
    if form.names_a_missing_row:
        raise Http404
    if not form.is_valid():
        return _refusal(" ".join(str(error) for errors in form.errors.values() for error in errors))
    try:
        wanted.perform(form, user)
    except replies.Refused as refusal:
        return _refusal(str(refusal))
    return HttpResponse(status=204)


def template_form(request: HttpRequest, pk: int) -> HttpResponse:
    """The dialog for sending a template. It is asked for again at each change, for its preview."""
    user = require_user(request, pages.VIEW, pages.ANSWER)
    form = forms.TemplateForm(request, get_object_or_404(Conversation.objects.visible_to(user), pk=pk))
    templates = approved_templates.approved()
    context: dict[str, Any] = {"pk": pk, "templates": templates}
    if templates:
        picked = form.cleaned_data["template"] if form.is_valid() else None
        chosen = picked if picked in templates else templates[0]
        values = form.values_for(chosen)
        context |= {"chosen": chosen, "values": values, "preview": approved_templates.preview(chosen, values)}
    return render(request, "escalations/template.html", context)


def _refusal(explanation: str) -> HttpResponse:
    return HttpResponse(explanation, status=409, content_type="text/plain; charset=utf-8")


def _reply(form: forms.ReplyForm, user: User) -> None:
    given = form.cleaned_data
    replies.send_text(form.conversation.pk, user=user, text=given["text"], key=given["key"], hold=given["hold"])


def _send_file(form: forms.FileForm, user: User) -> None:
    if upload := form.cleaned_data["file"]:
        replies.send_file(form.conversation.pk, user=user, upload=upload, key=form.cleaned_data["key"])


def _send_template(form: forms.TemplateForm, user: User) -> None:
    template = form.cleaned_data["template"]
    values = form.values_for(template)
    replies.send_template(
        form.conversation.pk, user=user, template=template, values=values, key=form.cleaned_data["key"]
    )


def _add_note(form: forms.TextForm, user: User) -> None:
    replies.add_note(form.conversation.pk, user=user, text=form.cleaned_data["text"], key=form.cleaned_data["key"])


def _retry(form: forms.FailedMessageForm, user: User) -> None:
    replies.retry(form.cleaned_data["message"], user=user)


def _withdraw(form: forms.HeldMessageForm, user: User) -> None:
    replies.withdraw(form.cleaned_data["message"], user=user)


def _take(form: forms.ActionForm, user: User) -> None:
    handoff.take(form.conversation.pk, user)


def _assign(form: forms.AssignForm, user: User) -> None:
    handoff.assign(form.conversation.pk, to=form.cleaned_data["to"], by=user)


def _hand_back(form: forms.TextForm, user: User) -> None:
    handoff.hand_back(form.conversation.pk, note=form.cleaned_data["text"], user=user)


def _update_ticket(form: forms.TicketForm, user: User) -> None:
    ticket = form.cleaned_data["ticket"]
    if note := form.cleaned_data["text"]:
        ticket.notes.create(text=note, user=user)
    if status := form.cleaned_data["status"]:
        ticket.status = status
        ticket.save(update_fields=["status"])
    audit.record(user, ticket, ticket.get_status_display())


def _block(form: forms.BlockForm, user: User) -> None:
    client = form.conversation.client
    client.blocked = form.cleaned_data["blocked"]
    client.save(update_fields=["blocked"])
    if client.blocked:  # nobody owes them an answer any more
        handoff.hand_back(form.conversation.pk, note="", user=user)
    audit.record(user, client, _("Blocked") if client.blocked else _("Unblocked"))


# By the last part of the URL.
ACTIONS = {
    "reply": Action(forms.ReplyForm, _reply),
    "file": Action(forms.FileForm, _send_file),
    "template": Action(forms.TemplateForm, _send_template),
    "note": Action(forms.TextForm, _add_note),
    "retry": Action(forms.FailedMessageForm, _retry),
    "withdraw": Action(forms.HeldMessageForm, _withdraw),
    "take": Action(forms.ActionForm, _take),
    "assign": Action(forms.AssignForm, _assign),
    "release": Action(forms.TextForm, _hand_back),
    "ticket": Action(forms.TicketForm, _update_ticket, ("conversations.change_ticket",)),
    "block": Action(forms.BlockForm, _block, ("conversations.change_client",)),
}
