"""The day before in figures, sent once a day to where the alerts go."""

from datetime import timedelta

from django.urls import reverse
from django.utils import formats
from django.utils.translation import gettext as _

from conversations.models import Alert, Business
from conversations.monitoring import alerts
from conversations.workers.chores import chore
from escalations.reports import dashboard, worth_a_look
from escalations.reports.activity import Activity
from escalations.reports.periods import Period


@chore("send_daily_digest", every=timedelta(minutes=1))
def send_if_due() -> None:
    business = Business.current()
    now = business.now()
    if business.digest_time is None or now.time() < business.digest_time:
        return
    yesterday = now.date() - timedelta(days=1)
    key = f"digest:{yesterday}"
    if Alert.objects.filter(key=key).exists():
        return
    period = Period(yesterday, yesterday, business.zone)
    title = _("%(business)s on %(day)s") % {"business": business.name, "day": formats.date_format(yesterday)}
    link = f"{reverse('admin:index')}?{period.query_string}"
    alerts.store(key=key, title=title, body=_body(business, period), link=link)


def _body(business: Business, period: Period) -> str:
    """It names no customer. A figure with nothing behind it is left out."""
    figures = dashboard.figures(business, period)
    lines = [
        (_("Confirmed by the customer"), figures["confirmed"]),
        (_("Assumed to be resolved"), figures["assumed"]),
        (_("Handoffs"), sum(count for _reason, _label, count, _share in figures["reasons"])),
        (_("Tickets closed"), figures["closed_tickets"]),
        (_("Overdue tickets"), figures["overdue_tickets"]),
        (_("Orders"), figures["orders"]),
        (_("Sales"), " + ".join(figures["sales"])),
        (_("Owed now"), " + ".join(figures["owed"])),
        (_("Ratings"), ", ".join(f"{label} {count}" for _score, label, count in figures["ratings"] if count)),
        (_("Drafts sent unedited"), f"{figures['unedited']:.0f} % / {figures['drafts']}" if figures["drafts"] else ""),
        (_("Worth a look"), sum(section.total for section in worth_a_look.sections(Activity(period), business))),
        (_("Waiting now"), figures["waiting"]["count"]),
    ]
    shown = [(_("Conversations"), figures["conversations"]), *(line for line in lines if line[1])]
    return "\n".join(f"{label}: {value}" for label, value in shown)
