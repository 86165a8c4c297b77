"""The ready-made staff groups."""

from django.contrib.auth.models import Group, Permission
from django.db.models import Q

OWN_APPS = ["escalations", "commerce", "conversations", "knowledge", "skills_app"]
# Whole models, then single permissions.
GROUPS = {
    "Agents": (
        ["ticket", "ticketnote", "savedreply", "escalation", "template", "order", "quote", "payment"],
        ["view_conversation", "change_conversation", "view_client", "add_client", "change_client", "use_simulator"],
    ),
    "Editors": (
        [
            "document",
            "synonymgroup",
            "guide",
            "scenario",
            "product",
            "price",
            "deliveryoption",
            "menuitem",
            "fixedreply",
        ],
        ["view_clientcategory", "add_clientcategory", "use_simulator"],
    ),
}


def ensure() -> None:
    """Agents and Editors are filled only when made, so an owner's changes stay. Owners always get everything."""
    own = Permission.objects.filter(content_type__app_label__in=OWN_APPS)
    for name, (models, codenames) in GROUPS.items():
        group, created = Group.objects.get_or_create(name=name)
        if created:
            group.permissions.set(own.filter(Q(content_type__model__in=models) | Q(codename__in=codenames)))
    accounts = Permission.objects.filter(
        Q(content_type__model__in=["user", "group", "tokenproxy"]) | Q(codename="view_logentry")
    )
    Group.objects.get_or_create(name="Owners")[0].permissions.add(*own, *accounts)
