"""Posts events as Standard Webhooks, and retries them."""

import functools
from datetime import timedelta
from http import HTTPStatus

import requests
import standardwebhooks
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from conversations.monitoring import alerts
from conversations.workers import pools
from conversations.workers.chores import chore
from conversations.workers.claims import Backoff, Queue
from outreach.models import Delivery, Webhook
from outreach.models.webhooks import Attempt
from skills_app.waiting import release_connection

Status = Delivery.Status
BACKOFF = Backoff(first=timedelta(seconds=5), longest=timedelta(hours=12))
DELIVERIES = Queue(Delivery, "due_at", counts_attempts=True, longest_pause=BACKOFF.longest)
MOST_ATTEMPTS = 18  # about three days
TIMEOUT_SECONDS = 15
TIME_TO_DELIVER = timedelta(seconds=45)
MOST_ATTEMPTS_LOGGED = 50
KEPT = timedelta(days=30)


@chore("deliver_webhooks", every=timedelta(seconds=5))
def deliver_due() -> None:
    """A thread for each webhook, so that one that hangs does not hold up the others."""
    due = Delivery.objects.filter(due_at__lte=timezone.now(), webhook__active=True)
    for webhook_id in set(due.values_list("webhook", flat=True)):
        pools.WEBHOOKS.start(webhook_id, functools.partial(_deliver_all, webhook_id))


@chore("prune_webhook_deliveries", every=timedelta(hours=6))
def prune() -> None:
    Delivery.objects.filter(created_at__lt=timezone.now() - KEPT).delete()


def resend(deliveries: QuerySet[Delivery]) -> int:
    """With the same id, and with all of its attempts again."""
    count = deliveries.update(status=Status.PENDING, due_at=timezone.now(), attempts=0)
    deliver_due.run_soon()
    return count


def _deliver_all(webhook_id: int) -> None:
    if_active = Webhook.objects.filter(pk=webhook_id, active=True)
    oldest_first = Delivery.objects.filter(webhook__in=if_active).order_by("pk")
    while claimed := DELIVERIES.claim(oldest_first, hold=TIME_TO_DELIVER):
        delivery = claimed[0]
        try:
            status = _post(delivery, delivery.webhook)
        except (requests.RequestException, ValueError) as error:
            _record(delivery, None, type(error).__name__)  # its message has the address, which may hold a token
        else:
            _record(delivery, status, f"HTTP {status}")


def _post(delivery: Delivery, webhook: Webhook) -> int:
    now = timezone.now()
    message_id = f"msg_{delivery.event_id.hex}"
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "Mostrador",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": standardwebhooks.Webhook(webhook.secret).sign(message_id, now, delivery.body),
    }
    release_connection()
    # With `stream`, the answer's body is never read, however long it is.
    with requests.post(
        webhook.url,
        delivery.body.encode(),
        headers=headers,
        timeout=TIMEOUT_SECONDS,
        allow_redirects=False,
        stream=True,
    ) as response:
        return response.status_code


@transaction.atomic
def _record(delivery: Delivery, status: int | None, outcome: str) -> None:
    attempt = Attempt(at=f"{timezone.now():%Y-%m-%d %H:%M:%S}", outcome=outcome)
    log = [*delivery.log, attempt][-MOST_ATTEMPTS_LOGGED:]
    if status and HTTPStatus.OK <= status < HTTPStatus.MULTIPLE_CHOICES:
        DELIVERIES.postpone(delivery, None, status=Status.DELIVERED, log=log)
    elif status == HTTPStatus.GONE or delivery.attempts >= MOST_ATTEMPTS:
        DELIVERIES.postpone(delivery, None, status=Status.FAILED, log=log)
        _give_up(delivery, is_gone=status == HTTPStatus.GONE)
    else:
        DELIVERIES.postpone(delivery, BACKOFF.after(delivery.attempts), log=log)


def _give_up(delivery: Delivery, *, is_gone: bool) -> None:
    """With 410 a receiver asks for no more. Staff are alerted once a day for each webhook."""
    if is_gone:
        Webhook.objects.filter(pk=delivery.webhook_id).update(active=False)
    with alerts.in_their_language():
        alerts.store(
            key=f"webhook:{delivery.webhook_id}:{timezone.now().date()}:{is_gone}",
            title=_("Events are not reaching %(webhook)s") % {"webhook": delivery.webhook},
            body=_("It answered 410, so it was switched off.") if is_gone else _("They can be resent from its log."),
            link=reverse("admin:outreach_webhook_change", args=[delivery.webhook_id]),
        )
