"""A fault that touches every chat is one alert, one banner and one line in /health, until that thing works again."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from conversations import channels
from conversations.models import Incident
from conversations.monitoring import alerts
from skills_app.tools import Topic

Kind = Incident.Kind
# A send is soon tried again, so a blip of the provider's deserves no alert.
GRACE: dict[str, timedelta] = {Kind.CHANNEL: timedelta(seconds=10)}
# How much of its time goes in an alert's key. Some come and go: room is freed and used up again, and an outside system
# may fail for one request and not for the next.
DAY, HOUR, EVERY_TIME = "%Y-%m-%d", "%Y-%m-%dT%H", "%Y-%m-%dT%H:%M:%S.%f"
ALERTED_ONCE_EACH: dict[str, str] = {Kind.CAP: DAY, Kind.DISK: DAY, Kind.CONNECTION: HOUR}


@transaction.atomic
def failed(kind: str, cause: str, *, seen_by: str = "") -> bool:
    """Returns whether it is now an incident. `cause` is short and technical, such as "HTTP 401".

    With `seen_by`, the failure may be that one conversation's own, so it counts only once another has failed too.
    """
    # As an upsert, which also locks it: a success may delete the row at any moment.
    first = Incident(kind=kind, cause=cause, first_seen_by=seen_by)
    Incident.objects.bulk_create([first], update_conflicts=True, unique_fields=["kind"], update_fields=["cause"])
    incident = Incident.objects.get(kind=kind)
    if seen_by != incident.first_seen_by:
        incident.first_seen_by = ""
    has_lasted = abs(timezone.now() - incident.since) >= GRACE.get(kind, timedelta(0))
    if has_lasted and not incident.first_seen_by and not incident.announced:
        incident.announced = True
        with alerts.in_their_language():
            title, effect = _words(incident)
            when = incident.since.strftime(ALERTED_ONCE_EACH.get(Topic(kind).kind, EVERY_TIME))
            alerts.store(key=f"{kind}:{when}", title=title, body=f"{effect}\n{cause}")
    incident.save()
    return incident.announced


def of_connection(name: str) -> str:
    return Topic(Kind.CONNECTION, name)


def worked(*kinds: str) -> None:
    Incident.objects.end(list(kinds))


def ongoing() -> list[Incident]:
    return list(Incident.objects.filter(announced=True).order_by("since"))


def is_ongoing(kind: Incident.Kind) -> bool:
    return Incident.objects.filter(kind=kind, announced=True).exists()


def describe(incident: Incident) -> str:
    title, effect = _words(incident)
    return f"{title} ({incident.cause}). {effect}"


def name_of(incident: Incident) -> str:
    """For programs that read /health."""
    return channels.live().provider.lower() if incident.kind == Kind.CHANNEL else Topic(incident.kind).kind


def _words(incident: Incident) -> tuple[str, str]:
    """What is wrong, and what comes of it."""
    if incident.kind == Kind.CHANNEL:
        title = _("%(provider)s is down, or refuses our credentials") % {"provider": channels.live().provider}
        return title, _("Replies wait in the outbox, and leave when it is back.")
    if incident.kind == Kind.CAP:
        provider = {"provider": channels.live().provider}
        title = _("%(provider)s's daily cap on this account's messages was reached") % provider
        return title, _(
            "Replies and campaigns wait, and leave as the cap allows. Ask %(provider)s to raise it."
        ) % provider
    if incident.kind == Kind.BACKUP:
        return _("There is no recent backup"), _("It is tried again every hour.")
    if incident.kind == Kind.DISK:
        return _("The server's disk is nearly full"), _("Free some space. Once it is full, no message can be stored.")
    if incident.kind == Kind.MEDIA:
        return _("Files cannot be saved"), _("Check the media folder and its disk. They are then fetched again.")
    if (topic := Topic(incident.kind)).kind == Kind.CONNECTION:
        title = _("The connection %(name)s is failing") % {"name": topic.ref}
        return title, _("The last call to it failed. An owner can try its tools in Agent › Connections.")
    return _("Voice notes cannot be transcribed"), _("Customers are asked to type instead.")
