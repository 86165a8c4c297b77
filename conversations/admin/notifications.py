from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from common import audit
from common.editing.mixins import CannotChange
from common.permissions import require_user
from conversations import notifications
from conversations.admin.base import OwnedByConversation
from conversations.models import Notification
from conversations.templating import outcomes

LONGEST_IN_THE_LIST = 80


@admin.register(Notification)
class NotificationAdmin(CannotChange, OwnedByConversation):
    """Programs make them. Staff see what became of each, and can stop one that has not left."""

    list_display = ["at", "client", "what", "outcome"]
    fields = ["client", "text", "template", "values", "at", "until", "outcome", "user", "created_at"]
    search_fields = ["conversation__client__search_text", "text"]
    actions = ["withdraw"]

    def has_withdraw_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("conversations.change_notification")

    @admin.action(description=_("Withdraw"), permissions=["withdraw"])
    def withdraw(self, request: HttpRequest, chosen: QuerySet[Notification]) -> None:
        for notification in chosen:
            about = {"client": notification.conversation, "what": self.what(notification)}
            if notifications.withdraw(notification):
                audit.record(require_user(request), notification, _("It was withdrawn."))
                messages.success(request, _("%(client)s will not be sent “%(what)s”.") % about)
            else:
                messages.warning(request, _("It is too late to withdraw “%(what)s” for %(client)s.") % about)

    @admin.display(description=_("text"))
    def what(self, notification: Notification) -> str:
        return Truncator(notification.text or notification.template).chars(LONGEST_IN_THE_LIST)

    @admin.display(description=_("status"))
    def outcome(self, notification: Notification) -> str:
        if message := notification.message:
            return outcomes.of(message, notification.conversation)
        if notification.due_at is None:
            return f"{_('Not sent')}. {notification.get_reason_display()}"
        return str(_("Waiting for its time, outside the quiet hours."))
