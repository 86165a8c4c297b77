"""Alerts to staff, through Apprise. Stored first, then sent apart from any reply, and retried."""

import hashlib
from datetime import timedelta

import structlog
from django.conf import settings
from django.utils import timezone, translation
from django.utils.text import Truncator

from common import credentials
from common.text import one_line
from conversations.models import Alert, Business, Conversation
from conversations.workers.chores import chore
from conversations.workers.claims import Backoff, Queue
from skills_app.waiting import release_connection

MOST_ATTEMPTS = 15
ROOM_FOR_MARKUP = 20  # that Apprise puts around a title
TIME_TO_DELIVER = timedelta(seconds=45)
BACKOFF = Backoff(first=timedelta(seconds=2), longest=timedelta(minutes=30))
ALERTS = Queue(Alert, "due_at", counts_attempts=True, longest_pause=BACKOFF.longest)
log = structlog.get_logger()


def urls() -> list[str]:
    return credentials.get("HANDOFF_NOTIFY_URLS").splitlines()


def in_their_language() -> translation.override:
    """Write an alert inside this. Otherwise it has the language of the request or the thread that raised it."""
    return translation.override(Business.current().language)


def store(*, key: str, title: str, body: str, link: str = "/admin/", conversation: Conversation | None = None) -> None:
    """A second alert with the same key is dropped, and so is any about a sandbox chat."""
    if conversation and conversation.sandbox:
        return
    fields = {
        "title": _without_mentions(one_line(title)),
        "body": f"{_without_mentions(body)}\n{settings.PUBLIC_BASE_URL}{link}",
        "conversation": conversation,
        "due_at": timezone.now() if urls() else None,
    }
    alert, created = Alert.objects.get_or_create(key=key, defaults=fields)
    if created and alert.due_at:
        deliver_due.run_soon()


@chore("deliver_alerts", every=timedelta(seconds=5))
def deliver_due() -> None:
    while claimed := ALERTS.claim(Alert.objects.order_by("due_at"), hold=TIME_TO_DELIVER):
        _deliver(claimed[0])


def send(url: str, title: str, body: str) -> bool:
    """Cut to the service's lengths, because it would refuse a longer one every time. The last line has the link."""
    import apprise  # here, because most processes never send one

    notifier = apprise.Apprise()
    if not notifier.add(url):
        return False
    service = notifier[0]
    title = Truncator(title).chars(service.title_maxlen if service.title_maxlen > 0 else service.body_maxlen // 3)
    room = service.body_maxlen - len(title) - ROOM_FOR_MARKUP
    if len(body) > room:
        text, _newline, link = body.rpartition("\n")
        body = f"{text[: max(0, room - len(link) - 2)]}…\n{link}"[:room]
    return bool(notifier.notify(title=title, body=body, body_format=apprise.NotifyFormat.TEXT))


def _deliver(alert: Alert) -> None:
    """To each URL that does not have it yet."""
    release_connection()
    failures = 0
    for url in urls():
        digest = hashlib.sha256(url.encode()).hexdigest()[:16]
        if digest in alert.delivered_to:
            continue
        if send(url, alert.title, alert.body):
            alert.delivered_to.append(digest)
        else:
            failures += 1
    if failures:
        log.warning("alert_not_delivered", alert=alert.pk, urls=failures, attempts=alert.attempts)
    # Even if the claim ran out meanwhile, so that these URLs are not sent it again.
    Alert.objects.filter(pk=alert.pk).update(delivered_to=alert.delivered_to)
    try_again = failures and alert.attempts < MOST_ATTEMPTS
    ALERTS.postpone(alert, BACKOFF.after(alert.attempts) if try_again else None)


def _without_mentions(text: str) -> str:
    """Chat services would take a customer's "@everyone" or "<!channel>" for a mention."""
    return text.replace("@", "@\u200b").replace("<", "<\u200b")
