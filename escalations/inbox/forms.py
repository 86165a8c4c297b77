"""What the inbox's page sends. These forms only read it: escalations.replies has the rules, which the API shares."""

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from common.text import clean
from conversations.models import Conversation, Message, Template, Ticket
from escalations import replies
from escalations.inbox import listing

PAGE_SIZE = 30
MOST_SHOWN = 5000
LONGEST_KEY = 100
LONGEST_SEARCH = 200


def agents() -> QuerySet[User]:
    """Those who may answer a chat."""
    codename = "change_conversation"
    allowed = Q(is_superuser=True) | Q(user_permissions__codename=codename) | Q(groups__permissions__codename=codename)
    return User.objects.filter(allowed, is_active=True, is_staff=True).distinct().order_by("username")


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
        """Whether the message, ticket or template that the action is about does not exist."""
        return any(name in self.errors for name in ("message", "ticket", "template"))

    def _choose_among(self, name: str, rows: QuerySet[Any]) -> None:
        self.fields[name] = forms.ModelChoiceField(rows)


class TextForm(ActionForm):
    text = TextField()


class ReplyForm(TextForm):
    hold = forms.BooleanField(required=False)


class FileForm(ActionForm):
    file = forms.FileField(required=False, allow_empty_file=True)


class TemplateForm(ActionForm):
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
        self._choose_among("message", conversation.messages.held())


class TicketForm(ActionForm):
    text = TextField(longest=replies.LONGEST)
    status = forms.ChoiceField(choices=Ticket.Status.choices, required=False)

    def __init__(self, request: HttpRequest, conversation: Conversation) -> None:
        super().__init__(request, conversation)
        self._choose_among("ticket", conversation.tickets.all())


class BlockForm(ActionForm):
    blocked = forms.BooleanField(required=False, widget=forms.HiddenInput)  # a checkbox would read "0" as ticked


class ShownForm(forms.Form):
    """The query string of the page and of its polls. A value that makes no sense is taken as not given."""

    chat = forms.IntegerField(required=False)
    view = forms.ChoiceField(choices=listing.VIEWS, required=False)
    q = TextField(longest=LONGEST_SEARCH)
    rows = forms.IntegerField(required=False, min_value=0)
    messages = forms.IntegerField(required=False, min_value=0)
    visible = forms.NullBooleanField(widget=forms.HiddenInput)  # whether the tab is in front

    def value(self, name: str) -> Any:
        self.is_valid()
        return self.cleaned_data.get(name)

    def how_many(self, name: str) -> int:
        return min(self.value(name) or PAGE_SIZE, MOST_SHOWN)
