"""Alerts to staff, through Apprise. Stored first, then sent apart from any reply, and retried."""

import hashlib
from datetime import timedelta

import apprise
import structlog
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from conversations.models import Alert, Conversation
from conversations.workers import wakeups
from skills_app.waiting import release_connection

MOST_ATTEMPTS = 15
CLAIM = timedelta(seconds=45)
log = structlog.get_logger()


def store(*, key: str, title: str, body: str, link: str = "/admin/", conversation: Conversation | None = None) -> None:
    """A second alert with the same key is dropped, and so is any about a sandbox chat."""
    if conversation and conversation.sandbox:
        return
    # Chat services would take a customer's "@everyone" or "<!channel>" for a mention.
    title, body = (text.replace("@", "@\u200b").replace("<", "<\u200b") for text in (" ".join(title.split()), body))
    due_at = timezone.now() if settings.HANDOFF_NOTIFY_URLS else None
    fields = {"title": title, "body": f"{body}\n{settings.PUBLIC_BASE_URL}{link}", "conversation": conversation}
    if Alert.objects.get_or_create(key=key, defaults={**fields, "due_at": due_at})[1] and due_at:
        wakeups.chore("conversations.alerts.deliver_due")


def deliver_due() -> None:
    while alert := _claim():
        release_connection()
        urls = {hashlib.sha256(url.encode()).hexdigest()[:16]: url for url in settings.HANDOFF_NOTIFY_URLS}
        for digest, url in urls.items():
            if digest not in alert.delivered_to and send(url, alert.title, alert.body):
                alert.delivered_to.append(digest)
        missing = len(set(urls) - set(alert.delivered_to))
        if missing:
            log.warning("alert_not_delivered", alert=alert.pk, urls=missing, attempts=alert.attempts)
        pause = timedelta(seconds=min(2**alert.attempts, 1800))
        due_at = timezone.now() + pause if missing and alert.attempts < MOST_ATTEMPTS else None
        Alert.objects.filter(pk=alert.pk).update(delivered_to=alert.delivered_to, due_at=due_at)


def send(url: str, title: str, body: str) -> bool:
    notifier = apprise.Apprise()
    return notifier.add(url) and bool(notifier.notify(title=title, body=body, body_format=apprise.NotifyFormat.TEXT))


@transaction.atomic
def _claim() -> Alert | None:
    alert = (
        Alert.objects.select_for_update(skip_locked=True).filter(due_at__lte=timezone.now()).order_by("due_at").first()
    )
    if alert:
        alert.attempts, alert.due_at = alert.attempts + 1, timezone.now() + CLAIM
        alert.save(update_fields=["attempts", "due_at"])
    return alert
