"""Admin's home page, and the banners on every page."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from common import audit
from common.permissions import require_user
from config.backoffice import checklist
from config.demo import sample_data
from conversations import channels, incidents
from conversations.models import Business, Conversation
from conversations.turns import availability
from conversations.workers import heartbeat
from escalations.reports.dashboard import figures
from escalations.reports.periods import PeriodForm
from skills_app import breakers

OWNER = "conversations.change_business"


def dashboard(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    is_demo = sample_data.is_loaded()
    context |= {"title": _("Home"), "demo": is_demo}
    if request.user.has_perm("escalations.view_escalation"):
        business = Business.current()
        context["period_form"] = PeriodForm(request.GET, business)
        context["figures"] = figures(business, context["period_form"].period)
        context["sample_history"] = Conversation.objects.filter(sample=True).exists()
    if not request.user.has_perm(OWNER):
        return context
    if is_demo:
        context["signature_problem"] = channels.live().webhook_problem()
    else:
        steps = checklist.steps()
        context["checklist"] = [] if all(step.done for step in steps) else steps
    return context


def banners(request: HttpRequest) -> dict[str, Any]:
    if not request.user.is_staff:
        return {}
    business = Business.current()
    shown = []
    if not heartbeat.worker_is_alive():
        shown.append(_("No worker is running, so nobody is being answered."))
    if business.paused:
        shown.append(_("The bot is paused. Every customer who writes goes to the inbox."))
    if settings.AGENT_BACKEND != "menu" and availability.BREAKER in breakers.open_names():
        shown.append(_("Claude is not answering. Customers are answered without the model until it is back."))
    if availability.cap_reached(business):
        shown.append(_("The daily spending cap was reached. Customers are answered without the model."))
    return {"banners": shown + [incidents.describe(incident) for incident in incidents.ongoing()]}


@require_POST
def remove_sample(request: HttpRequest) -> HttpResponse:
    user = require_user(request, OWNER)
    audit.record(user, Business.current(), _("Removed sample data"))
    if "everything" in request.POST:
        sample_data.remove()
    else:
        sample_data.remove_history()
    messages.success(request, _("Sample data removed."))
    return redirect("admin:index")
