from typing import Any

from django.contrib import admin
from django.db.models import QuerySet, TextField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from unfold.decorators import action
from unfold.widgets import UnfoldAdminTextareaWidget

from common import audit
from common.permissions import require_user
from conversations.admin.base import SampleAdmin
from conversations.models import Conversation, Job, Scenario
from conversations.simulation import scenarios

REPEATS = 3


def _repeats(request: HttpRequest) -> int:
    asked = request.POST.get("repeats", "")
    if not asked.isdecimal():
        return REPEATS
    return min(max(int(asked[:3]), 1), scenarios.MOST_REPEATS)


@admin.register(Scenario)
class ScenarioAdmin(SampleAdmin):
    list_display = ["name", "escalation"]
    formfield_overrides = {TextField: {"widget": UnfoldAdminTextareaWidget({"rows": 4})}}
    search_fields = ["name", "messages"]
    fields = ["name", "messages", ("tools_called", "tools_not_called"), ("text_present", "text_absent"), "escalation"]
    actions = ["run_chosen"]
    actions_list = ["run_all"]

    def get_urls(self) -> list[URLPattern]:
        wrap = self.admin_site.admin_view
        return [
            path("runs/", wrap(self.runs), name="scenario_runs"),
            path("runs/<int:pk>/", wrap(self.runs), name="scenario_runs"),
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
        context: dict[str, Any] = {
            "title": _("Run scenarios"),
            "job": get_object_or_404(runs, pk=pk) if pk else runs.first(),
            "count": Scenario.objects.count(),
            "repeats": REPEATS,
        }
        return render(request, "conversations/scenario_run.html", self.admin_site.each_context(request) | context)

    def save_conversation(self, request: HttpRequest, pk: int) -> HttpResponse:
        user = require_user(request, "conversations.add_scenario")
        conversation: Conversation = get_object_or_404(Conversation.objects.visible_to(user), pk=pk)
        scenario = scenarios.from_conversation(conversation)
        audit.record(user, scenario, _("Saved from a conversation"))
        return redirect("admin:conversations_scenario_change", scenario.pk)
