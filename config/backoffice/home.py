"""Admin's home page, and the banners on every page."""

from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from common import audit
from common.permissions import require_user
from config.backoffice import checklist
from config.demo import removal, sample_data
from config.operations import nightly
from conversations import channels
from conversations.models import Business, Conversation, Credential
from conversations.monitoring import incidents, spending
from conversations.turns import availability
from conversations.workers import heartbeat
from escalations.reports.dashboard import figures
from escalations.reports.periods import PeriodForm
from skills_app import backends, breakers
from sources.models import Source

OWNER = "conversations.change_business"


def dashboard(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    is_demo = sample_data.is_loaded()
    context |= {"title": _("Home"), "demo": is_demo}
    if request.user.has_perm("escalations.view_escalation"):
        business = Business.current()
        context["period_form"] = PeriodForm(request.GET, business)
        context["figures"] = figures(business, context["period_form"].period)
        context["spent"] = spending.this_month(business)
        context["sample_history"] = Conversation.objects.filter(sample=True).exists()
    if not request.user.has_perm(OWNER):
        return context
    context |= {"backup": nightly.latest(), "may_download_backup": request.user.has_perms(nightly.MAY_DOWNLOAD)}
    if is_demo:
        context["channel_problem"] = channels.live().account_problem() or channels.live().webhook_problem()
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
    if backends.configured() != "menu" and availability.BREAKER in breakers.open_names():
        shown.append(_("Claude is not answering. Customers are answered without the model until it is back."))
    if availability.cap_reached(business):
        shown.append(_("The daily spending cap was reached. Customers are answered without the model."))
    if Credential.to_enter_again():
        shown.append(_("Some secrets came from another server. An owner must enter them again in Settings › Connect."))
    if request.user.has_perm("sources.change_source") and (waiting := Source.objects.needing_a_person().only("name")):
        names = ", ".join(map(str, waiting))
        shown.append(_("Not being kept current: %(names)s. Open Agent › Web sources.") % {"names": names})
    return {"banners": shown + [incidents.describe(incident) for incident in incidents.ongoing()]}


def remove_sample(request: HttpRequest) -> HttpResponse:
    """Lists what would go and what would stay. A POST removes the made-up chats, or with `everything` all of it."""
    user = require_user(request, OWNER)
    if request.method == "POST":
        audit.record(user, Business.current(), _("Removed sample data"))
        if "everything" in request.POST:
            sample_data.remove(resetting=request.POST.getlist("reset"))
        else:
            sample_data.remove_history()
        messages.success(request, _("Sample data removed."))
    if request.method == "POST" or not sample_data.is_loaded():
        return redirect("admin:index")
    context = {
        "title": _("Remove the sample business"),
        "rows": sample_data.removable_rows(),
        "test_chats": removal.test_clients().count(),
        "results": removal.scenario_results().count(),
        "settings": sample_data.unchanged_settings(),
    }
    return render(request, "admin/remove_sample.html", admin.site.each_context(request) | context)
