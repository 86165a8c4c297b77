"""The people of a campaign, by name: who would get it, and what became of each once it has begun."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from conversations import channels
from conversations.models import Message
from outreach.campaigns import audience, report
from outreach.campaigns.report import Outcome
from outreach.models import Campaign, Recipient

State = Recipient.State
Why = Recipient.Why


@dataclass(frozen=True)
class Person:
    client_id: int
    remark: str


@dataclass(frozen=True)
class Group:
    title: str
    people: list[Person]


def groups(campaign: Campaign) -> dict[str, Group]:
    """By the name that each has in the page's address."""
    if not campaign.has_begun:
        clients = audience.with_why(audience.matching(campaign)).order_by("pk").values_list("pk", "why")
        return {
            "all": Group(_("Would get it"), [Person(pk, "") for pk, why in clients if not why]),
            "left_out": Group(_("Left out"), [Person(pk, _why(why)) for pk, why in clients if why]),
        }
    everybody = report.outcomes(campaign)

    def group(title: str, outcomes: list[Outcome]) -> Group:
        return Group(title, [Person(one.recipient.client_id, _remark(one, campaign)) for one in outcomes])

    put_off_first = sorted(everybody, key=lambda one: not one.recipient.why)
    return {
        "all": group(_("Everybody"), everybody),
        "sent": group(pgettext("people", "Sent"), [one for one in everybody if one.has_left]),
        "failed": group(pgettext("people", "Failed"), [one for one in everybody if one.has_failed]),
        "left_out": group(_("Left out"), [one for one in everybody if one.was_left_out]),
        "unsent": group(_unsent(campaign), [one for one in put_off_first if one.is_unsent]),
    }


def _remark(outcome: Outcome, campaign: Campaign) -> str:
    if outcome.has_failed:
        return channels.explain(outcome.error_code)
    if outcome.has_left:
        return str(Message.Status(outcome.status).label)
    return f"{_('Left out') if outcome.was_left_out else _unsent(campaign)}. {_why(outcome.recipient.why)}"


def put_off(campaign: Campaign) -> QuerySet[Recipient]:
    """Returns those whom it is waiting for, because it was a bad moment for them."""
    return campaign.recipients.filter(state=State.WAITING).exclude(why="").prefetch_related("client").order_by("due_at")


def _unsent(campaign: Campaign) -> str:
    return (
        _("Not sent, because it was cancelled") if campaign.status == Campaign.Status.CANCELLED else _("Not sent yet")
    )


def _why(why: str) -> str:
    return str(Why(why).label) if why else ""
