"""What the inbox's buttons do. Each answers 204, or 409 with an explanation that the page shows."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from common import audit
from common.permissions import require_user
from conversations.clients import blocking
from conversations.models import AbsorbedChat, Business, Conversation, Draft, Label
from conversations.receiving import downloads
from conversations.templating import approved_templates
from conversations.tickets import changes as ticket_changes
from escalations import approving, handoff, replies
from escalations.inbox import forms, pages, setting_aside, suggestions

MORNING_HOUR = 9  # until when a snooze is offered, where there are no opening hours


class InboxAction(NamedTuple):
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
    conversation = get_object_or_404(Conversation.objects.visible_to(user), pk=AbsorbedChat.follow(pk))
    form = wanted.form(request, conversation)
    if form.names_a_missing_row:
        raise Http404
    if not form.is_valid():
        return _refusal(" ".join(str(error) for errors in form.errors.values() for error in errors))
    try:
        wanted.perform(form, user)
    except replies.ReplyRefused as refusal:
        return _refusal(str(refusal))
    return HttpResponse(status=204)


def template_form(request: HttpRequest, pk: int) -> HttpResponse:
    """The dialog for sending a template. It is asked for again at each change, for its preview."""
    user = require_user(request, pages.VIEW, pages.ANSWER)
    form = forms.SendTemplateForm(request, get_object_or_404(Conversation.objects.visible_to(user), pk=pk))
    templates = approved_templates.approved()
    context: dict[str, Any] = {"pk": pk, "templates": templates}
    if templates:
        picked = form.cleaned_data["template"] if form.is_valid() else None
        chosen = picked if picked in templates else templates[0]
        values = form.values_for(chosen)
        context |= {"chosen": chosen, "values": values, "preview": approved_templates.preview(chosen, values)}
    return render(request, "escalations/template.html", context)


def snooze_form(request: HttpRequest, pk: int) -> HttpResponse:
    require_user(request, pages.VIEW, pages.ANSWER)
    tomorrow = (timezone.localtime() + timedelta(days=1)).replace(hour=0, minute=0)
    morning = Business.current().schedule.next_opening(tomorrow) or tomorrow.replace(hour=MORNING_HOUR)
    draft = Draft.objects.pending().filter(conversation=pk).first()
    return render(request, "escalations/snooze.html", {"pk": pk, "morning": morning, "draft": draft})


def _refusal(explanation: str) -> HttpResponse:
    return HttpResponse(explanation, status=409, content_type="text/plain; charset=utf-8")


def _reply(form: forms.ReplyForm, user: User) -> None:
    given = form.cleaned_data
    replies.send_text(form.conversation.pk, user=user, text=given["text"], key=given["key"], hold=given["hold"])


def _send_file(form: forms.FileForm, user: User) -> None:
    if upload := form.cleaned_data["file"]:
        replies.send_file(form.conversation.pk, user=user, upload=upload, key=form.cleaned_data["key"])


def _send_template(form: forms.SendTemplateForm, user: User) -> None:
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


@transaction.atomic
def _hand_back(form: forms.HandBackForm, user: User) -> None:
    """Not if it would throw their note away, or resolve an escalation that they have not seen."""
    conversation = Conversation.lock(form.conversation.pk)
    note, seen = form.cleaned_data["text"], form.cleaned_data["escalation"]
    escalation = handoff.open_escalation(conversation)
    if conversation.state == Conversation.State.BOT and note:
        raise replies.ReplyRefused("not_allowed", _("The bot already has this chat, so your note was not given to it."))
    if escalation and seen not in (None, escalation.pk):
        raise replies.ReplyRefused("overtaken", _("A person has been called again. Read that first."))
    handoff.hand_back(conversation.pk, note=note, user=user)


def _dismiss(form: forms.DismissForm, user: User) -> None:
    setting_aside.dismiss(form.conversation.pk, user=user, seen_up_to=form.cleaned_data["seen"])


def _approve(form: forms.DraftForm, user: User) -> None:
    approving.approve(form.cleaned_data["draft"], user=user)


def _approve_edited(form: forms.DraftForm, user: User) -> None:
    approving.approve(form.cleaned_data["draft"], user=user, text=form.cleaned_data["text"])


def _discard(form: forms.DraftForm, user: User) -> None:
    approving.discard(form.cleaned_data["draft"], user=user)


def _snooze(form: forms.SnoozeForm, user: User) -> None:
    hours = form.cleaned_data["hours"]
    until = timezone.now() + timedelta(hours=hours) if hours else form.cleaned_data["until"]
    setting_aside.snooze(form.conversation.pk, user=user, until=until, dropping=form.cleaned_data["dropping"])


def _wake(form: forms.ActionForm, user: User) -> None:
    setting_aside.wake(form.conversation.pk)


def _add_label(form: forms.NewLabelForm, user: User) -> None:
    name = form.cleaned_data["text"]
    label, _created = Label.objects.get_or_create(name__iexact=name, defaults={"name": name})
    form.conversation.labels.add(label)
    audit.record(user, form.conversation, f"+ {label}")


def _remove_label(form: forms.LabelForm, user: User) -> None:
    form.conversation.labels.remove(form.cleaned_data["label"])
    audit.record(user, form.conversation, f"- {form.cleaned_data['label']}")


def _suggest(form: forms.SuggestionForm, user: User) -> None:
    suggestions.ask(form.conversation.pk, user=user, kind=form.cleaned_data["kind"])


def _close_suggestion(form: forms.ActionForm, user: User) -> None:
    form.conversation.suggestions.filter(user=user).delete()


def _download(form: forms.AttachmentForm, user: User) -> None:
    if not downloads.try_again(form.cleaned_data["attachment"], Business.current().language):
        raise replies.ReplyRefused("not_downloaded", _("The file still cannot be downloaded. Ask for it again."))


@transaction.atomic
def _update_ticket(form: forms.TicketForm, user: User) -> None:
    ticket, tell = form.cleaned_data["ticket"], bool(form.cleaned_data["tell"])
    status = form.cleaned_data["tell"] or form.cleaned_data["status"]
    if note := form.cleaned_data["text"]:
        ticket_changes.add_note(ticket, note, user=user, public=tell)
    if status:
        ticket_changes.edit(ticket, {"status": status}, user=user, tell=tell)
    audit.record(user, ticket, ticket.get_status_display())


def _block(form: forms.BlockForm, user: User) -> None:
    client = form.conversation.client
    with blocking.noticed(client, user):
        client.blocked = form.cleaned_data["blocked"]
        client.save(update_fields=["blocked"])
    audit.record(user, client, _("Blocked") if client.blocked else _("Unblocked"))


# By the last part of the URL.
ACTIONS = {
    "reply": InboxAction(forms.ReplyForm, _reply),
    "file": InboxAction(forms.FileForm, _send_file),
    "template": InboxAction(forms.SendTemplateForm, _send_template),
    "note": InboxAction(forms.TextForm, _add_note),
    "retry": InboxAction(forms.FailedMessageForm, _retry),
    "withdraw": InboxAction(forms.HeldMessageForm, _withdraw),
    "take": InboxAction(forms.ActionForm, _take),
    "assign": InboxAction(forms.AssignForm, _assign),
    "release": InboxAction(forms.HandBackForm, _hand_back),
    "dismiss": InboxAction(forms.DismissForm, _dismiss),
    "approve": InboxAction(forms.DraftForm, _approve),
    "edit": InboxAction(forms.DraftForm, _approve_edited),
    "discard": InboxAction(forms.DraftForm, _discard),
    "snooze": InboxAction(forms.SnoozeForm, _snooze),
    "wake": InboxAction(forms.ActionForm, _wake),
    "label": InboxAction(forms.NewLabelForm, _add_label),
    "unlabel": InboxAction(forms.LabelForm, _remove_label),
    "suggest": InboxAction(forms.SuggestionForm, _suggest),
    "close-suggestion": InboxAction(forms.ActionForm, _close_suggestion),
    "download": InboxAction(forms.AttachmentForm, _download),
    "ticket": InboxAction(forms.TicketForm, _update_ticket, ("conversations.change_ticket",)),
    "block": InboxAction(forms.BlockForm, _block, ("conversations.change_client",)),
}
