from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.models import User
from django.db.models import Case, F, Q, QuerySet, When
from django.http import HttpRequest
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldBooleanWidget

from common.editing.base import SampleAdmin
from common.permissions import require_user, staff_who_may
from conversations.admin.base import EnteredForAClient, client_field
from conversations.clients import search
from conversations.models import Ticket, TicketKind, TicketNote
from conversations.tickets import changes, files, notices

MOST_FILES = 50
MOST_PRESSING_FIRST = Case(*(When(priority=one, then=rank) for rank, one in enumerate(Ticket.Priority.values)))


def _note_field(label: Any, help_text: Any, colour: str) -> forms.CharField:
    widget = forms.Textarea({"class": f"m-input {colour}", "rows": 3})
    return forms.CharField(
        label=label, help_text=help_text, required=False, max_length=TicketNote.LONGEST, widget=widget
    )


class TicketForm(forms.ModelForm):  # type: ignore[type-arg]
    """A box for each kind of note, so that no switch can be left the wrong way."""

    public_note = _note_field(
        _("💬 Message to the customer"), _("It is sent on WhatsApp when you save. The agent can read it."), "m-public"
    )
    private_note = _note_field(_("🔒 Private note"), _("Neither the customer nor the agent sees it."), "m-warn")
    close_quietly = forms.BooleanField(
        label=_("If I close it, do not tell the customer"), required=False, widget=UnfoldBooleanWidget
    )
    client = client_field()
    kind = forms.ChoiceField(label=_("Kind"), widget=UnfoldAdminSelectWidget)
    assignee = forms.ModelChoiceField(
        User.objects.none(), label=capfirst(_("assignee")), required=False, widget=UnfoldAdminSelectWidget
    )

    class Meta:
        widgets = {"description": forms.Textarea({"class": "m-input", "rows": 4})}
        help_texts = {"description": _("The customer may be told the subject and the description.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        """The ticket's own kind and assignee stay among the choices, even if they could not be chosen anew."""
        super().__init__(*args, **kwargs)
        kinds = {self.instance.kind: self.instance.kind} | TicketKind.labels()
        if self.instance.kind != Ticket.Kind.HANDOFF:
            del kinds[Ticket.Kind.HANDOFF]
        people = User.objects.filter(Q(pk__in=staff_who_may("change_ticket")) | Q(pk=self.instance.assignee_id))
        self.fields["assignee"].queryset = people.order_by("username")  # type: ignore[attr-defined]
        self.fields["kind"].choices = list(kinds.items())  # type: ignore[attr-defined]


class KindFilter(admin.SimpleListFilter):
    title = _("kind")
    parameter_name = "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return list(TicketKind.labels().items())

    def queryset(self, request: HttpRequest, queryset: QuerySet[Ticket]) -> QuerySet[Ticket] | None:
        return queryset.filter(kind=self.value()) if self.value() else None


class ToDoFilter(admin.SimpleListFilter):
    title = _("what is left to do")
    parameter_name = "to_do"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("all", _("Not closed")), ("mine", _("Mine")), ("overdue", _("Overdue"))]

    def queryset(self, request: HttpRequest, queryset: Any) -> QuerySet[Ticket] | None:
        chosen: dict[str, QuerySet[Ticket]] = {
            "all": queryset.open(),
            "mine": queryset.open().filter(assignee=request.user),
            "overdue": queryset.overdue(),
        }
        return chosen.get(self.value() or "")


@admin.register(Ticket)
class TicketAdmin(EnteredForAClient):
    form = TicketForm
    list_display = ["ref", "subject", "client", "shown_kind", "shown_priority", "status", "shown_assignee", "due"]
    list_display_links = ["ref", "subject"]
    list_filter = [
        ToDoFilter,
        "status",
        "priority",
        KindFilter,
        ("assignee", admin.RelatedOnlyFieldListFilter),
        *EnteredForAClient.list_filter,
    ]
    list_select_related = [*EnteredForAClient.list_select_related, "assignee"]
    readonly_fields = ["created_at"]
    change_form_outer_before_template = "conversations/ticket.html"

    def get_fieldsets(self, request: HttpRequest, obj: Ticket | None = None) -> list[Any]:
        about = ["subject", "description", ("kind", "priority"), "assignee", "due_at", "external_id"]
        if obj is None:
            return [(None, {"fields": ["client", *about]})]
        about.insert(0, ("client", "created_at"))
        if not self.has_change_permission(request, obj):
            return [(None, {"fields": about})]
        follow_up = ["public_note", "private_note", ("status", "close_quietly")]
        return [(None, {"fields": follow_up}), (_("Details"), {"fields": about})]

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if ticket := context["original"]:
            context |= {
                "notes": ticket.notes.select_related("user"),
                "told": notices.told(ticket),
                "files": ticket.files.all()[:MOST_FILES],
                "other_files": files.sent_while_open(ticket)[:MOST_FILES],
            }
        return super().render_change_form(request, context, *args, **kwargs)

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Ticket], search_term: str) -> Any:
        if not search_term:
            return queryset, False
        found = queryset.filter(search.tickets(search.Search.of(search_term)))
        return found | queryset.filter(external_id=search_term.strip() or None), False

    def save_model(self, request: HttpRequest, obj: Ticket, form: Any, change: bool) -> None:
        """The notes first, so that a message goes out as one with the notice that it was closed."""
        user, given = require_user(request), form.cleaned_data
        values = {name: given[name] for name in form.changed_data if hasattr(Ticket, name)}
        if not change:
            obj.pk = changes.enter(given["client"], values, user=user).pk
            obj.refresh_from_db()
            return
        for name, public in (("private_note", False), ("public_note", True)):
            if given[name]:
                changes.add_note(obj, given[name], user=user, public=public)
        changes.edit(obj, values, user=user, tell=not given["close_quietly"])

    @admin.display(description=_("kind"), ordering="kind")
    def shown_kind(self, ticket: Ticket) -> str:
        return ticket.get_kind_display()

    @admin.display(description=_("priority"), ordering=MOST_PRESSING_FIRST)
    def shown_priority(self, ticket: Ticket) -> str:
        return _tagged(ticket.get_priority_display(), "m-warn" if ticket.is_pressing and not ticket.is_closed else "")

    @admin.display(description=_("assignee"), ordering="assignee__username")
    def shown_assignee(self, ticket: Ticket) -> Any:
        return ticket.assignee

    @admin.display(description=pgettext_lazy("ticket", "due"), ordering=F("due_at").asc(nulls_last=True))
    def due(self, ticket: Ticket) -> str | None:
        if ticket.due_at is None:
            return None
        shown = date_format(timezone.localtime(ticket.due_at), "SHORT_DATETIME_FORMAT")
        return _tagged(shown, "m-bad" if ticket.is_overdue else "")


def _tagged(text: str, colour: str) -> str:
    return format_html('<span class="m-tag {}">{}</span>', colour, text) if colour else text


@admin.register(TicketKind)
class TicketKindAdmin(SampleAdmin):
    list_display = ["name", "code", "description", "due_hours"]

    def get_readonly_fields(self, request: HttpRequest, obj: TicketKind | None = None) -> list[str]:
        return ["code"] if obj else []

    def get_prepopulated_fields(self, request: HttpRequest, obj: TicketKind | None = None) -> dict[str, Any]:
        return {} if obj else {"code": ["name"]}
