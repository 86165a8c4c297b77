"""What the inbox's page sends. These forms only read it: escalations.replies has the rules, which the API shares."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from common.text import clean, one_line
from conversations.clients import search
from conversations.models import Attachment, Conversation, Label, Message, Template, Ticket, TicketNote
from escalations.inbox import listing
from escalations.models import Suggestion
from escalations.staff import agents

PAGE_SIZE = 30
MOST_SHOWN = 5000
LONGEST_KEY = 100
LONGEST_LABEL = 40


class TextField(forms.CharField):
    """Without control characters, and cut to `longest` if that is given."""

    def __init__(self, *, longest: int | None = None) -> None:
        super().__init__(required=False)
        self.longest = longest

    def to_python(self, value: Any) -> str:
        return clean(super().to_python(value) or "")[: self.longest]


class ActionForm(forms.Form):
    """A POST about one conversation."""

    key = TextField(longest=LONGEST_KEY)  # the page makes one for each text, so that a double submit sends once

    def __init__(self, request: HttpRequest, conversation: Conversation) -> None:
        super().__init__(request.POST, request.FILES)
        self.conversation = conversation

    @property
    def names_a_missing_row(self) -> bool:
        """Whether the row that the action is about does not exist."""
        return any(name in self.errors for name in ("message", "ticket", "template", "draft", "attachment", "label"))

    def _choose_among(self, name: str, rows: QuerySet[Any]) -> None:
        self.fields[name] = forms.ModelChoiceField(rows)


class TextForm(ActionForm):
    text = TextField()


class ReplyForm(TextForm):
    hold = forms.BooleanField(required=False)


class HandBackForm(TextForm):
    escalation = forms.IntegerField(required=False)  # the one that the page showed, or 0 for none


class DismissForm(ActionForm):
    seen = forms.IntegerField()  # the last message that the page showed


class DraftForm(TextForm):
    def __init__(self, request: HttpRequest, conversation: Conversation) -> None:
        super().__init__(request, conversation)
        self._choose_among("draft", conversation.drafts.all())


class SnoozeForm(ActionForm):
    """With neither, it is until the customer writes."""

    dropping = forms.IntegerField(required=False)  # the draft that they have agreed to discard
    hours = forms.IntegerField(required=False, min_value=1, max_value=24 * 30)
    until = forms.DateTimeField(required=False, error_messages={"invalid": _("Choose a date and a time.")})


class NewLabelForm(ActionForm):
    text = TextField(longest=LONGEST_LABEL)

    def clean_text(self) -> str:
        if name := one_line(self.cleaned_data["text"]):
            return name
        raise forms.ValidationError(_("Write the label's name."))


class LabelForm(ActionForm):
    label = forms.ModelChoiceField(Label.objects.all())


class SuggestionForm(ActionForm):
    kind = forms.ChoiceField(choices=Suggestion.Kind.choices)


class AttachmentForm(ActionForm):
    def __init__(self, request: HttpRequest, conversation: Conversation) -> None:
        super().__init__(request, conversation)
        self._choose_among("attachment", Attachment.objects.filter(message__conversation=conversation))


class FileForm(ActionForm):
    file = forms.FileField(required=False, allow_empty_file=True)


class SendTemplateForm(ActionForm):
    template = forms.ModelChoiceField(Template.objects.all())

    def values_for(self, template: Template) -> dict[str, str]:
        return {name: clean(self.data.get(f"variable_{name}", "")) for name in template.variables}


class AssignForm(ActionForm):
    def __init__(self, request: HttpRequest, conversation: Conversation) -> None:
        super().__init__(request, conversation)
        self.fields["to"] = forms.ModelChoiceField(agents(), required=False)


class FailedMessageForm(ActionForm):
    def __init__(self, request: HttpRequest, conversation: Conversation) -> None:
        super().__init__(request, conversation)
        self._choose_among("message", conversation.messages.filter(status=Message.Status.FAILED))


class HeldMessageForm(ActionForm):
    def __init__(self, request: HttpRequest, conversation: Conversation) -> None:
        super().__init__(request, conversation)
        self._choose_among("message", conversation.messages.filter(unprompted=True))


class TicketForm(ActionForm):
    """Its button gives the new status: as `status` if only staff are to know, and as `tell` if the customer is too."""

    text = TextField(longest=TicketNote.LONGEST)
    status = forms.ChoiceField(choices=Ticket.Status.choices, required=False)
    tell = forms.ChoiceField(choices=Ticket.Status.choices, required=False)

    def __init__(self, request: HttpRequest, conversation: Conversation) -> None:
        super().__init__(request, conversation)
        self._choose_among("ticket", conversation.tickets.all())

    def clean(self) -> None:
        if self.cleaned_data.get("tell") == Ticket.Status.IN_PROGRESS and not self.cleaned_data["text"]:
            raise forms.ValidationError(_("Write the message first."))


class BlockForm(ActionForm):
    blocked = forms.BooleanField(required=False, widget=forms.HiddenInput)  # a checkbox would read "0" as ticked


class ShownForm(forms.Form):
    """The query string of the page and of its polls. A value that makes no sense is taken as not given."""

    chat = forms.IntegerField(required=False)
    view = forms.ChoiceField(choices=listing.VIEWS, required=False)
    q = TextField(longest=search.LONGEST)
    label = forms.IntegerField(required=False, min_value=1)
    rows = forms.IntegerField(required=False, min_value=0)
    messages = forms.IntegerField(required=False, min_value=0)
    visible = forms.NullBooleanField(widget=forms.HiddenInput)  # whether the tab is in front

    def value(self, name: str) -> Any:
        self.is_valid()
        return self.cleaned_data.get(name)

    def how_many(self, name: str) -> int:
        return min(self.value(name) or PAGE_SIZE, MOST_SHOWN)
