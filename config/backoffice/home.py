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
from conversations import channels
from conversations.models import Business, Conversation
from conversations.turns import availability
from conversations.workers import heartbeat
from escalations.reports.dashboard import figures
from skills_app import breakers

OWNER = "conversations.change_business"


def dashboard(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    context |= {"title": _("Home"), "demo": sample_data.is_loaded()}
    if request.user.has_perm("escalations.view_escalation"):
        context["figures"] = figures(Business.current())
        context["sample_history"] = Conversation.objects.filter(sample=True).exists()
    if request.user.has_perm(OWNER) and context["demo"]:
        context["signature_problem"] = channels.live().webhook_problem()
    elif request.user.has_perm(OWNER):
        steps = checklist.steps()
        context["checklist"] = steps if not all(step.done for step in steps) else []
    return context


def banners(request: HttpRequest) -> dict[str, Any]:
    if not request.user.is_staff:
        return {}
    business = Business.current()
    model_down = settings.AGENT_BACKEND != "menu" and availability.BREAKER in breakers.open_names()
    shown = [
        (not heartbeat.worker_is_alive(), _("No worker is running, so nobody is being answered.")),
        (business.paused, _("The bot is paused. Every customer who writes goes to the inbox.")),
        (model_down, _("Claude is not answering. Customers are answered without the model until it is back.")),
        (
            availability.cap_reached(business),
            _("The daily spending cap was reached. Customers are answered without the model."),
        ),
    ]
    return {"banners": [text for applies, text in shown if applies]}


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
