"""Admin's sidebar."""

from typing import Any

from django.apps import apps
from django.http import HttpRequest
from django.urls import reverse
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

# A model is (label, icon); any other page is (title, icon, URL name, permission).
SECTIONS: list[tuple[Any, list[tuple[Any, ...]]]] = [
    (
        None,
        [
            (_("Home"), "home", "admin:index", None),
            (_("Inbox"), "forum", "inbox", "conversations.view_conversation"),
            (_("Simulator"), "smartphone", "simulator", "conversations.use_simulator"),
            ("conversations.Client", "group"),
            ("conversations.Ticket", "confirmation_number"),
        ],
    ),
    (
        _("Sales"),
        [
            ("commerce.Order", "shopping_bag"),
            ("commerce.Product", "inventory_2"),
            ("commerce.Quote", "request_quote"),
            ("commerce.Payment", "payments"),
        ],
    ),
    (
        _("Agent"),
        [
            ("knowledge.Document", "description"),
            (_("Gaps"), "help", "gaps", "knowledge.view_document"),
            ("knowledge.SynonymGroup", "sync_alt"),
            ("skills_app.Guide", "menu_book"),
            ("conversations.Scenario", "checklist"),
        ],
    ),
    (
        _("Settings"),
        [
            ("conversations.Business", "storefront"),
            ("commerce.Shop", "point_of_sale"),
            ("commerce.DeliveryOption", "local_shipping"),
            ("conversations.ClientCategory", "sell"),
            ("conversations.MenuItem", "list"),
            ("conversations.FixedReply", "chat_bubble"),
            ("escalations.SavedReply", "quickreply"),
            ("conversations.Template", "mark_chat_read"),
            ("auth.User", "badge"),
            ("auth.Group", "groups"),
            ("authtoken.TokenProxy", "key"),
            ("admin.LogEntry", "history"),
        ],
    ),
]


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    return [
        {"title": title, "collapsible": number == len(SECTIONS), "items": [_item(request, *item) for item in items]}
        for number, (title, items) in enumerate(SECTIONS, 1)
    ]


def _item(
    request: HttpRequest, title: Any, icon: str, url_name: str = "", permission: str | None = None
) -> dict[str, Any]:
    if not url_name:
        model = apps.get_model(title)._meta
        title, url_name = capfirst(model.verbose_name_plural), f"admin:{model.app_label}_{model.model_name}_changelist"
        permission = f"{model.app_label}.view_{model.model_name}"
    link = reverse(url_name)
    allowed = permission is None or request.user.has_perm(permission)
    active = request.path == link or (url_name != "admin:index" and request.path.startswith(link))
    return {"title": title, "icon": icon, "link": link, "active": active, "permission": lambda _request: allowed}
