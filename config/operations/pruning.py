"""Deletes rows that nobody will read again. conversations.clients.privacy decides about a client's own."""

from datetime import timedelta

from axes.models import AccessAttempt, AccessLog
from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from commerce.models import Payment
from commerce.payments import settlement
from config.runtime import broker
from conversations.models import ErasedMessage, Marker
from conversations.monitoring import spending
from conversations.workers.chores import chore
from escalations.models import HandledGap, Presence
from escalations.reports import gaps
from skills_app.models import RateWindow

SHORT_LIVED = timedelta(days=2)
KEPT_FOR_INQUIRIES = timedelta(days=90)


@chore("prune_old_rows", every=timedelta(hours=6))
def prune() -> None:
    now = timezone.now()
    SessionStore.clear_expired()
    RateWindow.objects.filter(started_at__lt=now - SHORT_LIVED).delete()
    Presence.objects.filter(seen_at__lt=now - SHORT_LIVED).delete()
    Marker.objects.filter(name__startswith=spending.ERASED, at__lt=now - SHORT_LIVED).delete()
    HandledGap.objects.filter(at__lt=now - gaps.PERIOD).delete()

    long_ago = now - KEPT_FOR_INQUIRIES
    ErasedMessage.objects.filter(erased_at__lt=long_ago).delete()  # recovery never reads that far back
    unpaid_links_of_erased_clients = Payment.objects.filter(account=None, status__in=settlement.UNSETTLED)
    unpaid_links_of_erased_clients.filter(created_at__lt=long_ago).delete()
    AccessAttempt.objects.filter(attempt_time__lt=long_ago).delete()
    AccessLog.objects.filter(attempt_time__lt=long_ago).delete()
    broker.forget_failed_tasks(before=long_ago)
