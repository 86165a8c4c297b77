"""The ready-made staff groups, and how the permissions of a later release reach them."""

from dataclasses import dataclass

from django.contrib.auth.models import Group, Permission
from django.db import transaction
from django.db.models import Q

from conversations.models import Marker

OWN_APPS = ["connections", "sources", "outreach", "escalations", "commerce", "conversations", "knowledge", "skills_app"]
ACCOUNTS = Q(content_type__model__in=["user", "group", "tokenproxy"]) | Q(codename="view_logentry")


@dataclass(frozen=True)
class Grant:
    """Permissions that a group is given once. An owner who takes one away afterwards has the last word."""

    key: str  # it is stored, so it never changes
    group: str
    codenames: tuple[str, ...]
    # The first release made these without recording it, so a group that exists has had them.
    made_with_the_group: bool = False


def _all_of(*models: str) -> tuple[str, ...]:
    return tuple(f"{action}_{model}" for model in models for action in ("view", "add", "change", "delete"))


# To give a group more, add a Grant. A released one is never edited: existing installations have already had it.
GRANTS = [
    Grant(
        "agents",
        "Agents",
        (
            *_all_of("ticket", "ticketnote", "savedreply"),
            *("view_conversation", "change_conversation", "view_escalation", "view_template", "use_simulator"),
            *("view_client", "add_client", "change_client"),
            *("view_order", "change_order", "view_quote", "view_payment"),
        ),
        made_with_the_group=True,
    ),
    Grant(
        "editors",
        "Editors",
        (
            *_all_of("document", "synonymgroup", "guide", "scenario", "menuitem", "fixedreply"),
            *_all_of("product", "price", "deliveryoption"),
            *("view_clientcategory", "add_clientcategory", "use_simulator"),
        ),
        made_with_the_group=True,
    ),
    Grant(
        "agents_sell",
        "Agents",
        ("add_quote", "add_order", "add_payment", "change_payment", "view_account", "add_account", "change_account"),
    ),
    Grant("editors_offers", "Editors", _all_of("promotion", "promotionitem", "paymentmethod")),
    Grant("agents_labels", "Agents", _all_of("label")),
    Grant("agents_scenarios", "Agents", ("add_scenario",)),
    Grant("editors_templates", "Editors", _all_of("template")),
    Grant("editors_ticket_kinds", "Editors", _all_of("ticketkind")),
    Grant("agents_notify", "Agents", ("view_notification", "add_notification", "change_notification")),
    Grant("agents_charges", "Agents", ("view_charge", "add_charge", "change_charge")),
    Grant("editors_options", "Editors", _all_of("optiongroup", "productoption")),
    Grant("editors_selling_hours", "Editors", _all_of("sellinghours")),
]


@transaction.atomic
def ensure() -> None:
    """Runs after every migration. Agents and Editors get the grants that they have not had, and Owners everything."""
    own = Permission.objects.filter(content_type__app_label__in=OWN_APPS)
    Group.objects.get_or_create(name="Owners")[0].permissions.add(*own, *Permission.objects.filter(ACCOUNTS))

    existing = set(Group.objects.values_list("name", flat=True))
    for grant in GRANTS:
        marker = f"granted:{grant.key}"
        if grant.group in existing and (grant.made_with_the_group or Marker.time_of(marker)):
            continue
        permissions = list(own.filter(codename__in=grant.codenames))
        Group.objects.get_or_create(name=grant.group)[0].permissions.add(*permissions)
        # Some are missing while only part of the migrations has run. The next run then gives the rest.
        if len(permissions) == len(grant.codenames) and not grant.made_with_the_group:
            Marker.put(marker)
