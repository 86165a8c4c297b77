from operator import attrgetter
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from unfold.decorators import action
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldAdminTextareaWidget

from common import audit
from common.editing.base import EditingAdmin, SaveRefused
from common.numbers import row_id
from common.permissions import require_user
from common.text import clean
from conversations.channels.base import ChannelUnavailable
from conversations.models import Business, Template
from conversations.templating import approved_templates, ready, rules, submitting

LANGUAGES = {"es": "Español", "en": "English", "pt_BR": "Português"}
WRITTEN = ["name", "language", "asked_category", "body", "samples"]


class TemplateForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        widgets = {
            "language": UnfoldAdminSelectWidget(choices=list(LANGUAGES.items())),
            "body": UnfoldAdminTextareaWidget({"rows": 5, "maxlength": 4000}),
            "samples": UnfoldAdminTextareaWidget({"rows": 3, "maxlength": 4000}),
        }
        help_texts = {
            "name": _("Customers do not see it. For example: oferta_de_verano"),
            "body": _(
                "Write {{1}}, {{2}} and so on for what changes each time. A marketing one gets a button to stop offers."
            ),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "asked_category" in self.fields:
            self.fields["asked_category"].required = True
        if stop := self.fields.get("stop_button"):
            titles = [("", _("None of them")), *((title, title) for title in self.instance.buttons)]
            self.fields["stop_button"] = forms.ChoiceField(
                choices=titles,
                required=False,
                label=stop.label,
                help_text=stop.help_text,
                widget=UnfoldAdminSelectWidget,
            )

    def clean_body(self) -> str:
        return clean(self.cleaned_data["body"])

    def clean(self) -> None:
        super().clean()
        variables = self.instance.variables
        if set(WRITTEN) <= set(self.cleaned_data):
            variables = rules.variables_in(self.cleaned_data["body"])
            written = {name: self.cleaned_data[name] for name in WRITTEN}
            for field, problem in rules.problems(Template(pk=self.instance.pk, variables=variables, **written)):
                self.add_error(field, problem)
            self.instance.variables = variables
        purpose = self.cleaned_data.get("purpose")
        if not purpose or self.errors or (self.instance.sid and "purpose" not in self.changed_data):
            return
        if self.cleaned_data.get("asked_category", self.instance.category) == Template.Category.MARKETING:
            self.add_error("purpose", _("Only a utility template can be sent automatically."))
        elif sorted(variables) != ready.variables_for(purpose):
            language = Business.current().language
            example = next(one.body for one in ready.unsaved() if (one.purpose, one.language) == (purpose, language))
            self.add_error("purpose", _("For that, it needs the same variables as this: %(body)s") % {"body": example})


@admin.register(Template)
class TemplateAdmin(EditingAdmin):
    form = TemplateForm
    list_display = ["name", "language", "shown_status", "shown_category", "purpose", "beginning"]
    list_before_template = "conversations/ready_templates.html"
    change_form_outer_before_template = "conversations/template_status.html"
    actions = None
    actions_list = ["sync"]

    @admin.display(description=_("status"), ordering="status")
    def shown_status(self, template: Template) -> str:
        return template.status_label

    @admin.display(description=_("category"))
    def shown_category(self, template: Template) -> str:
        return template.category_label

    @admin.display(description=_("text"))
    def beginning(self, template: Template) -> str:
        return Truncator(template.body).chars(50)

    def get_fields(self, request: HttpRequest, obj: Template | None = None) -> list[str]:
        """What the provider has cannot be changed. A copy of it can."""
        if obj is None or not obj.sid:
            return [*WRITTEN, "purpose"]
        has_a_choice = obj.buttons and not obj.asked_category  # the button of one that was written here always stops
        return ["name", "language", "body", "purpose", *(["stop_button"] if has_a_choice else [])]

    def get_readonly_fields(self, request: HttpRequest, obj: Template | None = None) -> list[str]:
        return ["name", "language", "body"] if obj and obj.sid else []

    def has_delete_permission(self, request: HttpRequest, obj: Template | None = None) -> bool:
        """One that the provider has would come back with the next sync."""
        return bool(super().has_delete_permission(request, obj)) and not (obj and obj.sid)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        if source := Template.objects.filter(pk=row_id(request.GET.get("copy", "")) or 0).first():
            return {name: getattr(source, name) for name in [*WRITTEN, "purpose"]} | {"name": f"{source.name}_2"}
        return {"language": Business.current().language}

    def shown_beside_the_form(self, obj: Template) -> str:
        """Once it is submitted, a page that still has its text in a field must not seem to save it."""
        return str(_("It has been submitted, so its text cannot change.")) if obj.sid else ""

    def save_model(self, request: HttpRequest, obj: Template, form: Any, change: bool) -> None:
        if submitting.is_being_submitted(obj):
            raise SaveRefused(str(_("It is being submitted. Look again in a moment.")))
        obj.status = obj.status or Template.Status.DRAFT
        super().save_model(request, obj, form, change)

    def response_post_save_add(self, request: HttpRequest, obj: Template) -> HttpResponse:
        return redirect("admin:conversations_template_change", obj.pk)

    def response_post_save_change(self, request: HttpRequest, obj: Template) -> HttpResponse:
        return redirect("admin:conversations_template_change", obj.pk)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if context["original"]:
            template = Template.objects.get(pk=context["original"].pk)  # a refused form has changed its own copy
            if not template.sid:
                submitting.add_stop_button(template)
            preview = approved_templates.preview(template, template.sample_values)
            context |= {"stored": template, "preview": preview, "can_submit": submitting.can_be_submitted(template)}
        return super().render_change_form(request, context, *args, **kwargs)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, {"ready": sorted(ready.not_yet_added(), key=attrgetter("language"))})

    def get_urls(self) -> list[URLPattern]:
        wrap = self.admin_site.admin_view
        return [
            path("<int:pk>/submit/", wrap(require_POST(self.submit_one)), name="template_submit"),
            path("ready/", wrap(require_POST(self.submit_ready)), name="template_ready"),
            *super().get_urls(),
        ]

    def submit_one(self, request: HttpRequest, pk: int) -> HttpResponse:
        require_user(request, "conversations.change_template")
        _submit(request, [get_object_or_404(Template, pk=pk)])
        return redirect("admin:conversations_template_change", pk)

    def submit_ready(self, request: HttpRequest) -> HttpResponse:
        require_user(request, "conversations.add_template", "conversations.change_template")
        _submit(request, ready.add(request.POST.get("language", "")))
        return redirect("admin:conversations_template_changelist")

    @action(description=_("Sync with WhatsApp"), permissions=["view"])
    def sync(self, request: HttpRequest) -> HttpResponse:
        try:
            messages.success(request, _("Approved templates: %(count)s.") % {"count": approved_templates.sync()})
        except ChannelUnavailable as problem:
            messages.error(request, str(problem))
        return redirect("admin:conversations_template_changelist")


def _submit(request: HttpRequest, templates: list[Template]) -> None:
    for template in filter(submitting.can_be_submitted, templates):
        try:
            submitting.submit(template)
        except ChannelUnavailable as problem:
            messages.error(request, f"{template}: {problem}")
        else:
            audit.record(require_user(request), template, _("Submitted"))
            done = _("%(name)s was submitted. WhatsApp usually answers in minutes, and may take two days.")
            messages.success(request, done % {"name": template})
