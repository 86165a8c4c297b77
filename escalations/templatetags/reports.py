from django import template
from django.template.defaultfilters import floatformat
from django.urls import reverse

register = template.Library()


@register.simple_tag(takes_context=True)
def behind(context: template.Context, figure: str) -> str:
    """The address of the chats behind one of the dashboard's figures, for the period that it shows."""
    return f"{reverse('chats_behind', args=[figure])}?{context['period_form'].period.query_string}"


@register.filter
def percent(share: float | None) -> str:
    return "—" if share is None else f"{floatformat(share, 0)} %"
