import uuid
from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from common import audit
from common.editing.base import EditingAdmin
from common.permissions import require_user
from conversations import channels
from conversations.clients import first_names
from conversations.models import Business, Client, Message
from conversations.templating import approved_templates
from outreach.admin import campaign_form
from outreach.campaigns import audience, control, lane, limits, people, report
from outreach.models import Campaign

Status = Campaign.Status
CHANGES = {
    "pause": (control.pause, _("Stopped for now. Nothing more is sent.")),
    "resume": (control.resume, _("It goes on.")),
    "cancel": (control.cancel, _("Cancelled. Nothing more is sent.")),
}
PEOPLE_A_PAGE = 100
MOST_NAMED = 5
TESTS_SHOWN_FOR = timedelta(days=1)


@admin.register(Campaign)
class CampaignAdmin(EditingAdmin):
    list_display = ["name", "status", "send_at", "template"]
    actions = None

    def get_fieldsets(self, request: HttpRequest, obj: Campaign | None = None) -> Any:
        narrowing = {
            "description": _("It goes only to clients who have agreed to offers. These narrow it further."),
            "fields": [("category", "label"), ("bought", "lately_days")],
        }
        return [
            (None, {"fields": ["name", "template"]}),
            *campaign_form.value_fieldsets(),
            (None, {"fields": ["no_name"]}),
            (_("Audience"), narrowing),
        ]

    def get_form(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> Any:
        return super().get_form(request, obj, **kwargs | {"form": campaign_form.with_value_fields()})

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name != "template":
            return super().formfield_for_dbfield(db_field, request, **kwargs)
        field = self.formfield_for_foreignkey(db_field, request, queryset=Campaign.usable_templates())
        field.label_from_instance = lambda template: f"{template}: {Truncator(template.body).chars(120)}"
        field.help_text = _("Only approved marketing ones are listed. Write one under Settings › WhatsApp templates.")
        return field

    def has_change_permission(self, request: HttpRequest, obj: Campaign | None = None) -> bool:
        return bool(super().has_change_permission(request, obj)) and (obj is None or obj.status == Status.DRAFT)

    def has_delete_permission(self, request: HttpRequest, obj: Campaign | None = None) -> bool:
        """The recipients of one that was sent count towards the daily limit, and are its report."""
        return bool(super().has_delete_permission(request, obj)) and not (obj and obj.has_begun)

    def shown_beside_the_form(self, obj: Campaign) -> str:
        return obj.get_status_display()

    def change_view(self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None) -> Any:
        """The list leads to the overview, which has the way to this form while it is a draft."""
        campaign = self.get_object(request, object_id)
        is_to_edit = "edit" in request.GET and self.has_change_permission(request, campaign)
        if campaign and request.method == "GET" and not is_to_edit:
            return redirect("admin:campaign_overview", campaign.pk)
        return super().change_view(request, object_id, form_url, extra_context)

    def response_post_save_add(self, request: HttpRequest, obj: Campaign) -> HttpResponse:
        return redirect("admin:campaign_overview", obj.pk)

    def response_post_save_change(self, request: HttpRequest, obj: Campaign) -> HttpResponse:
        return redirect("admin:campaign_overview", obj.pk)

    def get_urls(self) -> list[URLPattern]:
        wrap = self.admin_site.admin_view
        return [
            path("<int:pk>/overview/", wrap(self.overview), name="campaign_overview"),
            path("<int:pk>/people/", wrap(self.list_people), name="campaign_people"),
            *super().get_urls(),
        ]

    def overview(self, request: HttpRequest, pk: int) -> HttpResponse:
        require_user(request, "outreach.view_campaign")
        campaign = get_object_or_404(Campaign, pk=pk)
        if request.method == "POST":
            user = require_user(request, "outreach.change_campaign")
            try:
                done = _press(request, campaign)
            except control.CampaignRefused as problem:
                messages.error(request, str(problem))
            else:
                audit.record(user, campaign, done)
                messages.success(request, done)
            return redirect(request.path)
        context = {"title": campaign.name, "opts": self.opts, "original": campaign, **_overview(campaign)}
        return render(request, "outreach/campaign.html", self.admin_site.each_context(request) | context)

    def list_people(self, request: HttpRequest, pk: int) -> HttpResponse:
        require_user(request, "outreach.view_campaign", "conversations.view_client")
        campaign = get_object_or_404(Campaign, pk=pk)
        groups = people.groups(campaign)
        chosen = groups.get(request.GET.get("who", ""), groups["all"])
        page = Paginator(chosen.people, PEOPLE_A_PAGE).get_page(request.GET.get("page"))
        context = {"title": campaign.name, "opts": self.opts, "original": campaign, "groups": groups, "chosen": chosen}
        clients = Client.objects.in_bulk([person.client_id for person in page])
        context |= {"page": page, "people": [(clients.get(person.client_id), person.remark) for person in page]}
        return render(request, "outreach/people.html", self.admin_site.each_context(request) | context)


def _press(request: HttpRequest, campaign: Campaign) -> str:
    """Says what it did."""
    posted = request.POST
    button = posted.get("do", "")
    if button == "test":
        key = f"test:{posted.get('key', '')[:40]}"
        control.send_test(campaign, phone=posted.get("phone", "")[:40], user=require_user(request), key=key)
        return str(_("A test is on its way."))
    if button in ("send", "schedule"):
        at = _future_time(posted.get("at", "")) if button == "schedule" else timezone.now()
        control.schedule(campaign.pk, at=at, seen=posted.get("seen", ""))
        return str(_("Scheduled.") if button == "schedule" else _("It begins in a moment."))
    if button not in CHANGES:
        raise BadRequest
    change, done = CHANGES[button]
    change(campaign.pk)
    return str(done)


def _future_time(typed: str) -> datetime:
    """In the business's time zone."""
    try:
        at: datetime = forms.DateTimeField().clean(typed)
    except forms.ValidationError as problem:
        raise control.CampaignRefused(problem.messages[0]) from problem
    if at <= timezone.now():
        raise control.CampaignRefused(_("That time has passed."))
    return at


def _overview(campaign: Campaign) -> dict[str, Any]:
    business = Business.current()
    context: dict[str, Any] = {
        "campaign": campaign,
        "business": business,
        "left_today": lane.left_today(business),
        "waiting_until": limits.waiting_until(),
        "channel": channels.live(),
        "key": uuid.uuid4(),
        "test": _latest_test(campaign),
    }
    try:
        campaign.message_for(Client())
    except ValueError as problem:
        context["problem"] = str(problem)
    if campaign.has_begun:
        put_off = people.put_off(campaign)
        context |= {"put_off": put_off[:MOST_NAMED], "put_off_count": put_off.count()}
        everybody = report.outcomes(campaign)
        return context | {"report": report.of(everybody), "causes": report.causes_of_failure(everybody)}
    clients = list(audience.of(campaign).order_by("pk").only("name", "profile_name", "company", "phone", "user_id"))
    return context | {
        "count": len(clients),
        "left_out": audience.matching(campaign).count() - len(clients),
        "previews": _previews(campaign, clients),
        "date_is_ahead": campaign.send_at and campaign.send_at > timezone.now(),
    }


def _previews(campaign: Campaign, clients: list[Client]) -> list[tuple[Client, str]]:
    """Returns a few recipients with what each would read. One has no clear first name, if any of them has none."""
    if campaign.template is None:
        return []
    nameless = next((client for client in clients if not first_names.of(client)), None)
    chosen = [*clients[: MOST_NAMED - 1], *filter(None, [nameless])] or [Client()]
    by_text = {approved_templates.preview(campaign.template, campaign.values_for(one)): one for one in chosen}
    return [(client, text) for text, client in by_text.items()]


def _latest_test(campaign: Campaign) -> Message | None:
    # From the conversations' side, because messages have no index by topic.
    recent = Message.objects.filter(conversation__last_message_at__gte=timezone.now() - TESTS_SHOWN_FOR)
    return recent.filter(topic=control.test_topic(campaign)).order_by("-created_at").first()
