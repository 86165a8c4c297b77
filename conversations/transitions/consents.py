"""Who has agreed to be sent offers, and who has refused them. Having written in is neither."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from common.events import receives
from conversations.events import MergingClients
from conversations.models import Client, Consent, Refusal

BATCH = 2000
WHOLE_SECONDS = timedelta(seconds=1)  # WhatsApp's times have no fraction
Way = Consent.Way


def in_force() -> QuerySet[Consent]:
    return Consent.objects.filter(withdrawn_at=None)


def give(client_id: int, how: Way, *, evidence: str, user: User | None = None) -> None:
    """Records a client's consent to offers. If one is already in force, it keeps its date and its evidence."""
    in_force().get_or_create(client_id=client_id, defaults={"given_how": how, "evidence": evidence, "user": user})


@transaction.atomic
def refuse(client_id: int, how: Way, *, user: User | None = None) -> None:
    """Records that a client wants no offers, and ends any consent. Repeating it in the same way adds nothing."""
    # An import holds this lock while it records consents, so each of the two sees what the other wrote.
    list(Client.objects.filter(pk=client_id).select_for_update(no_key=True).values("pk"))
    now = timezone.now()
    had_agreed = in_force().filter(client=client_id).update(withdrawn_at=now, withdrawn_how=how)
    last = Refusal.objects.filter(client=client_id).first()
    if had_agreed or last is None or last.how != how:
        Refusal.objects.create(client_id=client_id, at=now, how=how, user=user)


@transaction.atomic
def resume(client_id: int, *, at: datetime) -> None:
    """For a client who lets marketing through again inside WhatsApp, at this time by WhatsApp's clock.

    That is no consent in itself. It only brings back the one that their stop ended, if they refused in no other way.
    """
    list(Client.objects.filter(pk=client_id).select_for_update(no_key=True).values("pk"))
    ended = Consent.objects.filter(client=client_id).order_by("-given_at").first()
    if ended is None or ended.withdrawn_at is None:
        return
    since = Refusal.objects.filter(client=client_id, at__gte=ended.withdrawn_at)
    still_stands = since.filter(~Q(how=Way.WHATSAPP) | Q(at__gt=at + WHOLE_SECONDS))
    if ended.withdrawn_how == Way.WHATSAPP and not still_stands.exists():
        give(client_id, Way(ended.given_how), evidence=ended.evidence, user=ended.user)


def have_said_no() -> QuerySet[Client]:
    """Returns the clients whose last word is a refusal. An import cannot subscribe them: its file may be older."""
    refused = Q(pk__in=Refusal.objects.values("client")) & ~Q(pk__in=in_force().values("client"))
    return Client.objects.filter(refused | Q(conversation__opted_out_at__isnull=False))


def has_said_no(client_id: int) -> bool:
    return have_said_no().filter(pk=client_id).exists()


def record_import(*, agreed: Collection[int], refused: Collection[int]) -> None:
    """Records the consents and refusals that a file gives, as client ids. The caller has locked those clients."""
    said_no = set(have_said_no().values_list("pk", flat=True))
    now = timezone.now()
    in_force().filter(client__in=refused).update(withdrawn_at=now, withdrawn_how=Way.IMPORT)
    Refusal.objects.bulk_create([Refusal(client_id=pk, at=now, how=Way.IMPORT) for pk in set(refused) - said_no], BATCH)
    new = [Consent(client_id=pk, given_how=Way.IMPORT) for pk in set(agreed) - said_no]
    Consent.objects.bulk_create(new, BATCH, ignore_conflicts=True)


@receives(MergingClients)
def keep_their_last_word(event: MergingClients) -> None:
    """Moves both records' consents and refusals to the one that stays.

    A refusal on either ends a consent that is older, and an imported one whatever its date.
    """
    Refusal.objects.filter(client=event.client).update(client=event.into)
    both = Consent.objects.filter(client__in=[event.client, event.into])
    standing = both.filter(withdrawn_at=None)
    if last := Refusal.objects.filter(client=event.into).first():
        overruled = standing.filter(Q(given_at__lte=last.at) | Q(given_how=Way.IMPORT))
        overruled.update(withdrawn_at=timezone.now(), withdrawn_how=last.how)
    both.filter(pk__in=[older.pk for older in standing.order_by("-given_at")[1:]]).delete()
    both.update(client=event.into)
