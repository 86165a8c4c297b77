"""Try it: runs a tool for a chosen client, and shows the request, the answer and what the model would be given."""

import json
import uuid
from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from jsonschema import Draft202012Validator

from common import audit, transactions
from common.permissions import require_user
from connections.agent import questions
from connections.calls import answers, calling, outgoing
from connections.calls.answers import Answer, Fault
from connections.calls.outgoing import NoIdentity, Request
from connections.definitions import value_types
from connections.models import ConnectionTool, Parameter
from conversations.admin.base import client_field
from conversations.models import Business, Client
from skills_app.tools import Json, ToolError

MAY_TRY = "connections.change_connectiontool"
LONGEST_SHOWN = 20_000
MOST_FIELDS = 200
LONGEST_FIELD = 200
LONGEST_EXAMPLE = 40


class ArgumentField(forms.CharField):
    def __init__(self, parameter: Parameter) -> None:
        self.schema = parameter.schema
        self.value_type = value_types.type_of(self.schema)
        super().__init__(
            label=parameter.name,
            required=parameter.source == Parameter.Source.REQUIRED,
            help_text=self.schema.get("description") or self.value_type.label,
            widget=forms.TextInput({"class": "m-input"}),
        )

    def clean(self, typed: Any) -> Any:
        if not (text := super().clean(typed)):
            return None
        try:
            value = value_types.read(text, self.value_type)
        except ValueError:
            raise forms.ValidationError(self.value_type.label) from None
        if error := next(Draft202012Validator(self.schema).iter_errors(value), None):
            raise forms.ValidationError(error.message[-200:])
        return value


class TrialForm(forms.Form):
    client = client_field()
    key = forms.UUIDField(widget=forms.HiddenInput)

    def __init__(self, tool: ConnectionTool, data: QueryDict | None) -> None:
        super().__init__(data, initial={"key": uuid.uuid4()})
        self.fields["client"].required = outgoing.is_for_one_client(tool)
        self._names = [parameter.name for parameter in tool.asked_of_the_agent()]
        self.fields |= {f"argument-{one.name}": ArgumentField(one) for one in tool.asked_of_the_agent()}

    def arguments(self) -> Json:
        given = {name: self.cleaned_data[f"argument-{name}"] for name in self._names}
        return {name: value for name, value in given.items() if value is not None}


@dataclass
class Trial:
    """As far as it got."""

    request: Request | None = None
    question: str = ""
    awaits_sending: bool = False  # it writes, and was only shown
    answer: Answer | None = None
    for_the_model: Json | None = None
    problem: str = ""
    examples: dict[str, str] = field(default_factory=dict)  # a value of each of the answer's fields


def page(request: HttpRequest, pk: int) -> HttpResponse:
    user = require_user(request, MAY_TRY, "conversations.view_client")
    tool = get_object_or_404(ConnectionTool.objects.prefetch_related("parameters"), pk=pk)
    form = TrialForm(tool, request.POST or None)
    trial = Trial()
    if form.is_valid():
        _run(trial, tool, form, user, may_write="send" in request.POST)
        if not trial.awaits_sending:  # the next one is another request
            form.data = request.POST.dict() | {"key": uuid.uuid4()}
    context = {
        "title": _("Try %(tool)s") % {"tool": tool},
        "tool": tool,
        "form": form,
        "trial": trial,
        "body": _shown(trial.request.body if trial.request else None),
        "answer": _shown(trial.answer.data if trial.answer else None),
        "for_the_model": _shown(trial.for_the_model),
        "fields": [(name, example, _is_seen(name, tool)) for name, example in trial.examples.items()],
    }
    return render(request, "connections/trying.html", admin.site.each_context(request) | context)


@require_POST
def choose_fields(request: HttpRequest, pk: int) -> HttpResponse:
    """A field that this answer happened to lack stays as it was."""
    user = require_user(request, MAY_TRY)
    tool = get_object_or_404(ConnectionTool, pk=pk)
    shown = request.POST.getlist("shown")
    elsewhere = [name for name in tool.fields if not any(_is_within(one, name) for one in shown)]
    ticked = [name for name in request.POST.getlist("field") if len(name) <= LONGEST_FIELD and "\0" not in name]
    if not ticked:
        messages.error(request, _("Nothing was saved. Tick at least one field."))
    else:
        ConnectionTool.objects.filter(pk=pk).update(fields=[*ticked, *elsewhere])
        audit.record(user, tool, _("Chose the fields that the agent sees"))
        messages.success(request, _("Saved. The agent sees only those fields."))
    return redirect("admin:connections_connectiontool_change", pk)


def _run(trial: Trial, tool: ConnectionTool, form: TrialForm, user: User, *, may_write: bool) -> None:
    client, arguments = form.cleaned_data["client"] or Client(), form.arguments()
    key = str(form.cleaned_data["key"]) if tool.writes else ""
    try:
        trial.request = outgoing.build(tool, arguments, client)
        calling.check_among(tool, arguments, client)
        if tool.writes and tool.asks_first:
            trial.question = questions.for_call(tool, arguments, Business.current())
        if tool.writes and not may_write:
            trial.awaits_sending = True
        elif tool.writes and not _is_the_first_time(tool, key, user):
            trial.problem = str(_("This one was already sent, so it was not sent again."))
        else:
            trial.answer = calling.send(tool, trial.request, key=key)
            trial.for_the_model = calling.result_of(tool, trial.answer)
            trial.examples = _examples(trial.answer.data)
    except NoIdentity as missing:
        trial.for_the_model = missing.result
        trial.problem = _("This client has no %(value)s, so nothing was sent.") % {
            "value": f"{{{missing.placeholder}}}"
        }
    except ToolError as refusal:
        trial.for_the_model = refusal.result
    except Fault as fault:
        trial.answer, trial.for_the_model = fault.answer, calling.not_answering().result
        is_in_doubt = tool.writes and may_write and fault.may_have_run
        problem = _("It may or may not have been done: %(cause)s.") if is_in_doubt else _("It failed: %(cause)s.")
        trial.problem = problem % {"cause": fault}


@transaction.atomic
def _is_the_first_time(tool: ConnectionTool, key: str, user: User) -> bool:
    """Its entry in admin's log is what keeps a double click or a reload from sending it again."""
    transactions.take_turns(key)
    if LogEntry.objects.filter(object_id=str(tool.pk), change_message__contains=key).exists():
        return False
    audit.record(user, tool, _("Sent it for real, with the key %(key)s") % {"key": key})
    return True


def _examples(data: Any) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, value in answers.leaves(data):
        if name and len(found) < MOST_FIELDS:
            found.setdefault(name, Truncator(outgoing.as_text(value)).chars(LONGEST_EXAMPLE))
    return found


def _is_seen(name: str, tool: ConnectionTool) -> bool:
    return not tool.fields or any(_is_within(name, chosen) for chosen in tool.fields)


def _is_within(name: str, chosen: str) -> bool:
    return f"{name}.".startswith(f"{chosen}.")


def _shown(data: Any) -> str:
    if data is None:
        return ""
    text = data if isinstance(data, str) else json.dumps(data, indent=2, ensure_ascii=False)
    return text if len(text) <= LONGEST_SHOWN else f"{text[:LONGEST_SHOWN]}…"
