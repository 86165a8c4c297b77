"""A restored database knows nothing of what happened after its backup. This keeps it from acting as if nothing had."""

import contextlib
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Self

from django.db import DatabaseError, connection, transaction
from django.db.models import Max, Model
from django.db.models.functions import Coalesce
from django.utils import timezone

from commerce.models import Charge, Order, Payment, Quote
from commerce.notices import reminders
from common import transactions
from config.operations import nightly
from connections.agent import actions
from connections.models import Connection
from conversations import channels, notifications, transitions
from conversations.channels.base import ChannelUnavailable
from conversations.clients import identity
from conversations.models import (
    Client,
    Consent,
    Conversation,
    Credential,
    Draft,
    ErasedMessage,
    Job,
    Marker,
    Message,
    Notification,
    Refusal,
    Ticket,
)
from conversations.outbound import writing_first
from conversations.receiving import history
from conversations.transitions import consents, drafts
from conversations.workers import heartbeat
from conversations.workers.chores import chore
from escalations.models import Escalation, Rating
from outreach.campaigns import control as campaigns
from skills_app.models import Write

# Each of these markers has the backup's time.
UNSETTLED = "restore:unsettled"  # the tables are loaded, and nothing else has been done
TO_READ_AGAIN = "restore:to_read_again"  # by a worker, for the messages that were listed late or could not be read
# Customers, providers or other systems have seen these ids, so none may be given out twice.
NUMBERED: tuple[type[Model], ...] = (
    Order,
    Quote,
    Ticket,
    Payment,
    Client,
    Conversation,
    Escalation,
    Draft,
    Rating,
    Message,
    Notification,
    Charge,
)
LEAST_JUMP = 1000  # and one more for each minute since the backup, so that a second restore of it jumps further
MESSAGES_A_NUMBER = 1000
UNKNOWABLE = (
    "What cannot be known: the orders, charges, payments, stock, edits, takeovers and erasures since the backup. The "
    "chats in Waiting show what customers were told. Look at the payment provider for later payments, and erase again "
    "any client who has come back."
)


@dataclass
class Replaced:
    """What is worth keeping of the database that a restore overwrites. There may be none, or it may be damaged."""

    opted_out: dict[str, datetime] = field(default_factory=dict)  # by phone or user id
    refused_offers: list[str] = field(default_factory=list)
    erased_sids: list[str] = field(default_factory=list)
    last_ids: dict[type[Model], int] = field(default_factory=dict)

    @classmethod
    def read(cls, *, since: datetime) -> Self:
        found = cls()
        with contextlib.suppress(DatabaseError):
            real = Client.objects.exclude(conversation__sandbox=True)
            clients = real.annotate(key=Coalesce("phone", "user_id")).exclude(key=None)
            opted_out = clients.filter(conversation__opted_out_at__gte=since)
            found.opted_out = {key: at for key, at in opted_out.values_list("key", "conversation__opted_out_at") if at}
            found.erased_sids = list(ErasedMessage.objects.filter(erased_at__gte=since).values_list("sid", flat=True))
            tables = connection.introspection.table_names()  # an earlier release had fewer
            for model in (model for model in NUMBERED if model._meta.db_table in tables):
                found.last_ids[model] = model._base_manager.aggregate(last=Max("pk"))["last"] or 0
            # Last, because a database that was left by an earlier release has no such table.
            refused = clients.filter(pk__in=Refusal.objects.filter(at__gte=since).values("client"))
            refused = refused.exclude(pk__in=consents.in_force().values("client"))
            found.refused_offers = list(refused.values_list("key", flat=True))
        return found


def finish(replaced: Replaced | None = None) -> list[str]:
    """Settles a restore, if one is unsettled, and catches up. Returns what was done and what cannot be known."""
    made_at = Marker.time_of(UNSETTLED)
    if made_at is None:
        return []
    replaced = replaced or Replaced()
    Credential.load()
    done = _settle(made_at, replaced)
    done.append(_catch_up(made_at))
    if replaced.opted_out or replaced.refused_offers:
        count = len({*replaced.opted_out, *replaced.refused_offers})
        done.append(f"{count} opt-out(s) and refusal(s) of offers were kept from the database that was replaced.")
    if names := Credential.to_enter_again():
        done.append(f"These were saved under another SECRET_KEY. Enter them in Settings › Connect: {', '.join(names)}.")
    if names := Connection.with_a_secret_to_enter_again():
        done.append(f"These connections need their secret again, in Agent › Connections: {', '.join(names)}.")
    heading = f"Restored the backup of {made_at:%Y-%m-%d %H:%M} UTC."
    return [heading, *(f"- {line}" for line in done), UNKNOWABLE]


@chore("catch_up_after_a_restore", every=timedelta(minutes=1))
def read_again() -> None:
    if made_at := Marker.time_of(TO_READ_AGAIN):
        _catch_up(made_at)
        if not writing_first.is_on_hold():
            Marker.objects.filter(name=TO_READ_AGAIN).delete()


@transaction.atomic
def _settle(made_at: datetime, replaced: Replaced) -> list[str]:
    """Ends whatever was under way at the backup, because it may have been finished since."""
    transactions.allow_long_work()
    Marker.objects.filter(name__in=[UNSETTLED, heartbeat.MARKER, *nightly.MARKERS]).delete()
    Marker.objects.get_or_create(name=TO_READ_AGAIN, defaults={"at": made_at})
    channels.live().start_recovery(afresh=True)
    writing_first.put_on_hold()
    reminders.wait_after_a_restore()
    next_order = _move_numbers_ahead(made_at, replaced)
    _keep_refusals(replaced)
    Job.objects.all().delete()
    Write.objects.all().delete()
    actions.lapse_all()
    Rating.objects.filter(asked_at=None).delete()
    notices = notifications.end_those_due_since_the_backup()
    paused = campaigns.stop_after_a_restore()
    quotes = Quote.objects.filter(
        status__in=[Quote.Status.OPEN, Quote.Status.OVER_LIMIT], expires_at__gt=timezone.now()
    ).update(ended_by_a_restore=True)

    pending_drafts = list(Draft.objects.pending())
    unsent = Message.objects.in_outbox()
    # Nobody waits for a perishable one.
    unsent.filter(details__has_key="perishable").update(status=Message.Status.FAILED, error_code=None)
    unanswered = Message.objects.filter(pending=True)
    unfinished = {*(unsent | unanswered).values_list("conversation", flat=True)}
    unfinished |= {draft.conversation_id for draft in pending_drafts}
    for pk in unfinished:
        conversation = Conversation.lock(pk)
        history.call_staff(conversation)
        transitions.end_episode(conversation)  # or the model would answer again what looks unanswered
    for draft in pending_drafts:
        drafts.end(draft, Draft.Status.DISCARDED, None)
    unsent.update(status=Message.Status.FAILED, error_code=None)
    unanswered.update(pending=False)
    return [
        f"{len(unfinished)} chat(s) that were being answered are in Waiting.",
        f"{len(pending_drafts)} draft(s) and {quotes} quote(s) were ended, and {paused} campaign(s) paused.",
        f"{notices} notification(s) whose time has come are not sent, because they may have been already.",
        f"Orders go on from #{next_order}, and quotes and tickets have jumped as far.",
        f"Scheduled reminders to pay wait for {reminders.STEP_LASTS.days} days, so that lost payments can be entered.",
    ]


def _catch_up(made_at: datetime) -> str:
    channel = channels.live()
    try:
        listed = channel.listed_since(made_at)
    except ChannelUnavailable as error:
        history.end_held_messages(Conversation.objects.all(), before=made_at + timedelta(minutes=1))
        return (
            f"{channel.provider}'s list of messages could not be read ({error}). `serve` tries every minute, and "
            "until then it sends no campaign or reminder, because it may not know who has opted out."
        )
    if listed is None:
        history.end_held_messages(Conversation.objects.all(), before=made_at + timedelta(minutes=1))
        cancelled = campaigns.cancel_those_begun()
        writing_first.end_hold()
        return (
            f"{channel.provider} keeps no list of messages, so those since the backup are lost, with their opt-outs. "
            f"{cancelled} campaign(s) that had begun were cancelled, so that nobody gets one twice."
        )
    stored = history.store(listed)
    campaigns.pass_over_those_reached(listed)
    writing_first.end_hold()
    return (
        f"{stored.messages} message(s) were read back from {channel.provider}, with {stored.opt_outs} opt-out(s). "
        f"Their {stored.chats} chat(s) are in Waiting, and the bot answers none of those messages."
    )


def _keep_refusals(replaced: Replaced) -> None:
    for key in {*replaced.opted_out, *replaced.refused_offers}:
        conversation = identity.conversation_at(f"whatsapp:{key}")
        consents.refuse(conversation.client_id, Consent.Way.CHAT)
        if key in replaced.opted_out:
            transitions.opt_out(conversation, at=replaced.opted_out[key])
    ErasedMessage.objects.bulk_create([ErasedMessage(sid=sid) for sid in replaced.erased_sids], ignore_conflicts=True)


def _move_numbers_ahead(made_at: datetime, replaced: Replaced) -> int:
    """Returns the next order's number."""
    jump = LEAST_JUMP + abs(timezone.now() - made_at) // timedelta(minutes=1)
    sql = """SELECT setval(name, greatest(nextval(name), %s) + %s) FROM pg_get_serial_sequence(%s, %s) AS name"""
    last = {}
    with connection.cursor() as cursor:
        for model in NUMBERED:
            by = jump * MESSAGES_A_NUMBER if model is Message else jump
            cursor.execute(sql, [replaced.last_ids.get(model, 0), by, model._meta.db_table, model._meta.pk.column])
            last[model] = cursor.fetchone()[0]
    return int(last[Order]) + 1
