"""Who has agreed to be sent offers. Having written in is no such agreement."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.utils import timezone

from common.events import receives
from conversations.events import MergingClients
from conversations.models import Client, Consent

BATCH = 2000


def in_force() -> QuerySet[Consent]:
    return Consent.objects.filter(withdrawn_at=None)


def give(client_id: int, how: Consent.Way, *, evidence: str, user: User | None = None) -> None:
    """Records a client's consent to offers. If one is already in force, it keeps its date and its evidence."""
    in_force().get_or_create(client_id=client_id, defaults={"given_how": how, "evidence": evidence, "user": user})


def withdraw(client_id: int, how: Consent.Way) -> None:
    in_force().filter(client=client_id).update(withdrawn_at=timezone.now(), withdrawn_how=how)


def have_said_no() -> QuerySet[Client]:
    """Returns the clients who withdrew consent or opted out. An import cannot subscribe them: its file may be older."""
    withdrew = Consent.objects.exclude(withdrawn_at=None).exclude(client__in=in_force().values("client"))
    return Client.objects.filter(Q(pk__in=withdrew.values("client")) | Q(conversation__opted_out_at__isnull=False))


def record_import(*, agreed: Collection[int], refused: Collection[int]) -> None:
    """Records the consents and refusals that an imported file gives, each a collection of client ids."""
    how = Consent.Way.IMPORT
    in_force().filter(client__in=refused).update(withdrawn_at=timezone.now(), withdrawn_how=how)
    new = set(agreed) - set(have_said_no().values_list("pk", flat=True))
    Consent.objects.bulk_create([Consent(client_id=pk, given_how=how) for pk in new], BATCH, ignore_conflicts=True)


@receives(MergingClients)
def keep_their_last_word(event: MergingClients) -> None:
    """Moves both records' consents to the one that stays. A withdrawal on either ends any earlier consent."""
    both = Consent.objects.filter(client__in=[event.client, event.into])
    standing = list(both.filter(withdrawn_at=None).order_by("-given_at"))
    last_ended = both.exclude(withdrawn_at=None).order_by("-withdrawn_at").first()
    both.filter(pk__in=[older.pk for older in standing[1:]]).delete()
    if last_ended:
        earlier = both.filter(withdrawn_at=None, given_at__lte=last_ended.withdrawn_at)
        earlier.update(withdrawn_at=last_ended.withdrawn_at, withdrawn_how=last_ended.withdrawn_how)
    both.update(client=event.into)
