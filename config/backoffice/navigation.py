"""Admin's sidebar."""

from dataclasses import dataclass
from typing import Any

from django.apps import apps
from django.http import HttpRequest
from django.urls import reverse
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from commerce import goods


@dataclass(frozen=True)
class MenuLink:
    title: StrOrPromise
    icon: str  # the name of a Material Symbol
    url_name: str
    permission: str | None = None
    needs_goods: bool = False  # it is hidden from a business that sells none


@dataclass(frozen=True)
class MenuGroup:
    title: StrOrPromise | None
    links: list[MenuLink]
    collapsible: bool = False


def _list_of(label: str, icon: str, *, needs_goods: bool = False) -> MenuLink:
    """The link to a model's list in admin."""
    model = apps.get_model(label)._meta
    return MenuLink(
        title=capfirst(model.verbose_name_plural or label),
        icon=icon,
        url_name=f"admin:{model.app_label}_{model.model_name}_changelist",
        permission=f"{model.app_label}.view_{model.model_name}",
        needs_goods=needs_goods,
    )


SECTIONS = [
    MenuGroup(
        None,
        [
            MenuLink(_("Home"), "home", "admin:index"),
            MenuLink(_("Inbox"), "forum", "inbox", "conversations.view_conversation"),
            MenuLink(_("Simulator"), "smartphone", "simulator", "conversations.use_simulator"),
            _list_of("conversations.Client", "group"),
            _list_of("conversations.Ticket", "confirmation_number"),
        ],
    ),
    MenuGroup(
        _("Sales"),
        [
            _list_of("commerce.Order", "shopping_bag", needs_goods=True),
            MenuLink(_("Kitchen"), "skillet", "kitchen", "commerce.view_order", needs_goods=True),
            _list_of("commerce.Product", "inventory_2"),
            _list_of("commerce.OptionGroup", "tune", needs_goods=True),
            _list_of("commerce.Promotion", "percent", needs_goods=True),
            _list_of("commerce.Quote", "request_quote", needs_goods=True),
            _list_of("commerce.Charge", "receipt_long"),
            _list_of("commerce.Account", "account_balance_wallet"),
            _list_of("commerce.Payment", "payments"),
            _list_of("outreach.Campaign", "campaign"),
        ],
    ),
    MenuGroup(
        _("Agent"),
        [
            MenuLink(_("Worth a look"), "visibility", "worth_a_look", "escalations.view_escalation"),
            _list_of("knowledge.Document", "description"),
            _list_of("sources.Source", "cloud_sync"),
            MenuLink(_("Gaps"), "help", "gaps", "knowledge.view_document"),
            _list_of("knowledge.SynonymGroup", "sync_alt"),
            _list_of("skills_app.Guide", "menu_book"),
            _list_of("connections.Connection", "hub"),
            _list_of("conversations.Scenario", "checklist"),
        ],
    ),
    MenuGroup(
        _("Settings"),
        [
            _list_of("conversations.Business", "storefront"),
            MenuLink(_("Connect"), "cable", "connect", "conversations.change_business"),
            _list_of("commerce.Shop", "point_of_sale"),
            _list_of("commerce.DeliveryOption", "local_shipping", needs_goods=True),
            _list_of("commerce.SellingHours", "schedule", needs_goods=True),
            _list_of("commerce.PaymentMethod", "credit_card", needs_goods=True),
            _list_of("conversations.ClientCategory", "sell"),
            _list_of("conversations.Label", "label"),
            _list_of("conversations.TicketKind", "category"),
            _list_of("conversations.MenuItem", "list"),
            _list_of("conversations.FixedReply", "chat_bubble"),
            _list_of("escalations.SavedReply", "quickreply"),
            _list_of("conversations.Template", "mark_chat_read"),
            _list_of("auth.User", "badge"),
            _list_of("auth.Group", "groups"),
            _list_of("authtoken.TokenProxy", "key"),
            _list_of("outreach.Webhook", "webhook"),
            _list_of("conversations.Notification", "notifications"),
            _list_of("admin.LogEntry", "history"),
        ],
        collapsible=True,
    ),
]


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    """In the shape that django-unfold asks for."""
    sells_goods = goods.are_sold()
    return [
        {
            "title": section.title,
            "collapsible": section.collapsible,
            "items": [_item(request, link) for link in section.links if sells_goods or not link.needs_goods],
        }
        for section in SECTIONS
    ]


def account(request: HttpRequest) -> list[dict[str, Any]]:
    """The menu under the user's name."""
    return [
        {"title": _("Change password"), "link": reverse("admin:password_change")},
        {"title": _("Two-step sign-in"), "link": reverse("two_step")},
    ]


def _item(request: HttpRequest, link: MenuLink) -> dict[str, Any]:
    address = reverse(link.url_name)
    allowed = link.permission is None or request.user.has_perm(link.permission)
    is_home = link.url_name == "admin:index"  # every other page's address begins with this one's
    active = request.path == address if is_home else request.path.startswith(address)
    return {
        "title": link.title,
        "icon": link.icon,
        "link": address,
        "active": active,
        "permission": lambda _request: allowed,
    }
