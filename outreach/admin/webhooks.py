import json
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from common import audit
from common.editing.base import EditingAdmin
from common.editing.mixins import CannotAdd, CannotChange
from common.permissions import require_user
from outreach.models import Delivery, EventType, Webhook
from outreach.webhooks import delivering


class WebhookForm(forms.ModelForm):  # type: ignore[type-arg]
    events = forms.MultipleChoiceField(
        label=_("Events"),
        choices=lambda: [(event.value, f"{event.label} ({event.value})") for event in EventType],
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
    )


@admin.register(Webhook)
class WebhookAdmin(EditingAdmin):
    form = WebhookForm
    list_display = ["__str__", "event_types", "active", "log"]
    readonly_fields = ["secret", "log"]

    def get_fields(self, request: HttpRequest, obj: Webhook | None = None) -> list[str]:
        fields = ["url", "events", "active"]
        return [*fields, "secret", "log"] if obj and self.has_change_permission(request, obj) else fields

    def response_post_save_add(self, request: HttpRequest, obj: Webhook) -> HttpResponse:
        """Its page has the secret that the receiver needs."""
        return redirect("admin:outreach_webhook_change", obj.pk)

    @admin.display(description=_("events"))
    def event_types(self, webhook: Webhook) -> str:
        return ", ".join(webhook.events)

    @admin.display(description=_("webhook deliveries"))
    def log(self, webhook: Webhook) -> str:
        undelivered = webhook.deliveries.exclude(status=Delivery.Status.DELIVERED).count()
        address = f"{reverse('admin:outreach_delivery_changelist')}?webhook__id__exact={webhook.pk}"
        text = _("Open the log. Not delivered: %(count)s.") % {"count": undelivered}
        return format_html('<a class="m-link" href="{}">{}</a>', address, text)


@admin.register(Delivery)
class DeliveryAdmin(CannotAdd, CannotChange, ModelAdmin):
    list_display = ["created_at", "type", "webhook", "status", "last_attempt", "due_at"]
    list_filter = ["status", "type", "webhook"]
    list_select_related = ["webhook"]
    fields = ["created_at", "type", "webhook", "status", "due_at"]
    change_form_outer_after_template = "outreach/delivery.html"
    actions = ["resend"]

    @admin.display(description=_("last attempt"))
    def last_attempt(self, delivery: Delivery) -> str:
        return delivery.log[-1]["outcome"] if delivery.log else ""

    def has_resend_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("outreach.change_webhook")

    @admin.action(description=_("Resend"), permissions=["resend"])
    def resend(self, request: HttpRequest, chosen: QuerySet[Delivery]) -> None:
        for webhook in Webhook.objects.filter(pk__in=chosen.values("webhook")):
            audit.record(require_user(request), webhook, _("Resend"))
            if not webhook.active:
                messages.warning(request, _("%(webhook)s is off, so nothing goes to it yet.") % {"webhook": webhook})
        messages.success(request, _("Queued to be sent again: %(count)s.") % {"count": delivering.resend(chosen)})

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        context["body"] = json.dumps(json.loads(context["original"].body), indent=2, ensure_ascii=False)
        return super().render_change_form(request, context, *args, **kwargs)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.resend_one))
        return [path("<int:pk>/resend/", view, name="delivery_resend"), *super().get_urls()]

    def resend_one(self, request: HttpRequest, pk: int) -> HttpResponse:
        require_user(request, "outreach.change_webhook")
        self.resend(request, Delivery.objects.filter(pk=get_object_or_404(Delivery, pk=pk).pk))
        return redirect("admin:outreach_delivery_change", pk)
