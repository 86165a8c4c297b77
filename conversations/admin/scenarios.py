from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet, TextField
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from unfold.decorators import action
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget, UnfoldAdminTextareaWidget

from common import audit
from common.editing.base import SampleAdmin
from common.permissions import require_user
from conversations.admin.numbers import LocalNumbers
from conversations.models import Conversation, Job, Scenario
from conversations.models.scenarios import tool_names
from conversations.simulation import results, scenarios
from conversations.simulation.expectations import Check, Miss
from skills_app import registry

REPEATS = 3
QUOTE_THEM = ("nothing_found", "no_button")  # the kinds of Miss that have the customer's words
OPENS_CHATS = "conversations.view_conversation"
ONLY_FOR_THOSE_WHO_OPEN_CHATS = _("It plays a real customer's messages. Only staff who may open chats see them all.")


def _repeats(request: HttpRequest) -> int:
    asked = request.POST.get("repeats", "")
    if not asked.isdecimal():
        return REPEATS
    return min(max(int(asked[:3]), 1), scenarios.MOST_REPEATS)


class ToolsField(forms.MultipleChoiceField):
    """The real names as tick boxes, for a text with one a line."""

    widget = UnfoldAdminCheckboxSelectMultipleWidget({"class": "m-tools"})

    def prepare_value(self, value: Any) -> Any:
        return tool_names(value) if isinstance(value, str) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)

    def clean(self, value: Any) -> str:
        return "\n".join(super().clean(value))


class ScenarioForm(forms.ModelForm):  # type: ignore[type-arg]
    tools_called = ToolsField(label=_("Tools that must be called"), required=False)
    tools_not_called = ToolsField(label=_("Tools that must not be called"), required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        """A stored name that is no tool's is listed too, so that saving refuses it and does not drop it unseen."""
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            if isinstance(field, ToolsField):
                names = registry.names() | set(tool_names(getattr(self.instance, name)))
                field.choices = [(tool, tool) for tool in sorted(names)]


@admin.register(Scenario)
class ScenarioAdmin(LocalNumbers, SampleAdmin):
    form = ScenarioForm
    list_display = ["name", "escalation", "order"]
    formfield_overrides = {TextField: {"widget": UnfoldAdminTextareaWidget({"rows": 4})}}
    readonly_fields = ["question"]
    actions = ["run_chosen"]
    actions_list = ["run_all"]

    def get_search_fields(self, request: HttpRequest) -> list[str]:
        return ["name", "messages"] if request.user.has_perm(OPENS_CHATS) else ["name"]

    def get_fieldsets(self, request: HttpRequest, obj: Scenario | None = None) -> Any:
        is_hidden = obj is not None and obj.is_private and not request.user.has_perm(OPENS_CHATS)
        return [
            (None, {"fields": ["name", "question" if is_hidden else "messages"]}),
            (_("How it must end"), {"fields": [("order", "order_total"), ("escalation", "most_model_calls")]}),
            (_("What the agent says"), {"fields": ["must_answer", ("text_present", "text_absent"), "judged"]}),
            (_("Tools"), {"fields": [("tools_called", "tools_not_called")]}),
        ]

    @admin.display(description=_("the customer's question"))
    def question(self, scenario: Scenario) -> str:
        assert scenario.source
        question = scenarios.question_of(scenario.messages, scenario.source)
        return format_html('{}<small class="m-below">{}</small>', question, ONLY_FOR_THOSE_WHO_OPEN_CHATS)

    def get_urls(self) -> list[URLPattern]:
        wrap = self.admin_site.admin_view
        return [
            path("runs/", wrap(self.runs), name="scenario_runs"),
            path("runs/<int:pk>/", wrap(self.runs), name="scenario_runs"),
            path("runs/<int:pk>/<int:position>/", wrap(self.result), name="scenario_result"),
            path("from/<int:pk>/", wrap(require_POST(self.save_conversation)), name="scenario_from"),
            *super().get_urls(),
        ]

    @action(description=_("Run scenarios"), permissions=["change"])
    def run_all(self, request: HttpRequest) -> HttpResponse:
        return redirect("admin:scenario_runs")

    @admin.action(description=_("Run scenarios"), permissions=["change"])
    def run_chosen(self, request: HttpRequest, queryset: QuerySet[Scenario]) -> HttpResponse:
        user = require_user(request, "conversations.change_scenario")
        ids = list(queryset.values_list("pk", flat=True))
        job = scenarios.run_job.start(scenarios.RunRequest(ids, _repeats(request)), user=user)
        audit.record(user, job, _("Ran scenarios"))
        return redirect("admin:scenario_runs", job.pk)

    def runs(self, request: HttpRequest, pk: int | None = None) -> HttpResponse:
        require_user(request, "conversations.view_scenario")
        if request.method == "POST":
            response: HttpResponse = self.run_chosen(request, Scenario.objects.all())
            return response
        runs = Job.objects.filter(lane=Job.Lane.SCENARIOS).order_by("-pk")
        job = get_object_or_404(runs, pk=pk) if pk else runs.first()
        context: dict[str, Any] = {
            "title": _("Run scenarios"),
            "job": job,
            "rows": _rows_for(request, job) if job else [],
            "count": Scenario.objects.count(),
            "repeats": REPEATS,
        }
        return render(request, "conversations/scenario_run.html", self.admin_site.each_context(request) | context)

    def result(self, request: HttpRequest, pk: int, position: int) -> HttpResponse:
        """Every run of one scenario, with its whole chat."""
        require_user(request, "conversations.view_scenario")
        job = get_object_or_404(Job, lane=Job.Lane.SCENARIOS, pk=pk)
        rows = _rows_for(request, job)
        if position >= len(rows):
            raise Http404
        row = rows[position]
        scenario = Scenario.objects.filter(pk=row.get("id", 0)).first()
        context = {"title": row["name"], "job": job, "row": row, "scenario": scenario}
        context["hidden_because"] = ONLY_FOR_THOSE_WHO_OPEN_CHATS
        return render(request, "conversations/scenario_result.html", self.admin_site.each_context(request) | context)

    def save_conversation(self, request: HttpRequest, pk: int) -> HttpResponse:
        user = require_user(request, "conversations.add_scenario")
        conversation: Conversation = get_object_or_404(Conversation.objects.visible_to(user), pk=pk)
        return after_saving(request, scenarios.from_conversation(conversation))


def after_saving(request: HttpRequest, scenario: Scenario) -> HttpResponse:
    """For one that was made from a chat. An agent may save it, and leaves it to an editor to finish."""
    user = require_user(request)
    audit.record(user, scenario, _("Saved from a conversation"))
    if user.has_perm("conversations.change_scenario"):
        return redirect("admin:conversations_scenario_change", scenario.pk)
    messages.success(request, _("Saved. Editors will find it among the scenarios."))
    if user.has_perm(OPENS_CHATS):
        return redirect("inbox", scenario.source_id)
    return redirect("admin:index")


def _rows_for(request: HttpRequest, job: Job) -> list[results.ScenarioRow]:
    """With the misses in the reader's language. A result of the first release has no runs, and stays as it is."""
    rows: list[results.ScenarioRow] = job.result.get("rows", [])
    if not request.user.has_perm(OPENS_CHATS):
        _hide_real_chats(rows)
    for row in rows:
        row["checked"] = [str(Check(**check)) for check in row.get("checks", [])]
        for variant, runs in zip(row["variants"], row.get("runs", []), strict=False):
            for run in runs:
                run["misses"] = [str(Miss(**miss)) for miss in run["missed"]]
            variant["misses"] = sorted({miss for run in runs for miss in run["misses"]})
    return rows


def _hide_real_chats(rows: list[results.ScenarioRow]) -> None:
    """Leaves only the verdicts of a scenario that was saved from a chat, unless it is known not to be private."""
    from_chats = [row for row in rows if row.get("source")]
    stored = Scenario.objects.in_bulk([row["id"] for row in from_chats])
    for row in from_chats:
        scenario = stored.get(row["id"])
        if scenario and not scenario.is_private:
            continue
        row["name"] = scenario.name if scenario else f"#{row['id']}"
        for run in (run for runs in row["runs"] for run in runs):
            run["chat"] = []
            run["verdicts"] = [verdict | {"why": ""} for verdict in run["verdicts"]]
            run["missed"] = [miss | {"expected": "…"} if miss["kind"] in QUOTE_THEM else miss for miss in run["missed"]]
